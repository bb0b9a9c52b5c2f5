"""Several classes. A prediction is a probability for each, and labels count the classes from 0."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pdbench.cohort import Cohort
from pdbench.errors import InputError, joined
from pdbench.stats.scoring.multiclass import SUM_TOLERANCE
from pdbench.targets.base import percent
from pdbench.targets.classes import Classes

_MOST_NAMED = 4


class Multiclass(Classes):
    """Three or more classes in no order, ranked by the mean AUC over pairs of classes.

    Parameters
    ----------
    classes : tuple of str
        The name of each class, in the order of the labels.

    Examples
    --------
    >>> Multiclass(("HC", "PD", "RBD")).ability()
    'tells HC, PD and RBD apart'
    """

    name = "multiclass"
    concordance_name = "mean AUC"
    concordance_meaning = "Mean AUC: the mean over all pairs of classes. Chance is 0.5."
    calibration_method = (
        "probabilities were calibrated by a softmax with one slope and an intercept for each class"
    )
    tables = ("classes", "class_pairs", "mistakes", "covariates_by_class", "subgroups")
    beside = ("balanced_accuracy", "macro_f1", "accuracy")

    def check(self, labels: np.ndarray) -> None:
        if not self.classes:
            raise InputError(
                'name the classes in the order of their labels, as in Multiclass(("HC", "PD", "RBD")).'
            )
        if (wrong := ~np.isin(labels, np.arange(len(self.classes)))).any():
            raise InputError(
                f"`y` holds {labels[wrong].tolist()[0]!r}, and must count the {len(self.classes)} classes from 0. "
                "pdbench.load makes those numbers from a table's own labels."
            )

    def output(self, model: Any, X: Any) -> np.ndarray:
        probability = self.probabilities(model, X)
        if (np.abs(probability.sum(1) - 1) > SUM_TOLERANCE).any():
            raise ValueError("the model's probabilities do not sum to 1 over the classes.")
        return probability

    @property
    def output_columns(self) -> tuple[str, ...]:
        return tuple(f"probability_{name}" for name in self.classes)

    def loss(self, labels: np.ndarray, prediction: np.ndarray) -> float:
        """Half the Brier score."""
        return float(((prediction - np.eye(len(self.classes))[labels]) ** 2).sum(1).mean() / 2)

    def shown_labels(self, labels: ArrayLike) -> np.ndarray:
        return np.array(self.classes, dtype=object)[np.asarray(labels, dtype=int)]

    def calls(self, prediction: np.ndarray, threshold: float | None) -> dict[str, list[Any]]:
        return {"predicted_class": self.shown_labels(prediction.argmax(-1)).tolist()}

    def meaning(self) -> str:
        return (
            "A class's score says how similar the voice is to that class in training, and the scores sum to 1. "
            "It is not the chance of having a disease."
        )

    def tested_by(self, unit: str) -> dict[str, str]:
        guess = percent(1 / len(self.classes))
        return {
            "auc": "the mean over pairs of classes, where 0.5 is chance",
            "balanced_accuracy": f"of a class's {unit} got the right class on average, where a guess gets {guess}",
        }

    def noun(self, label: int) -> str:
        """A class that is only a number has its column's name as `quantity`: "stage 2"."""
        return f"{self.quantity} {self.classes[label]}".lstrip()

    def outcome(self) -> str:
        return f"one of the classes {joined(self.classes)}"

    def ranked_by(self, which: str) -> str:
        return (
            "the area under the ROC curve, averaged over all pairs of classes (mean AUC; Hand and Till 2001), "
            + which.format("pairs")
        )

    def plain_decision(self) -> str:
        return "the class with the highest probability was the one called"

    @classmethod
    def unnamed(cls, cohort: Cohort) -> Self:
        return cls(tuple(f"class {label}" for label in range(cohort.label.max() + 1)))

    def as_tested(self, cohort: Cohort) -> Self:
        tested = tuple(self.classes[label] for label in np.unique(cohort.label))
        return type(self)(tested) if len(tested) > 1 else self

    def ability(self, plural: bool = False) -> str:
        which = (
            joined(self.classes) if len(self.classes) <= _MOST_NAMED else f"the {len(self.classes)} classes"
        )
        if self.quantity and len(self.classes) <= _MOST_NAMED:
            which = f"{self.quantity} {which}"
        return f"{'tell' if plural else 'tells'} {which} apart"

    def performance(self, row: Mapping[str, Any], unit: str) -> str:
        return (
            f"is right for {percent(row['balanced_accuracy'])} of a class's {unit} on average (balanced accuracy), "
            f"where a guess is right for {percent(1 / len(self.classes))}"
        )

    def direction(self, output: int, rises: bool) -> str:
        return self.noun(output) if rises else f"not {self.noun(output)}"
