"""Scoring two classes. A prediction is the probability of the positive one."""

from typing import TYPE_CHECKING

import numpy as np

from pdbench.cohort import Cohort
from pdbench.stats import metrics
from pdbench.stats.intervals import Interval, effective_count, share_interval, wilson
from pdbench.stats.scoring.classes import ClassScoring, class_sizes, probability_fault

if TYPE_CHECKING:
    from pdbench.stats.panel import Panel


class BinaryScoring(ClassScoring):
    metrics = metrics.METRICS

    def label_fault(self, label: np.ndarray) -> str | None:
        return "a 0 (control) or a 1 (patient)" if set(label.tolist()) - {0, 1} else None

    def prediction_fault(self, prediction: np.ndarray, label: np.ndarray) -> str | None:
        if prediction.ndim != 2:
            return f"has `probability` of shape {prediction.shape}. Give only that of the positive class."
        return probability_fault(prediction)

    def sizes(self, cohort: Cohort) -> tuple[float, float]:
        controls, patients = class_sizes(cohort).tolist()
        return controls, patients

    def decide(self, prediction: np.ndarray, threshold: np.ndarray | float) -> np.ndarray:
        return prediction > threshold

    def row_scores(
        self, label: np.ndarray, prediction: np.ndarray, called: np.ndarray
    ) -> dict[str, np.ndarray]:
        return metrics.row_scores(label, prediction, called)

    def without_pairs(self, label: np.ndarray) -> str:
        return "sensitivity" if label.any() else "specificity"

    def intervals(
        self, panel: "Panel", value: dict[str, np.ndarray], c: np.ndarray, c_loss: np.ndarray
    ) -> dict[str, Interval]:
        """A subject's cases of one class count as one."""
        subjects = float(effective_count(np.bincount(panel.cohort.case_subject)))
        error = np.abs(panel.probability - panel.label)
        brier, mae = (
            share_interval(loss.mean(-1), loss.var(-1), subjects, c_loss)
            for loss in map(panel.mean, (error**2, error))
        )
        return {
            **_count_intervals(value, np.bincount(panel.label, minlength=2), panel.class_sizes, c),
            "brier": brier,
            "rmse": (np.sqrt(brier[0]), np.sqrt(brier[1])),
            "mae": mae,
        }


def _count_intervals(
    value: dict[str, np.ndarray], cases: np.ndarray, subjects: tuple[float, float], c: np.ndarray
) -> dict[str, Interval]:
    """Each metric's range over the oval whose axes are Wilson's intervals for sensitivity and specificity.

    For balanced accuracy this is Newcombe's square-and-add interval. The class sizes count as fixed.
    """
    angle = np.linspace(0, 2 * np.pi, 64, endpoint=False)[:, None]

    def hits(metric: str, label: int, step: np.ndarray) -> np.ndarray:
        share = np.nan_to_num(value[metric])  # undefined only where the class is empty
        low, high = wilson(share, subjects[label] / c)
        return cases[label] * np.clip(share + step * np.where(step > 0, high - share, share - low), 0, 1)

    tp, tn = hits("sensitivity", 1, np.cos(angle)), hits("specificity", 0, np.sin(angle))
    around = metrics.count_scores(tn, cases[0] - tn, cases[1] - tp, tp)
    return {name: (np.fmin.reduce(values), np.fmax.reduce(values)) for name, values in around.items()}
