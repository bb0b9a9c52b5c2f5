"""What every kind of label must provide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from pdbench.cohort import Cohort
from pdbench.stats.scoring import SCORINGS, Scoring
from pdbench.targets.platt import Intercept

ThresholdRule = Literal["balanced"] | float
"""The best balanced accuracy, or a wanted sensitivity."""


@dataclass(frozen=True)
class Target(ABC):
    """A kind of label: how it is split, predicted, scored and named.

    A prediction is an array with a value for each row, or for several classes, a row of values.
    """

    classes: tuple[str, ...] = ()
    """The user's name for each label, from 0. Empty where they gave none, and for a score."""
    quantity: str = ""
    """The user's name for a score."""

    name: ClassVar[str]
    estimator_type: ClassVar[Literal["classifier", "regressor"]]
    """What scikit-learn calls a model that predicts it."""
    has_probabilities: ClassVar[bool] = False
    chance_model: ClassVar[str] = "majority"
    """The registered model that ignores its input."""
    linear_model: ClassVar[str]
    """The registered model of the baselines that see covariates."""
    has_threshold: ClassVar[bool] = False
    concordance_name: ClassVar[str]
    """As it reads in a sentence."""
    concordance_meaning: ClassVar[str] = ""
    """A sentence for a legend, where the name is not enough."""
    more_recordings: ClassVar[str] = "one class has more recordings"
    """A clause that says that the number of recordings depends on the label."""
    beside: ClassVar[tuple[str, ...]]
    """The metrics that a leaderboard shows beside the concordance."""
    tables: ClassVar[tuple[str, ...]]
    """The tables of details that its report has."""
    usual_metric: ClassVar[str]
    """What papers report."""
    constant: ClassVar[str]
    """What the chance baseline predicts, in words."""
    chance_name: ClassVar[str] = "the majority baseline"
    """The same baseline, as the subject of a sentence."""
    calibration_method: ClassVar[str]
    """A clause that says what `calibrated` does."""
    interval_method: ClassVar[str] = ""
    """A sentence on the intervals that are no score intervals."""
    adjustment: ClassVar[str]
    """A clause on how comparable people are found, for a legend. Below, the same in full, and how balance is shown."""
    adjustment_method: ClassVar[str]
    imbalance: ClassVar[str]
    fold_needs: ClassVar[str]
    """What a fold must hold to be scored, in words."""

    @property
    def scoring(self) -> Scoring:
        return SCORINGS[self.name]

    @property
    def nouns(self) -> tuple[str, ...]:
        """For each label, the name of its class. A score has no classes."""
        return ()

    @property
    def headings(self) -> dict[int, str]:
        """For each class's label, in the order of a table's columns: its heading."""
        return {}

    @property
    def column_classes(self) -> tuple[str, ...]:
        """The classes' names in the columns of a CSV file. Empty where those columns have fixed names."""
        return self.nouns

    def cohort(self, subjects: ArrayLike, labels: ArrayLike, cases: ArrayLike | None = None) -> Cohort:
        """From each recording's subject id, label and case id."""
        return Cohort.of(subjects, np.asarray(labels, dtype=self.scoring.dtype), self.name, cases)

    @abstractmethod
    def check(self, labels: np.ndarray) -> None:
        """Raise an InputError if these are no labels of this kind."""

    @abstractmethod
    def strata(self, cohort: Cohort, folds: int = 5) -> np.ndarray:
        """For each subject, a number from 0. So many folds get equal shares of the subjects of each number."""

    @abstractmethod
    def most_folds(self, cohort: Cohort) -> int:
        """The largest number of folds of which each can be scored."""

    @abstractmethod
    def output(self, model: Any, X: Any) -> np.ndarray:
        """A fitted model's prediction for each row. Raises ValueError if it gives no valid one."""

    @property
    @abstractmethod
    def output_columns(self) -> tuple[str, ...]:
        """What a table calls each value of a prediction."""

    @abstractmethod
    def loss(self, labels: np.ndarray, prediction: np.ndarray) -> float:
        """A mean error of about 1 at most, by which a search decides between candidates of equal concordance."""

    @abstractmethod
    def calibration(
        self, labels: np.ndarray, prediction: np.ndarray, balanced: bool = False
    ) -> tuple[float, Intercept]:
        """The slope and intercept for `calibrated`, from predictions for subjects that the model never saw.

        The slope is positive, so the order of the predictions stays. `balanced` treats classes as equally common.
        """

    @abstractmethod
    def calibrated(self, prediction: np.ndarray, slope: float, intercept: Intercept) -> np.ndarray:
        """The prediction, made to be right on average."""

    def threshold(self, rule: ThresholdRule, labels: np.ndarray, prediction: np.ndarray) -> float:
        """The threshold that meets the rule on these cases. Only a target that `has_threshold` has one."""
        raise ValueError(f"a {self.name} target has no threshold.")

    def concordance(self, cohort: Cohort, prediction: np.ndarray, fold: np.ndarray | None = None) -> float:
        """The share of pairs of different subjects' cases that are in the right order. NaN if there is no pair.

        `prediction` and `fold` are per case. With `fold`, only pairs from the same fold count.
        """
        return float(
            self.scoring.concordance(cohort, prediction[None], None if fold is None else fold[None])[0]
        )

    def scores(self, labels: np.ndarray, prediction: np.ndarray, threshold: float) -> dict[str, float]:
        """Every metric of one set of predictions."""
        scores = self.scoring.flat_scores(np.asarray(labels, self.scoring.dtype), prediction[None], threshold)
        return {name: float(values[0]) for name, values in scores.items()}

    def headline(self, cohort: Cohort) -> str:
        """The metric that ranks entries on this cohort."""
        return self.scoring.ranked_by(cohort)

    def as_columns(self, prediction: np.ndarray) -> dict[str, np.ndarray]:
        """Predictions, with any leading axes unrolled, by `output_columns`."""
        return dict(zip(self.output_columns, prediction.reshape(-1, len(self.output_columns)).T, strict=True))

    def calls(self, prediction: np.ndarray, threshold: float | None) -> dict[str, list[Any]]:
        """The columns that say what a trained model makes of each prediction. A score needs none."""
        return {}

    def shown_labels(self, labels: ArrayLike) -> np.ndarray:
        """Labels as a table of predictions gives them."""
        return np.asarray(labels, dtype=self.scoring.dtype)

    # The words for it.

    @abstractmethod
    def composition(self, cohort: Cohort) -> list[str]:
        """What labels the cohort has: ["24 patients", "8 controls"], or ["UPDRS from 7 to 55"]."""

    @abstractmethod
    def ability(self, plural: bool = False) -> str:
        """What a good model does: "tells patients from controls"."""

    @abstractmethod
    def performance(self, row: Mapping[str, Any], unit: str) -> str:
        """What follows "it" for a row of a leaderboard: "is right for 80% of ...". `unit` is subjects or cases."""

    @abstractmethod
    def meaning(self) -> str:
        """Sentences that say what a trained model's prediction is, and what it is not."""

    @abstractmethod
    def tested_by(self, unit: str) -> dict[str, str]:
        """The metrics that are shown beside a prediction, each with the words that follow its value."""

    @abstractmethod
    def direction(self, output: int, rises: bool) -> str:
        """What the prediction leans to when the value at this position rises, or falls."""

    @abstractmethod
    def sides(self, labels: np.ndarray, contrast: np.ndarray) -> tuple[str, str]:
        """What to call the cases outside one of a cohort's contrasts, and those in it: ("non-RBD", "RBD")."""

    @abstractmethod
    def outcome(self) -> str:
        """What a label is, as it follows "one label:"."""

    @abstractmethod
    def stratification(self, cohort: Cohort, folds: int = 5) -> str:
        """What `strata` does: "stratified by class"."""

    @abstractmethod
    def ranked_by(self, which: str) -> str:
        """The concordance, in full. `which` is a pattern for the pairs that count, such as "over all {}"."""

    @classmethod
    def unnamed(cls, cohort: Cohort) -> Self:
        """The target of a cohort whose labels have no names."""
        return cls()

    def as_tested(self, cohort: Cohort) -> Self:
        """The target for words about this cohort, which may lack some classes."""
        return self

    def plain_decision(self) -> str:
        """A clause on how a prediction becomes a class if no threshold is chosen. Empty for a score."""
        return ""

    def without_pairs(self, cohort: Cohort) -> str:
        """A clause that says that all of the test cohort's cases have one label, and what follows from that."""
        return f"all {cohort.subject_count:,} test subjects have the same label, so there is no {self.concordance_name}"

    @abstractmethod
    def limit_on_folds(self, cohort: Cohort, name: str) -> str:
        """A clause that says what limits the number of folds of the dataset with this name."""


def percent(share: float) -> str:
    """Rounded as a table rounds it."""
    return f"{float(f'{share:.2f}'):.0%}"
