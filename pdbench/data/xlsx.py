"""Workbooks of Excel 2007 and later (xlsx)."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from pdbench.data.workbook import Cells, Workbook
from pdbench.data.workbook_size import check_size


@contextmanager
def open_xlsx(path: Path) -> Iterator[Workbook]:
    check_size(path)
    with CalamineWorkbook.from_path(path) as book:

        def rows(name: str, most: int | None) -> Cells:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            cells = sheet.to_python(
                skip_empty_area=False, nrows=most, preserve_errors=True, empty_as_none=True
            )
            return [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in cells]

        sheets = (sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
        yield Workbook({sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}, rows)
