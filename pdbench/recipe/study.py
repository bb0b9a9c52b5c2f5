"""A recipe made ready to run: its data loaded, its entries built."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from pdbench.cohort.takes import most_recordings
from pdbench.data import Dataset
from pdbench.fitting.baselines import with_baselines
from pdbench.fitting.entry import Entry
from pdbench.recipe import overrides
from pdbench.recipe.datasets import load_datasets
from pdbench.recipe.document import Document
from pdbench.recipe.entries import expand, is_about
from pdbench.recipe.reading import read
from pdbench.recipe.schema import Claim, Recipe, validate
from pdbench.recipe.sizes import too_few_features
from pdbench.runtime.paths import expanded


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


def study(
    source: str | Path | Mapping[str, Any], changes: Mapping[str, Any] | None = None, **reading: Any
) -> Study:
    """Check a recipe, with some of its values changed, and load its data. `reading` gives default settings."""
    if isinstance(source, Mapping):
        path, document = Path("python"), Document("", _own_copy(source))
    else:
        path, document = read(source)
    if not isinstance(document.data, dict):
        raise document.error((), "a recipe has keys, such as dataset: oxford and models: [svm].")
    written = document.data.get("dataset")
    for key, value in (changes or {}).items():
        overrides.apply(document, key, _own_copy(value))
    recipe = validate(document)
    entries = expand(recipe, document)

    def resolve(name: Any, *place: str) -> Path:
        """A path in the file is relative to the file; one from outside, to the working folder."""
        outside = any(".".join(place[:length]) in (changes or {}) for length in (1, 2))
        return (Path() if outside else path.parent) / expanded(name)

    data, test = load_datasets(recipe, document, resolve, reading)
    claims = [
        (entry.name, claim) for claim in recipe.paper.claims for entry in entries if is_about(claim, entry)
    ]
    if not changes:  # which may leave claims out on purpose
        _check_claims(recipe, entries, document)
    _check_inputs(entries, [data, test or data], document)
    missing = data.missing or (test and test.missing)
    entries = [entry.imputing() if missing or entry.inputs == "summaries" else entry for entry in entries]
    limits = (most_recordings(own.subject_index, own.subject_labels) for own in (data, test or data))
    most = min(filter(None, limits), default=None)
    entries = [replace(entry, most_recordings=most) for entry in entries]
    return Study(
        name=path.stem,
        recipe=recipe,
        document=document,
        data=data,
        test=test,
        fold_file=resolve(recipe.cv.file, "cv", "file") if recipe.cv.file else None,
        entries=with_baselines(entries, test or data),
        claims=claims,
        claimed_dataset=recipe.paper.dataset or (str(written) if "dataset" in (changes or {}) else data.name),
    )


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
        if shortage := too_few_features(entry, len(data.features)):
            raise document.error(("steps",), f"on {data.name}: {shortage}")


def _own_copy(value: Any) -> Any:
    """A copy of the lists and mappings, which overrides change, with paths and NumPy's numbers made plain."""
    if isinstance(value, Mapping):
        return {key: _own_copy(item) for key, item in value.items()}
    if isinstance(value, Path | np.generic):
        return str(value) if isinstance(value, Path) else value.item()
    return [_own_copy(item) for item in value] if isinstance(value, list | tuple) else value
