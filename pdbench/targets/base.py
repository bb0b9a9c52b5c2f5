"""What every kind of label must provide."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from pdbench.cohort import Cohort
from pdbench.errors import counted

ThresholdRule = Literal["balanced"] | float
"""The best balanced accuracy, or a wanted sensitivity."""


@dataclass(frozen=True)
class Target(ABC):
    """A kind of label: how it is split, predicted, scored and named."""

    classes: tuple[str, ...] = ()
    """The user's name for each label, from 0. Empty where they gave none."""

    name: ClassVar[str]
    chance_model: ClassVar[str]
    """The registered model that ignores its input."""
    covariates_model: ClassVar[str]
    """The registered model of the baseline that sees the covariates alone."""
    default_classes: ClassVar[tuple[str, ...]]
    """A noun for each label, where the user gave no names."""

    @abstractmethod
    def check(self, labels: np.ndarray) -> None:
        """Raise an InputError if these are no labels of this kind."""

    @abstractmethod
    def strata(self, cohort: Cohort) -> np.ndarray:
        """For each subject, a number from 0. Folds get equal shares of the subjects of each number."""

    @abstractmethod
    def most_folds(self, cohort: Cohort) -> int:
        """The largest number of folds of which each can be scored."""

    @abstractmethod
    def output(self, model: Any, X: Any) -> np.ndarray:
        """A fitted model's prediction for each row. Raises ValueError if it gives no valid one."""

    @abstractmethod
    def concordance(
        self, labels: np.ndarray, prediction: np.ndarray, fold: np.ndarray | None = None
    ) -> float:
        """The share of pairs that are in the right order; with `fold`, of pairs from the same fold."""

    @abstractmethod
    def loss(self, labels: np.ndarray, prediction: np.ndarray) -> float:
        """A mean error, by which a search decides between candidates of equal concordance."""

    @abstractmethod
    def threshold(self, rule: ThresholdRule, labels: np.ndarray, prediction: np.ndarray) -> float:
        """The threshold that meets the rule on these subjects."""

    @abstractmethod
    def scores(self, labels: np.ndarray, prediction: np.ndarray, threshold: float) -> dict[str, float]:
        """Every metric of one set of predictions."""

    @abstractmethod
    def headline(self, cohort: Cohort) -> str:
        """The metric that ranks entries on this cohort."""

    def noun(self, label: int) -> str:
        """The class of one subject: "patient", or "PD"."""
        return (self.classes or self.default_classes)[label]

    def plural(self, label: int) -> str:
        """The class's subjects, in a sentence: "patients", or "PD subjects"."""
        return f"{self.noun(label)} subjects" if self.classes else f"{self.noun(label)}s"

    def heading(self, label: int) -> str:
        """The class's subjects, over a column: "Patients", or "PD"."""
        return self.noun(label) if self.classes else self.plural(label).capitalize()

    def count(self, subjects: int, label: int) -> str:
        """So many subjects of a class: "12 patients", or "PD: 12"."""
        return f"{self.noun(label)}: {subjects:,}" if self.classes else counted(subjects, self.noun(label))

    def class_counts(self, cohort: Cohort) -> list[str]:
        """The subjects of each class, the highest label first."""
        sizes = np.bincount(cohort.label, minlength=len(self.default_classes)).tolist()
        return [self.count(size, label) for label, size in enumerate(sizes)][::-1]
