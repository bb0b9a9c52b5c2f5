"""Other ways to say who is speaking: each column that could hold ids, and the parts of its values."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from pdbench.data.cells import texts
from pdbench.data.guards.voices import evenly
from pdbench.data.source import as_yaml
from pdbench.data.table import Table, extract

_SAMPLE = 60
_LONGEST = 200
_PARTS = range(6)
_FIELD, _GAP = r"[^-_/\\. ]+", r"[-_/\\. ]+"
_ENDING = r"(?:\.[A-Za-z]\w*)?$"


@dataclass(frozen=True, eq=False)
class Grouping:
    """A value that `subject` could have, and the groups of rows that it makes."""

    column: str
    pattern: str | None
    names: np.ndarray
    """Per row: the place of its id among the sorted ids. A row with no id has a place of its own."""
    numeric: bool = False

    @property
    def count(self) -> int:
        return int(self.names.max()) + 1

    @property
    def setting(self) -> str:
        """As a recipe writes it."""
        column = as_yaml(self.column)
        if self.pattern is None:
            return f"`subject: {column}`"
        return f"`subject: {{column: {column}, pattern: '{self.pattern}'}}`"


def groupings(table: Table, columns: list[str]) -> list[Grouping]:
    """Each distinct grouping in which some rows share an id, under its simplest setting."""
    found: dict[bytes, Grouping] = {}
    for column in columns:
        for grouping in _of_column(table, column):
            if 1 < grouping.count < len(grouping.names):
                found.setdefault(pd.factorize(grouping.names)[0].tobytes(), grouping)
    return list(found.values())


def _of_column(table: Table, column: str) -> Iterator[Grouping]:
    reading = table.read(column)
    if reading.stray is None:
        head = reading.values[:100]
        if ((head == np.floor(head)) | np.isnan(head)).all():
            yield Grouping(column, None, _places(reading.values), numeric=True)
        return
    if reading.kind == "dates":
        return
    codes, cells = pd.factorize(texts(table.frame[column]))
    yield Grouping(column, None, _places(pd.Series(cells).mask(cells == "").to_numpy()[codes]))
    sample = cells[np.union1d(evenly(len(cells), _SAMPLE), np.arange(len(cells))[:_SAMPLE])]
    if max(map(len, cells)) > _LONGEST:  # a comment, not a name
        return
    tried = {tuple(sample)}
    for pattern in _patterns():
        ids = tuple(found := extract(sample, pattern))
        if (
            ids not in tried
            and all(ids)
            and _drops_something(sample, ids)
            and not _splits_a_count(sample, found)
        ):
            tried.add(ids)
            if all(all_ids := extract(cells, pattern)) and not _splits_a_count(cells, all_ids):
                yield Grouping(column, pattern, _places(all_ids[codes]))


def _patterns() -> Iterator[str]:
    """Up to a number, one number with its letters, runs of separated fields, and all but the last character."""

    def times(piece: str, count: int) -> str:
        return piece * count if count < 2 else f"(?:{piece}){{{count}}}"

    for count in _PARTS:
        numbers = times(r"\D+\d+", count)
        yield rf"^(\D*\d+{numbers})"
        yield rf"([A-Za-z]*\d+){numbers}\D*$"
    for skipped, taken in product(_PARTS, _PARTS):
        before, after = times(_FIELD + _GAP, skipped), times(_GAP + _FIELD, skipped)
        run = f"({_FIELD}{times(_GAP + _FIELD, taken)})"
        yield f"^{before}{run}(?:{_GAP}|$)"
        yield f"(?:^|{_GAP}){run}{after}$"
        yield f"^{before}(.+){times(_GAP + _FIELD, taken)}$"
    yield f"^(.+?).{_ENDING}"


def _drops_something(cells: np.ndarray, ids: tuple[str, ...]) -> bool:
    """False where all that is left out is the same in every cell, such as a file's ending."""
    return (
        len({cell.replace(found_id, "\0", 1) for cell, found_id in zip(cells, ids, strict=True)}) > 1
        and len(set(ids)) > 1
    )


def _splits_a_count(cells: np.ndarray, ids: np.ndarray) -> bool:
    """S10 to S19 are ten people, while S101 to S103 may be one person's takes."""
    last = {
        cell[len(found_id) :][:1] for cell, found_id in zip(cells, ids, strict=True) if found_id[-1].isdigit()
    }
    return bool(last & {"8", "9"}) and all(map(str.startswith, cells, ids))


def _places(ids: np.ndarray) -> np.ndarray:
    places = pd.factorize(ids, sort=True)[0]
    nameless = places < 0
    places[nameless] = places.max() + 1 + np.arange(nameless.sum())
    return places
