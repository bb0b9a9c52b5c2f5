"""Every registered step and model, so that a new one is tested with no edit here."""

from itertools import product

import pytest

from pdbench.methods import registry
from pdbench.methods.counterparts import method_for
from pdbench.methods.traits import traits_of
from tests.cohorts import LABELS, target_of

METHODS = [method for kind in registry.KINDS for method in registry.methods(kind).values()]
ON_TABLES = [method for method in METHODS if traits_of(method.build()).inputs == "features"]
_ONE_OF_EACH = ("binary", "multiclass", "continuous-cases")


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


def needs_covariates(method):
    return traits_of(method.build()).needs_covariates


def on_each_label(methods, labels=LABELS, quick=_ONE_OF_EACH):
    """(method, label) as test parameters: what each name gives for each label that it suits."""
    pairs = []
    for method, label in product(methods, labels):
        target = target_of(label)
        suits = target.name in (traits_of(method.build()).targets or [target.name])
        if is_network(method) and labels is LABELS and label not in _ONE_OF_EACH:
            continue  # cases change only the splits, which all methods share
        if suits and (given := method_for(method.kind, method.name, target)).name == method.name:
            marks = [pytest.mark.slow] if is_network(method) or label not in quick else []
            pairs.append(pytest.param(given, label, id=f"{method.name}-{label}", marks=marks))
    return pairs
