"""Two classes. A prediction is the probability of the positive one, whose label is 1."""

from typing import Any

import numpy as np

from pdbench import stats
from pdbench.cohort import Cohort
from pdbench.errors import InputError
from pdbench.targets.base import Target, ThresholdRule


class Binary(Target):
    """Two classes, ranked by the AUC.

    Parameters
    ----------
    classes : tuple of str, optional
        The names of the negative class and of the positive class. By default, controls and patients.

    Examples
    --------
    >>> Binary().count(12, 1), Binary(("HC", "PD")).count(12, 1)
    ('12 patients', 'PD: 12')
    """

    name = "binary"
    chance_model = "majority"
    covariates_model = "logistic"
    default_classes = ("control", "patient")

    def check(self, labels: np.ndarray) -> None:
        if (wrong := (labels != 0) & (labels != 1)).any():
            raise InputError(
                f"`y` holds {labels[wrong].tolist()[0]!r}, and must be 1 for the positive class and 0 for the "
                "other. pdbench.load makes those from a table's own labels."
            )

    def strata(self, cohort: Cohort) -> np.ndarray:
        return cohort.label

    def most_folds(self, cohort: Cohort) -> int:
        """The number of subjects in the smaller class, since each fold needs both."""
        return int(np.bincount(cohort.label, minlength=2).min())

    def output(self, model: Any, X: Any) -> np.ndarray:
        column = list(getattr(model, "classes_", [0, 1])).index(1)
        probability = np.asarray(model.predict_proba(X), dtype=np.float64)[:, column]
        if len(probability) != np.shape(X)[0] or not ((probability >= 0) & (probability <= 1)).all():
            raise ValueError("the model did not give a probability between 0 and 1 for every recording.")
        return probability

    def concordance(
        self, labels: np.ndarray, prediction: np.ndarray, fold: np.ndarray | None = None
    ) -> float:
        return stats.auc(labels, prediction, fold)

    def loss(self, labels: np.ndarray, prediction: np.ndarray) -> float:
        """The Brier score."""
        return float(np.mean((prediction - labels) ** 2))

    def threshold(self, rule: ThresholdRule, labels: np.ndarray, prediction: np.ndarray) -> float:
        """The threshold of the best balanced accuracy, or the highest that reaches a wanted sensitivity.

        It lies midway between two subjects' probabilities, and a probability above it is called positive.
        """
        values = np.unique(prediction)
        lowest = values[0] / 2 if values[0] > 0 else np.nextafter(0, -1)
        candidates = np.append(lowest, (values[:-1] + values[1:]) / 2)
        specificity, missed = (
            np.searchsorted(np.sort(in_class), candidates, side="right") / len(in_class)
            for in_class in (prediction[labels == 0], prediction[labels == 1])
        )
        if rule != "balanced":
            return float(candidates[1 - missed >= rule - 1e-12][-1])
        gain = specificity - missed
        best = candidates[gain >= gain.max() - 1e-12]
        return float(best[len(best) // 2])

    def scores(self, labels: np.ndarray, prediction: np.ndarray, threshold: float) -> dict[str, float]:
        return stats.scores(labels, prediction, threshold)

    def headline(self, cohort: Cohort) -> str:
        """One class has no AUC."""
        if self.most_folds(cohort):
            return "auc"
        return "sensitivity" if cohort.label.any() else "specificity"
