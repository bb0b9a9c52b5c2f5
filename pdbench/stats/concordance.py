"""Concordance: the share of pairs with different labels that are in the right order. With two classes, the AUC."""

import numpy as np
from numpy.typing import ArrayLike


def ratio(top: ArrayLike, bottom: ArrayLike) -> np.ndarray:
    """Divide, giving NaN and no warning where the divisor is 0."""
    return np.divide(top, np.where(np.equal(bottom, 0), np.nan, bottom))


def placements(
    label: np.ndarray, score: np.ndarray, fold: np.ndarray | None = None, weight: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each case, how many of its pairs are in the right order, and how many pairs it is in.

    A pair is two cases from the same fold with different labels, and tied scores count half. A pair's weight is
    the product of its cases'. `score` and `fold` have a row per set of predictions.

    Pairs are counted by sorting, never listed. The labels are split in halves again and again, and each split
    counts the pairs that it separates, as for two classes.
    """
    rows, n = score.shape
    order = np.argsort(score, axis=-1) if fold is None else np.lexsort((score, fold))
    order = (order + n * np.arange(rows)[:, None]).ravel()
    opens_fold = np.zeros(rows * n, dtype=bool) if fold is None else _changes(fold.ravel()[order])
    opens_fold[::n] = True
    group = np.cumsum(opens_fold)

    values, rank = np.unique(label, return_inverse=True)
    score, rank = score.ravel(), np.tile(rank, rows)
    weights = None if weight is None else np.tile(weight, rows)
    right, pairs = np.zeros((2, rows * n))
    for bit in reversed(range((len(values) - 1).bit_length())):
        higher = (rank[order] >> bit & 1).astype(bool)
        counts = _two_classes(higher, score[order], group, None if weights is None else weights[order])
        right[order] += counts[0]
        pairs[order] += counts[1]
        if bit:
            halves = np.argsort(higher, kind="stable")
            order, group = order[halves], (2 * group + higher)[halves]
    return right.reshape(rows, n), pairs.reshape(rows, n)


def _two_classes(
    higher: np.ndarray, score: np.ndarray, group: np.ndarray, weight: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """`placements` of flat arrays, in which each group's cases are adjacent and sorted by score."""
    opens_group = _changes(group)
    start, end = _spans(opens_group)
    tie_start, tie_end = _spans(opens_group | _changes(score))
    high, low = (
        np.concatenate([[0], np.cumsum(members if weight is None else members * weight)])
        for members in (higher, ~higher)
    )
    right = np.where(
        higher,
        (low[tie_start] + low[tie_end]) / 2 - low[start],
        high[end] - (high[tie_start] + high[tie_end]) / 2,
    )
    pairs = np.where(higher, low[end] - low[start], high[end] - high[start])
    return (right, pairs) if weight is None else (right * weight, pairs * weight)


def aucs(label: np.ndarray, score: np.ndarray, fold: np.ndarray | None = None) -> np.ndarray:
    """The concordance of each row of `score`."""
    if not label.size:
        return np.full(len(score), np.nan)
    right, pairs = placements(label, score, fold)
    return np.where(np.isnan(score).any(-1), np.nan, ratio(right.sum(-1), pairs.sum(-1)))


def auc(label: ArrayLike, score: ArrayLike, fold: ArrayLike | None = None) -> float:
    """The AUC over pairs from the same fold, or over all pairs without `fold`. NaN if there is no pair.

    If the labels are scores, this is the concordance index.

    >>> auc([0, 1, 0, 1], [0.1, 0.2, 0.8, 0.9]), auc([0, 1, 0, 1], [0.1, 0.2, 0.8, 0.9], fold=[0, 0, 1, 1])
    (0.75, 1.0)
    """
    folds = None if fold is None else np.asarray(fold)[None]
    return float(aucs(np.asarray(label), np.asarray(score, dtype=float)[None], folds)[0])


def _changes(values: np.ndarray) -> np.ndarray:
    return np.concatenate([[True], values[1:] != values[:-1]])


def _spans(opens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The start and end of the run that each position lies in."""
    edges = np.append(np.flatnonzero(opens), len(opens))
    lengths = np.diff(edges)
    return np.repeat(edges[:-1], lengths), np.repeat(edges[1:], lengths)
