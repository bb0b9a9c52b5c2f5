"""A recipe's `dataset` or `test` in all its forms, and the plain settings that load a dataset again."""

from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any

import pandas as pd

from pdbench.audio.choice import without_folders
from pdbench.data.cards import card, dataset_names
from pdbench.data.dataset import Dataset
from pdbench.data.request import with_card
from pdbench.data.source import Source, with_join_paths

_OF_THE_RUN = {"cache", "jobs", "path"}


def each_corpus(given: Any) -> Iterator[dict[str, Any]]:
    """The settings of each table, folder or public dataset, with those that it shares and with its `path`."""
    settings = dict(given) if isinstance(given, Mapping) else {"path": given}
    source = settings.pop("path", None)
    if isinstance(source, Dataset) and source.corpora:
        source = source.corpora
    if isinstance(source, list | tuple):
        yield from (settings | own for item in source for own in each_corpus(item))
    else:
        yield {"path": source} | settings


def written(given: Any, frame_file: str) -> Any:
    """As an exported recipe has it: with no folders in its paths. A DataFrame is called `frame_file`."""
    if isinstance(given, Mapping) and isinstance(given.get("path"), Dataset):
        given = given["path"]
    if isinstance(given, Dataset):
        given = _as_loaded(given)
    if isinstance(given, list | tuple):
        return _written_corpora(given, frame_file)
    if isinstance(given, Mapping):
        paths = {key: written(given[key], frame_file) for key in ("path", "manifest") if key in given}
        if "features" in given:
            paths["features"] = without_folders(given["features"])
        return with_join_paths({**given, **paths}, lambda path: written(path, "joined.csv"))
    return frame_file if isinstance(given, pd.DataFrame) else given and PurePath(given).name


def _written_corpora(corpora: list[Any] | tuple[Any, ...], frame_file: str) -> list[Any]:
    """Files of one name, which were in different folders, get the numbers that their sites have."""
    items = [written(corpus, frame_file) for corpus in corpora]
    paths: list[Any] = [item.get("path") if isinstance(item, dict) else item for item in items]
    sources = [next(each_corpus(corpus))["path"] for corpus in corpora]
    origins = [
        str(source) if isinstance(source, str | PurePath) else getattr(source, "file", None) or id(source)
        for source in sources
    ]
    for at, path in enumerate(paths):
        namesakes = {origin for origin, other in zip(origins, paths, strict=True) if other == path}
        if len(namesakes) > 1 and path not in dataset_names():
            numbered = f"{PurePath(path).stem}-{at + 1}{PurePath(path).suffix}"
            items[at] = items[at] | {"path": numbered} if isinstance(items[at], dict) else numbered
    return items


def _as_loaded(data: Dataset) -> dict[str, Any]:
    """The settings that load the dataset again, but for those that a public dataset's card gives."""
    settings = data.source.model_dump(exclude_defaults=True, exclude=_OF_THE_RUN)
    if data.corpora:
        return {"path": data.corpora} | {
            key: settings[key] for key in ("name", "feature_sets") if key in settings
        }
    if data.public:
        usual = with_card(card(data.public), Source())
        settings = data.source.model_dump(exclude=_OF_THE_RUN)
        own = {key: settings[key] for key in settings if getattr(data.source, key) != getattr(usual, key)}
        if "join" in own:
            own["join"] = [join for join in data.source.join if join not in usual.join]
        return {"path": data.public} | own
    # A table's file is known by the dataset's name.
    ending = "" if data.recordings is not None else ".xlsx" if data.source.sheet else ".csv"
    return {"path": data.name + ending} | settings
