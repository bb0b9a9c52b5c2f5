"""A recipe made ready to run: its data loaded, its entries built."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from pdbench.data import Dataset, dataset_names
from pdbench.errors import listed
from pdbench.fitting.baselines import with_baselines
from pdbench.fitting.entry import Entry
from pdbench.methods import registry
from pdbench.methods.counterparts import method_for
from pdbench.recipe import overrides
from pdbench.recipe.datasets import load_datasets
from pdbench.recipe.document import Document
from pdbench.recipe.entries import expander, is_about, with_features
from pdbench.recipe.reading import read, recipe_files
from pdbench.recipe.schema import Claim, Recipe, validate
from pdbench.recipe.sizes import too_few_features
from pdbench.recipe.suitability import check_options, unsuited, without_covariates
from pdbench.recipe.tasks import fitted_to_test
from pdbench.runtime.entry_names import matching, not_one
from pdbench.runtime.paths import expanded
from pdbench.stats import MAJORITY


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    recipe: Recipe
    document: Document
    data: Dataset
    test: Dataset | None
    fold_file: Path | None
    entries: list[Entry]
    """The recipe's, then the baselines."""
    claims: list[tuple[str, Claim]]
    """Each with the name of an entry that it is about."""
    claimed_dataset: str
    primary: str | None = None
    """The name of the entry that is tested first."""


def study(
    source: str | Path | Mapping[str, Any],
    changes: Mapping[str, Any] | None = None,
    needs_models: bool = True,
    **reading: Any,
) -> Study:
    """Check a recipe, with some of its values changed, and load its data. `reading` gives default settings."""
    if (
        not needs_models
        and isinstance(source, str)
        and source in dataset_names()
        and source not in recipe_files()
    ):
        source = {"dataset": source}
    if isinstance(source, Mapping):
        path, document = Path("python"), Document("", _plain_copy(source))
    else:
        path, document = read(source)
    if not isinstance(document.data, dict):
        raise document.error((), "a recipe has keys, such as dataset: oxford and models: [svm].")
    written = document.data.get("dataset")
    for key, value in (changes or {}).items():
        overrides.apply(document, key, _plain_copy(value))
    if not needs_models and not (document.data.get("models") or document.data.get("pipelines")):
        document.data |= {"models": [MAJORITY], "steps": []}
    recipe = validate(document)
    expand = expander(recipe, document)  # before the data is read, which can take long

    def resolve(name: Any, *place: str) -> Path:
        """A path in the file is relative to the file; one from outside, to the working folder."""
        outside = any(".".join(place[:length]) in (changes or {}) for length in (1, 2))
        return (Path() if outside else path.parent) / expanded(name)

    data, test = load_datasets(recipe, document, resolve, reading)
    check_options(recipe, data, document)
    entries = with_features(expand(data.target), recipe, data, document)
    claims = [
        (entry.name, claim) for claim in recipe.paper.claims for entry in entries if is_about(claim, entry)
    ]
    if not changes:  # which may leave claims out on purpose
        _check_claims(recipe, entries, document)
    _check_inputs(entries, [data, test or data], document)
    datasets = [data, test] if test else [data]
    missing = {
        features: any(dataset.select(features).missing for dataset in datasets if dataset.missing)
        for features in {entry.features for entry in entries}
    }
    entries = [
        entry.imputing() if missing[entry.features] or entry.inputs == "summaries" else entry
        for entry in entries
    ]
    most = min(filter(None, (dataset.cohort.most_recordings for dataset in datasets)), default=None)
    entries = [
        fitted_to_test(entry, test or data) if entry.tasks else replace(entry, most_recordings=most)
        for entry in entries
    ]
    return Study(
        name=path.stem,
        recipe=recipe,
        document=document,
        data=data,
        test=test,
        fold_file=resolve(recipe.cv.file, "cv", "file") if recipe.cv.file else None,
        entries=with_baselines(entries, data, test),
        claims=claims,
        claimed_dataset=recipe.paper.dataset or (str(written) if "dataset" in (changes or {}) else data.name),
        primary=_primary(recipe.primary, entries, data, document),
    )


def _primary(wanted: str | None, entries: list[Entry], data: Dataset, document: Document) -> str | None:
    if wanted is None:
        return None
    models = {entry.name: entry.model.name for entry in entries if entry.role == "candidate"}
    if not matching(wanted, models):  # the entry may have the name of its model's counterpart
        known = registry.methods("model")
        wanted = re.sub(
            r"\w+",
            lambda word: method_for("model", word[0], data.target).name if word[0] in known else word[0],
            wanted,
        )
    if len(found := matching(wanted, models)) != 1:
        raise document.error(("primary",), not_one(wanted, found, models))
    return found[0]


def _check_claims(recipe: Recipe, entries: list[Entry], document: Document) -> None:
    for index, claim in enumerate(recipe.paper.claims):
        # By the model's name alone, since a claim may wait for a size that --set gives.
        model = claim.model if isinstance(claim.model, str) else next(iter(claim.model), "")
        if not any(is_about(claim.model_copy(update={"model": model}), entry) for entry in entries):
            raise document.error(("paper", "claims", index), "no entry has this claim's steps and model.")


def _check_inputs(entries: list[Entry], datasets: list[Dataset], document: Document) -> None:
    for entry, data in product(entries, datasets):
        if entry.inputs == "recordings" and data.recordings is None:
            cause = f"{entry.model.name} reads recordings, and {data.name} is a table."
            raise document.error(("models",), f"{cause} Use a folder of recordings, or iyer2023.")
        if reason := unsuited(entry, data):
            raise document.error(("models",), reason)
        if reason := without_covariates(entry, data):
            raise document.error(("steps",), reason)
        if entry.tasks and not {task.name for task in entry.tasks} & set(data.task_names):
            wanted = listed(task.name for task in entry.tasks)
            fix = (
                f"It has {listed(data.task_names)}: leave the others out of `tasks`."
                if data.task_names
                else "Set its `task`."
            )
            raise document.error(("test",), f"{data.name} has none of the tasks {wanted}. {fix}")
        fewest = min(
            (len(task.features) for task in entry.tasks), default=len(entry.features or data.features)
        )
        if shortage := too_few_features(entry, fewest):
            raise document.error(("steps",), f"on {'+'.join(entry.feature_sets) or data.name}: {shortage}")


def _plain_copy(value: Any) -> Any:
    """A copy of the lists and mappings, which overrides change, with paths and NumPy's numbers made plain."""
    if isinstance(value, Mapping):
        return {key: _plain_copy(item) for key, item in value.items()}
    if isinstance(value, Path | np.generic):
        return str(value) if isinstance(value, Path) else value.item()
    return [_plain_copy(item) for item in value] if isinstance(value, list | tuple) else value
