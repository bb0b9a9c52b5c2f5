"""What an entry sees of the data."""

import hashlib
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from pdbench.cohort.takes import lowest_lots
from pdbench.data import Dataset

Inputs = Literal["features", "summaries", "covariates", "time", "channel", "recordings"]


class TaskInput(NamedTuple):
    """What the fit for one task is given."""

    name: str
    features: tuple[str, ...]
    most_recordings: int | None
    """How many of a case's recordings of this task count; None for all."""


def view(data: Dataset, inputs: Inputs, most_recordings: int | None) -> tuple[Any, np.ndarray]:
    """The rows and their labels: a row per recording, or with summaries, per case."""
    if inputs == "time":
        return _own_time(data), data.y
    if inputs == "covariates":  # which a step then adds
        return np.empty((len(data.y), 0)), data.y
    if inputs == "summaries":
        return summaries(limited(data, most_recordings)), data.cohort.label
    return data.X if inputs == "features" else getattr(data, inputs), data.y


def covariate_rows(data: Dataset, inputs: Inputs) -> pd.DataFrame | None:
    """The covariates of the rows of `view`, indexed by subject. None if there are none."""
    if not data.covariates.shape[1]:
        return None
    if inputs == "summaries":
        return data.cohort.with_covariates(data.covariates).covariates.set_axis(data.cohort.case_subject)
    return data.covariates.set_axis(data.subject_index)


def per_recording(values: np.ndarray, data: Dataset, inputs: Inputs) -> np.ndarray:
    """Values for the rows of `view`, as values for the recordings."""
    return values[data.cohort.case] if inputs == "summaries" else values


def _own_time(data: Dataset) -> np.ndarray:
    """The time less each subject's mean, so that a model learns how one person changes, not how people differ."""
    time = data.covariates[data.time].reset_index(drop=True)
    return (time - time.groupby(data.subject_index).transform("mean")).fillna(0).to_numpy()[:, None]


def limited(data: Dataset, most: int | None) -> Dataset:
    """At most so many recordings of each case."""
    if most is None:
        return data
    return data.take(lowest_lots(data.cohort.case, row_lots(data), most))


def row_lots(data: Dataset) -> np.ndarray:
    """For each recording, a hash of its values, by which to draw some whatever the order of the rows."""
    return np.array([hashlib.sha256(row.tobytes()).digest() for row in data.X])


def summaries(data: Dataset) -> np.ndarray:
    """Per case, the mean of each feature, then its standard deviation, which one recording leaves missing."""
    by_case = pd.DataFrame(data.X).groupby(data.cohort.case)
    return np.hstack([by_case.mean().to_numpy(), by_case.std().to_numpy()])
