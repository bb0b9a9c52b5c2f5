"""A score, such as a rating of severity. A prediction is a number in the same units."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pdbench.cohort import Cohort
from pdbench.errors import InputError, counted
from pdbench.targets.base import Target
from pdbench.targets.platt import Intercept

_MOST_STRATA = 5
_LEAST_SLOPE = 0.01


class Continuous(Target):
    """A score, ranked by the share of pairs that are in the right order.

    Parameters
    ----------
    quantity : str, optional
        The score's name.

    Examples
    --------
    >>> Continuous(quantity="UPDRS").ability()
    'orders people by UPDRS'
    """

    name = "continuous"
    estimator_type = "regressor"
    linear_model = "ridge"
    concordance_name = "concordance"
    concordance_meaning = (
        "Concordance: the share of pairs with different scores that are in the right order. Chance is 0.5."
    )
    more_recordings = "the number of recordings depends on the score"
    beside = ("mae", "rmse", "r2", "spearman")
    calibration_method = "predictions were calibrated by a least-squares line"
    tables = ("errors", "largest_errors", "covariates_by_score", "subgroups")
    constant = "the mean of the training scores"
    chance_name = "the training mean"
    interval_method = (
        "For MAE, RMSE, R² and Spearman's ρ they are Student's intervals from a jackknife over subjects."
    )
    usual_metric = "mae"
    adjustment = "people are ordered by the part of the score that their covariates do not explain"
    adjustment_method = "we replaced each score by its residual from a rank regression on the covariates"
    imbalance = (
        "Twice the correlation with the score's ranks, which reads like a difference in standard deviations."
    )
    fold_needs = "two subjects with different scores"

    @property
    def noun(self) -> str:
        return self.quantity or "the score"

    def check(self, labels: np.ndarray) -> None:
        if labels.dtype.kind not in "biuf" or not np.isfinite(labels).all():
            raise InputError(
                "`y` must hold a finite number for each recording, since the target is continuous."
            )

    def strata(self, cohort: Cohort, folds: int = 5) -> np.ndarray:
        """Equal bands of the subjects' mean scores, with at least two subjects of each band in a fold.

        With narrower bands a fold would hold no close pairs. Those are the hard ones, so its concordance would
        be too high.
        """
        means = cohort.subject_sums(cohort.label) / np.bincount(cohort.case_subject)
        bands = min(max(len(means) // folds // 2, 1), _MOST_STRATA)
        return np.searchsorted(np.sort(means), means) * bands // len(means)

    def most_folds(self, cohort: Cohort) -> int:
        """Each fold needs two subjects, and one who does not have the commonest score."""
        values, counts = np.unique(cohort.label, return_counts=True)
        others = (
            np.unique(cohort.case_subject[cohort.label != values[counts.argmax()]]) if len(values) else ()
        )
        return min(cohort.subject_count // 2, len(others))

    def output(self, model: Any, X: Any) -> np.ndarray:
        prediction = np.asarray(model.predict(X), dtype=np.float64).ravel()
        if len(prediction) != np.shape(X)[0] or not np.isfinite(prediction).all():
            raise ValueError("the model did not give one finite number for every recording.")
        return prediction

    @property
    def output_columns(self) -> tuple[str, ...]:
        return ("prediction",)

    def loss(self, labels: np.ndarray, prediction: np.ndarray) -> float:
        """The mean squared error, as a share of itself plus the labels' variance."""
        error = float(np.mean((prediction - labels) ** 2))
        return error and error / (error + float(labels.var()))

    def calibration(
        self, labels: np.ndarray, prediction: np.ndarray, balanced: bool = False
    ) -> tuple[float, Intercept]:
        """The line of least squares. Predictions that tell nothing shrink to nearly the mean."""
        centred = prediction - prediction.mean()
        squares = float(centred @ centred)
        slope = max(float(centred @ labels) / squares if squares else 1.0, _LEAST_SLOPE)
        return slope, float(labels.mean() - slope * prediction.mean())

    def calibrated(self, prediction: np.ndarray, slope: float, intercept: Intercept) -> np.ndarray:
        return slope * prediction + intercept

    def composition(self, cohort: Cohort) -> list[str]:
        return [f"{self.noun} from {cohort.label.min():.4g} to {cohort.label.max():.4g}"]

    def outcome(self) -> str:
        return f"{self.quantity or 'a score'}, treated as a continuous number"

    def stratification(self, cohort: Cohort, folds: int = 5) -> str:
        bands = len(np.unique(self.strata(cohort, folds)))
        scores = "mean scores" if cohort.has_cases else "scores"
        return f"stratified by {bands} bands of the subjects' {scores}" if bands > 1 else "without strata"

    def ranked_by(self, which: str) -> str:
        return (
            "the concordance (Harrell's C-index: the share of pairs with different scores that are in the right "
            "order), " + which.format("pairs")
        )

    def ability(self, plural: bool = False) -> str:
        return f"{'order' if plural else 'orders'} people by {self.noun}"

    def performance(self, row: Mapping[str, Any], unit: str) -> str:
        return f"is off by {row['mae']:.3g} on average (MAE), with R² {row['r2']:z.2f}"

    def meaning(self) -> str:
        return f"A prediction is the model's estimate of {self.noun}. It is not a measurement or a clinician's rating."

    def tested_by(self, unit: str) -> dict[str, str]:
        return {
            "concordance": "for the order of different people, where 0.5 is chance",
            "mae": f"the average error, in the units of {self.noun}",
            "rmse": "in which large errors count more",
            "r2": "where the best constant has 0",
        }

    def direction(self, output: int, rises: bool) -> str:
        return f"{'higher' if rises else 'lower'} {self.quantity or 'score'}"

    def sides(self, labels: np.ndarray, contrast: np.ndarray) -> tuple[str, str]:
        cut, name = labels[~contrast].max(), self.quantity or "score"
        return f"{name} ≤ {cut:.4g}", f"{name} > {cut:.4g}"

    def limit_on_folds(self, cohort: Cohort, name: str) -> str:
        if (most := self.most_folds(cohort)) < cohort.subject_count // 2:
            return f"In {name}, all but {counted(most, 'subject')} have the same score"
        return f"{name} has {counted(cohort.subject_count, 'subject')}, and each fold needs two"
