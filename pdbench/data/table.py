"""A table as it was read, before any column is given a role."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from pdbench.data import limits
from pdbench.data.cells import Notation, Reading, decimal_mark, key, looks_numeric, text, texts
from pdbench.data.source import Source
from pdbench.errors import InputError, listed, unknown

HEAD_ROWS = 200
"""The header, the separator and the decimal mark are worked out from this many rows."""

_UNNAMED = re.compile(r"unnamed: \d+(\.\d+)?")
_INDEX_NAMES = {"index", "level_0", "__index_level_0__"}


@dataclass(eq=False)
class Table:
    """Named columns of cells. The frame's index holds the number by which the user knows each row."""

    frame: pd.DataFrame
    notation: Notation
    notes: list[str] = field(default_factory=list)
    disposable: bool = False
    """Whether the frame's memory is pdbench's own, and may be written over."""
    recordings: np.ndarray | None = None
    """For a folder: each row's recurrence plots."""
    rows: np.ndarray | None = None
    """Each row's place in the table as it was read, from 0. None while no row has been left out."""

    def take(self, kept: np.ndarray) -> Self:
        """The table of the rows in a mask. It shares the notes."""
        rows = np.flatnonzero(kept) if self.rows is None else self.rows[kept]
        return replace(self, frame=self.frame[kept], rows=rows, recordings=None)

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self.frame.columns:
            names.setdefault(key(name), []).append(name)
        return names

    def match(self, name: str) -> str | None:
        """The table's own spelling of a column's name, if it has that column."""
        found = self._by_key.get(key(name), [])
        if name in found:
            return name
        if len(found) > 1:
            raise InputError(f"{name!r} could be any of the columns {listed(found)}. Spell it exactly.")
        return found[0] if found else None

    def find(self, name: str, setting: str) -> str:
        """As `match`, for a column that a setting names and that must be there."""
        if (found := self.match(name)) is None:
            raise InputError(f"`{setting}`: {unknown('column', name, self.frame.columns)}")
        return found

    def read(self, name: str) -> Reading:
        return self.notation.read(self.frame[name])

    def room_for(self, names: list[str]) -> np.ndarray:
        """A column-major array to hold these columns' numbers: where possible, the memory they are in."""
        if self.disposable and names and (self.frame.dtypes[names] == np.float64).all():
            array = self.frame[names].to_numpy()
            array.flags.writeable = True
            return array
        return np.empty((len(self.frame), len(names)), order="F")

    def place(self, position: int, name: str) -> str:
        """A cell's place, for a message."""
        return f"row {self.frame.index[position]}, column {name!r}"

    def row_numbers(self, rows: np.ndarray | int) -> str:
        """Some rows (positions, or a mask), for a message."""
        numbers = self.frame.index[np.atleast_1d(rows)]
        return f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers)}"


def is_unnamed(name: str) -> bool:
    return bool(_UNNAMED.fullmatch(key(name)))


def find_header(head: Sequence[Sequence[str]], source: Source) -> tuple[list[str], int]:
    """The column names, and the position of the first row of data, among a file's first rows.

    A title or a row of group names fills few cells, so the header is the first well-filled row,
    or a later one that holds more of the columns that the settings name.
    """
    filled = [sum(map(bool, row)) for row in head]
    if not any(filled):
        raise InputError(f"there is no table in its first {HEAD_ROWS} rows. Check that it is the right file.")
    if source.header is not None:
        if source.header > len(head):
            raise InputError(f"`header` is {source.header}, but must be among the first {len(head)} rows.")
        if not (source.columns or filled[source.header - 1]):
            raise InputError(f"`header` is {source.header}, but that row is empty. Count empty rows too.")
        return list(source.columns or head[source.header - 1]), source.header
    widest = max(filled)
    wide = [position for position, count in enumerate(filled) if 2 * count > widest]
    if source.columns:
        margin = min(next(at for at, cell in enumerate(head[position]) if cell) for position in wide)
        names = [""] * margin + list(source.columns)
        return names, _first_recording(head, wide, names, source)
    wanted = {key(name) for name in source.text_columns if not looks_numeric(name)}
    named = [sum(key(cell) in wanted for cell in set(head[position])) for position in wide[:20]]
    position = wide[int(np.argmax(named))]
    numbers = [cell for cell in head[position] if looks_numeric(cell)]
    counted = numbers == [str(count) for count in range(len(numbers))]  # pandas' own default names
    if not any(named) and 2 * len(numbers) > filled[position] and not counted:
        raise InputError(
            f"row {position + 1} holds numbers, not column names. If the file has no header, list its "
            f"{filled[position]} names under `columns`; otherwise set `header` to the row that holds them."
        )
    return list(head[position]), position + 1


