"""The subjects that models get wrong. Those that all do are worth a second look at the label."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.means import per_case
from pdbench.stats.predictions import Predictions


def subject_mistakes(cohort: Cohort, entries: Mapping[str, Predictions]) -> pd.DataFrame:
    """A row per case, most often wrong first; no rows if there are only baselines, which do not count.

    `subject` is the position in `cohort.label`. `probability` and `wrong_share` are means over repeats and
    then entries; with several classes, the probability is that of the true one. `entries_wrong` counts the entries
    that are wrong in most of their repeats, and `always_wrong` is true if that is all of them.
    """
    columns = ["subject", "label", "probability", "wrong_share", "entries_wrong", "always_wrong"]
    scored = _candidates(cohort, entries)
    if not scored:
        return pd.DataFrame(columns=columns)
    probability = np.mean([values.mean(0) for values, _, _ in scored], axis=0)
    if probability.ndim > 1:
        probability = probability[np.arange(len(probability)), cohort.label]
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
    return table.sort_values(["wrong_share", "entries_wrong"], ascending=False, ignore_index=True)


def largest_errors(cohort: Cohort, entries: Mapping[str, Predictions]) -> pd.DataFrame:
    """For a score, a row per case, the largest error first; no rows if there are only baselines.

    `subject` is the position in `cohort.label`. `prediction` and `absolute_error` are means over repeats and then
    entries.
    """
    columns = ["subject", "label", "prediction", "absolute_error"]
    if not (scored := [values for values, _, _ in _candidates(cohort, entries)]):
        return pd.DataFrame(columns=columns)
    prediction = np.mean([values.mean(0) for values in scored], axis=0)
    error = np.mean([np.abs(values - cohort.label).mean(0) for values in scored], axis=0)
    table = pd.DataFrame(
        dict(zip(columns, (np.arange(len(error)), cohort.label, prediction, error), strict=True))
    )
    return table.sort_values("absolute_error", ascending=False, kind="stable", ignore_index=True)


def _candidates(
    cohort: Cohort, entries: Mapping[str, Predictions]
) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    return [
        per_case(cohort, entry)
        for name, entry in sorted(entries.items())
        if entry.role_as(name) == "candidate"
    ]
