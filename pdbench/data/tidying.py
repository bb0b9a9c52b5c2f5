"""From a file's cells to a Table: remove whatever is not a recording or a column of the table."""

import numpy as np
import pandas as pd

from pdbench.data import limits
from pdbench.data.cells import Notation, decimal_mark, distinct, key, text
from pdbench.data.header import HEAD_ROWS, Header, Row, is_unnamed
from pdbench.data.source import Source
from pdbench.data.table import Table, blank
from pdbench.errors import InputError, listed

_MOST_CHANGED_NAMES = 2
"""In a row that still counts as a repeat of the header."""
_INDEX_NAMES = {"index", "level_0", "__index_level_0__"}


def tidy(frame: pd.DataFrame, header: Header, source: Source, decimal: str | None = None) -> Table:
    """Name the columns and remove what surrounds the table: empty rows and columns, a saved index."""
    limits.check_shape(*frame.shape)
    given = header.names + [""] * (frame.shape[1] - len(header.names))
    taken = set(given)
    stand_ins = (f"Unnamed: {position}" for position in range(len(given)))
    given = [
        name or (f"{new}.0" if new in taken else new) for name, new in zip(given, stand_ins, strict=True)
    ]
    if len(given) > frame.shape[1]:
        raise InputError(
            f"`columns` has more names than the table's {frame.shape[1]} columns. List one for each."
        )
    frame = frame.set_axis(given, axis=1)
    notes = list(header.notes)
    for row in header.rows:
        frame = _without_repeats_of(row, frame, notes)
    frame = _without_footnotes(_without_blank_rows(frame), notes)
    if frame.empty:
        raise InputError("there are no rows of data under the header. Check that it is the right file.")
    decimal = source.decimal or decimal or _decimal_mark(frame)
    notation = Notation(decimal, source.thousands, source.missing)
    if margins := [name for name in given if is_unnamed(name) and blank(frame[name]).all()]:
        frame = frame.drop(columns=margins)
    if indexes := _saved_indexes(frame, notation, source):
        notes.append(f"Left out as a saved row index: {listed(map(repr, indexes))}.")
        frame = frame.drop(columns=indexes)
    return Table(frame, notation, notes)


def _without_repeats_of(header_row: Row, frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Exports that were pasted together each bring their header."""
    named, dtypes = [at for at, name in enumerate(header_row) if name], frame.dtypes.tolist()
    most_misses = min(_MOST_CHANGED_NAMES, (len(named) - 1) // 2)
    if len(named) < 2 or sum(dtypes[at].kind in "fiub" for at in named) > most_misses:
        return frame
    names = [key(header_row[at]) for at in named]
    known, repeats, misses = set(names), np.arange(len(frame)), np.zeros(len(frame), dtype=int)
    for at in named:
        codes, cells = distinct(frame.iloc[repeats, at])
        misses[repeats] += np.array([key(cell) not in known for cell in cells], dtype=bool)[codes]
        if not len(repeats := repeats[misses[repeats] <= most_misses]):
            return frame
    for number, *row in frame.iloc[repeats, named].itertuples(name=None):
        for at, name, cell in zip(named, names, row, strict=True):
            if key(cell) not in (name, ""):
                raise InputError(
                    f"row {number} repeats the header, but has {text(cell)[:40]!r} in place of {header_row[at]!r}. "
                    "If the values below it stand under the right names, delete that row; if not, move them."
                )
    notes.append(f"Left out as a repeat of the header: row {listed(frame.index[repeats])}.")
    return frame.drop(index=frame.index[repeats])


def _without_blank_rows(frame: pd.DataFrame) -> pd.DataFrame:
    empty = np.arange(len(frame))
    for name in frame.columns:
        empty = empty[blank(frame[name].iloc[empty])]
        if not len(empty):
            break
    if not len(empty):
        return frame
    if empty[0] == len(frame) - len(empty):
        return frame.iloc[: empty[0]]  # no copy
    return frame.drop(index=frame.index[empty])


def _without_footnotes(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop the last rows while each is a lone remark: a cell of several words, and nothing else."""
    end = len(frame)
    while frame.shape[1] > 2 and end > max(1, len(frame) - 20):
        cells = [spelled for cell in frame.iloc[end - 1] if (spelled := text(cell))]
        if len(cells) > 1 or not (" " in cells[0] or cells[0].startswith("#")):
            break
        end -= 1
    if end < len(frame):
        notes.append(f"Left out as a remark under the table: row {listed(frame.index[end:])}.")
    return frame.iloc[:end]


def _decimal_mark(frame: pd.DataFrame) -> str:
    """For the numbers that a workbook or a DataFrame holds as text."""
    head = frame.iloc[:HEAD_ROWS].select_dtypes(exclude=["number", "bool"])
    return decimal_mark(head.to_numpy(object).flat)


def _saved_indexes(frame: pd.DataFrame, notation: Notation, source: Source) -> list[str]:
    """The leading columns of whole numbers that pandas or R added when saving."""
    wanted = {key(name) for name in source.named_columns}
    indexes = []
    for name in frame.columns:
        if not is_unnamed(name) and key(name) not in _INDEX_NAMES:
            break
        values = notation.read(frame[name]).values
        counts = (values == np.floor(values)).all() and (is_unnamed(name) or pd.Index(values).is_unique)
        if counts and key(name) not in wanted:
            indexes.append(name)
    return indexes
