"""Every registered step and model, so that a new one is tested with no edit here."""

import pytest

from pdbench.methods import registry
from pdbench.methods.traits import traits_of

METHODS = [method for kind in registry.KINDS for method in registry.methods(kind).values()]
ON_TABLES = [method for method in METHODS if traits_of(method.build()).inputs == "features"]


def is_network(method):
    return traits_of(method.build()).uses_trainer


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
        pytest.param(method, id=method.name, marks=[pytest.mark.slow] if is_network(method) else [])
        for method in methods
    ]
