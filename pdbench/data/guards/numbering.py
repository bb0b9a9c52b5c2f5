"""Columns that number or date the rows, and measure nothing."""

import re

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset
from pdbench.data.guards import chance
from pdbench.data.guards.names import names_people
from pdbench.data.guards.voices import evenly

_CHANCE = 1e-4
_MOSTLY = 0.9
_FEWEST_PAIRS, _MOST_PAIRS = 10, 2000
_DATE_NAME = re.compile(r"(?<![a-zA-Z])(date|DATE|dob|DOB|timestamp|datetime)|(Date|Timestamp)(?![a-z])")


def per_subject(values: np.ndarray, dataset: Dataset) -> np.ndarray | None:
    """Each subject's value, if no subject has two."""
    by_subject = np.full(len(dataset.subject_ids), np.nan)
    by_subject[dataset.subject_index] = values
    return by_subject if np.array_equal(by_subject[dataset.subject_index], values, equal_nan=True) else None


def fixed_within(X: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Per column: whether it is the same in nearly all rows of a group, although most columns are not."""
    order = np.argsort(groups, kind="stable")
    later = np.flatnonzero(np.diff(groups[order]) == 0)
    later = later[evenly(len(later), _MOST_PAIRS)]
    first, second = X[order[later]], X[order[later + 1]]
    known = ~np.isnan(first + second)
    is_fixed = ((first == second) | ~known).mean(axis=0) >= _MOSTLY if len(later) else known.any(axis=0)
    for at in np.flatnonzero(is_fixed):
        # A count that is nearly always 0 agrees by chance, so only the pairs with another value count.
        pairs = np.column_stack([first[:, at], second[:, at]])[known[:, at]]
        values, counts = np.unique(pairs, return_counts=True)
        pairs = pairs[(pairs != values[counts.argmax()]).any(axis=1)] if len(pairs) else pairs
        is_fixed[at] = np.count_nonzero(pairs[:, 0] == pairs[:, 1]) >= max(
            _FEWEST_PAIRS, _MOSTLY * len(pairs)
        )
    return is_fixed & (2 * is_fixed.sum() <= len(is_fixed))


def numbering(name: str, values: np.ndarray, dataset: Dataset) -> str | None:
    """What a column of whole numbers is, if it is only a way of keeping the records."""
    if _is_date(name, values[~np.isnan(values)]):
        return "holds dates"
    if np.isnan(values).any():
        return None
    if _counts(values):
        return "only counts the rows"
    by_subject = per_subject(values, dataset)
    if by_subject is None or len(by_subject) < 4 or not pd.Index(by_subject).is_unique:
        return None
    if names_people(name) or _counts(by_subject) or _spelled_in(by_subject, dataset.subject_ids):
        return "is the subject's number"
    return None


def counts_takes(values: np.ndarray, dataset: Dataset) -> bool:
    """Whether the column is 1, 2, 3… (or 0, 1, 2…) within the subjects, but for takes that were discarded."""
    sizes, first = np.bincount(dataset.subject_index), values.min()
    if first not in (0, 1) or sizes.max() < 2 or values.max() - first + 1 > 2 * sizes.max():
        return False
    by_subject = pd.Series(values).groupby(dataset.subject_index)
    # A count of voice breaks would repeat within a subject, and would not fill the range from the first number.
    distinct, filled = by_subject.nunique() == sizes, sizes.sum() / (by_subject.max() - first + 1).sum()
    return bool(distinct[sizes > 1].mean() >= 0.95 and filled >= 0.75)


def _counts(values: np.ndarray) -> bool:
    """Whether the numbers run in steps of one size, or fill their range as measurements would not."""
    if len(values) < 6 or np.ptp(values) < len(values) - 1:
        return False
    steps = np.diff(values)
    if (steps == steps[0]).all():
        return True
    rising = len(values) >= 12 and (steps > 0).all() and np.median(steps) <= 2
    return bool(rising or (pd.Index(values).is_unique and chance.of_no_repeat(values) < _CHANCE))


def _spelled_in(numbers: np.ndarray, ids: np.ndarray) -> bool:
    return all(
        number in map(float, re.findall(r"\d+", subject))
        for number, subject in zip(numbers, ids, strict=True)
    )


def _is_date(name: str, values: np.ndarray) -> bool:
    """20240131, or, under a date's name, a spreadsheet's count of days or a clock's of seconds."""
    if not len(values) or values.min() < 10_000:
        return False
    month, day = values // 100 % 100, values % 100
    spelled = (values >= 19e6) & (values < 21e6) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    return bool(spelled.all() or _DATE_NAME.search(name))
