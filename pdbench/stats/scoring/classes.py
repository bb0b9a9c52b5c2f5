"""What two classes and several classes share."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.concordance import ratio
from pdbench.stats.covariate_model import Terms, class_chances, tilted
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

    def adjusted(self, cohort: Cohort, model: Terms) -> tuple[Cohort, np.ndarray]:
        """Overlap weights (Li, Morgan and Zaslavsky, 2018): of two classes, a case weighs its chance of the other.

        With more classes it weighs 1 / e of its own class, over the sum of 1 / e of all (Li and Li, 2019).
        """
        classes, label = np.unique(cohort.label, return_inverse=True)
        inverse = 1 / np.maximum(class_chances(model, label), 1e-12)
        weight = inverse[np.arange(len(label)), label] / inverse.sum(1)
        # Only with two classes do these weights balance the terms exactly.
        adjusted = replace(cohort, weight=weight if len(classes) == 2 else tilted(model, weight, label))
        return adjusted, class_sizes(adjusted)[classes]

    def imbalance(self, cohort: Cohort, values: np.ndarray) -> np.ndarray:
        """The largest difference between two classes' means, with a plus if the higher label has the higher mean."""
        members, known = cohort.label == np.unique(cohort.label)[:, None], ~np.isnan(values)
        weight, filled = members * (1.0 if cohort.weight is None else cohort.weight), np.nan_to_num(values)
        means = pd.DataFrame(ratio(weight @ filled, weight @ known))
        sign = np.sign(means.fillna(-np.inf).idxmax() - means.fillna(np.inf).idxmin())
        return ratio((sign * (means.max() - means.min())).to_numpy(), np.nanstd(values, axis=0))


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
