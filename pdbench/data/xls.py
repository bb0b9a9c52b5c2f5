"""Workbooks of Excel 97 to 2003 (xls).

calamine reads them too, but it allocates every sheet's whole rectangle before its size can be checked.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xlrd

from pdbench.data import limits
from pdbench.data.workbook import Cells, Workbook

_FIX = "Delete any stray cells far from the table, or save the sheet as CSV."


@contextmanager
def open_xls(path: Path) -> Iterator[Workbook]:
    limits.check(path.stat().st_size, limits.WORKBOOK_BYTES, "bytes", _FIX)
    with xlrd.open_workbook(path, logfile=io.StringIO(), on_demand=True, ragged_rows=True) as book:
        cells, visible = 0, {}
        for name in book.sheet_names():
            sheet = book.sheet_by_name(name)
            cells += sheet.nrows * sheet.ncols
            limits.check(cells, limits.WORKBOOK_CELLS, "or more cells in its sheets", _FIX)
            visible[name] = not sheet.visibility

        def rows(name: str, most: int | None) -> Cells:
            sheet = book.sheet_by_name(name)
            return [
                [_value(cell, book.datemode) for cell in sheet.row(at)]
                + [None] * (sheet.ncols - sheet.row_len(at))
                for at in range(sheet.nrows)[:most]
            ]

        yield Workbook(visible, rows)


def _value(cell: xlrd.sheet.Cell, datemode: int) -> object:
    match cell.ctype:
        case xlrd.XL_CELL_EMPTY:
            return None
        case xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, datemode)
        case xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        case xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
    return cell.value
