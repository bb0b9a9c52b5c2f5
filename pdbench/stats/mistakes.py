"""The subjects that models get wrong. Those that all do are worth a second look at the label."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.means import per_case
from pdbench.stats.predictions import Predictions


def subject_mistakes(cohort: Cohort, entries: Mapping[str, Predictions]) -> pd.DataFrame:
    """A row per subject, most often wrong first; no rows if there are only baselines, which do not count.

    `subject` is the position in `cohort.label`. `probability` and `wrong_share` are means over repeats and
    then entries. `entries_wrong` counts the entries that are wrong in most of their repeats, and
    `always_wrong` is true if that is all of them.
    """
    columns = ["subject", "label", "probability", "wrong_share", "entries_wrong", "always_wrong"]
    candidates = [entry for name, entry in sorted(entries.items()) if entry.role_as(name) == "candidate"]
    scored = [per_case(cohort, entry) for entry in candidates]
    if not scored:
        return pd.DataFrame(columns=columns)
    probability = np.mean([values.mean(0) for values, _, _ in scored], axis=0)
    wrong = np.array([(called != cohort.label).mean(0) for _, _, called in scored])
    mostly = wrong > 0.5
    values = (
        np.arange(len(probability)),
        cohort.label,
        probability,
        wrong.mean(0),
        mostly.sum(0),
        mostly.all(0),
    )
    table = pd.DataFrame(dict(zip(columns, values, strict=True)))
    return table.sort_values(["entries_wrong", "wrong_share"], ascending=False, ignore_index=True)
