"""The constant baseline, the linear models and nearest neighbours, as scikit-learn provides them."""

from typing import Any

from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from pdbench.methods.papers import ALMASOUD
from pdbench.methods.registry import register_model
from pdbench.methods.traits import Counterpart, Traits, declare_traits
from pdbench.models.linear import stored_linear


def _stored_majority(model: DummyClassifier) -> list[Any]:
    from pdbench.parts import Constant

    (shares,) = model.predict_proba([[0]])
    return [Constant(probability=shares[1] if len(shares) == 2 else shares)]


def _stored_mean(model: DummyRegressor) -> list[Any]:
    from pdbench.parts import Constant

    return [Constant(prediction=model.predict([[0]])[0])]


register_model(
    "majority",
    about="Ignore the voice, and give the training rows' share of each class, or their mean score.",
)(DummyClassifier)
declare_traits(
    DummyClassifier, Traits(counterpart=Counterpart(DummyRegressor), stored_model=_stored_majority)
)
declare_traits(DummyRegressor, Traits(stored_model=_stored_mean))

register_model(
    "logistic",
    about="Logistic regression with an L2 penalty. For a score, this name gives ridge.",
    space={"C": {"log": [0.001, 100]}},
    max_iter=1000,
)(LogisticRegression)
declare_traits(LogisticRegression, Traits(counterpart=Counterpart(name="ridge"), stored_model=stored_linear))

register_model(
    "ridge",
    about="Linear regression with an L2 penalty. For classes, this name gives logistic.",
    space={"alpha": {"log": [0.01, 100_000]}},
)(Ridge)
declare_traits(Ridge, Traits(counterpart=Counterpart(name="logistic"), stored_model=stored_linear))


def _stored_knn(model: KNeighborsClassifier | KNeighborsRegressor) -> list[Any]:
    from pdbench.parts import Neighbours

    settings = {name: value for name, value in model.get_params().items() if name in Neighbours.model_fields}
    settings["labels" if hasattr(model, "classes_") else "scores"] = model._y
    return [Neighbours(rows=model._fit_X, **settings)]


register_model(
    "knn",
    about="The vote, or the mean score, of the k nearest training rows.",
    paper=ALMASOUD,
    space={"n_neighbors": {"int": [1, 25]}, "weights": {"choice": ["uniform", "distance"]}},
)(KNeighborsClassifier)
declare_traits(
    KNeighborsClassifier, Traits(counterpart=Counterpart(KNeighborsRegressor), stored_model=_stored_knn)
)
declare_traits(KNeighborsRegressor, Traits(stored_model=_stored_knn))
