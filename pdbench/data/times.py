"""When each row was recorded: numbers as they are, and dates as days since 1970."""

import re
import warnings

import numpy as np
import pandas as pd

from pdbench.data.cells import looks_numeric, texts
from pdbench.data.table import Table, extract
from pdbench.errors import InputError

_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)(.*)")
_YEAR_FIRST = re.compile(r"\d{4}[-/.]\d\d?([-/.]\d\d?([ T].*)?)?")
_MONTH = re.compile(r"(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE)
_NUMBERED = re.compile(r"([^\W\d]*)[ _-]?(\d+(?:\.\d+)?)[ _-]?([^\W\d]*)")
_EPOCH = pd.Timestamp("1970-01-01", tz="UTC")


def read_time(table: Table, column: str, pattern: str | None, required: bool) -> np.ndarray | None:
    """Per row: a number, NaN where the cell is empty. None if the column holds no times and need not."""
    cells = extract(texts(table.frame[column]), pattern)
    reading = table.read(column) if pattern is None else table.notation.read(pd.Series(cells))
    if reading.kind == "numbers" and reading.stray is None and not np.isinf(reading.values).any():
        return _packed_dates(reading.values + 0.0)
    blank = np.array([table.notation.is_missing(cell) for cell in cells])
    codes, spellings = pd.factorize(pd.Series(cells).mask(blank).to_numpy())
    times = _numbered(list(spellings))
    if times is None:
        times = _days(list(spellings), column)
    is_time = np.isfinite(times)
    if len(times) and is_time.all():
        return np.append(times, np.nan)[codes]
    if not required:
        return None
    if not len(times):
        raise InputError(f"`time`: column {column!r} is empty. Fill it in, or remove the setting.")
    # Among words, the numbers are not at fault.
    stray = min(np.flatnonzero(~is_time), key=lambda at: looks_numeric(spellings[at]))
    raise InputError(
        f"`time`: {table.place(int((codes == stray).argmax()), column)}: {spellings[stray][:40]!r} is not a number "
        "or a date. Write the whole column as numbers in one unit, or as dates such as 2024-01-31."
    )


def _packed_dates(numbers: np.ndarray) -> np.ndarray:
    """As days, if all are dates such as 20240131. Otherwise as they are."""
    known = ~np.isnan(numbers)
    if not ((numbers >= 19e6) & (numbers < 21e6) & (numbers % 1 == 0))[known].all():
        return numbers
    dates = pd.to_datetime(numbers[known].astype(int).astype(str), format="%Y%m%d", errors="coerce", utc=True)
    if not dates.hasnans:
        numbers[known] = (dates - _EPOCH).days
    return numbers


def _numbered(cells: list[str]) -> np.ndarray | None:
    """The numbers of V1, V2 and V10, or of "6 months" and "12 months"."""
    found = [match for cell in cells if (match := _NUMBERED.fullmatch(cell.casefold()))]
    if len(found) < len(cells) or len({(match[1], match[3].removesuffix("s")) for match in found}) != 1:
        return None
    return np.array([float(match[2]) for match in found])


def _days(cells: list[str], column: str) -> np.ndarray:
    """NaN for a cell that is no date."""
    year_last = {cell: match for cell in cells if (match := _YEAR_LAST.fullmatch(cell))}
    day_first = _is_day_first(list(year_last.values()), column)

    def unambiguous(cell: str) -> str | None:
        if match := year_last.get(cell):
            day, month = (match[1], match[3]) if day_first else (match[3], match[1])
            year = int(match[4])
            if year < 100:
                year += 2000 if year < 69 else 1900  # as strptime does
            return f"{year}-{int(month):02}-{int(day):02}{match[5]}" if int(month) <= 12 else None
        has_year = re.search(r"\d{4}|\d\D+\d\d", cell)
        return cell if _YEAR_FIRST.fullmatch(cell) or (_MONTH.search(cell) and has_year) else None

    with warnings.catch_warnings(action="ignore"):
        dates = pd.to_datetime(pd.Series(map(unambiguous, cells)), format="mixed", errors="coerce", utc=True)
    return ((dates - _EPOCH) / pd.Timedelta(days=1)).to_numpy(dtype=float)


def _is_day_first(dates: list[re.Match[str]], column: str) -> bool:
    """A number over 12 is a day. Dates with full stops have the day first wherever they are in use."""
    first, second = (sum(int(date[part]) > 12 for date in dates) for part in (1, 3))
    if first != second:
        return first > second
    unclear = [date[0] for date in dates if date[2] != "." and int(date[1]) != int(date[3])]
    if unclear:
        raise InputError(
            f"the dates in column {column!r}, such as {unclear[0]!r}, could have the day or the month first. "
            "Write them as in 2024-01-31."
        )
    return True
