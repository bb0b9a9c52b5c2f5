"""What the statistics need from a kind of label, and the counting of pairs that all kinds share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from pdbench.cohort import Cohort
from pdbench.stats.concordance import placements, ratio
from pdbench.stats.covariate_model import Terms
from pdbench.stats.intervals import Interval

if TYPE_CHECKING:
    from pdbench.stats.panel import Panel

Ordering = tuple[np.ndarray | slice, np.ndarray, np.ndarray]
"""Some of the cases, their labels, and the rows of scores that should rise with those labels."""


class Scoring(ABC):
    """A `prediction` has a row per set of predictions, a column per case, and for several classes a third axis."""

    dtype: ClassVar[type]
    """Of the labels."""
    headline: ClassVar[str]
    """The usual name of the concordance."""
    metrics: ClassVar[tuple[str, ...]]
    loss: ClassVar[str]
    """The metric that decides between entries of equal concordance."""
    undefined_for_constants: ClassVar[tuple[str, ...]] = ()
    few_partners: ClassVar[float] = 0.0
    """The concordance's variance grows by this, over the number of others in a fold of 2 · `rarer` subjects."""

    @abstractmethod
    def label_fault(self, label: np.ndarray) -> str | None:
        """What the labels must be, if these are not that."""

    @abstractmethod
    def prediction_fault(self, prediction: np.ndarray, label: np.ndarray) -> str | None:
        """What is wrong with these predictions' values or their last axis, as a clause about their entry."""

    @abstractmethod
    def sizes(self, cohort: Cohort) -> tuple[float, float]:
        """The sizes of two classes whose AUC varies as much as this cohort's concordance. 0 if there is no pair."""

    @abstractmethod
    def rarer(self, cohort: Cohort) -> float:
        """The effective number of subjects in the smallest class, or in the smaller half of the scores."""

    @abstractmethod
    def groups(self, cohort: Cohort) -> np.ndarray:
        """For each subject, a number from 0. A study fixes how many subjects it has of each group."""

    @abstractmethod
    def decide(self, prediction: np.ndarray, threshold: np.ndarray | float) -> np.ndarray:
        """The label that each prediction gives."""

    @abstractmethod
    def row_scores(
        self, label: np.ndarray, prediction: np.ndarray, called: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Every metric but the concordance, for each row."""

    @abstractmethod
    def intervals(
        self, panel: "Panel", value: dict[str, np.ndarray], c: np.ndarray, c_loss: np.ndarray
    ) -> dict[str, Interval]:
        """Per entry: the interval of each `value`. `c` is the allowance for training, and `c_loss` a loss's."""

    @abstractmethod
    def without_pairs(self, label: np.ndarray) -> str:
        """The metric that ranks entries if all cases have the same label."""

    @abstractmethod
    def adjusted(self, cohort: Cohort, model: Terms) -> tuple[Cohort, np.ndarray]:
        """The cohort in which these covariates no longer tell the label.

        With it comes the effective number of subjects that each class keeps, or each half of the scores.
        """

    @abstractmethod
    def imbalance(self, cohort: Cohort, values: np.ndarray) -> np.ndarray:
        """Per column of values, some of which may be NaN: its difference between the labels, in standard deviations."""

    def gain_over_constant(self, label: np.ndarray, prediction: np.ndarray) -> np.ndarray | None:
        """Per row and case: how much less its loss is than the best constant's. None if that is not tested."""
        return None

    def orderings(self, label: np.ndarray, prediction: np.ndarray) -> Iterator[Ordering]:
        """What must be in the right order. The concordance is the mean over these."""
        yield slice(None), label, prediction

    def ranked_by(self, cohort: Cohort) -> str:
        """The metric that ranks entries on this cohort."""
        label = np.asarray(cohort.label)
        return self.headline if (label != label[0]).any() else self.without_pairs(label)

    def placements(
        self, cohort: Cohort, prediction: np.ndarray, fold: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Per row and subject: their pairs that are in the right order, and all their pairs.

        A pair is two cases of different subjects, from the same fold if that is given.
        """
        counts, totals = np.zeros((2, *prediction.shape[:2])), []
        for members, label, score in self.orderings(cohort.label, prediction):
            weight = None if cohort.weight is None else cohort.weight[members]
            counted = np.array(placements(label, score, None if fold is None else fold[:, members], weight))
            if cohort.has_cases:
                counted -= _own_placements(cohort, members, label, score, weight)
            if isinstance(members, slice):
                return cohort.subject_sums(counted[0]), cohort.subject_sums(counted[1])
            totals.append(counted[1].sum(-1, keepdims=True))
            counts[:, :, members] += np.nan_to_num(ratio(counted, totals[-1]))
        # Each ordering counts alike, and together they keep the number of pairs.
        counts *= np.nan_to_num(ratio(sum(totals), 2 * sum(total > 0 for total in totals)))
        return cohort.subject_sums(counts[0]), cohort.subject_sums(counts[1])

    def own_concordance(self, cohort: Cohort, prediction: np.ndarray) -> np.ndarray:
        """Per row and subject: the concordance of their own cases. NaN if those all have the same label."""
        counts = np.zeros((2, *prediction.shape[:2]))
        for members, label, score in self.orderings(cohort.label, prediction):
            counts[:, :, members] += _own_placements(cohort, members, label, score, None)
        return ratio(*cohort.subject_sums(counts))

    def concordance(
        self, cohort: Cohort, prediction: np.ndarray, fold: np.ndarray | None = None
    ) -> np.ndarray:
        """Per row: the share of the `placements`' pairs that are in the right order."""
        right, pairs = self.placements(cohort, prediction, fold)
        return ratio(right.sum(-1), pairs.sum(-1))

    def flat_scores(
        self,
        label: np.ndarray,
        prediction: np.ndarray,
        threshold: np.ndarray | float,
        fold: np.ndarray | None = None,
    ) -> dict[str, np.ndarray]:
        """Per row: every metric, with each column taken for a subject of its own, as papers take recordings."""
        concordance = self.concordance(Cohort(np.arange(len(label)), label), prediction, fold)
        rest = self.row_scores(label, prediction, self.decide(prediction, threshold))
        return {self.headline: concordance} | rest


def _own_placements(
    cohort: Cohort,
    members: np.ndarray | slice,
    label: np.ndarray,
    score: np.ndarray,
    weight: np.ndarray | None,
) -> np.ndarray:
    return np.array(
        placements(label, score, np.broadcast_to(cohort.case_subject[members], score.shape), weight)
    )
