"""Who each row is a recording of."""

import numpy as np
import pandas as pd

from pdbench.data.cells import key, texts
from pdbench.data.labels import UNLABELLED
from pdbench.data.source import Source
from pdbench.data.table import Table, extract
from pdbench.errors import InputError, listed


def read_subjects(table: Table, column: str | None, source: Source, y: np.ndarray) -> np.ndarray:
    """Per row: the subject's id, as text. Only an empty cell is missing: NA may be someone's initials."""
    if column is None:
        rows = range(len(y)) if table.rows is None else table.rows.tolist()
        digits = len(str(rows[-1]))
        return np.array([f"{source.subject_prefix}row{row:0{digits}}" for row in rows], dtype=object)
    ids = texts(table.frame[column])
    if (nameless := (ids == "") & (y >= 0)).any():
        raise InputError(
            f"column {column!r} has no subject id in {table.row_numbers(nameless)}. "
            "Give every row its id, merged cells too, or delete those rows."
        )
    if source.subject_pattern is not None:
        ids = _matched(ids, source.subject_pattern, table, column, y >= 0)
    if key(column) not in map(key, source.keep):
        _refuse_respelled(pd.unique(ids[y >= 0]), column)
    _refuse_two_labels(ids, y, table)
    return source.subject_prefix + ids if source.subject_prefix else ids


def _matched(cells: np.ndarray, pattern: str, table: Table, column: str, used: np.ndarray) -> np.ndarray:
    ids = extract(cells, pattern)
    if (unmatched := (ids == "") & used).any():
        first = int(unmatched.argmax())
        raise InputError(
            f"{table.place(first, column)}: the subject's pattern '{pattern}' finds no id in "
            f"{cells[first][:80]!r}. Correct the value or the pattern."
        )
    return ids


def _refuse_respelled(ids: np.ndarray, column: str) -> None:
    """Taken as two people, s01 and S01 could land on both sides of a split."""
    seen: dict[str, str] = {}
    for spelled in ids:
        first = seen.setdefault("".join(spelled.casefold().split()), spelled)
        if first != spelled:
            raise InputError(
                f"the subject ids {first!r} and {spelled!r} differ only in case or spacing. If they are one "
                f"person, spell them alike; if not, add {column!r} to `keep`."
            )


def _refuse_two_labels(ids: np.ndarray, y: np.ndarray, table: Table) -> None:
    known = (y != UNLABELLED) & (ids != "")
    counts = pd.Series(y[known]).groupby(ids[known], sort=False).nunique()
    if len(mixed := counts.index[counts > 1]):
        raise InputError(
            f"a subject has one label, but there are two for {listed(map(repr, mixed))} (for the first, see "
            f"{table.row_numbers(ids == mixed[0])}). Correct the labels or, if each class is numbered "
            "on its own, give different people different ids."
        )
