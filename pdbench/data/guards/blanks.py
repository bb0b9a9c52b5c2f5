"""Values that are missing more often in one class. Imputing would turn each blank into a marker of that class."""

import math
from collections.abc import Container

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset
from pdbench.data.guards import chance, voices
from pdbench.data.guards.giveaways import CLASSES
from pdbench.errors import listed

_CHANCE = 0.002
_TRACE = 0.1


def uneven_blanks(dataset: Dataset, unchecked: Container[str]) -> list[str]:
    """A finding if the blanks of one feature, or of all together, tell the classes apart beyond chance."""
    label = dataset.subject_labels
    if not dataset.missing or label.min() == label.max():
        return []
    blank = np.isnan(dataset.X)
    columns = [at for at in np.flatnonzero(blank.any(axis=0)) if dataset.features[at] not in unchecked]
    if not columns:
        return []
    shares = voices.means(blank[:, columns], dataset.subject_index)
    # Features are often blank together, and are then one chance to differ.
    distinct, pattern = np.unique(shares.T, axis=0, return_inverse=True)
    alone = np.array([_chance(own, label) * len(distinct) < _CHANCE for own in distinct])[pattern]
    if not alone.any() and _chance(shares.mean(axis=1), label) >= _CHANCE:
        return []
    # Dropping the worst columns is enough only if the others show no trace of the same.
    if alone.any() and (alone.all() or _chance(shares[:, ~alone].mean(axis=1), label) > _TRACE):
        columns = np.compress(alone, columns).tolist()
    rows = np.bincount(dataset.y, blank[:, columns].any(axis=1)) / np.bincount(dataset.y)
    side, names = int(rows.argmax()), listed((repr(dataset.features[at]) for at in columns), 40)
    return [
        f"The blanks in {names} give the label away: {rows[side]:.0%} of {CLASSES[side]}s' rows have one, and "
        f"{rows[1 - side]:.0%} of {CLASSES[1 - side]}s'. Add these columns to `drop`, or delete the rows with blanks."
    ]


def _chance(share: np.ndarray, label: np.ndarray) -> float:
    """That the subjects' shares of blanks differ so much between the classes, two-sided."""
    if len(np.unique(share)) <= 2:
        return 2 * min(chance.of_overlap(share > share.min(), label == side) for side in (0, 1))
    ranks, sizes = pd.Series(share).rank().to_numpy(), np.bincount(label)
    z = (ranks[label == 1].mean() - ranks[label == 0].mean()) / (
        ranks.std(ddof=1) * np.sqrt((1 / sizes).sum())
    )
    return math.erfc(abs(z) / math.sqrt(2))
