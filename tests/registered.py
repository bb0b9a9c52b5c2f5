"""Every registered step and model, so that a new one is tested with no edit here."""

import pytest

from pdbench.methods import registry

METHODS = [method for kind in registry.KINDS for method in registry.methods(kind).values()]
ON_TABLES = [method for method in METHODS if getattr(method.cls, "inputs", "features") == "features"]


def is_network(method):
    return getattr(method.build(), "uses_trainer", False)


def small(method, **wanted):
    """Parameters that make the method quick, and any of `wanted` that it has."""
    quick = {
        "epochs": 3,
        "units": 8,
        "second_units": 4,
        "dense_units": 8,
        "n_estimators": 20,
        "iterations": 30,
    }
    return {name: value for name, value in (quick | wanted).items() if name in method.parameters}


def each(methods):
    """As test parameters, with the networks left to CI."""
    return [
        pytest.param(method, id=method.name, marks=[pytest.mark.slow] * is_network(method))
        for method in methods
    ]
