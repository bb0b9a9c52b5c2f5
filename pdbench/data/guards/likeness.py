"""Whether recordings filed under different subjects are more alike than different people's are.

Two recordings' likeness is the cosine between their points: 0 on average for two people. Each check sets the pairs
in question beside pairs that share their site, task or place in a sorted file, but not their speaker.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset
from pdbench.data.guards import voices

_LEAST_Z = 4.0
_LEAST_GAP_Z = 3.0
_FEWEST_FEATURES = 5
"""With fewer, the gaps between neighbours are too uneven to show groups."""
_LEAST_COSINE = 0.08
_LEAST_PAIRED_COSINE = 0.25
"""A patient and a matched control share their sex and age, and often a room."""
_FEWEST_PAIRS = 6
_LEAST_SHARE = 0.15
_FAR_LAGS = range(4, 13)
_MUTUAL = 1.5
"""About half of all nearest neighbours are mutual. Such a pair is seen twice, which raises a variance."""
_SKEW = 1.5
"""The mean cosine within a single group has a long upper tail, so its standard error is widened."""
_ROUNDS = range(2, 13)
_FAR_RANKS = slice(7, 16)
_MOST_QUERIES = 500


@dataclass(frozen=True)
class Likeness:
    excess: float = 0.0
    """How much more alike the pairs in question are than the others."""
    error: float = 1.0
    """The standard error of that, if all are different people."""
    least: float = _LEAST_COSINE
    """The excess that sites, sex or the disease itself stay under, in a cohort of any size."""

    @property
    def is_beyond_chance(self) -> bool:
        return self.excess >= max(self.least, _LEAST_Z * self.error)


def within_groups(points: np.ndarray, dataset: Dataset, names: np.ndarray) -> Likeness:
    """Of different subjects in one group. A group is the rows of one class with one number in `names`.

    Groups with the next name, or with the same name in the other class, show what a site or a task would explain.
    """
    group, keys = pd.factorize(dataset.y * (names.max() + 1) + names, sort=True)
    label, name = np.divmod(keys, names.max() + 1)
    unit, cells = pd.factorize(group * len(dataset.subject_ids) + dataset.subject_index, sort=True)
    member = cells // len(dataset.subject_ids)
    # A group's first, second … members are often the same tasks in every group.
    task = pd.factorize(2 * (np.arange(len(member)) - np.searchsorted(member, member)) + label[member])[0]
    units = voices.means(points, unit)
    units = _directions(units - voices.means(units, task)[task])
    totals, sizes = voices.sums(units, member), np.bincount(member)
    if not (pairs := (sizes * (sizes - 1)).sum() / 2):
        return Likeness()

    def between(first: np.ndarray, second: np.ndarray) -> float:
        return float((totals[first] * totals[second]).sum() / max(1, sizes[first] @ sizes[second]))

    within = ((totals**2).sum() - (units**2).sum()) / 2 / pairs
    adjacent, by_name = np.flatnonzero(label[1:] == label[:-1]), np.argsort(name, kind="stable")
    shared = np.flatnonzero(np.diff(name[by_name]) == 0)
    others = max(0, between(adjacent, adjacent + 1), between(by_name[shared], by_name[shared + 1]))
    return Likeness(within - others, _spread(units) / np.sqrt(pairs))


def across_classes(points: np.ndarray, dataset: Dataset, names: np.ndarray) -> Likeness:
    """Of the rows of the two classes that have one number in `names`, beside those with the next number."""
    group, keys = pd.factorize(2 * names + dataset.y, sort=True)
    units = _directions(voices.means(points, group))
    both = np.flatnonzero(np.diff(keys // 2) == 0)
    if len(both) < _FEWEST_PAIRS:
        return Likeness()
    first, second = units[both], units[both + 1]
    within, beside = (np.einsum("ij,ij->i", first, np.roll(second, lag, axis=0)).mean() for lag in (0, 1))
    return Likeness(within - max(0, beside), _spread(units) / np.sqrt(len(both)), _LEAST_PAIRED_COSINE)


def of_next_rows(points: np.ndarray, dataset: Dataset, order: np.ndarray) -> Likeness:
    """Of subjects of one class that follow each other when the rows are in this order, beside those further on."""
    order = order[np.argsort(dataset.y[order], kind="stable")]
    points = _unsorted(points, dataset, order)
    starts = np.diff(dataset.subject_index[order], prepend=-1) != 0
    units = _directions(voices.means(points[order], np.cumsum(starts) - 1))
    subject, label = dataset.subject_index[order][starts], dataset.y[order][starts]

    def at(lag: int) -> np.ndarray:
        """The likeness of each pair of subjects that lie this far apart."""
        valid = (label[lag:] == label[:-lag]) & (subject[lag:] != subject[:-lag])
        pair = pd.factorize((subject[lag:] * len(subject) + subject[:-lag])[valid])[0]
        cosines = np.einsum("ij,ij->i", units[lag:], units[:-lag])[valid]
        return np.bincount(pair, cosines) / np.bincount(pair)

    near, far = at(1), np.concatenate([at(lag) for lag in _FAR_LAGS])
    if not len(near):
        return Likeness()
    return Likeness(near.mean() - max(0, far.sum() / max(1, len(far))), _spread(units) / np.sqrt(len(near)))


def of_rounds(points: np.ndarray, dataset: Dataset) -> Iterator[Likeness]:
    """Of the subjects at one place in each round, for each number of equal rounds that the file could hold."""
    rows = np.unique(dataset.subject_index, return_index=True)[1]
    label = dataset.cohort.label
    place, sizes = pd.Series(rows).groupby(label).rank().to_numpy(int), np.bincount(label)[label]
    for rounds in _ROUNDS:
        if not (sizes % rounds).any() and sizes.min() >= 4 * rounds:
            yield within_groups(points, dataset, (place % (sizes // rounds))[dataset.subject_index])


def of_nearest_subjects(points: np.ndarray, dataset: Dataset) -> Iterator[Likeness]:
    """How much more often a subject's class is that of their nearest few neighbours than that of the 8th to 16th.

    Classes with winding borders do that too, so it counts only if the neighbours also end at once, as takes do.
    """
    label = dataset.cohort.label
    if len(label) < 2 * _FAR_RANKS.stop or points.shape[1] < _FEWEST_FEATURES:
        return
    units, asked = (
        _directions(voices.means(points, dataset.subject_index)),
        voices.evenly(len(label), _MOST_QUERIES),
    )
    near, distance = voices.nearest_subjects(
        units, np.arange(len(label)), units[asked], asked, _FAR_RANKS.stop
    )
    if not _has_gap(distance):
        return
    agrees = label[near] == label[asked, None]
    for count in (1, 3):
        error = np.sqrt(_MUTUAL * 2 * label.var() * (1 - 2 * label.var()) / len(asked) / count)
        yield Likeness(agrees[:, :count].mean() - agrees[:, _FAR_RANKS].mean(), error or 1, _LEAST_SHARE)


def _has_gap(distance: np.ndarray) -> bool:
    """Whether distances jump after the first few neighbours, beyond chance.

    Among evenly scattered points, the rise of the log distance after the j-th neighbour, times j, is alike for all j.
    """
    rises = np.diff(np.log(distance.clip(1e-3)), axis=1) * np.arange(1, distance.shape[1])
    early, late = np.split(rises.clip(0, 8 * np.median(rises)).mean(axis=0), [_FAR_RANKS.start])
    return bool(early.max() > late.mean() * (1 + _LEAST_GAP_Z / np.sqrt(len(distance))))


def of_extra_takes(points: np.ndarray, dataset: Dataset, case: np.ndarray, most: int) -> Likeness:
    """Of the ways in which cases' recordings after the first `most` differ from those. Tasks make them alike."""
    points = _unsorted(points, dataset, np.arange(len(points)))
    extra = pd.Series(case).groupby(case).cumcount().to_numpy() >= most
    rows = np.bincount(case)[case] > most
    halves = voices.means(points[rows], 2 * pd.factorize(dataset.subject_index[rows])[0] + extra[rows])
    changes = _directions(halves[1::2] - halves[::2])
    if not (pairs := len(changes) * (len(changes) - 1) / 2):
        return Likeness()
    mean = ((changes.sum(axis=0) ** 2).sum() - (changes**2).sum()) / 2 / pairs
    return Likeness(mean, _spread(_directions(changes - changes.mean(axis=0))) / np.sqrt(pairs) * _SKEW)


