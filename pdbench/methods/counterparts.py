"""One registered name for every target: a classifier's name also gives its regressor, and the reverse."""

from dataclasses import replace
from typing import Any

from pdbench.errors import InputError
from pdbench.methods import registry
from pdbench.methods.traits import declared_by, traits_of
from pdbench.targets import Target


def method_for(kind: registry.Kind, name: str, target: Target) -> registry.Method:
    """The step or model that the name gives for this target. Without a counterpart, the registered one."""
    method = registry.method(kind, name)
    estimator = method.build()
    counterpart = traits_of(estimator).counterpart
    if kind == "step" or not counterpart or estimator_type(estimator) == target.estimator_type:
        return method
    # A subclass does something of its own, which another class would leave out.
    if (counterpart.estimator or counterpart.name) and not declared_by(estimator).counterpart:
        return method
    if counterpart.name:
        return method if method.defaults and not method.built_in else registry.method(kind, counterpart.name)
    other = replace(
        method,
        target=counterpart.estimator or method.target,
        defaults={**counterpart.defaults, **method.defaults},
        about=counterpart.about or method.about,
        registered_space=counterpart.space or method.registered_space,
    )
    accepted = other.cls().get_params(deep=False)
    if unknown := [key for key in other.defaults if key not in accepted]:
        raise InputError(
            f"{name} is registered with {unknown[0]}, which its {target.estimator_type} does not take. "
            f"Register a {target.estimator_type} under another name."
        )
    return other


def estimator_type(estimator: Any) -> str | None:
    """What the estimator says that it is, or else what its methods show."""
    if hasattr(estimator, "__sklearn_tags__") and (declared := estimator.__sklearn_tags__().estimator_type):
        return declared
    if hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function"):
        return "classifier"
    return "regressor" if hasattr(estimator, "predict") else None


def regressor_name(estimator: Any) -> str:
    """The name of a regressor's class, or of the library's regressor that it extends. Empty for anything else."""
    if estimator_type(estimator) != "regressor":
        return ""
    stock = (cls for cls in type(estimator).__mro__ if not cls.__module__.startswith("pdbench."))
    return next((cls for cls in stock if hasattr(cls, "predict")), type(estimator)).__name__
