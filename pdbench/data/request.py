"""One dataset that a user asks for: what it refers to, and how it is read and assembled."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from pdbench.audio.extraction import Record, licences_in, settings_in
from pdbench.data import extracted, feature_sets
from pdbench.data.assembly import Known, assemble
from pdbench.data.cards import DatasetCard, card, dataset_names
from pdbench.data.cells import key
from pdbench.data.dataset import Dataset
from pdbench.data.download import locate
from pdbench.data.extraction_method import extraction_method
from pdbench.data.joining import join_all
from pdbench.data.reader import read_table
from pdbench.data.source import Source, with_join_paths
from pdbench.data.table import Table
from pdbench.data.tasks import with_tasks_by_order
from pdbench.errors import InputError, unknown
from pdbench.runtime.paths import expanded
from pdbench.runtime.shipped import DATASETS

Loadable = str | os.PathLike[str] | pd.DataFrame | Dataset | Source | Sequence[Any] | None
_FOR_FOLDERS = (
    "manifest",
    "file_column",
    "pattern",
    "features",
    "task_kinds",
    "sample_rate",
    "pitch_floor",
    "pitch_ceiling",
)


@dataclass(frozen=True)
class Request:
    """What the user asked for, with a public dataset's own settings filled in."""

    origin: str
    """How messages refer to it."""
    name: str
    given: Path | pd.DataFrame | DatasetCard
    source: Source
    frames: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """The DataFrames that were given under `join`, by the path that stands for each in `source`."""
    is_part: bool = False
    """Whether it is one of several corpora."""
    like: Record | None = None
    """For a folder: the extraction to repeat."""

    @property
    def has_recordings(self) -> bool:
        if isinstance(self.given, DatasetCard):
            return bool(self.given.recordings)
        return isinstance(self.given, Path) and os.path.isdir(self.given)  # noqa: PTH112 (it never raises)

    def source_for(self, table: Table) -> Source:
        """The settings, with the label and the subject that a table of extracted measures may imply."""
        return extracted.with_defaults(table, self.source) if extracted.extraction_of(table) else self.source

    def measured_like(self, other: Dataset) -> "Request":
        """A folder is measured with the other dataset's settings, unless it has its own."""
        if not (self.has_recordings and other.extraction):
            return self
        alike = asdict(settings_in(other.extraction))
        alike |= self.source.model_dump(include=set(alike), exclude_defaults=True)
        like = {**other.extraction, **alike}
        return replace(self, source=self.source.model_copy(update=alike), like=like)

    def read(self) -> Table:
        given = self.given
        if self.has_recordings:
            from pdbench.data.folder import open_folder, open_public  # a table does not need these imports

            if isinstance(given, DatasetCard):
                return open_public(given, self.source, self.frames).for_dataset(self.like)
            return open_folder(Path(str(given)), self.source, self.frames).for_dataset(self.like)
        files: dict[str, Path] = {}
        stray = [name for name in self.source.model_dump(exclude_defaults=True) if name in _FOR_FOLDERS]
        if stray and (not isinstance(given, Path) or os.path.exists(given)):  # noqa: PTH110
            raise InputError(f"`{stray[0]}` is for a folder of recordings, and this is a table. Remove it.")
        if isinstance(given, DatasetCard):
            files = {file: locate(file, download) for file, download in given.tables.items()}
            given = locate(given.file, given.download) if given.download else DATASETS / given.file
        table = read_table(given, self.source)
        if isinstance(self.given, DatasetCard) and self.given.tasks:
            table = with_tasks_by_order(table, str(self.given.read.subject_column), self.given.tasks)
        if (source := self.source_for(table)) != self.source:
            # Once the subject's column is known, it is read as text, so that 007 does not become 7.
            table = read_table(given, source)
        return join_all(table, source, given if isinstance(given, Path) else None, {**files, **self.frames})

    def assemble(self, table: Table, training: Dataset | None = None) -> tuple[Dataset, list[str]]:
        source, extraction = self.source_for(table), extracted.extraction_of(table)
        channel = extracted.channel_in(table) if extraction else None
        known = _known_of(self.given, source) if isinstance(self.given, DatasetCard) else Known()
        if extraction:
            source = extracted.with_roles(table, source, training.features if training else ())
            sets = extracted.feature_sets(table.frame.columns, extraction)
            voice = {key(name) for members in sets.values() for name in members}
            known = replace(known, not_voice=set(map(key, table.frame.columns)) - voice, feature_sets=sets)
            if channel is not None:
                known = replace(known, measured={name for members in sets.values() for name in members})
            table.notes += licences_in(extraction)
        dataset, findings = assemble(table, source, self.name, training, replace(known, is_part=self.is_part))
        credit = self.given.credit(source) if isinstance(self.given, DatasetCard) else {"title": self.name}
        if extraction:
            credit["extraction"] = extraction_method(extraction, table.failed)
            # With the user's own sets, those of the extractors stay.
            available = feature_sets.available(known.feature_sets, dataset.features)
            dataset = replace(dataset, feature_sets={**available, **dataset.feature_sets})
        return replace(
            dataset,
            card=credit,
            channel=None if channel is None else channel[dataset.source_rows],
            quality=table.quality,
            public=self.origin if isinstance(self.given, DatasetCard) else "",
            recordings=None if table.recordings is None else table.recordings[dataset.source_rows],
            lengths=extracted.lengths_in(table)[dataset.source_rows] if extraction else None,
            extraction=extraction,
            file=self.given.resolve() if isinstance(self.given, Path) else None,
        ), findings


