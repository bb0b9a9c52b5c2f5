"""Whether an estimator can be a step or a model."""

import io
import pickle
from typing import Any

import cloudpickle
from sklearn.frozen import FrozenEstimator

from pdbench.methods.counterparts import estimator_type
from pdbench.methods.registry import Kind
from pdbench.models.platt import WithProbabilities
from pdbench.targets import Target


def usable(estimator: Any, name: str, kind: Kind, target: Target) -> Any:
    """The estimator as a pipeline can use it, once it is valid, unfitted, and splits no rows itself."""
    try:
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except ValueError as error:
        raise ValueError(f"for {name}: {error}") from None
    if parameter := _row_split(estimator):
        raise ValueError(
            f"with {parameter}, {name} would split its training rows itself, and put a speaker on both sides. "
            "Turn that off: pdbench holds out whole subjects for probabilities (pass SVC() as it is), for a "
            "network's `patience`, and for `tune`, `calibrate` and `threshold`. To search a parameter, give it a "
            'range, as in SVC(C={"log": [0.01, 100]}).'
        )
    if fitted := _fitted_estimator(estimator):
        raise ValueError(
            f"{name} is or holds a fitted estimator ({fitted}), which may have seen the test subjects. "
            "Pass it unfitted and not frozen, so that each training fold fits its own."
        )
    if kind == "step":
        if hasattr(estimator, "fit_resample") or hasattr(estimator, "fit_transform"):
            return estimator
        raise ValueError(f"{name} has neither fit_transform nor fit_resample, so it is not a step.")
    found, wanted = estimator_type(estimator), target.estimator_type
    if found != wanted and found in ("classifier", "regressor"):
        raise ValueError(
            f"{name} is a {found}, and a {target.name} target needs a {wanted}. Give a {wanted}, or a name such "
            "as random_forest, which serves every target. If the label is of another kind, set `target`."
        )
    if not target.has_probabilities:
        if hasattr(estimator, "predict"):
            return estimator
        raise ValueError(f"{name} has no predict method, so it cannot be scored.")
    if hasattr(estimator, "predict_proba"):
        return estimator
    if hasattr(estimator, "decision_function"):
        return WithProbabilities(estimator=estimator)
    raise ValueError(f"{name} has neither predict_proba nor decision_function, so it cannot be scored.")


def _fitted_estimator(estimator: Any) -> str | None:
    """The class of a fitted estimator that this one holds anywhere: frozen, or in a function or a method."""
    found: list[str] = []

    class Finder(cloudpickle.Pickler):
        def reducer_override(self, item: Any) -> Any:
            is_estimator = not isinstance(item, type) and hasattr(type(item), "fit")
            if is_estimator and (isinstance(item, FrozenEstimator) or getattr(item, "n_features_in_", None)):
                found.append(type(item).__name__)
                return str, ()
            return super().reducer_override(item)

    try:
        Finder(io.BytesIO()).dump(estimator)
    except (TypeError, pickle.PicklingError) as error:
        cause = f"{type(estimator).__name__} cannot be sent to a worker process: {error}."
        raise ValueError(f"{cause} Make that object inside `fit`.") from None
    return found[0] if found else None


def _row_split(estimator: Any) -> str | None:
    """The parameter, at any depth, that makes a scikit-learn estimator split rows."""
    parameters = estimator.get_params()
    for key, value in parameters.items():
        name = key.rpartition("__")[2]
        # Gradient boosting has no switch but n_iter_no_change; "auto" splits rows from 10,000 on.
        boosting = name == "n_iter_no_change" and key.removesuffix(name) + "early_stopping" not in parameters
        if (
            name == "cv"
            or (value and (boosting or name == "early_stopping"))
            or (name == "probability" and value is True)
        ):
            return f"{key}={value!r}"
    return None
