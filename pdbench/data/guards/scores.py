"""Columns that give a score away: a copy in other units, or another rating of the same thing."""

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset
from pdbench.data.guards.names import is_demographic
from pdbench.data.guards.numbering import fixed_within

_FEWEST_SUBJECTS = 5
_COPY = 0.9999
_Z = 3.0
_MOST_FOR_MEASURE, _MOST_FOR_COUNT, _MOST_IF_UNMEASURED = 0.97, 0.8, 0.3
"""The rank correlation with the score that a column may have: any measure; one in whole numbers, which is more
likely a rating; and one that is the same in all of a person's takes, and so was not measured on them."""


def following_columns(dataset: Dataset) -> dict[str, str]:
    """How each such column follows the score. The correlation's lower bound counts subjects, not rows."""
    subjects = len(dataset.subject_ids)
    if dataset.y.dtype.kind != "f" or subjects < _FEWEST_SUBJECTS or not dataset.cohort.contrasts:
        return {}
    rating = pd.factorize(pd.MultiIndex.from_arrays([dataset.subject_index, dataset.y]))[0]
    is_unmeasured, found = fixed_within(dataset.X, rating), {}
    for name, values, unmeasured in zip(dataset.features, dataset.X.T, is_unmeasured, strict=True):
        known = ~np.isnan(values)
        people = np.count_nonzero(np.bincount(dataset.subject_index[known]))
        if people < _FEWEST_SUBJECTS:
            continue
        correlation = _rank_correlation(values[known], dataset.y[known])
        lowest = np.tanh(np.arctanh(min(abs(correlation), _COPY)) - _Z / np.sqrt(people - 3))
        most = _MOST_FOR_MEASURE if (values[known] % 1).any() else _MOST_FOR_COUNT
        how = f"has a rank correlation of {correlation:.2f} with the score"
        if lowest > most:
            found[name] = how
        elif unmeasured and lowest > _MOST_IF_UNMEASURED and not is_demographic(name):
            found[name] = f"{how}, and unlike a measure it is the same in all takes that were rated together"
    return found


def _rank_correlation(values: np.ndarray, scores: np.ndarray) -> float:
    if not np.ptp(values) or not np.ptp(scores):
        return 0.0
    return float(np.corrcoef(pd.Series(values).rank(), pd.Series(scores).rank())[0, 1])
