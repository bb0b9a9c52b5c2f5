"""Values that are missing more often in one class. Imputing would turn each blank into a marker of that class."""

from collections.abc import Container

import numpy as np

from pdbench.data.dataset import Dataset
from pdbench.data.guards import chance, voices
from pdbench.data.guards.views import plural, two_groups
from pdbench.errors import listed

_CHANCE = 0.002
_TRACE = 0.1


def uneven_blanks(dataset: Dataset, unchecked: Container[str]) -> list[str]:
    """A finding if the blanks of one feature, or of all together, follow the label beyond chance."""
    views = two_groups(dataset) if dataset.missing else []
    return next(filter(None, (_between_groups(view, unchecked) for view in views)), [])


def _between_groups(dataset: Dataset, unchecked: Container[str]) -> list[str]:
    label = dataset.cohort.label
    blank = np.isnan(dataset.X)
    columns = [at for at in np.flatnonzero(blank.any(axis=0)) if dataset.features[at] not in unchecked]
    if not columns:
        return []
    shares = voices.means(blank[:, columns], dataset.subject_index)
    # Features are often blank together, and are then one chance to differ.
    distinct, pattern = np.unique(shares.T, axis=0, return_inverse=True)
    alone = (_chance(distinct, label) * len(distinct) < _CHANCE)[pattern]
    if not alone.any() and _chance(shares.mean(axis=1), label)[0] >= _CHANCE:
        return []
    # Dropping the worst columns is enough only if the others show no trace of the same.
    if alone.any() and (alone.all() or _chance(shares[:, ~alone].mean(axis=1), label)[0] > _TRACE):
        columns = np.compress(alone, columns).tolist()
    rows = np.bincount(dataset.y, blank[:, columns].any(axis=1)) / np.bincount(dataset.y)
    side, names = int(rows.argmax()), listed((repr(dataset.features[at]) for at in columns), 40)
    return [
        f"The blanks in {names} give the label away: {rows[side]:.0%} of {plural(dataset, side)}' rows have one, and "
        f"{rows[1 - side]:.0%} of {plural(dataset, 1 - side)}'. Add these columns to `drop`, or delete the rows with "
        "blanks."
    ]


def _chance(shares: np.ndarray, label: np.ndarray) -> np.ndarray:
    """For each row of the subjects' shares of blanks: that they differ so much between the classes, two-sided.

    Fisher's test where the shares have two values, and Mann-Whitney's where they have more.
    """
    from scipy.stats import mannwhitneyu  # slow to import, and most tables have no blanks

    shares = np.atleast_2d(shares)
    above_least = shares > shares.min(axis=1, keepdims=True)
    graded = (above_least & (shares < shares.max(axis=1, keepdims=True))).any(axis=1)
    chances = np.empty(len(shares))
    chances[~graded] = 2 * np.minimum(
        *(chance.of_overlap(above_least[~graded], label == side) for side in (0, 1))
    )
    if graded.any():
        classes = (shares[graded][:, label == side] for side in (0, 1))
        chances[graded] = mannwhitneyu(*classes, axis=1, method="asymptotic", use_continuity=False).pvalue
    return chances
