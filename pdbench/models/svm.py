"""The support vector machine."""

from typing import Literal

from sklearn.svm import SVC

from pdbench.methods.estimator import Count, Positive, parameters
from pdbench.methods.papers import ALMASOUD
from pdbench.methods.registry import register_model
from pdbench.models.platt import PlattClassifier


@register_model("svm", paper=ALMASOUD, space={"C": {"log": [0.01, 100]}, "gamma": {"log": [0.0001, 1]}})
@parameters
class SVM(PlattClassifier):
    """A support vector machine, with probabilities from inner folds of the training subjects.

    `SVC(probability=True)` would calibrate on other rows of the speakers it was trained on.
    """

    C: Positive = 1.0
    kernel: Literal["rbf", "linear", "poly", "sigmoid"] = "rbf"
    gamma: Positive | Literal["scale", "auto"] = "scale"
    degree: Count = 3
    class_weight: Literal["balanced"] | dict[int, float] | None = None

    def _scorer(self) -> SVC:
        return SVC(**self.get_params())
