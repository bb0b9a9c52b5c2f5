"""CSV, TSV and other text tables: work out the layout from the first rows, then let pandas parse."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from pdbench.data import limits
from pdbench.data.cells import MISSING, decimal_mark, key, looks_numeric, text
from pdbench.data.header import HEAD_ROWS, find_header
from pdbench.data.source import Source
from pdbench.data.table import Table, blank
from pdbench.data.tidying import tidy
from pdbench.errors import InputError

# Where two split the rows equally well the earlier wins: a comma may be decimal, a space padding.
_SEPARATORS = "\t;|, "
ARFF_FIX = "Save it as CSV: openSMILE writes that with -csvoutput, and Weka under Save."
_SAMPLE_CELLS = 20_000
_QUOTING = 'Check the separators and quotation marks (") there.'
# Spellings that pandas handles itself; any other is caught, more slowly, by `Notation.read`.
_MISSING = sorted({form for spelling in MISSING for form in (spelling, spelling.lower(), spelling.upper())})


def read_delimited(path: Path, source: Source, as_text: bool) -> Table:
    try:
        return _read(path, source, as_text)
    except UnicodeError:
        raise InputError(
            f"it is not plain {source.encoding} text. Save it as CSV UTF-8, or set `encoding`: "
            "Excel on Windows writes cp1252 for 'CSV' and utf-16 for 'Unicode Text'."
        ) from None
    except (csv.Error, pd.errors.ParserError) as error:
        if uneven := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error)):
            raise _uneven(int(uneven[2]), int(uneven[3]), int(uneven[1])) from None
        raise InputError(f"it cannot be split into cells ({str(error).strip()}). {_QUOTING}") from None


def _read(path: Path, source: Source, as_text: bool) -> Table:
    lines = _head(path, source.encoding)
    if not (source.columns or source.header) and any(line.lower().startswith("@relation") for line in lines):
        raise InputError(f"it is an ARFF file, which pdbench does not read. {ARFF_FIX}")
    wanted = {key(name) for name in source.text_columns}
    separator = source.separator or _separator(lines, {name for name in wanted if not looks_numeric(name)})
    head = [[text(cell) for cell in row] for row in _split(lines, separator)]
    if head and head[0] and head[0][0].lower().startswith("sep="):
        head[0] = []
    limits.check_shape(0, max(map(len, head), default=0))
    header = find_header(head, source)
    names, start = header.names, header.start
    body = [row for row in head[start:] if any(row)]
    if not source.columns and _has_row_names(names, body):
        names = ["", *names]
        header = replace(header, names=names, rows=())
    width = max(len(row) for row in (*head[start:], names))
    if source.columns and body and len(names) > len(body[0]):
        raise InputError(f"`columns` has {len(names)} names for {len(body[0])} columns. List one for each.")
    for number, row in enumerate(head[start:], start + 1):
        if any(row[len(names) :]):
            raise _uneven(number, len(row), len(names))
    _check_size(path, width)

    sample = islice((cell for row in body for cell in row), _SAMPLE_CELLS)
    decimal = source.decimal or decimal_mark(sample)
    spelled = {at for at, name in enumerate(names) if as_text or key(name or f"Unnamed: {at}") in wanted}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # `Notation.read` names the stray cell
        frame = pd.read_csv(
            path.resolve(),
            sep=r"\s+" if separator == " " else separator,
            header=None,
            names=range(width),
            skiprows=start,
            skip_blank_lines=False,
            skipinitialspace=any(f"{separator} " in line for line in lines),
            converters=dict.fromkeys(spelled, str),  # with `dtype`, the numbers would not share one array
            keep_default_na=False,
            na_values={at: _MISSING for at in range(width) if at not in spelled},  # type: ignore[misc]
            decimal=decimal,
            encoding=source.encoding,
            compression=None,
            float_precision=_exact_parser(path, source.encoding),
        )
    frame.index = pd.RangeIndex(start + 1, start + 1 + len(frame))
    table = tidy(frame, header, source, decimal)
    # pandas pads a short row, which would put values under the wrong names. Padding shows in the last column.
    last = max((at for at, name in enumerate(names) if name), default=0)
    if len(suspects := table.frame.index[blank(frame[last].loc[table.frame.index])]):
        _refuse_short_rows(_lines(path, source.encoding), separator, set(suspects), last + 1)
    table.disposable = True
    return table


def _exact_parser(path: Path, encoding: str) -> Literal["round_trip"] | None:
    """Before 3.1, pandas gets a number's last digit wrong by default, and ends a number at a zero byte."""
    if tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1):
        return None
    for _ in _lines(path, encoding):  # which refuses zero bytes
        pass
    return "round_trip"


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with path.open(encoding=encoding, newline="") as file:
        while line := file.readline(limits.LINE_CHARACTERS + 1):
            limits.check(
                len(line), limits.LINE_CHARACTERS, "or more characters in a line", "Keep fewer columns."
            )
            if "\0" in line:
                raise UnicodeError  # UTF-16 with no byte-order mark, or no text at all
            yield line.removeprefix("\ufeff")


