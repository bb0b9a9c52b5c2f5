"""A table as it was read, before any column is given a role."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from pdbench.data.cells import Notation, Reading, texts
from pdbench.data.wildcards import Names
from pdbench.errors import InputError, listed, unknown


@dataclass(frozen=True, eq=False)
class Origin:
    """The joined table that a column came from."""

    title: str
    notation: Notation
    row_numbers: pd.Series
    """Its own number for a row, by the first table's number."""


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
    failed: dict[str, str] | None = None
    """For a folder, by name: why a recording has no row."""
    quality: pd.DataFrame = field(default_factory=pd.DataFrame)
    """For a folder: how the recordings of each task and class turned out."""
    rows: np.ndarray | None = None
    """Each row's place in the table as it was read, from 0. None while no row has been left out."""
    origins: dict[str, Origin] = field(default_factory=dict)
    """For the columns that `join` added."""
    other_sheets: list[str] = field(default_factory=list)
    """For a workbook: the sheets that were not read."""
    new_names: dict[str, str] = field(default_factory=dict)
    """For the columns that `rename` changed, by the name in the file."""

    def take(self, kept: np.ndarray) -> Self:
        """The table of the rows in a mask. It shares the notes."""
        rows = np.flatnonzero(kept) if self.rows is None else self.rows[kept]
        return replace(self, frame=self.frame[kept], rows=rows, recordings=None)

    @cached_property
    def _names(self) -> Names:
        return Names(self.frame.columns)

    def match(self, name: str) -> str | None:
        """The table's own spelling of a column's name, if it has that column."""
        found = self._names.spelled(name) or self._renamed(Names(self.new_names).spelled(name))
        if len(found) > 1:
            raise InputError(f"{name!r} could be any of the columns {listed(found)}. Spell it exactly.")
        return found[0] if found else None

    def find(self, name: str, setting: str) -> str:
        """As `match`, for a column that a setting names and that must be there."""
        if (found := self.match(name)) is None:
            raise InputError(f"`{setting}`: {unknown('column', name, self.frame.columns)}")
        return found

    def find_all(self, pattern: str, setting: str) -> list[str]:
        """As `find`, for a name that may hold wildcards."""
        if name := self.match(pattern):
            return [name]
        found = self._names.matching(pattern) + self._renamed(Names(self.new_names).matching(pattern))
        return list(dict.fromkeys(found)) or [self.find(pattern, setting)]

    def _renamed(self, former: list[str]) -> list[str]:
        return [self.new_names[name] for name in former]

    def read(self, name: str) -> Reading:
        notation = self.origins[name].notation if name in self.origins else self.notation
        return notation.read(self.frame[name])

    def room_for(self, names: list[str]) -> np.ndarray:
        """A column-major array to hold these columns' numbers: where possible, the memory they are in."""
        if self.disposable and names and (self.frame.dtypes[names] == np.float64).all():
            array = self.frame[names].to_numpy()
            array.flags.writeable = True
            return array
        return np.empty((len(self.frame), len(names)), order="F")

    def place(self, position: int, name: str) -> str:
        """A cell's place, for a message."""
        number, origin = self.frame.index[position], self.origins.get(name)
        if origin and number in origin.row_numbers.index:
            return f"row {origin.row_numbers[number]}, column {name!r} of {origin.title}"
        return f"row {number}, column {name!r}"

    def row_numbers(self, rows: np.ndarray | int) -> str:
        """Some rows (positions, or a mask), for a message."""
        numbers = self.frame.index[np.atleast_1d(rows)]
        return f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers)}"


def blank(column: pd.Series) -> np.ndarray:
    """Per cell: whether it holds nothing."""
    return column.isna().to_numpy() if column.dtype.kind in "fiub" else texts(column) == ""


def extract(cells: np.ndarray, pattern: str | None) -> np.ndarray:
    """Per cell: the pattern's first group, or else all that it matches; '' where it matches nothing.

    With no pattern, the cells themselves.
    """
    if pattern is None:
        return cells
    search = re.compile(pattern).search
    codes, spellings = pd.factorize(cells)
    found = [(match[min(match.re.groups, 1)] or "") if (match := search(cell)) else "" for cell in spellings]
    return np.array([matched.strip() for matched in found], dtype=object)[codes]
