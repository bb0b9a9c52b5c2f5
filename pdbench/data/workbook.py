"""From a workbook of either Excel format to the table on one of its sheets."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

import pandas as pd

from pdbench.data.cells import key, text
from pdbench.data.header import HEAD_ROWS, find_header
from pdbench.data.source import Source
from pdbench.data.table import Table
from pdbench.data.tidying import tidy
from pdbench.errors import InputError, listed, unknown

Cells = list[list[object]]


@dataclass(frozen=True)
class Workbook:
    visible: dict[str, bool]
    """By name, for each sheet of cells: whether Excel shows it."""
    rows: Callable[[str, int | None], Cells]
    """A sheet's cells from A1: so many rows, or all. An error such as #DIV/0! is text, as in a CSV export."""


def read_workbook(opening: AbstractContextManager[Workbook], source: Source) -> Table:
    try:
        with opening as book:
            name = _sheet(book, source)
            rows = [] if name is None else book.rows(name, None)
    except InputError:
        raise
    except Exception as error:  # the libraries, zipfile and each of its decompressors have their own kinds
        raise InputError(
            f"it cannot be opened as a workbook ({error}). Save it as CSV, or as xlsx with no password."
        ) from None
    header = find_header([[text(cell) for cell in row] for row in rows[:HEAD_ROWS]], source)
    frame = pd.DataFrame(rows[header.start :], columns=range(len(rows[0])), dtype=object)
    frame.index = pd.RangeIndex(header.start + 1, len(rows) + 1)
    table = tidy(frame.infer_objects(), header, source)
    table.other_sheets = [sheet for sheet in _unjoined(book, source) if sheet != name]
    if len(book.visible) > 1 and source.sheet is None:
        table.notes.append(f"Read the sheet {name!r}.")
    return table


def _unjoined(book: Workbook, source: Source) -> list[str]:
    """The visible sheets that `join` does not name."""
    joined = {key(join.sheet) for join in source.join if join.path is None}
    return [name for name, visible in book.visible.items() if visible and key(name) not in joined]


def _sheet(book: Workbook, source: Source) -> str | None:
    """The sheet that the settings name, or the only one that could be meant."""
    if source.sheet is None:
        names = _unjoined(book, source)
    elif not (names := [name for name in book.visible if key(name) == key(source.sheet)]):
        raise InputError(unknown("sheet", source.sheet, book.visible))
    if len(names) > 1:
        heads = {name: {key(cell) for row in book.rows(name, HEAD_ROWS) for cell in row} for name in names}
        filled = [name for name in names if heads[name] - {""}]
        wanted = {key(name) for name in source.text_columns}
        names = [name for name in filled if wanted <= heads[name]] or filled
    if len(names) > 1:
        raise InputError(
            f"it has several sheets: {listed(map(repr, names))}. Choose one with `sheet`. "
            "`join` adds the columns of others."
        )
    if not names and source.join:
        raise InputError(
            "`join` names every sheet that holds a table. Name one of them under `sheet` instead."
        )
    return names[0] if names else None
