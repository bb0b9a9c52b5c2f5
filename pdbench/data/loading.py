"""From a name, a file or a DataFrame to a checked Dataset."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pdbench.audio import MEASURES
from pdbench.data import extracted
from pdbench.data.assembly import assemble
from pdbench.data.cards import DatasetCard, card, dataset_names
from pdbench.data.cells import key
from pdbench.data.dataset import Dataset
from pdbench.data.download import locate
from pdbench.data.reader import about, read_table
from pdbench.data.source import Source
from pdbench.data.table import Table
from pdbench.errors import InputError, unknown
from pdbench.runtime.paths import expanded
from pdbench.runtime.shipped import DATASETS

Loadable = str | os.PathLike[str] | pd.DataFrame | Dataset | Source | None
_FOR_FOLDERS = ("manifest", "file_column", "pattern", "sample_rate", "pitch_floor", "pitch_ceiling")


@dataclass(frozen=True)
class Request:
    """What the user asked for, with a public dataset's own settings filled in."""

    origin: str
    """How messages refer to it."""
    name: str
    given: Path | pd.DataFrame | DatasetCard
    source: Source

    @property
    def has_recordings(self) -> bool:
        if isinstance(self.given, DatasetCard):
            return bool(self.given.recordings)
        return isinstance(self.given, Path) and os.path.isdir(self.given)  # noqa: PTH112 (it never raises)

    def source_for(self, table: Table) -> Source:
        """The settings, with the label and the subject that a table of extracted measures may imply."""
        return extracted.with_defaults(table, self.source) if extracted.extraction_of(table) else self.source

    def read(self) -> Table:
        given = self.given
        if self.has_recordings:
            from pdbench.data.folder import open_folder, open_public  # which tables need not wait for

            if isinstance(given, DatasetCard):
                return open_public(given, self.source).for_dataset()
            return open_folder(Path(str(given)), self.source).for_dataset()
        stray = [name for name in self.source.model_dump(exclude_defaults=True) if name in _FOR_FOLDERS]
        if stray and (not isinstance(given, Path) or os.path.exists(given)):  # noqa: PTH110
            raise InputError(f"`{stray[0]}` is for a folder of recordings, and this is a table. Remove it.")
        if isinstance(given, DatasetCard):
            given = locate(given.file, given.download) if given.download else DATASETS / given.file
        table = read_table(given, self.source)
        source = self.source_for(table)
        # Once the subject's column is known, it is read as text, so that 007 does not become 7.
        return table if source == self.source else read_table(given, source)

    def assemble(self, table: Table, features: Sequence[str] | None = None) -> tuple[Dataset, list[str]]:
        source, extraction = self.source_for(table), extracted.extraction_of(table)
        not_voice: set[str] = set()
        if extraction:
            source = extracted.with_roles(table, source, features or ())
            not_voice = set(map(key, table.frame.columns)) - set(MEASURES)
        elif isinstance(self.given, DatasetCard):
            not_voice = set(map(key, (*self.given.read.covariates, *self.given.dropped)))
        dataset, findings = assemble(table, source, self.name, features, not_voice)
        recordings = None if table.recordings is None else table.recordings[dataset.source_rows]
        lengths = extracted.lengths_in(table)[dataset.source_rows] if extraction else None
        credit = self.given.credit() if isinstance(self.given, DatasetCard) else {"title": self.name}
        return replace(
            dataset, card=credit, recordings=recordings, lengths=lengths, extraction=extraction
        ), findings


def request(given: Loadable, settings: Mapping[str, Any]) -> Request:
    """Check the settings and work out what they refer to, without reading anything."""
    if isinstance(given, Source):
        return request(None, {**given.model_dump(exclude_defaults=True), **settings})
    source = Source.checked(settings)
    if isinstance(given, pd.DataFrame):
        return Request(source.name or "the DataFrame", source.name or "data", given, source)
    given = source.path if given is None else given
    if given is None and source.name in dataset_names():
        given = source.name
    if not isinstance(given, str | os.PathLike):
        got = "Set `path`." if given is None else f"This is a {type(given).__name__}."
        raise InputError(f"a dataset is a name, the path of a file or a DataFrame. {got}")
    if isinstance(given, str) and given in dataset_names():
        return Request(given, source.name or given, card(given), _with_card(card(given), source))
    path = expanded(given)
    if str(given).replace("_", "").replace("-", "").isalnum() and not os.path.exists(path):  # noqa: PTH110
        raise InputError(f"{unknown('dataset', given, dataset_names())} Or give the path of a file.")
    return Request(os.fspath(given), source.name or path.stem or path.resolve().name, path, source)


def _with_card(public: DatasetCard, source: Source) -> Source:
    """The user's settings go over the card's. Its dropped columns stay out unless given a role."""
    settings = public.read.model_dump() | source.model_dump(exclude_defaults=True)
    dropped, kept = ({key(name) for name in names} for names in (source.drop, source.keep))
    if not source.covariates:
        settings["covariates"] = [name for name in public.read.covariates if key(name) not in dropped | kept]
    used = kept | {key(name) for name in settings["covariates"]}
    unused = [name for name in (*public.dropped, *public.read.covariates) if key(name) not in used]
    return Source.checked(settings | {"drop": [*unused, *source.drop]})


def renamed(dataset: Dataset, settings: Mapping[str, Any]) -> Dataset:
    """A Dataset has been read already, so `name` is the only setting that can still apply."""
    given = Source.checked(settings).model_dump(exclude_defaults=True)
    name = given.pop("name", None)
    if given:
        raise InputError(
            f"{dataset.name} is loaded already, so `{next(iter(given))}` cannot apply. Load it anew."
        )
    return dataset if name is None else replace(dataset, name=name)


def refuse(findings: Sequence[str]) -> None:
    """Raise what the guards found, all at once so that one edit can fix it."""
    if len(findings) == 1:
        raise InputError(findings[0])
    if findings:
        more = f"\n`pdbench show` lists {len(findings) - 10} more." if len(findings) > 10 else ""
        raise InputError(f"{len(findings)} things to fix:\n- " + "\n- ".join(findings[:10]) + more)


def one_class(dataset: Dataset) -> list[str]:
    """A finding if there is nothing to tell apart."""
    if len(np.unique(dataset.y)) == 2:
        return []
    return [
        f"Every subject is a {'patient' if dataset.y[0] else 'control'}, so nothing can be trained on it. "
        "Check `label` and `positive`, or use it as a recipe's `test`."
    ]


def load(source: Loadable = None, **settings: Any) -> Dataset:
    """Read and check a public dataset (by name), a file, a DataFrame or a folder of recordings.

    The settings are the fields of `Source`; your own table needs at least `label` and `subject`.
    Raises InputError for anything that could be misread or would make scores wrong.

    >>> load("oxford")
    <Dataset oxford: 195 recordings of 32 subjects (24 positive), 22 features>
    """
    if isinstance(source, Dataset):
        return renamed(source, settings)
    asked = request(source, settings)
    with about(asked.origin):
        dataset, findings = asked.assemble(asked.read())
        refuse(one_class(dataset) or findings)
    return dataset
