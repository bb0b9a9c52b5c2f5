"""Splits of subjects. They depend on the subjects' ids and labels and a seed, never on the order of rows."""

import hashlib

import numpy as np

from pdbench.cohort.subjects import commonest
from pdbench.data import Dataset
from pdbench.data.covariates import UNKNOWN_SITE

INNER_FOLDS = 5
FEWEST_INNER_SITES = 3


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


def sites(data: Dataset) -> tuple[list[str], np.ndarray]:
    """The sites' names, and each subject's position among them. A subject belongs where most of their rows do."""
    names, site = np.unique(
        commonest(data.covariates[data.site], data.subject_index).fillna(UNKNOWN_SITE).to_numpy(str),
        return_inverse=True,
    )
    return names.tolist(), site


def _whole_sites(data: Dataset) -> np.ndarray | None:
    """Each subject's inner fold, with every site in one. None if too few sites can be scored by themselves."""
    site = sites(data)[1]
    sizes, of_case = np.bincount(site), site[data.cohort.case_subject]
    scorable = np.array(
        [data.target.most_folds(data.cohort.among(of_case == number)) > 1 for number in range(len(sizes))]
    )
    if scorable.sum() < FEWEST_INNER_SITES:
        return None
    fold, filled = np.empty(len(sizes), dtype=int), np.zeros(min(INNER_FOLDS, scorable.sum()))
    for number in np.lexsort((-sizes, ~scorable)):
        fold[number] = filled.argmin()
        filled[fold[number]] += sizes[number]
    # The first fold is also the held-out set, so it should not be the one of the largest site.
    return (len(filled) - 1 - fold)[site]


def inner_folds(data: Dataset, seed: int, by_site: bool = False) -> list[np.ndarray]:
    """For a training fold, each inner fold's recordings as a mask. The first also serves as a held-out set.

    With `by_site` they hold whole sites, if there are enough.
    """
    if by_site and (fold := _whole_sites(data)) is not None:
        return [fold[data.subject_index] == number for number in range(fold.max() + 1)]
    count = min(INNER_FOLDS, data.most_folds)
    if count < 2:
        raise ValueError(
            "this entry holds some training subjects out (for probabilities, early stopping or a threshold), "
            f"which needs two inner folds with {data.target.fold_needs} in each. Use more folds, or more subjects."
        )
    fold = stratified(data, count, derived_seed(seed, "inner"))[data.subject_index]
    return [fold == number for number in range(count)]
