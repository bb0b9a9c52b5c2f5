"""A recipe that gives one entry again, and the reason where no recipe can."""

from functools import cache
from importlib.metadata import entry_points
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from pdbench.data import Dataset, dataset_names
from pdbench.data.source import with_join_paths
from pdbench.evaluation.folds import FOLDS, REPEATS
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.fitting.identity import plain
from pdbench.methods import registry
from pdbench.recipe.study import Study
from pdbench.stats import COVARIATES, MAJORITY


def entry_recipe(entry: Entry, study: Study) -> dict[str, Any]:
    """A recipe of this entry alone. Any recipe gives the baselines."""
    recipe = study.recipe
    parts = (Component.named("model", MAJORITY),) if entry.name == COVARIATES else entry.components
    *steps, model = ({part.name: plain(part.given)} if part.given else part.name for part in parts)
    cv = recipe.cv.model_dump(exclude_none=True) | ({"file": study.fold_file.name} if study.fold_file else {})
    written = {
        "dataset": _source(recipe.dataset, "data.csv"),
        "test": _source(recipe.test, "test.csv"),
        "steps": steps,
        "models": [model],
    }
    if not study.fold_file:
        cv = {"folds": "loso"} if cv.get("folds") == "loso" else {"folds": FOLDS, "repeats": REPEATS} | cv
    written["cv"] = None if study.test else cv
    if entry.name not in (MAJORITY, COVARIATES):
        written |= recipe.model_dump(include={"threshold", "calibrate"})
    if entry.searches:
        written["tune"] = {"trials": entry.trials, "defaults": False} | (
            {"timeout": entry.timeout} if entry.timeout else {}
        )
    if entry.inputs == "summaries":
        written["summarize"] = True
    return {key: value for key, value in written.items() if value is not None} | {"seed": recipe.seed}


def why_not_runnable(entry: Entry, study: Study) -> str:
    """Why the entry's recipe would fail, or give another entry. Empty if it would not."""
    for part in () if entry.name == COVARIATES else entry.components:
        if _was_passed(part):
            return f"{part.name} was passed from Python as an estimator, and a recipe cannot hold code"
        if not _is_plain(dict(part.given or {})):
            return f"a parameter of {part.name} is a Python object, and a recipe cannot hold code"
        if not is_built_in(part) and part.name not in _installed_plugins():
            return f"{part.name} was registered in the program that ran it"
    for source in (study.recipe.dataset, study.recipe.test):
        data = source.get("path") if isinstance(source, dict) else source
        if isinstance(data, Dataset) and not data.source.label:
            return f"the dataset {data.name} was built in Python, not read from a table"
    return ""


def is_built_in(part: Component) -> bool:
    """Whether pdbench knows what the step or model does inside."""
    method = (registry.methods("step") | registry.methods("model")).get(part.name)
    return bool(method and method.built_in) and not _was_passed(part) and _is_plain(dict(part.given or {}))


def _was_passed(part: Component) -> bool:
    """Whether it is the user's own estimator. The ones that pdbench adds to an entry have no `given` either."""
    return part.given is None and _default_digests().get(part.name) != part.identity.digest


@cache
def _default_digests() -> dict[str, str]:
    added = (Component.named("step", "impute"), Component.named("model", MAJORITY))
    return {part.name: part.identity.digest for part in added}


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


def _source(given: Any, frame_file: str) -> Any:
    """The recipe's `dataset` or `test`, with no folders in its paths. A DataFrame is called `frame_file`."""
    if isinstance(given, dict) and isinstance(given.get("path"), Dataset):
        given = given["path"]
    if isinstance(given, Dataset):
        given = _as_loaded(given)
    if isinstance(given, dict):
        paths = {key: _source(given[key], frame_file) for key in ("path", "manifest") if key in given}
        return plain(with_join_paths(given | paths, lambda path: _source(path, "joined.csv")))
    return frame_file if isinstance(given, pd.DataFrame) else given and PurePath(given).name


def _as_loaded(data: Dataset) -> dict[str, Any]:
    """The settings that load the dataset again. It does not know its file's name, so that is its own."""
    if (data.card.get("licence") and data.name in dataset_names()) or data.recordings is not None:
        path = data.name
    else:
        path = f"{data.name}.{'xlsx' if data.source.sheet else 'csv'}"
    return {"path": path} | data.source.model_dump(exclude_defaults=True, exclude={"cache", "jobs"})
