"""A recipe that gives one entry again, and the reason where no recipe can."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

import numpy as np

from pdbench.audio.choice import without_folders
from pdbench.data import Dataset, rewriting
from pdbench.evaluation.fold_plans import DEFAULT_FOLDS, DEFAULT_REPEATS
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.fitting.identity import plain
from pdbench.methods import registry
from pdbench.recipe.extractors import named_extractors
from pdbench.recipe.study import Study
from pdbench.stats import MAJORITY
from pdbench.steps.covariates import AppendCovariates
from pdbench.targets import TARGETS


def setting_recipe(study: Study) -> dict[str, Any]:
    """The part of a recipe that gives the study's data and folds."""
    recipe = study.recipe
    written = {"dataset": plain(rewriting.written(recipe.dataset, "data.csv"))}
    cv = recipe.cv.model_dump(exclude_none=True)
    if study.test:
        written["test"] = plain(rewriting.written(recipe.test, "test.csv"))
    elif study.fold_file:
        written["cv"] = cv | {"file": study.fold_file.name}
    elif cv.get("folds") in ("loso", "site"):
        written["cv"] = cv
    else:
        written["cv"] = {"folds": DEFAULT_FOLDS, "repeats": DEFAULT_REPEATS} | cv
    return written | {"seed": recipe.seed}


def entry_recipe(entry: Entry, study: Study) -> dict[str, Any]:
    """A recipe of this entry alone. Any recipe gives the baselines."""
    components = _written(entry) or [Component.named("model", MAJORITY)]
    *steps, model = ({item.name: plain(item.given)} if item.given else item.name for item in components)
    extractors = named_extractors(study.recipe, study.document) if study.data.source.features else {}
    written = setting_recipe(study) | {
        "features": [plain(without_folders(extractors.get(name, name))) for name in entry.feature_sets]
        or None,
        "tasks": list(entry.named_tasks) or None,
        "steps": steps,
        "models": [model],
    }
    if entry.role == "combined":
        written["with_covariates"] = True
    if entry.role in ("candidate", "combined"):
        written |= study.recipe.model_dump(include={"threshold", "calibrate"})
    if entry.searches:
        written["tune"] = {"trials": entry.trials, "defaults": False} | (
            {"timeout": entry.timeout} if entry.timeout else {}
        )
    if entry.inputs == "summaries":
        written["summarize"] = True
    return {key: value for key, value in written.items() if value is not None}


def why_not_runnable(entry: Entry, study: Study) -> str:
    """Why the entry's recipe would fail, or give another entry. Empty if it would not."""
    for component in _written(entry):
        if _was_passed(component):
            return f"{component.name} was passed from Python as an estimator, and a recipe cannot hold code"
        if not _is_plain(dict(component.given or {})):
            return f"a parameter of {component.name} is a Python object, and a recipe cannot hold code"
        if not is_built_in(component) and component.name not in _installed_plugins():
            return f"{component.name} was registered in the program that ran it"
    for corpus in rewriting.each_corpus([study.recipe.dataset, study.recipe.test]):
        data = corpus["path"]
        if isinstance(data, Dataset) and not data.source.label:
            return f"the dataset {data.name} was built in Python, not read from a table"
    return ""


def is_built_in(component: Component) -> bool:
    """Whether pdbench knows what the step or model does inside."""
    if type(component.estimator) is AppendCovariates:
        return True
    method = (registry.methods("step") | registry.methods("model")).get(component.name)
    return (
        bool(method and method.built_in)
        and not _was_passed(component)
        and _is_plain(dict(component.given or {}))
    )


def _written(entry: Entry) -> list[Component]:
    """The steps and the model that a recipe must name."""
    components = () if entry.role == "covariates" else entry.components
    return [component for component in components if type(component.estimator) is not AppendCovariates]


def _was_passed(component: Component) -> bool:
    """Whether it is the user's own estimator. The ones that pdbench adds to an entry have no `given` either."""
    return component.given is None and (component.name, component.identity.digest) not in _defaults()


@cache
def _defaults() -> set[tuple[str, str]]:
    constants = (Component.named("model", MAJORITY, target()) for target in TARGETS.values())
    added = (Component.named("step", "impute"), *constants)
    return {(component.name, component.identity.digest) for component in added}


@cache
def _installed_plugins() -> frozenset[str]:
    return frozenset(
        point.name for kind in registry.KINDS for point in entry_points(group=f"pdbench.{kind}s")
    )


def _is_plain(value: Any) -> bool:
    """Whether YAML can hold the value."""
    if isinstance(value, dict):
        return all(map(_is_plain, value.values()))
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, str | int | float | np.generic)
