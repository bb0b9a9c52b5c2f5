"""Recordings as points whose distance says how alike they sound."""

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset
from pdbench.data.guards.names import names_people

_MOST_FEATURES, _FEWEST_FEATURES = 64, 10
_MOST_VALUES = 10**6
_SAMPLE = 2000
_FEW_CATEGORIES = 12
_SUBJECTS_PER_SITE = 4
_MOST_BLANKS = 0.25
_CELLS = 2**22  # of distances, computed at once


def evenly(count: int, most: int) -> np.ndarray:
    """At most `most` positions out of `count`, spread evenly."""
    return np.unique(np.linspace(0, count - 1, min(count, most)).astype(int))


def some_columns(columns: np.ndarray, rows: int) -> np.ndarray:
    """Those to compare recordings by. A long table needs fewer, since its many rows make up for them."""
    return columns[evenly(len(columns), min(_MOST_FEATURES, max(_FEWEST_FEATURES, _MOST_VALUES // rows)))]


def scaled(X: np.ndarray) -> np.ndarray:
    """Each feature around its median, in units of its spread, with long tails shortened. Missing is 0."""
    sample = pd.DataFrame(X[evenly(len(X), _SAMPLE)])
    centre = sample.median().to_numpy()
    spread = (sample - centre).abs().mean().to_numpy()
    return np.nan_to_num(np.arcsinh((X - centre) / np.where(spread > 0, spread, 1)), copy=False)


def categories(dataset: Dataset) -> list[str]:
    """The covariates that sort the subjects into groups, as a site or a device does."""
    found = []
    for name, column in dataset.covariates.items():
        count = column.nunique()
        # Numbers with many values are codes only if they count from 0 or 1. Otherwise they are like an age.
        coded = column.dtype.kind != "f" or column.isin(range(count + 1)).all()
        many = coded and count <= len(dataset.subject_ids) // _SUBJECTS_PER_SITE
        if (count <= _FEW_CATEGORIES or many) and not names_people(str(name)):
            found.append(str(name))
    return found


def without_trend(points: np.ndarray, columns: np.ndarray, label: np.ndarray) -> np.ndarray:
    """The points, less a line in the columns for each class."""
    design, result = np.column_stack([np.ones(len(points)), scaled(columns)]), points.copy()
    for rows in (label == 0, label == 1):
        result[rows] -= design[rows] @ np.linalg.lstsq(design[rows], points[rows])[0]
    return result


def unexplained(dataset: Dataset) -> np.ndarray:
    """Per recording: the scaled features, less what the class and the covariates explain.

    People of one class, sex or site sound alike for a reason that is known, and that is measured elsewhere.
    """
    blanks = np.isnan(dataset.X[evenly(len(dataset.y), 200)]).mean(axis=0)
    # A feature that is a covariate too is no voice measure, and counts as blank.
    blanks[[name in dataset.covariates for name in dataset.features]] = 1
    columns = np.flatnonzero(blanks <= blanks.min() + _MOST_BLANKS)
    points = scaled(dataset.X[:, some_columns(columns, len(dataset.y))])
    label, grouping = pd.factorize(dataset.y)[0], categories(dataset)
    groups = [label, *(pd.factorize(dataset.covariates[name], use_na_sentinel=False)[0] for name in grouping)]
    numbers = dataset.covariates.drop(columns=grouping).select_dtypes("number")
    for _ in range(2 if dataset.covariates.shape[1] else 1):  # again, since the covariates overlap
        for codes in groups:
            points -= means(points, codes)[codes]
        if numbers.shape[1]:
            points = without_trend(points, numbers.to_numpy(), label)
    # Patients often differ from each other more than controls do.
    spread = np.sqrt(means(points**2, label))
    return decorrelated(points / np.where(spread > 1e-6, spread, np.inf)[label])


def decorrelated(points: np.ndarray) -> np.ndarray:
    """Centred points, whitened in part, so that ten kinds of jitter do not count as ten features."""
    covariance = points.T @ points
    floor = np.trace(covariance) / len(covariance) / 4 or 1
    return points @ np.linalg.inv(np.linalg.cholesky(covariance + floor * np.eye(len(covariance)))).T


def sums(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The sum of each group's points. Groups are numbered from 0."""
    return np.column_stack([np.bincount(groups, column) for column in points.T])


def means(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return sums(points, groups) / np.bincount(groups)[:, None]


def nearest_subjects(
    points: np.ndarray,
    subject: np.ndarray,
    queries: np.ndarray,
    query_subjects: np.ndarray | None,
    count: int,
) -> tuple[np.ndarray, np.ndarray]:
    """For each query: the `count` subjects with the nearest point, nearest first, and their distances.

    `own` gives each query's own subject, which is passed over.
    """
    order = np.argsort(subject, kind="stable")
    points, starts = points[order], np.flatnonzero(np.diff(subject[order], prepend=-1))
    lengths, found, squares = (points**2).sum(axis=1), [], []
    for rows in np.array_split(np.arange(len(queries)), 1 + len(queries) * len(points) // _CELLS):
        square = np.minimum.reduceat(lengths - 2 * queries[rows] @ points.T, starts, axis=1)
        if query_subjects is not None:
            square[np.arange(len(rows)), query_subjects[rows]] = np.inf
        near = np.argpartition(square, count - 1, axis=1)[:, :count]
        square = np.take_along_axis(square, near, axis=1) + (queries[rows] ** 2).sum(axis=1, keepdims=True)
        found.append(np.take_along_axis(near, square.argsort(axis=1), axis=1))
        squares.append(np.sort(square, axis=1))
    return np.concatenate(found), np.sqrt(np.maximum(np.concatenate(squares), 0))
