"""Numbers such as -999, which stand for a missing value and would be read as a measurement."""

from collections.abc import Container
from itertools import chain

import numpy as np

from pdbench.data.dataset import Dataset
from pdbench.errors import listed

CODES = frozenset(sign * (10**digits - 1) for sign in (-1, 1) for digits in range(2, 7)) - {99}
GAP = 3
"""How many times the range of a column's other values a code lies from them."""


def missing_codes(dataset: Dataset, unchecked: Container[str]) -> list[str]:
    """A finding for the features and covariates that hold such a code."""
    covariates = ((str(name), column.to_numpy()) for name, column in dataset.covariates.items())
    found = {
        name: own
        for name, values in chain(zip(dataset.features, dataset.X.T, strict=True), covariates)
        if name not in unchecked and values.dtype.kind == "f" and (own := _codes(values))
    }
    if not found:
        return []
    codes = sorted(set().union(*found.values()))
    return [
        f"{listed(codes)} stands far from the other values of {listed(map(repr, found))}, as a code for a missing "
        f"value does. Set `missing` to {codes}, or add the columns to `keep` if it was measured."
    ]


def _codes(values: np.ndarray) -> set[int]:
    ends = CODES & {np.fmin.reduce(values), np.fmax.reduce(values)}
    if not ends or not len(others := values[~np.isin(values, list(ends)) & ~np.isnan(values)]):
        return set()
    low, high = others.min(), others.max()
    return {int(end) for end in ends if end < 0 <= low or max(low - end, end - high) > GAP * (high - low)}
