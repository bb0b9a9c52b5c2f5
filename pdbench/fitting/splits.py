"""Splits of subjects. They depend on the subjects' ids and labels and a seed, never on the order of rows."""

import hashlib

import numpy as np

from pdbench.data import Dataset

INNER_FOLDS = 5


def derived_seed(*values: object) -> int:
    """A seed that depends on the values alone, on every machine and with every version of NumPy."""
    return int.from_bytes(hashlib.sha256(repr(values).encode()).digest()[:4]) >> 1


def random_order(data: Dataset, seed: int) -> np.ndarray:
    """The subjects' positions."""
    return np.argsort([derived_seed(seed, str(subject)) for subject in data.subject_ids], kind="stable")


def shuffled(data: Dataset, seed: int, folds: int = INNER_FOLDS) -> np.ndarray:
    """The subjects' positions in a random order, one stratum after another."""
    order = random_order(data, seed)
    return order[np.argsort(data.target.strata(data.cohort, folds)[order], kind="stable")]


def stratified(data: Dataset, folds: int, seed: int) -> np.ndarray:
    """Each subject's fold. Folds differ by at most one in their subjects, and in those of each stratum."""
    fold = np.empty(len(data.subject_ids), dtype=int)
    fold[shuffled(data, seed, folds)] = np.arange(len(fold)) % folds
    return fold


def inner_folds(data: Dataset, seed: int) -> list[np.ndarray]:
    """For a training fold, each inner fold's recordings as a mask. The first also serves as a held-out set."""
    count = min(INNER_FOLDS, data.most_folds)
    if count < 2:
        raise ValueError(
            "this entry holds some training subjects out (for probabilities, early stopping or a threshold), "
            f"which needs two inner folds with {data.target.fold_needs} in each. Use more folds, or more subjects."
        )
    fold = stratified(data, count, derived_seed(seed, "inner"))[data.subject_index]
    return [fold == number for number in range(count)]
