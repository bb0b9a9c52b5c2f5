"""Loading the data that a recipe names."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeGuard

import pandas as pd

from pdbench.data import Dataset, Source, dataset_names, load, load_test
from pdbench.data.rewriting import each_corpus
from pdbench.data.source import with_join_paths
from pdbench.errors import InputError, unknown
from pdbench.recipe.document import Document
from pdbench.recipe.extractors import is_folder, named_extractors, with_extractors
from pdbench.recipe.schema import Recipe


def load_datasets(
    recipe: Recipe, document: Document, resolve: Callable[..., Path], reading: dict[str, Any]
) -> tuple[Dataset, Dataset | None]:
    """The recipe's `dataset`, and its `test` if it has one.

    `resolve(name, *place)` gives the path that a name at that place in the recipe stands for.
    """
    data = _load(load, recipe.dataset, "dataset", document, resolve, reading, recipe)
    if recipe.test is None:
        return data, None
    loader = partial(load_test, training=data)
    return data, _load(loader, _like_training(recipe, data), "test", document, resolve, reading)


def _like_training(recipe: Recipe, data: Dataset) -> Any:
    """`test`, where a table of the user's names its labels and subjects as the training table does."""
    settings = recipe.test if isinstance(recipe.test, dict) else {"path": recipe.test}
    paths = [corpus["path"] for corpus in each_corpus(settings)]
    if data.public or not all(_is_path(path) or isinstance(path, pd.DataFrame) for path in paths):
        return recipe.test  # a public dataset's columns are not the user's
    shared = {"label", "subject", "positive", "negative"}
    return data.source.model_dump(include=shared, exclude_defaults=True) | settings


def _is_path(source: Any) -> TypeGuard[str | Path]:
    return isinstance(source, str | Path) and source not in dataset_names()


def _load(
    loader: Callable[..., Dataset],
    given: Any,
    key: str,
    document: Document,
    resolve: Callable[..., Path],
    reading: dict[str, Any],
    recipe: Recipe | None = None,
) -> Dataset:
    """With `recipe`, a folder is also measured by the extractors that its `features` name."""
    settings = _resolved(given, key, document, resolve)
    named = named_extractors(recipe, document) if recipe and is_folder(settings) else {}
    source = settings.pop("path")
    try:
        settings = with_extractors(settings, named)
        return loader(source, **(settings if isinstance(source, Dataset) else reading | settings))
    except InputError as error:
        raise document.error((key,), error) from None


def _resolved(
    given: Any, key: str, document: Document, resolve: Callable[..., Path], is_corpus: bool = False
) -> dict[str, Any]:
    """The long form, with the paths that its names stand for."""
    settings = dict(given) if isinstance(given, dict) else {"path": given}
    for stray in (name for name in settings if name not in Source.model_fields):
        raise document.error(
            (key,) if is_corpus else (key, stray), unknown("setting", stray, Source.model_fields)
        )
    source = settings.pop("path", None)
    if (
        isinstance(source, str)
        and source.lower() in dataset_names()
        and not resolve(source, key, "path").exists()
    ):
        source = source.lower()
    if isinstance(source, list | tuple) and not is_corpus:
        source = [_resolved(corpus, key, document, resolve, is_corpus=True) for corpus in source]
    elif not isinstance(source, str | Path | Dataset | pd.DataFrame):
        example = "{path: cohort.csv, label: diagnosis, subject: patient}"
        raise document.error(
            (key,), f"{key} is the name of a dataset, or a file, as in {example}, or a list of those."
        )
    if _is_path(source) and (settings or Path(source).suffix or resolve(source, key, "path").is_dir()):
        source = resolve(source, key, "path")
    return {"path": source} | with_join_paths(
        settings, lambda path: path if isinstance(path, pd.DataFrame) else resolve(path, key, "join")
    )
