"""Rows that are one recording twice, although rounding or trimming has changed their values a little."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset
from pdbench.data.guards import voices
from pdbench.data.guards.copies import HARMLESS_SHARE
from pdbench.data.guards.views import label_groups

_CHANCE = 1e-5
_NEIGHBOURS = 10
_SURE_DIMENSIONS = 6
_LARGEST_RATIO = 0.5
_MOST_DISTANCES = 10**7
_FEWEST_QUERIES = 100
_FINE = 12
"""A feature with fewer distinct values can agree by chance, and is not compared."""
_COPY_RATIO = 0.3
_HARMLESS_SHARES = {_COPY_RATIO: HARMLESS_SHARE, _LARGEST_RATIO: 0.05}
"""By ratio, the share of a class that may lie so near. Recognising them adds at most half of it to an AUC of 0.5."""


@dataclass(frozen=True)
class NearCopies:
    pairs: list[tuple[int, str]]
    """A row, and the id of the other subject that has it too; once for two subjects, the nearest first."""
    can_score: bool
    """Whether they are enough of one class to move a score."""


def near_copies(dataset: Dataset, training: Dataset | None = None) -> NearCopies | None:
    """Rows that lie far nearer to another subject, or to one of `training`, than chance allows.

    Among points in D dimensions, the nearest of k neighbours is within a share r of the k-th's distance with a
    chance of about k · r^D. D is estimated from the farther neighbours.
    """
    known = training or dataset
    count, columns = min(_NEIGHBOURS, len(known.subject_ids) - 1), _fine_in_both(dataset, known)
    X = dataset.X[:, columns]
    rows = np.flatnonzero(4 * np.isnan(X).sum(axis=1) < len(columns))
    if count < 5 or not len(rows) or dataset.source.distinct_subjects:
        return None
    rows = rows[voices.evenly(len(rows), max(_FEWEST_QUERIES, _MOST_DISTANCES // len(known.y)))]
    points = voices.scaled(np.concatenate([known.X[:, columns], X]) if training else X)
    query_subjects, queries = dataset.subject_index[rows], points[-len(X) :][rows]
    near, distance = voices.nearest_subjects(
        points[: len(known.y)], known.subject_index, queries, None if training else query_subjects, count
    )
    distance = np.maximum(distance, _resolution(points))
    # In a small class or site, the tenth neighbour lies outside it. A copy stands apart from the third too.
    ratio = np.where(distance[:, 0] < _LARGEST_RATIO * distance[:, 2], distance[:, 0] / distance[:, -1], 1)
    # Two subjects count once, however many of their rows are near.
    order, ends = np.argsort(ratio, kind="stable"), np.column_stack([query_subjects, near[:, 0]])
    again = pd.DataFrame((ends if training else np.sort(ends, axis=1))[order]).duplicated().to_numpy()
    order = order[(ratio[order] < _LARGEST_RATIO) & ~again]
    expected = len(rows) * count * ratio[order] ** _dimensions(distance, points)
    if not len(found := order[: _beyond_chance(expected)]):
        return None
    twice = ratio <= max(ratio[found[-1]], _COPY_RATIO)
    can_score = any(
        pd.Series(twice & (ratio < limit)).groupby(label_groups(dataset)[rows]).mean().max() > share
        for limit, share in _HARMLESS_SHARES.items()
    )
    return NearCopies([(int(rows[at]), known.subject_ids[near[at, 0]]) for at in found], can_score)


def _fine_in_both(first: Dataset, second: Dataset) -> np.ndarray:
    columns = np.intersect1d(_fine_columns(first.X), _fine_columns(second.X))
    return voices.some_columns(columns, len(second.y))


def _fine_columns(X: np.ndarray) -> np.ndarray:
    ordered = np.sort(X[voices.evenly(len(X), 200)], axis=0)
    return np.flatnonzero(1 + (np.diff(ordered, axis=0) > 0).sum(axis=0) >= min(_FINE, len(X) / 2))


def _resolution(points: np.ndarray) -> float:
    """Rounding can make two people equal. They are then taken to be half a step apart in each feature."""
    steps = np.diff(np.sort(points[voices.evenly(len(points), 2000)], axis=0), axis=0)
    middle = steps[len(steps) // 4 : len(steps) - len(steps) // 4]
    return max(float(np.linalg.norm(np.where(middle > 0, middle, np.inf).min(axis=0).clip(0, 1))) / 2, 1e-6)


def _dimensions(distance: np.ndarray, points: np.ndarray) -> float:
    """The j-th neighbour's distance grows as j^(1/D). The first two are left out, as they may be copies.

    In a small cohort the neighbours are far, and show only the largest directions. So D is at least half the
    number of components that hold 99% of the variance, up to `_SURE_DIMENSIONS`.
    """
    sample = points[voices.evenly(len(points), 2000)]
    variances = np.linalg.svd(sample - sample.mean(axis=0), compute_uv=False) ** 2
    components = 1 + np.searchsorted(variances.cumsum(), 0.99 * variances.sum())
    count = distance.shape[1]
    growth = np.median(np.log(distance[:, -1] / distance[:, 2]))
    estimate = min(points.shape[1], (1 / np.arange(3, count)).sum() / max(growth, 1e-9))
    return float(max(estimate, min(components / 2, _SURE_DIMENSIONS)))


def _beyond_chance(expected: np.ndarray) -> int:
    """How many of the nearest pairs are too many, where chance would give `expected` pairs as near as each."""
    number = np.arange(1, len(expected) + 1)
    log_chance = np.log(np.maximum(expected, 1e-300)) * number - np.cumsum(np.log(number))
    suspect = (log_chance < np.log(_CHANCE)) & (10 * expected < number)
    return int(number[suspect].max(initial=0))
