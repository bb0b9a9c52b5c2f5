"""Stored records as the inputs of the statistics."""

import numpy as np
import pandas as pd

from pdbench import stats
from pdbench.store.records import DataRecord, EntryRecord, FoldResult


def cohort(data: DataRecord) -> stats.Cohort:
    """The subjects, in the order of their sorted ids."""
    subject = pd.Index(sorted(set(data.subjects))).get_indexer(pd.Index(data.subjects))
    labels = pd.Series(data.labels).groupby(subject).first().to_numpy()
    return stats.Cohort(subject, labels, _by_subject(data, subject))


def complete_folds(entry: EntryRecord, data: DataRecord) -> list[FoldResult]:
    """The folds of the entry's complete repeats, in order."""
    repeats = entry.complete_repeats(len(data.rows))
    folds = (fold for fold in entry.folds.values() if fold.repeat in repeats and not fold.error)
    return sorted(folds, key=lambda fold: (fold.repeat, fold.fold))


def predictions(entry: EntryRecord, data: DataRecord) -> stats.Predictions:
    """The predictions of the entry's complete repeats."""
    folds = complete_folds(entry, data)
    repeats = tuple(dict.fromkeys(result.repeat for result in folds))
    probability, threshold = np.full((2, len(repeats), len(data.rows)), np.nan)
    fold = np.zeros(probability.shape, dtype=int)
    for result in folds:
        cells = repeats.index(result.repeat), np.array(result.rows, dtype=int)
        probability[cells], fold[cells], threshold[cells] = result.probability, result.fold, result.threshold
    return stats.Predictions(repeats, probability, fold, threshold, np.array(entry.permuted_aucs))


def _by_subject(data: DataRecord, subject: np.ndarray) -> pd.DataFrame:
    """Each subject's covariates: the first text given for them, or the median of their numbers."""
    columns = {}
    for name, values in data.covariates.items():
        text = any(isinstance(value, str) for value in values)
        grouped = pd.Series(values, dtype="str" if text else "float64").groupby(subject)
        columns[name] = grouped.first() if text else grouped.median()
    return pd.DataFrame(columns)
