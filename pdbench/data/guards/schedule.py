"""Columns that say which of a person's cases a row is, or when it was recorded.

A label that changes with time can be read from such a column, and the model would seem to follow the voice.
"""

from collections import Counter

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset
from pdbench.data.guards.names import is_time
from pdbench.data.guards.numbering import counts_takes, fixed_within

_FEWEST_STEPS = 20
_IN_STEP = 0.9
_FEWEST_SUBJECTS = 6
_SAME_PLAN = 0.8
_LINE = 0.9999
_FOLLOWS_LABEL = 0.7


def schedule_columns(dataset: Dataset) -> dict[str, str]:
    """What shows that each such column is no measure. Empty where each subject is one case."""
    if not dataset.cohort.has_cases:
        return {}
    subject, found = dataset.subject_index, {}
    time = dataset.covariates[dataset.time].to_numpy() if dataset.time else None
    orders = [np.argsort(subject, kind="stable")] + ([] if time is None else [np.lexsort((time, subject))])
    is_per_case = fixed_within(dataset.X, dataset.cohort.case)
    for name, values, per_case in zip(dataset.features, dataset.X.T, is_per_case, strict=True):
        known = ~np.isnan(values)
        if not _steps(values, subject, orders[0]).size:
            continue
        whole = not (values[known] % 1).any()
        if is_time(name):
            found[name] = "is named like a visit or a time"
        elif per_case:
            found[name] = "changes between a person's cases and never within one, unlike a measure"
        elif whole and (counts_takes(values, dataset) or _is_same_for_all(values[known], subject[known])):
            found[name] = "numbers each person's rows or cases"
        elif time is not None and _is_line(values, time, subject):
            found[name] = f"is {dataset.time!r} in other units"
        # A very good measure of a label that only rises would rise steadily too.
        elif any(_is_steady(_steps(values, subject, order)) for order in orders) and (
            whole or _correlation(values[known], dataset.y[known]) < _FOLLOWS_LABEL
        ):
            found[name] = "moves one way through each person's rows, as a time does"
    return found


def _steps(values: np.ndarray, subject: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The changes from one of a subject's rows to their next, without the zeros."""
    order = order[~np.isnan(values[order])]
    steps = np.diff(values[order])[np.diff(subject[order]) == 0]
    return steps[steps != 0]


def _is_steady(steps: np.ndarray) -> bool:
    rises = int((steps > 0).sum())
    # The few steps that go the other way are allowed for only among many.
    return max(rises, len(steps) - rises) >= max(_FEWEST_STEPS + len(steps) / 4, _IN_STEP * len(steps))


def _is_same_for_all(values: np.ndarray, subject: np.ndarray) -> bool:
    """Whether nearly all subjects have the same changing values, each equally often."""
    plans = Counter(tuple(sorted(own)) for _, own in pd.Series(values).groupby(subject))
    ((usual, subjects),) = plans.most_common(1)
    return len(set(usual)) > 1 and subjects >= max(_FEWEST_SUBJECTS, _SAME_PLAN * plans.total())


def _is_line(values: np.ndarray, time: np.ndarray, subject: np.ndarray) -> bool:
    """Whether the values are the time, rescaled, from each person's own start."""
    known = ~np.isnan(values + time)
    pair = pd.DataFrame({"values": values[known], "time": time[known]})
    changes = (pair - pair.groupby(subject[known]).transform("mean")).to_numpy()
    return int(np.count_nonzero(changes[:, 1])) >= _FEWEST_SUBJECTS and _correlation(*changes.T) > _LINE


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Without its sign."""
    return float(abs(np.corrcoef(first, second)[0, 1])) if np.ptp(first) and np.ptp(second) else 0.0