def _known_of(public: DatasetCard, source: Source) -> Known:
    """The card's names for the classes hold only while the settings define the classes as the card does."""
    same_classes = all(
        key(getattr(source, setting)) == key(getattr(public.read, setting))
        for setting in ("label", "target", "positive", "negative")
    )
    not_voice = set(map(key, (*public.read.covariates, *public.dropped)))
    return Known(not_voice, public.feature_sets, public.target if same_classes else None, bool(public.tasks))


def request(given: Loadable, settings: Mapping[str, Any]) -> Request:
    """Check the settings and work out what they refer to, without reading anything."""
    if isinstance(given, Source):
        return request(None, {**given.model_dump(exclude_defaults=True), **settings})
    frames: dict[str, pd.DataFrame] = {}

    def as_path(table: Any) -> Any:
        if not isinstance(table, pd.DataFrame):
            return table
        frames[name := f"DataFrame {len(frames) + 1}"] = table
        return name

    source = Source.checked(with_join_paths(settings, as_path))
    if isinstance(given, pd.DataFrame):
        return Request(source.name or "the DataFrame", source.name or "data", given, source, frames)
    given = source.path if given is None else given
    if given is None and source.name in dataset_names():
        given = source.name
    if not isinstance(given, str | os.PathLike):
        got = "Set `path`." if given is None else f"This is a {type(given).__name__}."
        raise InputError(f"a dataset is a name, the path of a file or a DataFrame. {got}")
    if isinstance(given, str) and given in dataset_names():
        return Request(given, source.name or given, card(given), with_card(card(given), source), frames)
    path = expanded(given)
    if str(given).replace("_", "").replace("-", "").isalnum() and not os.path.exists(path):  # noqa: PTH110
        raise InputError(f"{unknown('dataset', given, dataset_names())} Or give the path of a file.")
    return Request(os.fspath(given), source.name or path.stem or path.resolve().name, path, source, frames)


def with_card(public: DatasetCard, source: Source) -> Source:
    """The user's settings go over the card's. Its dropped columns stay out unless given a role."""
    settings = public.read.model_dump() | source.model_dump(exclude_defaults=True)
    for setting in ("join", "exclude", "require"):
        settings[setting] = list(dict.fromkeys((*getattr(public.read, setting), *getattr(source, setting))))
    dropped, kept = ({key(name) for name in names} for names in (source.drop, source.keep))
    if not source.covariates:
        settings["covariates"] = [name for name in public.read.covariates if key(name) not in dropped | kept]
    used = kept | {key(name) for name in settings["covariates"]}
    if source.target != public.read.target and "target" in source.model_fields_set:
        settings |= {"target": source.target, "positive": source.positive, "negative": source.negative}
    # The card's label would give another label away.
    former = [] if public.read.label_pattern else [str(public.read.label_column)]
    former = former if source.label and key(source.label_column) != key(public.read.label_column) else []
    unused = [name for name in (*public.dropped, *public.read.covariates, *former) if key(name) not in used]
    return Source.checked(settings | {"drop": list(dict.fromkeys((*unused, *source.drop)))})
