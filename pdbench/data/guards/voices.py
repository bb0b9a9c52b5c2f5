"""Recordings as points whose distance says how alike they sound."""

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset

MOST_FEATURES = 64
_SAMPLE = 2000
MOST_CATEGORIES = 12
_MOST_BLANKS = 0.25
_CELLS = 2**22  # of distances, computed at once


def evenly(count: int, most: int) -> np.ndarray:
    """At most `most` positions out of `count`, spread evenly."""
    return np.unique(np.linspace(0, count - 1, min(count, most)).astype(int))


def scaled(X: np.ndarray) -> np.ndarray:
    """Each feature around its median, in units of its spread, with long tails shortened. Missing is 0."""
    sample = pd.DataFrame(X[evenly(len(X), _SAMPLE)])
    centre = sample.median().to_numpy()
    spread = (sample - centre).abs().mean().to_numpy()
    return np.nan_to_num(np.arcsinh((X - centre) / np.where(spread > 0, spread, 1)), copy=False)


def unexplained(dataset: Dataset) -> np.ndarray:
    """Per recording: the scaled features, less what the class and the covariates explain.

    People of one class, sex or site sound alike for a reason that is known, and that is measured elsewhere.
    """
    blanks = np.isnan(dataset.X[evenly(len(dataset.y), 200)]).mean(axis=0)
    columns = np.flatnonzero(blanks <= blanks.min() + _MOST_BLANKS)
    points = scaled(dataset.X[:, columns[evenly(len(columns), MOST_FEATURES)]])
    known = [np.ones(len(points)), dataset.y]
    for _, column in dataset.covariates.items():
        codes, categories = pd.factorize(column)
        if len(categories) <= MOST_CATEGORIES:
            known += [codes == code for code in range(len(categories))]
        elif column.dtype.kind == "f":
            known.append(scaled(column.to_numpy()[:, None])[:, 0])
    design = np.column_stack(known)
    points -= design @ (np.linalg.pinv(design.T @ design, rtol=1e-10) @ (design.T @ points))
    # Patients often differ from each other more than controls do.
    label = pd.factorize(dataset.y)[0]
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
    points: np.ndarray, subject: np.ndarray, queries: np.ndarray, own: np.ndarray | None, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each query: the `count` subjects with the nearest point, nearest first, and their distances.

    `own` gives each query's own subject, which is passed over.
    """
    order = np.argsort(subject, kind="stable")
    points, starts = points[order], np.flatnonzero(np.diff(subject[order], prepend=-1))
    lengths, found, squares = (points**2).sum(axis=1), [], []
    for rows in np.array_split(np.arange(len(queries)), 1 + len(queries) * len(points) // _CELLS):
        square = np.minimum.reduceat(lengths - 2 * queries[rows] @ points.T, starts, axis=1)
        if own is not None:
            square[np.arange(len(rows)), own[rows]] = np.inf
        near = np.argpartition(square, count - 1, axis=1)[:, :count]
        square = np.take_along_axis(square, near, axis=1) + (queries[rows] ** 2).sum(axis=1, keepdims=True)
        found.append(np.take_along_axis(near, square.argsort(axis=1), axis=1))
        squares.append(np.sort(square, axis=1))
    return np.concatenate(found), np.sqrt(np.maximum(np.concatenate(squares), 0))
