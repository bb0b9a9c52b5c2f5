"""From predictions per recording to predictions per case."""

import numpy as np
from numpy.typing import ArrayLike

from pdbench.cohort import Cohort
from pdbench.cohort.takes import drawn
from pdbench.stats.predictions import Predictions
from pdbench.stats.scoring import scoring_of

_MANTISSA = 2.0**40


def subject_means(subject: ArrayLike, probability: ArrayLike) -> np.ndarray:
    """The mean over each subject's recordings (the last axis), in the order of the sorted subjects.

    Means are kept to 12 significant digits, so that the rounding in a sum cannot break a tie.

    >>> a, b = subject_means([0, 0, 1], [0.2, 0.4, 0.3])
    >>> bool(a == b)
    True
    """
    order = np.argsort(subject, kind="stable")
    _, starts, counts = np.unique(np.asarray(subject)[order], return_index=True, return_counts=True)
    values = np.asarray(probability, dtype=float)[..., order]
    # Averaging the offsets from a subject's first value is exact when all their values are the same.
    first = values[..., starts]
    means = first + np.add.reduceat(values - np.repeat(first, counts, axis=-1), starts, axis=-1) / counts
    mantissa, exponent = np.frexp(means)
    rounded = np.ldexp(np.round(mantissa * _MANTISSA) / _MANTISSA, exponent)
    # Next to 1, the last digits are all that orders a confident model's subjects.
    return np.where(np.abs(1 - means) < 1e-9, means, rounded)


def counted_means(case: np.ndarray, prediction: np.ndarray, most: int | None, seed: int = 0) -> np.ndarray:
    """Each case's mean over the recordings that count: `most` of them, drawn with the seed, or else all.

    `prediction` has a value, or a row of values, for each recording.
    """
    rows = slice(None) if most is None else drawn(case, prediction.reshape(len(case), -1)[:, 0], most, seed)
    return subject_means(case[rows], prediction[rows].T).T


def per_case(cohort: Cohort, predictions: Predictions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each case's prediction, its fold, and the label that it is given, with a row per repeat."""
    cohort = predictions.cohort or cohort
    recording = cohort.case_recording
    if cohort.most_recordings is None:
        prediction = subject_means(cohort.case, predictions.probability.swapaxes(1, -1)).swapaxes(1, -1)
    else:
        repeats = zip(predictions.probability, predictions.repeats, strict=True)
        prediction = np.array(
            [counted_means(cohort.case, values, cohort.most_recordings, seed) for values, seed in repeats]
        )
    # Rounded as the means are, or a probability equal to its threshold could end up above it.
    threshold = subject_means(np.arange(len(recording)), predictions.threshold[:, recording])
    return prediction, predictions.fold[:, recording], scoring_of(cohort).decide(prediction, threshold)
