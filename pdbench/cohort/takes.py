"""Counting the same number of recordings in both classes.

A mean of six recordings varies less than a mean of two. If one class was recorded more often, a subject's mean
and spread show their class even when the voice does not. A limit on the recordings that count removes that.
"""

import numpy as np

_LARGEST_Z = 1.96


def shares_differ(marked: np.ndarray, side: np.ndarray, largest_z: float = _LARGEST_Z) -> np.ndarray:
    """Whether the share that is marked, along the last axis, differs between the sides of a mask.

    It is the two-sided test of two proportions, with Yates's correction.
    """
    pooled, weight = marked.mean(axis=-1), 1 / side.sum() + 1 / (~side).sum()
    gap = np.abs(marked[..., side].mean(axis=-1) - marked[..., ~side].mean(axis=-1)) - weight / 2
    return gap > largest_z * np.sqrt(pooled * (1 - pooled) * weight)


def most_recordings(subject: np.ndarray, label: np.ndarray) -> int | None:
    """The highest limit under which the classes have alike numbers of recordings; None if they need none.

    `subject` gives each recording's position in `label`. For each number, the shares of the two classes that have
    more recordings than that are compared by a two-sided test at the 5% level, with Yates's correction.

    >>> most_recordings(np.repeat(np.arange(20), [2, 6] * 10), np.array([0, 1] * 10))
    2
    """
    counts, sizes = np.bincount(subject), np.bincount(label, minlength=2)
    if not sizes.all():
        return None
    limits = np.unique(counts)[:-1]
    differs = shares_differ(counts <= limits[:, None], label == 1)
    return int(limits[differs.argmax()]) if differs.any() else None


def lowest_lots(subject: np.ndarray, lots: np.ndarray, most: int) -> np.ndarray:
    """The positions of each subject's `most` recordings with the lowest lots, or of all if they have fewer."""
    order = np.lexsort((lots, subject))
    ordered = subject[order]
    return order[np.arange(len(order)) - np.searchsorted(ordered, ordered) < most]


def drawn(subject: np.ndarray, values: np.ndarray, most: int, seed: int) -> np.ndarray:
    """The positions of `most` of each subject's values, drawn at random whatever the order of the rows."""
    lots = np.empty(len(subject))
    lots[np.lexsort((values, subject))] = np.random.default_rng(seed).random(len(subject))
    return lowest_lots(subject, lots, most)


def donor_rows(subject: np.ndarray, shuffles: int, rng: np.random.Generator) -> np.ndarray:
    """For each shuffle and row, the row whose values it gets. `subject` must be sorted.

    All of a subject's rows get the values of one subject, who may be the same one. That subject's rows are taken
    in turn, and again from the first if they are too few.
    """
    counts = np.bincount(subject)
    starts = np.cumsum(counts) - counts
    donor = np.array([rng.permutation(len(counts)) for _ in range(shuffles)])[:, subject]
    return starts[donor] + (np.arange(len(subject)) - starts[subject]) % counts[donor]
