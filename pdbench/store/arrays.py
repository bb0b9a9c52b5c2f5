"""Stored records as the arrays that the statistics take."""

import numpy as np
import pandas as pd

from pdbench import stats
from pdbench.cohort import Cohort
from pdbench.store.records import DataRecord, EntryRecord, FoldResult


def cohort(data: DataRecord) -> Cohort:
    """The subjects, in the order of their sorted ids, with their covariates."""
    columns = {
        name: pd.Series(values, dtype="str" if any(isinstance(value, str) for value in values) else "float64")
        for name, values in data.covariates.items()
    }
    return data.cohort.with_covariates(pd.DataFrame(columns))


def complete_folds(entry: EntryRecord, data: DataRecord) -> list[FoldResult]:
    """The folds of the entry's complete repeats, in order."""
    repeats = entry.complete_repeats(len(data.rows))
    folds = (fold for fold in entry.folds.values() if fold.repeat in repeats and not fold.error)
    return sorted(folds, key=lambda fold: (fold.repeat, fold.fold))


def predictions(entry: EntryRecord, data: DataRecord, scored: Cohort | None = None) -> stats.Predictions:
    """The predictions of the entry's complete repeats. `scored` is the data's cohort, if that is at hand."""
    values = gathered(complete_folds(entry, data), len(data.rows))
    return stats.Predictions(*values, np.array(entry.permuted_aucs), entry.role, scored or data.cohort)


def gathered(
    folds: list[FoldResult], recordings: int
) -> tuple[tuple[int, ...], np.ndarray, np.ndarray, np.ndarray]:
    """The repeats, and per repeat and recording its prediction, fold and threshold. NaN where it was not tested."""
    repeats = tuple(dict.fromkeys(result.repeat for result in folds))
    threshold = np.full((len(repeats), recordings), np.nan)
    probability = np.full(threshold.shape + (np.shape(folds[0].probability[0]) if folds else ()), np.nan)
    fold = np.zeros(threshold.shape, dtype=int)
    for result in folds:
        cells = repeats.index(result.repeat), np.array(result.rows, dtype=int)
        probability[cells], fold[cells], threshold[cells] = result.probability, result.fold, result.threshold
    return repeats, probability, fold, threshold
