"""Rows that are copies of one recording."""

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset

_CHANCE = 1e-3
HARMLESS_SHARE = 0.02
"""Recognising this share of a class adds at most half of it to an AUC of 0.5."""


def copied_in_any_set(
    X: np.ndarray, owners: np.ndarray, dataset: Dataset, y: np.ndarray | None = None
) -> tuple[list[np.ndarray], str]:
    """`copied_rows` over all of the dataset's features, or else over one feature set, which the words then name.

    A model of one set sees a copy even where the other features differ. With the rows' labels `y`, a set's
    copies count only if they are enough of one class to move a score.
    """
    if copies := copied_rows(X, owners):
        return copies, ""
    positions = {name: at for at, name in enumerate(dataset.features)}
    for name, members in dataset.feature_sets.items():
        if len(members) == len(positions):
            continue
        copies = copied_rows(X[:, [positions[member] for member in members]], owners)
        if copies and (y is None or _largest_share(np.concatenate(copies), y) > HARMLESS_SHARE):
            return copies, f" in the set {name!r}"
    return [], ""


def _largest_share(rows: np.ndarray, y: np.ndarray) -> float:
    """Of any class's rows."""
    return float(pd.Series(np.isin(np.arange(len(y)), rows)).groupby(y).mean().max())


def copied_rows(X: np.ndarray, owners: np.ndarray) -> list[np.ndarray]:
    """Sets of identical rows with more than one owner, but for those that coarse features explain.

    Values are compared in single precision, so a copy is still found after a spreadsheet has cut
    it to 15 digits.
    """
    rows, groups = np.arange(len(X)), np.zeros(len(X), dtype=np.int64)
    # Each column splits the groups further; with real measurements none is left after a few.
    for column in X.T:
        bits = _single(column[rows]).view(np.uint32)
        groups = pd.factorize(groups << 32 | bits)[0]
        owner = np.empty(len(rows), dtype=owners.dtype)
        owner[groups] = owners[rows]
        shared = np.isin(groups, groups[owner[groups] != owners[rows]])
        rows, groups = rows[shared], groups[shared]
        if not len(rows):
            return []
    if not X.shape[1]:
        return []
    order = np.argsort(groups, kind="stable")
    sets = np.split(rows[order], np.flatnonzero(np.diff(groups[order])) + 1)
    firsts = np.array([members[0] for members in sets])
    once = np.ones(len(X), dtype=bool)
    once[rows], once[firsts] = False, True
    return [members for members, rare in zip(sets, _rare(X, firsts, once), strict=True) if rare]


def _single(values: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def _rare(X: np.ndarray, firsts: np.ndarray, once: np.ndarray) -> np.ndarray:
    """Per row of `firsts`: whether any two rows were unlikely to agree on such values by chance."""
    expected = np.full(len(firsts), len(X) ** 2 / 2)
    for column in X.T:
        cells, wanted = _single(column[once]), _single(column[firsts])
        values, counts = np.unique(cells[np.isfinite(cells)].astype(float), return_counts=True)
        if len(values) < 2:
            continue
        known = np.isfinite(wanted)
        others = counts[np.searchsorted(values, wanted[known])] - 1
        resolution = np.diff(values).min() / (values[-1] - values[0])
        expected[known] *= np.maximum(others / counts.sum(), resolution)
        if (expected < _CHANCE).all():
            break
    return expected < _CHANCE
