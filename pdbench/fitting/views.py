"""What an entry sees of the data."""

import hashlib
from typing import Any, Literal

import numpy as np
import pandas as pd

from pdbench.cohort.takes import lowest_lots
from pdbench.data import Dataset

Inputs = Literal["features", "summaries", "covariates", "recordings"]


def view(data: Dataset, inputs: Inputs, most_recordings: int | None) -> tuple[Any, np.ndarray]:
    """The rows and their labels: a row per recording, or with summaries, per subject."""
    if inputs == "summaries":
        return summaries(_limited(data, most_recordings)), data.subject_labels
    return data.X if inputs == "features" else getattr(data, inputs), data.y


def per_recording(values: np.ndarray, data: Dataset, inputs: Inputs) -> np.ndarray:
    """Values for the rows of `view`, as values for the recordings."""
    return values[data.subject_index] if inputs == "summaries" else values


def _limited(data: Dataset, most: int | None) -> Dataset:
    """At most so many recordings of each subject. They are chosen by a hash of their values, not by row order."""
    if most is None:
        return data
    hashes = np.array([hashlib.sha256(row.tobytes()).digest() for row in data.X])
    return data.take(lowest_lots(data.subject_index, hashes, most))


def summaries(data: Dataset) -> np.ndarray:
    """Per subject, the mean of each feature, then its standard deviation, which one recording leaves missing."""
    by_subject = pd.DataFrame(data.X).groupby(data.subject_index)
    return np.hstack([by_subject.mean().to_numpy(), by_subject.std().to_numpy()])
