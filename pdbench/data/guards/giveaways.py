"""Columns that give the label away, as opposed to predicting it well.

In a small cohort a strong feature often parts the classes perfectly, so that alone proves nothing.
Every chance here is counted over subjects, since one person's recordings are not independent.
"""

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset
from pdbench.data.guards import chance
from pdbench.data.guards.numbering import per_subject
from pdbench.data.guards.views import plural

STRONG = 3.0
"""The shift between the classes, in standard deviations, that a feature may have at any cohort size."""

_CHANCE = 0.01
_CHANCE_IF_STRONG = 1e-6


def _mostly(marked: np.ndarray, dataset: Dataset) -> np.ndarray:
    """Per subject: whether at least half of their recordings are marked."""
    return 2 * np.bincount(dataset.subject_index, marked) >= np.bincount(dataset.subject_index)


def by_values(values: np.ndarray, whole: bool, dataset: Dataset, tried: int) -> str | None:
    """How the column's values give the label away, if they do. `tried` columns had the opportunity."""
    if (blank := np.isnan(values)).any():
        known = np.flatnonzero(~blank)
        values = values[known]
        dataset = Dataset(
            dataset.name,
            values[:, None],
            dataset.y[known],
            dataset.subjects[known],
            ("",),
            target=dataset.target,
        )
    if len(np.unique(dataset.cohort.label)) < 2:
        return None
    return (
        _copy(values, dataset)
        or _one_value(values, dataset, tried)
        or _apart(values, whole, dataset, tried)
        or (_codes(values, dataset, tried) if whole else None)
    )


def _copy(values: np.ndarray, dataset: Dataset) -> str | None:
    """One value for each class. However small the cohort, nothing else about it could then be measured."""
    controls, patients = (np.unique(values[dataset.y == side]) for side in (0, 1))
    if len(controls) == len(patients) == 1 and controls != patients and len(values) > 2:
        return (
            f"is {controls[0]:g} in 100% of {plural(dataset, 0)}' rows "
            f"and {patients[0]:g} in 100% of {plural(dataset, 1)}'"
        )
    return None


def _one_value(values: np.ndarray, dataset: Dataset, tried: int) -> str | None:
    """One class has a fixed value that the other almost never has: a copy of the label, a dose of 0."""
    for side in (0, 1):
        in_class, other = values[dataset.y == side], values[dataset.y != side]
        usual = np.partition(in_class, len(in_class) // 2)[len(in_class) // 2]
        within, outside = (in_class == usual).mean(), (other == usual).mean()
        if (within == 1 and outside <= 0.1) or (within >= 0.95 and outside <= 0.02):
            marked = _mostly(values == usual, dataset)
            if chance.of_overlap(marked, dataset.cohort.label == side) * tried < _CHANCE:
                return (
                    f"is {usual:g} in {within:.0%} of {plural(dataset, side)}' rows "
                    f"and {outside:.0%} of {plural(dataset, 1 - side)}'"
                )
    return None


def _apart(values: np.ndarray, whole: bool, dataset: Dataset, tried: int) -> str | None:
    """The classes' ranges do not meet, and either a strong feature would not do that or it is a rating."""
    controls, patients = values[dataset.y == 0], values[dataset.y == 1]
    gap = max(patients.min() - controls.max(), controls.min() - patients.max())
    if gap <= 0:
        return None
    n0, n1 = np.bincount(dataset.cohort.label).tolist()
    if 2 * chance.of_separation(n0, n1, 0) * tried > _CHANCE:
        return None
    # On a rating scale each subject has one whole number, and one class crowds at the scale's end.
    narrow, broad = sorted((np.ptp(controls), np.ptp(patients)))
    rating = whole and 4 * narrow <= broad and per_subject(values, dataset) is not None
    spread = max(np.sqrt((controls.var() + patients.var()) / 2), gap / 100)
    spread *= 1 + 2 / np.sqrt(n0 + n1)  # few subjects may understate it; this is near its upper bound
    too_wide = chance.of_separation(n0, n1, STRONG - gap / spread) * tried < _CHANCE_IF_STRONG
    if not (rating or too_wide):
        return None
    return (
        f"runs from {controls.min():g} to {controls.max():g} in {plural(dataset, 0)} "
        f"and from {patients.min():g} to {patients.max():g} in {plural(dataset, 1)}"
    )


def _codes(values: np.ndarray, dataset: Dataset, tried: int) -> str | None:
    """A few codes in no order, each used in one class only: a site, a finer diagnosis."""
    by_subject = per_subject(values, dataset)
    if by_subject is None:
        return None
    groups, codes = pd.factorize(by_subject, sort=True)
    if (
        4 * len(codes) > len(by_subject)
        or chance.of_pure_groups(groups, dataset.cohort.label) * tried > _CHANCE / 10
    ):
        return None
    classes = np.bincount(groups, dataset.cohort.label) > 0
    if np.count_nonzero(classes[1:] != classes[:-1]) < 2 and len(codes) > 2:
        return None
    return f"has {len(codes)} values, each found in one class only"
