"""Excel workbooks (xlsx)."""

from itertools import islice
from pathlib import Path

import pandas as pd
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from pdbench.data.cells import key, text
from pdbench.data.source import Source
from pdbench.data.table import HEAD_ROWS, Table, find_header, tidy
from pdbench.data.workbook_size import check_size
from pdbench.errors import InputError, listed, unknown


def read_workbook(path: Path, source: Source) -> Table:
    try:
        check_size(path)
        with CalamineWorkbook.from_path(path) as book:
            name, rows = _sheet(book, source)
            several = len(book.sheet_names) > 1
    except InputError:
        raise
    except Exception as error:  # calamine, zipfile and each of its decompressors have their own kinds
        raise InputError(
            f"it cannot be opened as a workbook ({error}). Save it as CSV, or as xlsx with no password."
        ) from None
    names, start = find_header(_head(rows), source)
    frame = pd.DataFrame(rows[start:], columns=range(len(rows[0])), dtype=object)
    frame.index = pd.RangeIndex(start + 1, len(rows) + 1)
    table = tidy(frame.infer_objects(), names, source)
    if several and source.sheet is None:
        table.notes.append(f"Read the sheet {name!r}.")
    return table


def _rows(book: CalamineWorkbook, name: str, most: int | None = None) -> list[list[object]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    rows = sheet.to_python(skip_empty_area=False, nrows=most, preserve_errors=True, empty_as_none=True)
    # An error such as #DIV/0! stays visible, as it does in a CSV export, and is not taken for a blank.
    return [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows]


def _head(rows: list[list[object]]) -> list[list[str]]:
    return [[text(cell) for cell in row] for row in islice(rows, HEAD_ROWS)]


def _sheet(book: CalamineWorkbook, source: Source) -> tuple[str, list[list[object]]]:
    """The sheet that the settings name, or the only one that could be meant."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if source.sheet is not None:
        names = [sheet.name for sheet in sheets if key(sheet.name) == key(source.sheet)]
        if not names:
            raise InputError(unknown("sheet", source.sheet, [sheet.name for sheet in sheets]))
    else:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if len(names) > 1:
        heads = {name: {key(cell) for row in _rows(book, name, HEAD_ROWS) for cell in row} for name in names}
        filled = [name for name in names if heads[name] - {""}]
        wanted = {key(name) for name in source.text_columns}
        names = [name for name in filled if wanted <= heads[name]] or filled
    if len(names) > 1:
        raise InputError(f"it has several sheets: {listed(map(repr, names))}. Choose one with `sheet`.")
    return (names[0], _rows(book, names[0])) if names else ("", [])
