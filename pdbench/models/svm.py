"""The support vector machine."""

from typing import Any, Literal

import numpy as np
from sklearn.svm import SVC

from pdbench.methods.estimator import Count, Positive, parameters
from pdbench.methods.papers import ALMASOUD
from pdbench.methods.registry import register_model
from pdbench.methods.traits import Traits, declare_traits
from pdbench.models.platt import PlattClassifier

MOST_ROWS = 20_000


def _too_large(svm: Any, rows: int, features: int | None) -> tuple[str, str] | None:
    if rows > MOST_ROWS:
        return f"a kernel SVM's time grows with the square of its {rows:,} rows", "use logistic or summarize"
    return None


def _stored_scores(svc: SVC) -> list[Any]:
    """A part whose logit is the SVC's score. With a linear kernel, it holds no training rows."""
    from pdbench.parts import Kernel, Linear

    if svc.kernel == "linear":
        return [Linear(weights=np.ravel(svc.coef_), intercept=svc.intercept_[0])]
    kernel = Kernel(
        kernel=svc.kernel,
        gamma=svc._gamma,
        degree=svc.degree,
        coef0=svc.coef0,
        rows=svc.support_vectors_,
        weights=svc.dual_coef_[0],
        intercept=svc.intercept_[0],
    )
    return [kernel]


declare_traits(SVC, Traits(too_large=_too_large, stored_model=_stored_scores))


@register_model("svm", paper=ALMASOUD, space={"C": {"log": [0.01, 100]}, "gamma": {"log": [0.0001, 1]}})
@parameters
class SVM(PlattClassifier):
    """A support vector machine, with probabilities from inner folds of the training subjects.

    `SVC(probability=True)` would calibrate on other rows of the speakers it was trained on.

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
    class_weight : "balanced", dict or None
        A factor on C for each of the classes 0 and 1. `balanced` gives both classes the same total weight.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(random_state=0)
    >>> SVM(C=10, class_weight="balanced").fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    C: Positive = 1.0
    kernel: Literal["rbf", "linear", "poly", "sigmoid"] = "rbf"
    gamma: Positive | Literal["scale", "auto"] = "scale"
    degree: Count = 3
    class_weight: Literal["balanced"] | dict[int, float] | None = None

    traits = Traits(too_large=_too_large)

    def _scorer(self) -> SVC:
        return SVC(**self.get_params())
