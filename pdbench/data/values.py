"""A column's checked values: numbers, or categories."""

import numpy as np
import pandas as pd

from pdbench.data import limits
from pdbench.data.cells import Reading, key, looks_numeric, text, usual_spellings
from pdbench.data.table import Table
from pdbench.errors import InputError


def quoted_cell(table: Table, column: str, position: int) -> str:
    return repr(text(table.frame[column].iloc[position])[:40])


def checked(table: Table, column: str, reading: Reading) -> np.ndarray:
    """The numbers, unless a cell is none."""
    if reading.stray is None:
        return reading.values
    cell = quoted_cell(table, column, reading.stray)
    fix = "Correct it, empty the cell, or list it under `missing`."
    if looks_numeric(cell[1:-1]):
        fix = "Its mark is ambiguous or unlike the others': correct it, or set `decimal` or `thousands`."
    raise InputError(f"{table.place(reading.stray, column)}: {cell} is not a number. {fix}")


def refuse_too_large(table: Table, column: str, values: np.ndarray) -> None:
    if (large := np.abs(values) > limits.LARGEST_VALUE).any():
        value = values[large][0]
        cause = "the value is infinite" if np.isinf(value) else f"{value:g} is past ±{limits.LARGEST_VALUE:g}"
        raise InputError(f"{table.place(int(large.argmax()), column)}: {cause}. Correct or empty it.")


def categories(table: Table, cells: np.ndarray) -> pd.Series:
    """As text, with missing values. `M` and ` m` are one category."""
    spelled = pd.Series(usual_spellings(cells, key), dtype=str)
    return spelled.mask(spelled.isin([cell for cell in spelled.unique() if table.notation.is_missing(cell)]))
