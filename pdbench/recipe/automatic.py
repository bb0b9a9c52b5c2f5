"""The recipe of `pdbench auto`."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from pdbench.data import Dataset, dataset_names, load
from pdbench.data.source import with_join_paths
from pdbench.errors import InputError
from pdbench.fitting.portfolio import MOST_SVM_ROWS
from pdbench.recipe.automatic_inputs import all_tasks, input_pipelines
from pdbench.recipe.tasks import tasks_title
from pdbench.runtime.paths import expanded, relative_to

FEWEST_FOLDS = 3  # one to test, and two for the inner folds
CASES_FOR_ONE_REPEAT = 1000


def automatic(source: Any, settings: Mapping[str, Any], deep: bool, **reading: Any) -> dict[str, Any]:
    """Check the data, and give a recipe that suits its size. `reading` gives default settings."""
    data = load(source, **({} if isinstance(source, Dataset) else reading) | dict(settings))
    if (smaller := data.most_folds) < FEWEST_FOLDS:
        limit = data.target.limit_on_folds(data.cohort, data.name)
        raise InputError(f"auto needs {FEWEST_FOLDS} folds with {data.target.fold_needs} in each. {limit}.")
    # Oversampling balances every family alike, so that one threshold of 0.5 suits them all.
    balancing = ["ros"] if data.target.has_probabilities else []
    classical = [data.target.linear_model, "knn", "decision_tree", "random_forest", "extra_trees", "xgboost"]
    if len(data.y) <= MOST_SVM_ROWS:
        classical.append("svm")
    pipelines: list[dict[str, Any]] = [
        {"models": ["auto"]},
        {"steps": ["standard", *balancing], "models": classical},
    ]
    if data.covariates.shape[1]:
        pipelines.append(
            {"steps": ["standard"], "models": [data.target.linear_model], "with_covariates": True}
        )
    if settings.get("feature_sets"):
        pipelines.append({"features": {"one_of": list(data.feature_sets)}, "models": ["auto"]})
    pipelines += input_pipelines(data, settings)
    if deep:
        pipelines.append({"steps": ["minmax", *balancing], "models": ["mlp", "lstm", "gru", "bilstm_gru"]})
    return {
        "dataset": {"path": source, **settings} if settings else source,
        **all_tasks(data),
        "pipelines": pipelines,
        "primary": f"{tasks_title(data.task_names, data)}: auto" if all_tasks(data) else "auto",
        "cv": {
            "folds": min(5, smaller),
            "repeats": 5 if len(data.cohort.label) < CASES_FOR_ONE_REPEAT else 1,
        },
        "seed": 0,
    }


def save(recipe: dict[str, Any], folder: Path) -> Path:
    """Write the recipe as NAME-auto.yaml, or under a numbered name if another recipe has that one."""

    def relative(path: Any) -> str:
        return relative_to(expanded(path), folder)

    dataset = dict(recipe["dataset"]) if isinstance(recipe["dataset"], dict) else {"path": recipe["dataset"]}
    name = Path(dataset["path"]).stem
    if dataset["path"] not in dataset_names():
        dataset["path"] = relative(dataset["path"])
    dataset = with_join_paths(dataset, relative)
    written = recipe | {"dataset": dataset if len(dataset) > 1 else dataset["path"]}
    text = yaml.safe_dump(
        written, sort_keys=False, default_flow_style=None, allow_unicode=True, width=110
    ).encode()
    paths = (
        folder / f"{name}-auto{f'-{number}' if number > 1 else ''}.yaml" for number in itertools.count(1)
    )
    try:
        path = next(path for path in paths if not path.exists() or path.read_bytes() == text)
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot write the recipe ({error.strerror}). Choose a folder with -o."
        ) from None
    return path