def of_test_subjects(test: Dataset, training: Dataset) -> Likeness:
    """How much more often than not a test subject is nearer to a training subject than those are to each other."""
    columns = voices.some_columns(np.arange(test.X.shape[1]), len(training.y))
    rows = np.split(
        voices.scaled(np.concatenate([training.X[:, columns], test.X[:, columns]])), [len(training.y)]
    )
    subjects = [
        voices.means(points, data.subject_index) for points, data in zip(rows, (training, test), strict=True)
    ]
    # Each around its own mean, since another clinic shifts all of its recordings.
    units = _directions(
        voices.decorrelated(np.concatenate([means - means.mean(axis=0) for means in subjects]))
    )
    known, tested = np.split(units, [len(subjects[0])])
    if len(known) < 2:
        return Likeness()
    each, asked = np.arange(len(known)), voices.evenly(len(known), _MOST_QUERIES)
    _, among = voices.nearest_subjects(known, each, known[asked], asked, 1)
    _, across = voices.nearest_subjects(
        known, each, tested[voices.evenly(len(tested), _MOST_QUERIES)], None, 1
    )
    error = np.sqrt((_MUTUAL / len(among) + 1 / len(across)) / 12)
    return Likeness(float((across < among.T).mean()) - 0.5, error, _LEAST_SHARE)


def _directions(points: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return points / np.where(lengths > 1e-9, lengths, np.inf)


def _spread(units: np.ndarray) -> float:
    """The standard deviation of the cosine, over all pairs."""
    squares = ((units.T @ units) ** 2).sum() - ((units**2).sum(axis=1) ** 2).sum()
    return float(np.sqrt(max(squares, 0) / max(1, len(units) * (len(units) - 1)))) or 1.0


def _unsorted(points: np.ndarray, dataset: Dataset, order: np.ndarray) -> np.ndarray:
    """The points, less the trend of a feature by which each class is sorted, which makes any neighbours alike."""
    order = order[np.argsort(dataset.y[order], kind="stable")]
    order = order[voices.evenly(len(order), 200)]
    steps = np.diff(dataset.X[order], axis=0)[np.diff(dataset.y[order]) == 0]
    rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
    sorting = np.flatnonzero((np.minimum(rises, falls) == 0) & (4 * (rises + falls) > len(steps)))[:3]
    return voices.without_trend(points, dataset.X[:, sorting], dataset.y) if len(sorting) else points
