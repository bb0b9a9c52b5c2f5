"""The most that pdbench reads. Each limit is checked before the memory is spent."""

from pdbench.errors import InputError

FILE_BYTES = 2 * 2**30
COLUMNS = 20_000
ROWS = 5_000_000
CELLS = 200_000_000
LINE_CHARACTERS = 2**20
CELL_CHARACTERS = 2**17
LARGEST_VALUE = 1e30  # trees and networks compute in float32
# A workbook's cells pass through Python objects, which cost about ten times what a CSV's do.
WORKBOOK_BYTES = 256 * 2**20
WORKBOOK_CELLS = 5_000_000
DOWNLOAD_BYTES = 128 * 2**20
RECORDINGS = 200_000
PLOTTED_RECORDINGS = 5_000  # their recurrence plots stay in memory, at up to 400 kB each


def check(amount: int, limit: int, what: str, fix: str) -> None:
    """Refuse an amount over its limit."""
    if amount > limit:
        raise InputError(f"{amount:,} {what} is over the limit of {limit:,}. {fix}")


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too wide, too long or too large."""
    check(columns, COLUMNS, "columns", "A table has a row per recording; if it does, keep fewer features.")
    check(rows, ROWS, "rows", "Keep fewer recordings.")
    check(rows * columns, CELLS, "cells", "Keep fewer recordings or features.")
