"""What a cell means: its text, its number, or that it is missing."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Number
from typing import Literal

import numpy as np
import pandas as pd

MISSING = (
    *("", "NA", "N/A", "N.A.", "NaN", "-NaN", "NULL", "None", "missing", "<NA>", "#N/A", "#NA", "\\N"),
    *("?", ".", "-", "--", "–", "—"),
    *("undefined", "--undefined--"),  # Praat's
)
TRUTH = {"true": 1.0, "false": 0.0}

_NUMBER = re.compile(r"[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|inf|infinity)", re.ASCII)
_DATE = re.compile(r"\d{1,4}[-/.](\d{1,2}|[a-z]{3})[-/.]\d{1,4}([ t]\d.*)?|\d\d?:\d\d(:\d\d)?", re.IGNORECASE)
_UNCLEAR = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_PERCENTAGE = re.compile("[^%]+%")
_INVISIBLE = re.compile("[\ufeff\u200b]")

Kind = Literal["numbers", "text", "dates", "empty"]


def text(cell: object) -> str:
    """A cell as stripped text. A spreadsheet holds the id 7 as 7.0.

    >>> [text(cell) for cell in (7.0, " 007", None, 0.5)]
    ['7', '007', '', '0.5']
    """
    if isinstance(cell, str) and cell.isascii():
        return cell.strip()
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell))
    if pd.isna(cell) is True:
        return ""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", str(cell))).strip()


def key(cell: object) -> str:
    """What is left of a name or a label when case and spacing are set aside."""
    return " ".join(text(cell).casefold().split())


def distinct(column: pd.Series) -> tuple[np.ndarray, list[object]]:
    """Each cell's position among the column's distinct cells, and those, so that each is read once."""
    try:
        codes, cells = pd.factorize(column, use_na_sentinel=False)
    except TypeError:  # a DataFrame's cells may be lists
        return distinct(column.map(text))
    return codes, cells.tolist()


def texts(column: pd.Series) -> np.ndarray:
    """A column as stripped text; an empty cell is ''."""
    codes, cells = distinct(column)
    return np.array([text(cell) for cell in cells], dtype=object)[codes]


def looks_numeric(cell: str) -> bool:
    """Whether the text is a number with either decimal mark."""
    return bool(_NUMBER.fullmatch(cell.lower().replace(",", ".")))


def meaning(cell: str) -> str:
    """One spelling for `PD` and ` pd`, and one for 1, 1.0 and TRUE."""
    spelled = key(cell)
    if looks_numeric(spelled):
        return key(float(spelled.replace(",", ".")))
    return key(TRUTH.get(spelled, spelled))


def usual_spellings(cells: np.ndarray, same: Callable[[str], str]) -> np.ndarray:
    """Each cell in the commonest spelling of those for which `same` is equal, whatever their order.

    >>> usual_spellings(np.array(["m", "M", "f", "M"]), key).tolist()
    ['M', 'M', 'f', 'M']
    """
    codes, spellings = pd.factorize(cells.astype(object), sort=True)
    usual: dict[str, str] = {}
    for spelling in spellings[np.argsort(-np.bincount(codes), kind="stable")]:
        usual.setdefault(same(spelling), spelling)
    return np.array([usual[same(spelling)] for spelling in spellings], dtype=object)[codes]


def decimal_mark(cells: Iterable[object], otherwise: str = ".") -> str:
    """The mark that most of the numbers use. 1,234 shows nothing, as it may be a thousand and more."""
    commas = 0
    for cell in cells:
        if isinstance(cell, str) and looks_numeric(cell := cell.strip()) and not _UNCLEAR.fullmatch(cell):
            commas += ("," in cell) - ("." in cell)
    return "," if commas > 0 else "." if commas < 0 else otherwise


@dataclass(frozen=True)
class Reading:
    """A column read as numbers."""

    values: np.ndarray
    """NaN where a cell is missing or is no number."""
    kind: Kind
    stray: int | None = None
    """The position of the first cell that is neither a number nor missing."""
    percent: bool = False
    """Whether every number had a percent sign. 0.4% is read as 0.4."""


@dataclass(frozen=True)
class Notation:
    """How one table writes its numbers and missing values."""

    decimal: str = "."
    thousands: str | None = None
    missing: tuple[str, ...] = ()

    @cached_property
    def _missing(self) -> frozenset[str]:
        return frozenset(key(spelling) for spelling in (*MISSING, *self.missing))

    def codes(self, column: object) -> list[float]:
        """The numbers that stand for a missing value in the column: `-999` in all, `pitch=0` in one."""
        given = (spelling.rpartition("=") for spelling in self.missing)
        codes = (_code(number.strip()) for name, _, number in given if not name or key(name) == key(column))
        return [code for code in codes if code is not None]

    def is_missing(self, cell: object) -> bool:
        return key(cell) in self._missing

    def number(self, cell: object, grouped: bool = False) -> float | None:
        """The cell's number; NaN if it is missing; None if it is neither."""
        if isinstance(cell, float):
            return cell
        if isinstance(cell, Number) and looks_numeric(str(cell)):
            return float(str(cell))  # whatever the table's decimal mark; too large an int is infinite
        spelled = key(cell)
        if spelled in self._missing:
            return np.nan
        spelled = spelled.replace("−", "-").replace("’", "'")
        if groups := self._groups.fullmatch(spelled):
            mark = groups["mark"]
            if not (grouped or mark == self.thousands or mark in " '"):
                return None
            spelled = spelled.replace(mark, "")
        if self.decimal == ",":
            spelled = spelled.translate({ord(","): ".", ord("."): ","})
        return float(spelled) if _NUMBER.fullmatch(spelled) else TRUTH.get(spelled)

    @cached_property
    def _groups(self) -> re.Pattern[str]:
        marks = ",. '".replace(self.decimal, "")
        return re.compile(
            rf"[+-]?[1-9]\d{{0,2}}(?P<mark>[{marks}])\d{{3}}(?P<more>((?P=mark)\d{{3}})*([{self.decimal}]\d+)?)"
        )

    def read(self, column: pd.Series) -> Reading:
        """The column's numbers, and whether it is a column of numbers at all."""
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
            values = column.to_numpy(dtype=float)
        elif column.dtype.kind in "fiub":
            values = column.to_numpy(dtype=float, na_value=np.nan)
        else:
            return self._read_cells(column)
        return self._numbers(values, column.name)

    def _numbers(self, values: np.ndarray, name: object) -> Reading:
        if codes := self.codes(name):
            values = np.where(np.isin(values, codes), np.nan, values)
        empty = np.isnan(values[:1]).all() and np.isnan(values).all()
        return Reading(values, "empty" if empty else "numbers")

    def _read_cells(self, column: pd.Series) -> Reading:
        codes, cells = distinct(column)
        # Columns pasted together from two programs may each have their own mark.
        if (mark := decimal_mark(cells, self.decimal)) != self.decimal:
            return replace(self, decimal=mark)._read_cells(column)
        # 1,234 alone is ambiguous; 1,234.5 or 1,234,567 in the same column settles it.
        matches = (self._groups.fullmatch(cell.strip()) for cell in cells if isinstance(cell, str))
        grouped = any(match and match["more"] for match in matches)
        numbers = [self.number(cell, grouped) for cell in cells]
        values = np.array(numbers, dtype=float)[codes]
        stray = np.array([number is None for number in numbers], dtype=bool)[codes]
        if not stray.any():
            return self._numbers(values, column.name)
        if np.isnan(values).all() and (percentages := self._read_percentages(column, codes, cells)):
            return percentages
        first = int(stray.argmax())
        cell = cells[codes[first]]
        if looks_numeric(text(cell)) or np.isfinite(values).sum() >= stray.sum():
            return Reading(values, "numbers", first)
        dated = isinstance(cell, datetime.date | datetime.time | datetime.timedelta) or _DATE.fullmatch(
            text(cell)
        )
        return Reading(values, "dates" if dated else "text", first)

    def _read_percentages(self, column: pd.Series, codes: np.ndarray, cells: list[object]) -> Reading | None:
        if not all(_PERCENTAGE.fullmatch(text(cell)) or self.is_missing(cell) for cell in cells):
            return None
        numbers = np.array([text(cell).removesuffix("%") for cell in cells], dtype=object)
        reading = self._read_cells(pd.Series(numbers[codes], name=column.name))
        return replace(reading, percent=True) if reading.kind == "numbers" else None


def _code(spelling: str) -> float | None:
    """A number that stands for a missing value, such as -999."""
    return float(spelling.replace(",", ".")) if looks_numeric(spelling) else None
