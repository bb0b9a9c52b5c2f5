"""Numbers such as -999, which stand for a missing value and would be read as a measurement."""

from collections.abc import Container
from itertools import chain

import numpy as np

from pdbench.data.dataset import Dataset
from pdbench.data.guards.names import is_pitch
from pdbench.errors import listed

CODES = frozenset(sign * (10**digits - 1) for sign in (-1, 1) for digits in range(2, 7)) - {99} | {-200}
"""Nines, and the harmonics-to-noise ratio that Praat gives where it finds no voice."""
LOWEST_PITCH = 30
GAP = 3
"""How many times the range of a column's other values a code lies from them."""


def missing_codes(dataset: Dataset, unchecked: Container[str]) -> list[str]:
    """A finding for the features, covariates and scores that hold such a code."""
    covariates = ((str(name), column.to_numpy()) for name, column in dataset.covariates.items())
    score = [(dataset.target.quantity or "label", dataset.y)]
    found = {
        name: column_codes
        for name, values in chain(zip(dataset.features, dataset.X.T, strict=True), covariates, score)
        if name not in unchecked
        and values.dtype.kind == "f"
        and (column_codes := _codes(values) | _no_pitch(name, values))
    }
    if not found:
        return []
    codes = sorted(set().union(*found.values()))
    # In other columns, 0 is a value.
    setting = [
        *dataset.source.missing,
        *filter(None, codes),
        *(f"{name}=0" for name in found if 0 in found[name]),
    ]
    return [
        f"{listed(codes)} {'stands' if len(codes) == 1 else 'stand'} far from the other values of "
        f"{listed(map(repr, found))}, as a code for a missing value does. Set `missing` to {setting}, or add the "
        "columns to `keep` if it was measured."
    ]


def _no_pitch(name: str, values: np.ndarray) -> set[int]:
    """Praat gives a pitch of 0 where it finds no voice."""
    if not is_pitch(name) or np.fmin.reduce(values) != 0 or not (values > 0).any():
        return set()
    return {0} if values[values > 0].min() >= LOWEST_PITCH else set()


def _codes(values: np.ndarray) -> set[int]:
    ends = CODES & {np.fmin.reduce(values), np.fmax.reduce(values)}
    if not ends or not len(others := values[~np.isin(values, list(ends)) & ~np.isnan(values)]):
        return set()
    low, high = others.min(), others.max()
    return {int(end) for end in ends if end < 0 <= low or max(low - end, end - high) > GAP * (high - low)}
