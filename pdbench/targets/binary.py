"""Two classes. A prediction is the probability of the positive one, whose label is 1."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pdbench.cohort import Cohort
from pdbench.errors import InputError
from pdbench.targets.base import ThresholdRule, percent
from pdbench.targets.classes import Classes


class Binary(Classes):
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
    has_threshold = True
    concordance_name = "AUC"
    beside = ("sensitivity", "specificity", "balanced_accuracy", "accuracy")
    calibration_method = "probabilities were calibrated by Platt scaling"
    tables = ("mistakes", "covariates_by_class", "subgroups", "calibration")
    fold_needs = "both classes"
    default_classes = ("control", "patient")

    def check(self, labels: np.ndarray) -> None:
        if (wrong := (labels != 0) & (labels != 1)).any():
            raise InputError(
                f"`y` holds {labels[wrong].tolist()[0]!r}, and must be 1 for the positive class and 0 for the "
                "other. pdbench.load makes those from a table's own labels. For several classes or a score, "
                "set `target`."
            )

    def output(self, model: Any, X: Any) -> np.ndarray:
        return self.probabilities(model, X)[:, 1]

    @property
    def output_columns(self) -> tuple[str, ...]:
        return ("probability",)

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

    def calls(self, prediction: np.ndarray, threshold: float | None) -> dict[str, list[Any]]:
        return {"above_threshold": [value > threshold for value in prediction.tolist()]}

    def meaning(self) -> str:
        return (
            f"A score runs from 0, like the training label '{self.noun(0)}', to 1, like '{self.noun(1)}'. "
            "It is not the chance of having a disease."
        )

    def tested_by(self, unit: str) -> dict[str, str]:
        return {
            "auc": "where 0.5 is chance",
            "sensitivity": f"of {self.plural(1, unit)} scored above the threshold",
            "specificity": f"of {self.plural(0, unit)} did not",
        }

    def composition(self, cohort: Cohort) -> list[str]:
        return super().composition(cohort)[::-1]

    @property
    def headings(self) -> dict[int, str]:
        return dict(reversed(super().headings.items()))

    @property
    def column_classes(self) -> tuple[str, ...]:
        return ()

    def outcome(self) -> str:
        return f"{self.noun(1)} (the positive class) or {self.noun(0)}"

    def ranked_by(self, which: str) -> str:
        return "the area under the ROC curve (AUC), " + which.format(f"{self.noun(1)}-{self.noun(0)} pairs")

    def plain_decision(self) -> str:
        return "a probability above 0.5 was called positive"

    def ability(self, plural: bool = False) -> str:
        positive, negative = map(self.noun if self.classes else self.plural, (1, 0))
        return f"{'tell' if plural else 'tells'} {positive} from {negative}"

    def performance(self, row: Mapping[str, Any], unit: str) -> str:
        return (
            f"is right for {percent(row['sensitivity'])} of {self.plural(1, unit)} (sensitivity) and "
            f"{percent(row['specificity'])} of {self.plural(0, unit)} (specificity)"
        )

    def without_pairs(self, cohort: Cohort) -> str:
        label = int(cohort.label[0])
        return (
            f"the test cohort holds only {self.plural(label)} ({cohort.subject_count:,}), so there is no AUC and no "
            f"{'specificity' if label else 'sensitivity'}"
        )

    def direction(self, output: int, rises: bool) -> str:
        return self.noun(int(rises))
