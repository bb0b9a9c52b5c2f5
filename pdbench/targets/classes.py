"""What two classes and several classes share."""

from typing import Any, ClassVar

import numpy as np

from pdbench.cohort import Cohort
from pdbench.errors import counted
from pdbench.stats.scoring.classes import class_cases
from pdbench.targets.base import Target
from pdbench.targets.platt import Intercept, from_logits, platt


class Classes(Target):
    estimator_type = "classifier"
    has_probabilities = True
    linear_model = "logistic"
    usual_metric = "accuracy"
    constant = "the majority class"
    adjustment = "people count by how likely their covariates make another class"
    adjustment_method = (
        "we used overlap weights (Li et al. 2018) from a logistic model of the class on the covariates, with "
        "Kish's effective sizes in the intervals"
    )
    imbalance = "The largest difference between two classes' means, in standard deviations."
    fold_needs = "every class"
    default_classes: ClassVar[tuple[str, ...]] = ()
    """A noun for each label, where the user gave no names."""

    @property
    def nouns(self) -> tuple[str, ...]:
        """For each label, the class of one subject: "patient", or "PD"."""
        return self.classes or self.default_classes

    @property
    def headings(self) -> dict[int, str]:
        return {label: self.heading(label) for label in range(len(self.nouns))}

    def stratification(self, cohort: Cohort, folds: int = 5) -> str:
        if not cohort.has_cases:
            return "stratified by class"
        return (
            "stratified by the classes that each subject has"
            if self.strata(cohort).any()
            else "without strata"
        )

    def strata(self, cohort: Cohort, folds: int = 5) -> np.ndarray:
        return self.scoring.groups(cohort)

    def most_folds(self, cohort: Cohort) -> int:
        """Each fold needs every class, and two subjects to compare."""
        return min(int(self._subjects(cohort).min()), cohort.subject_count // 2)

    def probabilities(self, model: Any, X: Any) -> np.ndarray:
        """A column for each class. A class that the model never saw gets 0."""
        given = np.asarray(model.predict_proba(X), dtype=np.float64)
        seen = np.asarray(getattr(model, "classes_", range(len(self.nouns))), dtype=int)
        if given.shape != (np.shape(X)[0], len(seen)) or not ((given >= 0) & (given <= 1)).all():
            raise ValueError("the model did not give a probability between 0 and 1 for every recording.")
        probability = np.zeros((len(given), len(self.nouns)))
        probability[:, seen] = given
        return probability

    def calibration(
        self, labels: np.ndarray, prediction: np.ndarray, balanced: bool = False
    ) -> tuple[float, Intercept]:
        from scipy.special import logit

        slope, intercept = platt(_as_scores(prediction), labels)
        if not balanced:
            return slope, intercept
        if isinstance(intercept, float):
            return slope, float(intercept - logit(labels.mean()))
        sizes = np.bincount(labels, minlength=len(self.nouns)).clip(1)
        return slope, tuple((intercept - np.log(sizes / len(labels))).tolist())

    def calibrated(self, prediction: np.ndarray, slope: float, intercept: Intercept) -> np.ndarray:
        return from_logits(slope * _as_scores(prediction) + intercept)

    def limit_on_folds(self, cohort: Cohort, name: str) -> str:
        subjects = self._subjects(cohort)
        if subjects.min() > cohort.subject_count // 2:
            return f"{name} has {counted(cohort.subject_count, 'subject')}, and each fold needs two"
        which = (
            "smaller class" if len(subjects) == 2 else f"smallest class ({self.noun(int(subjects.argmin()))})"
        )
        return f"The {which} of {name} has {counted(int(subjects.min()), 'subject')}"

    def noun(self, label: int) -> str:
        return self.nouns[label]

    def plural(self, label: int, unit: str = "subjects") -> str:
        """The class's subjects or cases, in a sentence: "patients", or "PD subjects"."""
        return f"{self.noun(label)} {unit}" if self.classes or unit != "subjects" else f"{self.noun(label)}s"

    def heading(self, label: int) -> str:
        """The class's subjects, over a column: "Patients", or "PD"."""
        return self.noun(label) if self.classes else self.plural(label).capitalize()

    def count(self, subjects: int, label: int) -> str:
        """So many subjects of a class: "12 patients", or "PD: 12"."""
        return f"{self.noun(label)}: {subjects:,}" if self.classes else counted(subjects, self.noun(label))

    def composition(self, cohort: Cohort) -> list[str]:
        """The cases of each class."""
        sizes = np.bincount(cohort.label, minlength=len(self.nouns)).tolist()
        return [self.count(size, label) for label, size in enumerate(sizes)]

    def sides(self, labels: np.ndarray, contrast: np.ndarray) -> tuple[str, str]:
        inside, (other, *more) = self.noun(labels[contrast][0]), np.unique(labels[~contrast])
        return f"non-{inside}" if more else self.noun(other), inside

    def _subjects(self, cohort: Cohort) -> np.ndarray:
        """Per class: how many subjects have a case of it."""
        return np.count_nonzero(class_cases(cohort, len(self.nouns)), axis=1)


def _as_scores(probability: np.ndarray) -> np.ndarray:
    """The logit's tangent at equal probabilities, which stays finite at the 0 and 1 that a forest gives."""
    return 4 * (probability - 0.5) if probability.ndim == 1 else probability.shape[1] * probability - 1
