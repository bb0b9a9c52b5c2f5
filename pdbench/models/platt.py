"""Probabilities for a model that gives only scores."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import clone
from sklearn.utils.class_weight import compute_sample_weight

from pdbench.methods.estimator import BinaryClassifier, LabelledRows, parameters
from pdbench.methods.traits import Traits, traits_of


def platt(
    scores: np.ndarray, y: np.ndarray, weights: np.ndarray | float = 1.0, fit_intercept: bool = True
) -> tuple[float, float]:
    """The slope and intercept that turn scores into logits, with Platt's smoothed targets.

    The few held-out subjects of a small cohort can rank backwards by chance. So the slope stays positive, under
    a standard normal prior on its logarithm, and the model's own ranking is never reversed or flattened.
    """
    positives = y.sum()
    target = np.where(y == 1, (positives + 1) / (positives + 2), 1 / (len(y) - positives + 2))

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        scaled = np.exp(point[0]) * scores
        z = scaled + point[1]
        error = weights * (expit(z) - target)
        value = np.sum(weights * (np.logaddexp(0, z) - target * z)) + point[0] ** 2 / 2
        return value, np.array([error @ scaled + point[0], error.sum()])

    bounds = [(-30, 30), (None, None) if fit_intercept else (0, 0)]
    best = minimize(loss, np.zeros(2), jac=True, method="L-BFGS-B", bounds=bounds).x
    return float(np.exp(best[0])), float(best[1])


def _stored(model: "PlattClassifier") -> list[Any]:
    """The scorer's stored form, with the sigmoid's slope multiplied into its weights."""
    from pdbench.parts import Kernel, Linear

    scorer = model.scorer_
    if stored_model := traits_of(scorer).stored_model:
        *steps, last = stored_model(scorer)
    elif hasattr(scorer, "coef_"):
        steps, last = [], Linear(weights=np.ravel(scorer.coef_), intercept=np.ravel(scorer.intercept_)[0])
    else:
        raise TypeError(f"{type(scorer).__name__} is not linear, and has no stored form")
    if not isinstance(last, Linear | Kernel):
        raise TypeError(
            f"{type(scorer).__name__} gives only scores, so it must be stored as Linear or Kernel"
        )
    scaled = {"weights": model.slope_ * last.weights, "intercept": model.slope_ * last.intercept}
    return [*steps, last.model_copy(update=scaled)]


class PlattClassifier(BinaryClassifier):
    """A subclass fills `_scorer`. A sigmoid turns its scores into probabilities, with 0.5 at its own boundary.

    The slope comes from `validation_data`, or else from the training rows. pdbench's fit function replaces it
    with one from inner subject folds.
    """

    traits = Traits(stored_model=_stored)

    def _scorer(self) -> Any:
        raise NotImplementedError

    def _fit(self, X: np.ndarray, y: np.ndarray, validation: LabelledRows | None) -> None:
        self.scorer_ = self._scorer().fit(X, y)
        weights = compute_sample_weight(getattr(self.scorer_, "class_weight", None), y)
        self.class_shares_ = np.bincount(y, weights) / weights.sum()
        rows, labels = validation or (X, y)
        self.fit_slope(self.scorer_.decision_function(rows), labels)

    def fit_slope(self, scores: np.ndarray, labels: np.ndarray) -> None:
        """Fit the sigmoid to some rows' scores and their labels of 0 and 1."""
        # Held-out rows are not resampled, so their classes are weighted to the shares that the model was trained on.
        weights = self.class_shares_[labels] * len(labels) / np.bincount(labels)[labels]
        self.slope_, _ = platt(scores, labels, weights, fit_intercept=False)

    def _logit(self, X: np.ndarray) -> np.ndarray:
        return self.slope_ * self.scorer_.decision_function(X)


@parameters
class WithProbabilities(PlattClassifier):
    """Any classifier that has `decision_function` and no `predict_proba`.

    Parameters
    ----------
    estimator : classifier
        The classifier whose scores become probabilities.
    """

    estimator: Any

    def _scorer(self) -> Any:
        return clone(self.estimator)
