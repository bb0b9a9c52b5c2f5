"""Probabilities for a model that gives only scores."""

from itertools import combinations
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.class_weight import compute_sample_weight

from pdbench.methods.estimator import LabelledRows, Predictor, parameters
from pdbench.methods.traits import Traits, traits_of
from pdbench.models.linear import stored_linear
from pdbench.targets.platt import platt


def pairs_to_classes(classes: int) -> np.ndarray:
    """The matrix that turns a margin for each pair of classes into the class scores whose differences fit best."""
    unit = np.eye(classes)
    return (
        np.array([unit[first] - unit[second] for first, second in combinations(range(classes), 2)]) / classes
    )


def _stored(model: "PlattClassifier") -> list[Any]:
    """The scorer's stored form, with the sigmoid's slope multiplied into its weights."""
    from pdbench.parts import Kernel, Linear

    scorer = model.scorer_
    if stored_model := traits_of(scorer).stored_model:
        *steps, last = stored_model(scorer)
    elif hasattr(scorer, "coef_"):
        steps, (last,) = [], stored_linear(scorer)
    else:
        raise TypeError(f"{type(scorer).__name__} is not linear, and has no stored form")
    if not isinstance(last, Linear | Kernel):
        raise TypeError(
            f"{type(scorer).__name__} gives only scores, so it must be stored as Linear or Kernel"
        )
    scaled = {"weights": model.slope_ * last.weights, "intercept": model.slope_ * last.intercept}
    return [*steps, last.model_copy(update=scaled)]


class PlattClassifier(Predictor):
    """A subclass fills `_scorer`. A sigmoid turns its scores into probabilities, with 0.5 at its own boundary.

    With more than two classes, a softmax takes the sigmoid's place.

    The slope comes from `validation_data`, or else from the training rows. pdbench's fit function replaces it
    with one from inner subject folds.
    """

    traits = Traits(stored_model=_stored)

    def _scorer(self) -> Any:
        raise NotImplementedError

    def _fit(self, X: np.ndarray, y: np.ndarray, validation: LabelledRows | None) -> None:
        scorer = self._scorer()
        if len(self.classes_) > 2 and hasattr(scorer, "decision_function_shape"):
            scorer.set_params(decision_function_shape="ovo")  # its other shape counts votes, and so has steps
        self.scorer_ = scorer.fit(X, y)
        weights = compute_sample_weight(getattr(self.scorer_, "class_weight", None), y)
        self.class_shares_ = np.bincount(y, weights) / weights.sum()
        rows, labels = validation or (X, y)
        self.fit_slope(self.scores(rows), labels)

    def scores(self, X: np.ndarray) -> np.ndarray:
        """The second class's score for each row, or with more classes, a column for each."""
        scores = self.scorer_.decision_function(X)
        if scores.ndim == 2 and getattr(self.scorer_, "decision_function_shape", None) == "ovo":
            return scores @ pairs_to_classes(len(self.classes_))
        return scores

    def fit_slope(self, scores: np.ndarray, labels: np.ndarray) -> None:
        """Fit the sigmoid to some rows' scores and their class numbers."""
        # Held-out rows are not resampled, so their classes are weighted to the shares that the model was trained on.
        weights = self.class_shares_[labels] * len(labels) / np.bincount(labels)[labels]
        self.slope_, _ = platt(scores, labels, weights, fit_intercept=False)

    def _raw_prediction(self, X: np.ndarray) -> np.ndarray:
        return self.slope_ * self.scores(X)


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