def _head(path: Path, encoding: str) -> list[str]:
    """The first lines; fewer of them when they are long."""
    head: list[str] = []
    size = 0
    for line in islice(_lines(path, encoding), HEAD_ROWS):
        head.append(line)
        size += len(line)
        if size > 2**18 and len(head) >= 20:
            break
    return head


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str], wanted: set[str]) -> str:
    """The one that Excel's `sep=` line declares, or else that gives the most rows one width.

    One that splits a row into the `wanted` column names goes before any that does not.
    """
    if lines and (declared := re.match(r'"?sep=([\t;|, ])', lines[0], re.IGNORECASE)):
        return declared[1]
    agreeing, naming = dict.fromkeys(_SEPARATORS, 0), []
    for separator in _SEPARATORS:
        with suppress(csv.Error):
            rows = [row for row in _split(lines, separator) if len(row) > 1]
            agreeing[separator] = max(Counter(map(len, rows)).values(), default=0)
            # Spaces would also find the names among the words of a title.
            if wanted and separator != " " and any(wanted <= set(map(key, row)) for row in rows):
                naming.append(separator)
    # Spaces and commas also occur in titles and within cells, so they must win clearly.
    best = max(naming or _SEPARATORS, key=lambda mark: agreeing[mark] * {" ": 0.5, ",": 0.7}.get(mark, 1))
    # A header that only spaces can split means that the commas below it are decimal.
    spaced = not naming and best == "," and agreeing[" "] > agreeing[","] and "," not in lines[0]
    return " " if spaced else best


def _has_row_names(names: list[str], body: list[list[str]]) -> bool:
    """R's write.table numbers the rows and leaves that column out of the header."""
    numbered = all(len(row) == len(names) + 1 and row[0].isdigit() for row in body)
    return numbered and any(row[-1] for row in body) and len({row[0] for row in body}) == len(body)


def _check_size(path: Path, width: int) -> None:
    feeds = returns = 0
    buffer = np.empty(2**19, dtype=np.uint8)
    with path.open("rb", buffering=0) as file:
        while count := file.readinto(buffer.data):
            feeds += int(np.count_nonzero(buffer[:count] == ord("\n")))
            returns += int(np.count_nonzero(buffer[:count] == ord("\r")))
    rows = max(feeds, returns)
    limits.check_shape(rows, width)
    # A whole row takes at least a byte a cell, while pandas spends memory on every cell of an empty one.
    if rows * width > 2 * path.stat().st_size + 2_000_000:
        raise InputError(f"most of its {rows:,} lines are empty or cut short. Delete them.")


def _refuse_short_rows(lines: Iterable[str], separator: str, suspects: set[int], width: int) -> None:
    remaining = iter(lines)
    for number, line in enumerate(islice(remaining, max(suspects)), 1):
        quotes = line.count('"', 0, line.rfind('"') + 1)
        if number not in suspects and not quotes % 2:
            continue
        if quotes or separator == " ":
            # The reader takes further lines only while a quoted cell is open.
            cells = len(next(_split(chain([line], remaining), separator)))
        else:
            cells = line.count(separator) + 1
        if number in suspects and cells < width:
            raise _uneven(number, cells, width)


def _uneven(row: int, cells: int, width: int) -> InputError:
    return InputError(f"row {row} has {cells} cells, but there are {width} column names. {_QUOTING}")
