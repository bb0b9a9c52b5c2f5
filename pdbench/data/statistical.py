"""The files of SPSS (sav) and Stata (dta)."""

from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyreadstat

from pdbench.data import limits
from pdbench.errors import InputError

_FORMATS: dict[str, tuple[str, Any]] = {
    ".sav": ("SPSS", pyreadstat.read_sav),
    ".dta": ("Stata", pyreadstat.read_dta),
}


def declared_shape(file: IO[bytes], ending: str) -> tuple[int, int]:
    """The rows and columns that the file says it has. Some programs do not write the rows, which are then 0."""
    _, description = _read(file, ending, metadataonly=True)
    return max(description.number_rows or 0, 0), description.number_columns


def read_statistical(path: Path, encoding: str) -> pd.DataFrame:
    """A column in which every value has a value label holds those labels. Declared missing values are missing."""
    ending = path.suffix.lower()
    with path.open("rb") as file:
        rows, columns = declared_shape(file, ending)
        limits.check_shape(rows, columns)
        # One row past the limit is enough for the table to be refused.
        most = 0 if rows else min(limits.ROWS, limits.CELLS // max(columns, 1)) + 1
        # Without the setting, the library uses the encoding that the file declares.
        frame, description = _read(
            file, ending, row_limit=most, encoding=None if encoding == "utf-8" else encoding
        )
    for name, labels in description.variable_value_labels.items():
        if frame[name].dropna().isin(list(labels)).all():
            frame[name] = frame[name].map(labels)
    return frame


def _read(file: IO[bytes], ending: str, **options: Any) -> tuple[Any, Any]:
    program, read = _FORMATS[ending]
    file.seek(0)
    try:
        return read(file, **options)
    except Exception as error:  # besides its own kinds, the library passes on those of decoding and of dates
        raise InputError(
            f"it cannot be read as a file of {program} ({error}). Save it again, or as CSV."
        ) from None
