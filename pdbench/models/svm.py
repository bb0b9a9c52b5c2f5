"""The support vector machine."""

from itertools import combinations
from typing import Any, Literal

import numpy as np
from sklearn.svm import SVC, SVR

from pdbench.methods.estimator import Count, LabelledRows, NonNegative, Positive, Predictor, parameters
from pdbench.methods.label_scale import LabelScale, scale_of
from pdbench.methods.papers import ALMASOUD
from pdbench.methods.registry import register_model
from pdbench.methods.traits import Counterpart, Traits, declare_traits
from pdbench.models.platt import PlattClassifier, pairs_to_classes

MOST_ROWS = 20_000


def _too_large(svm: Any, rows: int, features: int | None) -> tuple[str, str] | None:
    if rows > MOST_ROWS:
        return f"a kernel SVM's time grows with the square of its {rows:,} rows", "use logistic or summarize"
    return None


def _stored(svm: SVC | SVR, scale: LabelScale | None = None) -> list[Any]:
    """A part whose output is the machine's score. With a linear kernel, it holds no training rows."""
    from pdbench.parts import Kernel, Linear

    weights, intercept = svm.dual_coef_.T, svm.intercept_
    if len(intercept) > 1:
        combine = pairs_to_classes(len(svm.classes_))
        weights, intercept = _by_pair(svm) @ combine, intercept @ combine
    scale = scale or scale_of(svm)
    if svm.kernel == "linear":
        return [Linear.of(svm.support_vectors_.T @ weights, intercept, score=scale)]
    kernel = {"kernel": svm.kernel, "gamma": svm._gamma, "degree": svm.degree, "coef0": svm.coef0}
    return [Kernel.of(weights, intercept, score=scale, rows=svm.support_vectors_, **kernel)]


def _by_pair(svc: SVC) -> np.ndarray:
    """Each support vector's weight in each pair of classes. LIBSVM keeps a row for each class but its own."""
    classes = range(len(svc.classes_))
    own = np.repeat(classes, svc.n_support_)
    return np.column_stack(
        [
            (own == first) * svc.dual_coef_[second - 1] + (own == second) * svc.dual_coef_[first]
            for first, second in combinations(classes, 2)
        ]
    )


for stock in (SVC, SVR):
    declare_traits(stock, Traits(too_large=_too_large, stored_model=_stored))


@parameters
class KernelMachine(Predictor):
    """What the classifier and the regressor share.

    Parameters
    ----------
    C : float
        The penalty on rows inside the margin. A lower value regularises more.
    kernel : {"rbf", "linear", "poly", "sigmoid"}
        The kernel function.
    gamma : float, "scale" or "auto"
        The coefficient of every kernel but `linear`. `scale` is 1 / (features × variance of X), and `auto` is
        1 / features.
    degree : int
        The degree of the `poly` kernel.
    """

    C: Positive = 1.0
    kernel: Literal["rbf", "linear", "poly", "sigmoid"] = "rbf"
    gamma: Positive | Literal["scale", "auto"] = "scale"
    degree: Count = 3

    traits = Traits(too_large=_too_large)


@parameters
class SVMRegressor(KernelMachine):
    """Support vector regression, fitted to the standardised score.

    Parameters
    ----------
    epsilon : float
        The error that costs nothing, in standard deviations of the training scores.

    Examples
    --------
    >>> from sklearn.datasets import make_regression
    >>> X, y = make_regression(random_state=0)
    >>> SVMRegressor(C=10).fit(X, y).predict(X).shape
    (100,)
    """

    epsilon: NonNegative = 0.1

    regression = True
    traits = Traits(stored_model=lambda model: _stored(model.svr_, model.label_scale_))

    def _fit(self, X: np.ndarray, y: np.ndarray, validation: LabelledRows | None) -> None:
        self.svr_ = SVR(**self.get_params()).fit(X, y)

    def _raw_prediction(self, X: np.ndarray) -> np.ndarray:
        return self.svr_.predict(X)


@register_model("svm", paper=ALMASOUD, space={"C": {"log": [0.01, 100]}, "gamma": {"log": [0.0001, 1]}})
@parameters
class SVM(KernelMachine, PlattClassifier):
    """A support vector machine, with probabilities from inner folds of the training subjects.

    `SVC(probability=True)` would calibrate on other rows of the speakers it was trained on.

    Parameters
    ----------
    class_weight : "balanced", dict or None
        A factor on C for each class, by its number from 0. `balanced` gives all classes the same total weight.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(random_state=0)
    >>> SVM(C=10, class_weight="balanced").fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    class_weight: Literal["balanced"] | dict[int, float] | None = None

    traits = Traits(counterpart=Counterpart(SVMRegressor))

    def _scorer(self) -> SVC:
        return SVC(**self.get_params())
