"""The permutation test, corrected over entries by the step-down maximum of Westfall and Young."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from pdbench.stats.significance import ALPHA

FIRST_LOOK = 20
"""The fewest shuffles that can give a p-value below 5%."""
DOUBT = 0.01
"""Shuffling may stop once a true p-value on the other side of 5% would give the count seen at most this often."""


def permutation_p(real: float, permuted: np.ndarray) -> float:
    """The share of shuffles that score at least `real`, which counts as one of them. NaN without any."""
    permuted = permuted[~np.isnan(permuted)]
    if np.isnan(real) or not permuted.size:
        return math.nan
    return float((1 + np.sum(permuted >= real - 1e-12)) / (1 + permuted.size))


def step_down(real: np.ndarray, permuted: np.ndarray) -> np.ndarray:
    """Per entry: its p-value against the best score of each shuffle, among itself and the entries below it.

    `permuted` has a row for each entry, and a column for each shuffle of the labels that all of them shared.

    >>> step_down(np.array([0.9, 0.6]), np.array([[0.5, 0.7, 0.4], [0.95, 0.5, 0.5]])).tolist()
    [0.5, 0.5]
    """
    lowest_first = np.argsort(real, kind="stable")
    best_below = np.fmax.accumulate(permuted[lowest_first], axis=0)
    raw = np.array(list(map(permutation_p, real[lowest_first], best_below)))
    p = np.empty(len(real))
    p[lowest_first] = np.fmax.accumulate(raw[::-1])[::-1]
    return p


def corrected_p(real: np.ndarray, permuted: Sequence[np.ndarray], untested: int = 0) -> np.ndarray:
    """Per entry: its p-value, corrected over all these entries and `untested` more. NaN without shuffles.

    Entries with equally many shuffles are tested together, at their share of the level.
    """
    counts = np.array([0 if np.isnan(score) else len(row) for score, row in zip(real, permuted, strict=True)])
    p = np.full(len(real), np.nan)
    for count in set(counts.tolist()) - {0}:
        family = np.flatnonzero(counts == count)
        share = len(family) / (len(real) + untested)
        p[family] = step_down(real[family], np.array([permuted[entry] for entry in family.tolist()])) / share
    return np.minimum(p, 1)


def looks(most: int) -> Iterator[int]:
    """The numbers of shuffles after which to ask whether the answer is clear.

    >>> list(looks(110))
    [20, 30, 45, 68, 102, 110]
    """
    count = FIRST_LOOK
    while count < most:
        yield count
        count = math.ceil(1.5 * count)
    yield most


def is_clear(p: float, shuffles: int, level: float = ALPHA) -> bool:
    """Whether more shuffles are very unlikely to move an uncorrected p-value across the level."""
    from scipy.special import bdtr, bdtrc

    higher = round(p * (shuffles + 1)) - 1
    return bool(min(bdtr(higher, shuffles, level), bdtrc(higher - 1, shuffles, level)) <= DOUBT)