def _first_recording(head: Sequence[Sequence[str]], wide: list[int], names: list[str], source: Source) -> int:
    """With no header: a row that lacks most of its values fills as few cells as a title, but has a label."""
    column = [at for at, name in enumerate(names) if name and key(name) == key(source.label)]
    labels = [{key(row[at]) for at in column if at < len(row)} - {""} for row in head]
    known = set().union(*(labels[position] for position in wide))
    return next((position for position in range(wide[0]) if labels[position] & known), wide[0])


def tidy(frame: pd.DataFrame, names: Sequence[object], source: Source, decimal: str | None = None) -> Table:
    """Name the columns and remove what surrounds the table: empty rows and columns, a saved index."""
    limits.check_shape(*frame.shape)
    given = [text(name) for name in names] + [""] * (frame.shape[1] - len(names))
    taken = set(given)
    stand_ins = (f"Unnamed: {position}" for position in range(len(given)))
    given = [
        name or (f"{new}.0" if new in taken else new) for name, new in zip(given, stand_ins, strict=True)
    ]
    if len(given) > frame.shape[1]:
        raise InputError(
            f"`columns` has more names than the table's {frame.shape[1]} columns. List one for each."
        )
    if twice := [name for name, count in Counter(given).items() if count > 1]:
        raise InputError(f"more than one column is named {listed(map(repr, twice))}. Give each its own name.")
    frame = frame.set_axis(given, axis=1)
    notes: list[str] = []
    frame = _without_footnotes(_without_blank_rows(frame), notes)
    if frame.empty:
        raise InputError("there are no rows of data under the header. Check that it is the right file.")
    decimal = source.decimal or decimal or _decimal_mark(frame)
    notation = Notation(decimal, source.thousands, source.missing)
    if margins := [name for name in given if is_unnamed(name) and blank(frame[name]).all()]:
        frame = frame.drop(columns=margins)
    if indexes := _saved_indexes(frame, notation, source):
        notes.append(f"Left out as a saved row index: {listed(map(repr, indexes))}.")
        frame = frame.drop(columns=indexes)
    return Table(frame, notation, notes)


def blank(column: pd.Series) -> np.ndarray:
    """Per cell: whether it holds nothing."""
    return column.isna().to_numpy() if column.dtype.kind in "fiub" else texts(column) == ""


def _without_blank_rows(frame: pd.DataFrame) -> pd.DataFrame:
    empty = np.arange(len(frame))
    for name in frame.columns:
        empty = empty[blank(frame[name].iloc[empty])]
        if not len(empty):
            break
    if not len(empty):
        return frame
    if empty[0] == len(frame) - len(empty):
        return frame.iloc[: empty[0]]  # no copy
    return frame.drop(index=frame.index[empty])


def _without_footnotes(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop the last rows while each is a lone remark: a cell of several words, and nothing else."""
    end = len(frame)
    while frame.shape[1] > 2 and end > max(1, len(frame) - 20):
        cells = [spelled for cell in frame.iloc[end - 1] if (spelled := text(cell))]
        if len(cells) > 1 or not (" " in cells[0] or cells[0].startswith("#")):
            break
        end -= 1
    if end < len(frame):
        notes.append(f"Left out as a remark under the table: row {listed(frame.index[end:])}.")
    return frame.iloc[:end]


def _decimal_mark(frame: pd.DataFrame) -> str:
    """For the numbers that a workbook or a DataFrame holds as text."""
    head = frame.iloc[:HEAD_ROWS].select_dtypes(exclude=["number", "bool"])
    return decimal_mark(head.to_numpy(object).flat)


def _saved_indexes(frame: pd.DataFrame, notation: Notation, source: Source) -> list[str]:
    """The leading columns of whole numbers that pandas or R added when saving."""
    wanted = {key(name) for name in (*source.text_columns, *source.drop, *source.keep, *source.covariates)}
    indexes = []
    for name in frame.columns:
        if not is_unnamed(name) and key(name) not in _INDEX_NAMES:
            break
        values = notation.read(frame[name]).values
        counts = (values == np.floor(values)).all() and (is_unnamed(name) or pd.Index(values).is_unique)
        if counts and key(name) not in wanted:
            indexes.append(name)
    return indexes
