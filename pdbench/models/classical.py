"""The majority baseline, logistic regression and nearest neighbours, as scikit-learn provides them."""

from typing import Any

from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from pdbench.methods.papers import ALMASOUD
from pdbench.methods.registry import register_model
from pdbench.methods.traits import Traits, declare_traits


def _stored_majority(model: DummyClassifier) -> list[Any]:
    from pdbench.parts import Constant

    return [Constant(probability=model.predict_proba([[0]])[0, 1])]


register_model("majority", about="Ignore the voice, and give the training rows' share of patients.")(
    DummyClassifier
)
declare_traits(DummyClassifier, Traits(targets=("binary",), stored_model=_stored_majority))


def _stored_logistic(model: LogisticRegression) -> list[Any]:
    from pdbench.parts import Linear

    return [Linear(weights=model.coef_[0], intercept=model.intercept_[0])]


register_model(
    "logistic",
    about="Logistic regression with an L2 penalty.",
    space={"C": {"log": [0.001, 100]}},
    max_iter=1000,
)(LogisticRegression)
declare_traits(LogisticRegression, Traits(targets=("binary",), stored_model=_stored_logistic))


def _stored_knn(model: KNeighborsClassifier) -> list[Any]:
    from pdbench.parts import Neighbours

    settings = {name: value for name, value in model.get_params().items() if name in Neighbours.model_fields}
    return [Neighbours(rows=model._fit_X, labels=model._y, **settings)]


register_model(
    "knn",
    about="The vote of the k nearest training rows.",
    paper=ALMASOUD,
    space={"n_neighbors": {"int": [1, 25]}, "weights": {"choice": ["uniform", "distance"]}},
)(KNeighborsClassifier)
declare_traits(KNeighborsClassifier, Traits(targets=("binary",), stored_model=_stored_knn))
