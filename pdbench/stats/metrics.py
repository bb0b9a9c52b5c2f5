"""The scores of predictions of two classes. An undefined score is NaN."""

import numpy as np
from numpy.typing import ArrayLike

from pdbench.stats.concordance import auc, ratio

METRICS = (
    "auc",
    "accuracy",
    "balanced_accuracy",
    "sensitivity",
    "specificity",
    "precision",
    "f1",
    "macro_f1",
    "mcc",
    "kappa",
    "brier",
    "rmse",
    "mae",
)
"""Those of two classes."""
LOWER_IS_BETTER = ("brier", "rmse", "mae")


def with_ends(names: tuple[str, ...]) -> tuple[str, ...]:
    """Each name, and those of the ends of its interval."""
    return tuple(f"{name}{end}" for name in names for end in ("", "_low", "_high"))


ESTIMATES = with_ends(METRICS)


def scores(label: ArrayLike, probability: ArrayLike, threshold: ArrayLike = 0.5) -> dict[str, float]:
    """Every metric of one flat set of predictions. Positive means strictly above the threshold.

    >>> scores([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9])["sensitivity"]
    0.5
    """
    label, probability = np.asarray(label), np.asarray(probability, dtype=float)
    rest = row_scores(label, probability, probability > np.asarray(threshold))
    return {"auc": auc(label, probability)} | {name: float(value) for name, value in rest.items()}


def row_scores(label: np.ndarray, probability: np.ndarray, called: np.ndarray) -> dict[str, np.ndarray]:
    """Every metric but the AUC, along the last axis."""
    error = np.abs(probability - label)
    brier, mae = ratio((error**2).sum(-1), len(label)), ratio(error.sum(-1), len(label))
    return count_scores(*counts(label, called)) | {"brier": brier, "rmse": np.sqrt(brier), "mae": mae}


def counts(label: np.ndarray, called: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """True negatives, false positives, false negatives and true positives, along the last axis."""
    patient = label == 1
    tp, fp = (called & patient).sum(-1, dtype=float), (called & ~patient).sum(-1, dtype=float)
    return (~patient).sum() - fp, fp, patient.sum() - tp, tp


def count_scores(tn: np.ndarray, fp: np.ndarray, fn: np.ndarray, tp: np.ndarray) -> dict[str, np.ndarray]:
    """The metrics of a confusion matrix, whose counts need not be whole."""
    patients, controls = tp + fn, tn + fp
    sensitivity, specificity = ratio(tp, patients), ratio(tn, controls)
    # Among patients alone no alarm can be false, so a precision of 1 or a high F1 would say nothing.
    both = np.where(patients * controls > 0, 1.0, np.nan)
    f1 = both * ratio(2 * tp, 2 * tp + fp + fn)
    agreement = tp * tn - fp * fn
    return {
        "accuracy": ratio(tp + tn, patients + controls),
        "balanced_accuracy": (sensitivity + specificity) / 2,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "precision": both * ratio(tp, tp + fp),
        "f1": f1,
        "macro_f1": (f1 + ratio(2 * tn, 2 * tn + fp + fn)) / 2,
        "mcc": ratio(agreement, np.sqrt(patients * controls * (tp + fp) * (tn + fn))),
        "kappa": both * ratio(2 * agreement, (tp + fp) * controls + (tn + fn) * patients),
    }
