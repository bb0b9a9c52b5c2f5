"""Several classes, one at a time and two at a time."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.designs import Design
from pdbench.stats.estimates import concordance_interval, estimates
from pdbench.stats.metrics import with_ends
from pdbench.stats.panel import Panel
from pdbench.stats.predictions import Predictions

CLASS_METRICS = ("auc", "recall", "precision", "f1")


def class_scores(cohort: Cohort, entries: Mapping[str, Predictions], design: Design | str) -> pd.DataFrame:
    """A row per entry and class (`label`): its `subjects`, and `CLASS_METRICS` against the rest, with intervals."""
    panel, tables = Panel.of(cohort, entries, design), []
    for label in np.unique(panel.label).tolist():
        members = panel.label == label
        against_rest = replace(
            panel,
            cohort=replace(panel.cohort, label=members.astype(int), target="binary"),
            probability=panel.probability[..., label],
            called=panel.called == label,
        )
        figures = pd.DataFrame(estimates(against_rest))
        figures.columns = figures.columns.str.replace("sensitivity", "recall")
        who = pd.DataFrame(
            {"entry": panel.names, "label": label, "subjects": cohort.among(members).subject_count}
        )
        tables.append(who.join(figures[list(with_ends(CLASS_METRICS))]))
    return pd.concat(tables).sort_values(["entry", "label"], ignore_index=True)


def class_pair_aucs(cohort: Cohort, entries: Mapping[str, Predictions], design: Design | str) -> pd.DataFrame:
    """A row per entry and pair of classes (`first`, `second`): the `auc` on those two alone, with its interval.

    It is the mean of two AUCs, one for each class's probability. So the mean over the pairs is the leaderboard's.
    """
    panel, tables = Panel.of(cohort, entries, design), []
    for first, second in combinations(np.unique(panel.label).tolist(), 2):
        pair = panel.among(np.isin(panel.label, (first, second)))
        low, high = concordance_interval(pair)
        figures = {
            "auc": pair.auc,
            "auc_low": np.minimum(low, pair.auc),
            "auc_high": np.maximum(high, pair.auc),
        }
        tables.append(pd.DataFrame({"entry": panel.names, "first": first, "second": second, **figures}))
    return pd.concat(tables).sort_values(["entry", "first", "second"], ignore_index=True)
