"""Scoring several classes. A prediction is a probability for each, and the highest gives the class."""

from collections.abc import Iterator
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from pdbench.cohort import Cohort
from pdbench.stats.concordance import ratio
from pdbench.stats.intervals import Interval, effective_count, jackknife, share_interval
from pdbench.stats.scoring.base import Ordering
from pdbench.stats.scoring.classes import ClassScoring, class_sizes, probability_fault

if TYPE_CHECKING:
    from pdbench.stats.panel import Panel

_RANGES = {"mcc": (-1, 1), "kappa": (-1, 1), "brier": (0, 2)}
"""Of the metrics that do not run from 0 to 1."""
_MARGIN = 1.25
"""On the variance that leaving out subjects shows, which is low where a class is seldom called. Set by simulation."""
SUM_TOLERANCE = 0.02
"""How far from 1 a row's probabilities may sum, as they do when they are rounded."""


class MulticlassScoring(ClassScoring):
    """The concordance is the mean AUC over ordered pairs of classes (Hand and Till, 2001)."""

    metrics = ("auc", "accuracy", "balanced_accuracy", "macro_f1", "mcc", "kappa", "brier")
    few_partners = 3.0

    def label_fault(self, label: np.ndarray) -> str | None:
        is_class = all(
            isinstance(value, int | float) and value >= 0 and value % 1 == 0 for value in label.tolist()
        )
        return None if is_class else "the number of a class, from 0,"

    def prediction_fault(self, prediction: np.ndarray, label: np.ndarray) -> str | None:
        if prediction.ndim != 3 or prediction.shape[2] <= label.max():
            return f"has `probability` of shape {prediction.shape}. Give a last axis with a value for each class."
        if (
            not (fault := probability_fault(prediction))
            and np.abs(prediction.sum(-1) - 1).max() > SUM_TOLERANCE
        ):
            return "has probabilities that do not sum to 1 over the classes."
        return fault

    def orderings(self, label: np.ndarray, prediction: np.ndarray) -> Iterator[Ordering]:
        for first, second in permutations(np.unique(label).tolist(), 2):
            members = np.flatnonzero((label == first) | (label == second))
            yield members, label[members] == first, prediction[:, members, first]

    def sizes(self, cohort: Cohort) -> tuple[float, float]:
        """Without signal, the variance is Σ(1 / n) / (12 (k − 1)²) over the k classes."""
        sizes = class_sizes(cohort)
        sizes = sizes[sizes > 0]
        equal = float(2 * (len(sizes) - 1) ** 2 / (1 / sizes).sum()) if len(sizes) else 0.0
        return equal, equal

    def decide(self, prediction: np.ndarray, threshold: np.ndarray | float) -> np.ndarray:
        return prediction.argmax(-1)

    def row_scores(
        self, label: np.ndarray, prediction: np.ndarray, called: np.ndarray
    ) -> dict[str, np.ndarray]:
        totals = [_terms(label, *row).sum(-1) for row in zip(prediction, called, strict=True)]
        return _figures(np.stack(totals, axis=-1))

    def without_pairs(self, label: np.ndarray) -> str:
        return "accuracy"

    def intervals(
        self, panel: "Panel", value: dict[str, np.ndarray], c: np.ndarray, c_loss: np.ndarray
    ) -> dict[str, Interval]:
        """Wilson's interval over each metric's range, with the variance that leaving out subjects shows."""
        cohort, by_entry = panel.cohort, []
        for entry in range(len(panel.names)):
            rows = np.flatnonzero(panel.entry == entry)
            terms = sum(_terms(panel.label, panel.probability[row], panel.called[row]) for row in rows)
            by_entry.append(jackknife(cohort.subject_sums(np.divide(terms, len(rows))), _figures))
        sizes = class_sizes(cohort)
        sizes = sizes[sizes > 0]
        subjects, balanced = (
            effective_count(np.bincount(cohort.case_subject)),
            len(sizes) ** 2 / (1 / sizes).sum(),
        )
        bounds = {}
        for name, middle in value.items():
            least, most = _RANGES.get(name, (0, 1))
            n = float(subjects if name in ("accuracy", "brier") else balanced)
            variance = (
                _MARGIN * n * np.array([variances[name] for variances in by_entry]) / (most - least) ** 2
            )
            share = np.clip((middle - least) / (most - least), 0, 1)
            low, high = share_interval(
                share, np.nan_to_num(variance, nan=0.25), n, c if name.endswith("accuracy") else c_loss
            )
            bounds[name] = least + (most - least) * low, least + (most - least) * high
        return bounds


def _terms(label: np.ndarray, probability: np.ndarray, called: np.ndarray) -> np.ndarray:
    """Per class and case: whether it is of the class, is called so, is both, and its squared error."""
    classes = np.arange(probability.shape[1])[:, None]
    true, given = label == classes, called == classes
    return np.array([true, given, true & given, (probability.T - true) ** 2])


def _figures(totals: np.ndarray) -> dict[str, np.ndarray]:
    """The metrics, from totals of `_terms`. As in scikit-learn, a class that never occurs is left out."""
    true, given, hits, squared = totals.round(10)
    n, right = true.sum(0), hits.sum(0)
    agreement = right * n - (true * given).sum(0)
    spread = (n**2 - (true**2).sum(0)) * np.maximum(n**2 - (given**2).sum(0), 0)
    return {
        "accuracy": ratio(right, n),
        "balanced_accuracy": ratio(np.nansum(ratio(hits, true), 0), (true > 0).sum(0)),
        "macro_f1": ratio(np.nansum(ratio(2 * hits, true + given), 0), (true + given > 0).sum(0)),
        "mcc": ratio(agreement, np.sqrt(spread)),
        "kappa": ratio(agreement, n**2 - (true * given).sum(0)),
        "brier": ratio(squared.sum(0), n),
    }
