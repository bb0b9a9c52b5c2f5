"""What two classes and several classes share."""

import numpy as np

from pdbench.cohort import Cohort
from pdbench.stats.intervals import effective_count
from pdbench.stats.scoring.base import Scoring


class ClassScoring(Scoring):
    dtype = int
    headline = "auc"
    loss = "brier"

    def rarer(self, cohort: Cohort) -> float:
        sizes = class_sizes(cohort)
        return float(sizes[sizes > 0].min()) if np.count_nonzero(sizes) > 1 else 0.0

    def groups(self, cohort: Cohort) -> np.ndarray:
        """Subjects who have the same classes. Those who have two lie between those who have one of them."""
        if not cohort.has_cases:
            return cohort.label
        present = class_cases(cohort) > 0
        middle = np.arange(len(present)) @ present / present.sum(0)
        return np.unique(np.vstack([middle, present]).T, axis=0, return_inverse=True)[1].ravel()


def class_cases(cohort: Cohort, classes: int = 2) -> np.ndarray:
    """Per class and subject: the number of cases. There are at least so many classes."""
    label = np.asarray(cohort.label, dtype=int)
    members = label == np.arange(max(classes, label.max(initial=0) + 1))[:, None]
    return cohort.subject_sums(members * (1.0 if cohort.weight is None else cohort.weight))


def class_sizes(cohort: Cohort, classes: int = 2) -> np.ndarray:
    """Per class: its effective number of subjects, which is their number if each is one case."""
    return effective_count(class_cases(cohort, classes))


def probability_fault(probability: np.ndarray) -> str | None:
    low, high = probability.min(), probability.max()
    if np.isnan(low):
        return "has probabilities that are not numbers. Give one for every recording in every repeat."
    if low < 0 or high > 1:
        return (
            f"has probabilities from {low:g} to {high:g}, and they must be between 0 and 1. If these are "
            "logits, convert them with scipy.special.expit."
        )
    return None
