"""Who each row is a recording of."""

import numpy as np
import pandas as pd

from pdbench.data.cells import key, texts
from pdbench.data.source import Source
from pdbench.data.table import Table, extract
from pdbench.errors import InputError, listed, unknown


def read_subjects(
    table: Table, column: str | None, source: Source, *, used: np.ndarray | None = None
) -> np.ndarray:
    """Per row: the subject's id, as text. Only an empty cell is missing: NA may be someone's initials.

    Only the rows in the mask `used` need an id.
    """
    used = np.ones(len(table.frame), dtype=bool) if used is None else used
    if column is None:
        rows = range(len(used)) if table.rows is None else table.rows.tolist()
        digits = len(str(rows[-1]))
        return np.array([f"{source.subject_prefix}row{row:0{digits}}" for row in rows], dtype=object)
    ids = texts(table.frame[column])
    if (nameless := (ids == "") & used).any():
        raise InputError(
            f"column {column!r} has no subject id in {table.row_numbers(nameless)}. "
            "Give every row its id, merged cells too, or delete those rows."
        )
    if source.subject_pattern is not None:
        ids = _matched(ids, source.subject_pattern, table, column, used)
    if key(column) not in map(key, source.keep):
        _refuse_respelled(pd.unique(ids[used]), column)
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


def without_excluded(table: Table, column: str | None, source: Source) -> Table:
    """The table without the rows of the subjects under `exclude`."""
    if not source.exclude:
        return table
    if column is None:
        raise InputError("`exclude` lists subject ids, and `subject` is none. Choose the rows with `where`.")
    ids = extract(texts(table.frame[column]), source.subject_pattern)
    for absent in (name for name in source.exclude if name not in ids):
        raise InputError(f"`exclude`: {unknown('subject', absent, pd.unique(ids))}")
    if (excluded := np.isin(ids, source.exclude)).all():
        raise InputError("`exclude` lists every subject. Remove some from it.")
    table.notes.append(f"Left out the subjects under `exclude`: {listed(map(repr, source.exclude))}.")
    return table.take(~excluded)
