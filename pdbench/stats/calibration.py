"""Whether an entry's probabilities mean what they say, by subject."""

import math

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.concordance import ratio
from pdbench.stats.means import per_case
from pdbench.stats.predictions import Predictions


def calibration_curve(cohort: Cohort, predictions: Predictions, bins: int | None = None) -> pd.DataFrame:
    """Per bin: the mean `predicted` probability, the `observed` share of patients, and its `subjects`.

    Bins are about equally full, and tied probabilities share one. By default there is one per 10 subjects,
    from 2 to 10. A subject counts once, split between bins if the repeats disagree.
    """
    probability, _, _ = per_case(cohort, predictions)
    bins = bins or min(max(len(cohort.label) // 10, 2), 10)
    flat = np.sort(probability, axis=None)
    middle = (np.searchsorted(flat, probability) + np.searchsorted(flat, probability, "right")) / 2
    frame = pd.DataFrame(
        {"predicted": probability.ravel(), "observed": np.tile(cohort.label, len(probability))}
    ).groupby((middle.ravel() * bins / flat.size).astype(int))
    return frame.mean().assign(subjects=frame.size() / len(probability)).reset_index(drop=True)


def calibration_scores(cohort: Cohort, predictions: Predictions) -> dict[str, float]:
    """Three measures of calibration; NaN where undefined.

    - `observed_expected`: patients over the sum of probabilities. Ideally 1.
    - `slope`: of a logistic regression of the label on the log odds, averaged over repeats. Ideally 1; below
      that, the probabilities are too extreme.
    - `ece`: the mean distance of `calibration_curve` from the diagonal. Noise keeps it above 0.
    """
    probability, _, _ = per_case(cohort, predictions)
    curve = calibration_curve(cohort, predictions)
    return {
        "observed_expected": float(ratio(cohort.label.mean(), probability.mean())),
        "slope": float(np.mean([_slope(cohort.label, row) for row in probability])),
        "ece": float(np.average(abs(curve["observed"] - curve["predicted"]), weights=curve["subjects"])),
    }


def _slope(label: np.ndarray, probability: np.ndarray) -> float:
    """By Newton's method. There is none if a probability is 0 or 1, or if the classes do not overlap."""
    controls, patients = probability[label == 0], probability[label == 1]
    if not (controls.size and patients.size and np.all((probability > 0) & (probability < 1))):
        return math.nan
    if controls.max() <= patients.min() or patients.max() <= controls.min():
        return math.nan
    odds = np.log(probability) - np.log1p(-probability)
    x, beta = np.column_stack([np.ones(len(odds)), (odds - odds.mean()) / odds.std()]), np.zeros(2)
    for _ in range(100):
        fitted = (1 + np.tanh(x @ beta / 2)) / 2
        step = np.linalg.lstsq(x.T * (fitted * (1 - fitted)) @ x, x.T @ (label - fitted))[0]
        beta += step
        if np.abs(step).max() < 1e-8:
            return float(beta[1] / odds.std())
    return math.nan
