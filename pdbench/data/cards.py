"""The public datasets. Each is one card, `datasets/NAME.yaml`."""

from functools import cache
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict

from pdbench.data.cells import key
from pdbench.data.source import Source
from pdbench.errors import InputError, unknown
from pdbench.runtime.shipped import DATASETS
from pdbench.targets import Binary, Target


class Download(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    url: str
    sha256: str
    """Of the table itself, or of a list of the recordings' hashes: publishers repack their archives."""


class DatasetCard(BaseModel):
    """Where a dataset comes from, whom to credit, and how to read it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    title: str
    description: str
    source: str
    licence: str
    citation: str
    bibtex: str
    notes: tuple[str, ...] = ()
    file: str
    """FOLDER/FILE in the cache; or, with no `download`, a file beside the card."""
    download: Download | None = None
    recordings: dict[str, Download] = {}
    """Zip archives of recordings, by FOLDER/FILE. `file` is then their manifest."""
    tables: dict[str, Download] = {}
    """The files that `read` joins, by FOLDER/FILE."""
    floored: tuple[str, ...] = ()
    """The manifest's columns to round down."""
    tasks: dict[str, int] = {}
    """Where each subject's rows are the same tasks in the same order: how many rows each task has."""
    read: Source
    classes: tuple[str, ...] = Binary.default_classes
    """What results call each class, the negative one first."""
    feature_sets: dict[str, tuple[str, ...]] = {}
    """Named groups of features, by name or wildcard."""
    dropped: dict[str, str] = {}
    """The columns that are not features, and why."""

    def credit(self, source: Source | None = None) -> dict[str, Any]:
        """What a report shows, as plain JSON data. A column that `source` gives a role is not among the dropped."""
        reading = {
            "file",
            "download",
            "recordings",
            "tables",
            "floored",
            "tasks",
            "read",
            "classes",
            "feature_sets",
        }
        used = set(map(key, (*source.text_columns, *source.keep, *source.covariates))) if source else set()
        dropped = {column: why for column, why in self.dropped.items() if key(column) not in used}
        return self.model_dump(mode="json", exclude=reading) | {"dropped": dropped}

    @property
    def target(self) -> Target | None:
        """None unless the card names two classes. The usual names are left to the target, which has their plurals."""
        if self.read.target != Binary.name:
            return None
        return Binary() if self.classes == Binary.default_classes else Binary(self.classes)


def dataset_names() -> list[str]:
    """The names that `load` knows."""
    return sorted(path.stem for path in DATASETS.glob("*.yaml"))


@cache
def card(name: str) -> DatasetCard:
    """A dataset's card. Nothing is downloaded."""
    if name not in dataset_names():
        raise InputError(unknown("dataset", name, dataset_names()))
    return DatasetCard(**yaml.safe_load((DATASETS / f"{name}.yaml").read_text(encoding="utf-8")))
