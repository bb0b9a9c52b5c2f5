"""Add the columns of other tables. The first table keeps its rows, each once and in its order."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pdbench.data import limits
from pdbench.data.cells import meaning, texts
from pdbench.data.header import is_unnamed
from pdbench.data.reader import about, read_table
from pdbench.data.source import Join, Layout, Source
from pdbench.data.table import Origin, Table, extract
from pdbench.errors import InputError, counted, listed
from pdbench.runtime.paths import expanded

_NO_ROW = -1


def join_all(
    table: Table,
    source: Source,
    file: Path | None,
    frames: Mapping[str, pd.DataFrame | Path],
    as_text: bool = False,
) -> Table:
    """The table with every `join`. `file` is where it came from; `frames` has the tables that paths stand for."""
    for join in source.join:
        with about(f"`join`, {join.title}"):
            given = file if join.path is None else frames.get(join.path, expanded(join.path))
            if given is None:
                raise InputError("the first table is not a workbook. Give the workbook's `path` too.")
            layout = {name: getattr(join, name) for name in Layout.model_fields}
            other = read_table(given, source.model_copy(update=layout | {"join": (join,)}), as_text)
            table.notes += [f"In {join.title}: {note}" for note in other.notes]
            partners, keys = _by_row(table, other) if join.is_by_row else _by_key(table, other, join, source)
            table = _with_columns(table, other, partners, keys, join)
    return table


def _by_row(table: Table, other: Table) -> tuple[np.ndarray, list[str]]:
    if len(other.frame) != len(table.frame):
        raise InputError(
            f"it has {counted(len(other.frame), 'row')} and the first table has {len(table.frame):,}, so they "
            "cannot be matched line by line. Set `by` to a column that both have."
        )
    # An empty row is removed on reading, which would move the rows below it against the other table's.
    steps, other_steps = np.diff(table.frame.index), np.diff(other.frame.index)
    if (steps != other_steps).any() and np.ptp(steps) + np.ptp(other_steps) > 0:
        raise InputError(
            "it and the first table have empty rows in different places, so it is not clear which lines belong "
            "together. Delete the empty rows, or set `by` to a column that both have."
        )
    return np.arange(len(table.frame)), []


def _by_key(table: Table, other: Table, join: Join, source: Source) -> tuple[np.ndarray, list[str]]:
    """For each row, the position of its partner in the other table; and that table's columns that matched them."""
    names = join.by or ((source.subject_column,) if source.subject_column else ())
    if not names:
        raise InputError("there is no subject column to match on. Set `by` to a column, or to `row`.")
    if not join.by and not other.match(names[0]):
        raise InputError(
            f"it has no column {names[0]!r}. Set `by` to its column of subject ids, or to `row` to match line by "
            f"line. Its columns are: {listed(other.frame, 30)}."
        )
    columns = [other.find(name, "by") for name in names]
    other_cells = [texts(other.frame[column]) for column in columns]
    if join.by and (len(names) > 1 or table.match(names[0]) or not source.subject_column):
        cells = [texts(table.frame[table.find(name, "by")]) for name in names]
    else:
        cells = [_subject_ids(table, source)]
        if not join.by:  # the other table may hold the ids alone, or whole names as the first table does
            ids = extract(other_cells[0], source.subject_pattern)
            other_cells = [np.where(np.isin(other_cells[0], cells[0]) | (ids == ""), other_cells[0], ids)]
    keys, other_keys = _keys(cells), _keys(other_cells)
    keyed = np.flatnonzero(np.all([column != "" for column in other_cells], axis=0))
    if (repeated := other_keys[keyed].duplicated()).any():
        first = other_keys[keyed][repeated][0]
        raise InputError(
            f"{other.row_numbers(other_keys.isin([first]))} all have {first!r} in {listed(map(repr, columns))}, so "
            "the join would repeat rows. Keep one of them, list more columns under `by`, or set `by: row`. If "
            "this table holds the recordings, make it the `path` and join the other."
        )
    partners = np.append(keyed, _NO_ROW)[other_keys[keyed].get_indexer(keys)]
    alone = partners == _NO_ROW
    if alone.all() or (alone.any() and not join.partial):
        fix = "Spell them alike in both tables, or correct `by`."
        if not alone.all():
            fix = "Add them, or set `partial: true` in this join to leave its columns empty there."
        raise InputError(
            f"it has no row for {listed(map(repr, keys[alone].unique()))} (the first table's "
            f"{table.row_numbers(alone)}). Its values in {listed(map(repr, columns))} are "
            f"{listed(map(repr, other_keys), 4)}. {fix}"
        )
    if alone.any():
        table.notes.append(f"{join.title} has nothing for {counted(int(alone.sum()), 'row')}.")
    if len(unused := np.setdiff1d(np.arange(len(other_keys)), partners)):
        table.notes.append(
            f"Not used, as the first table does not have them: {counted(len(unused), 'row')} of {join.title} "
            f"({listed(map(repr, other_keys[unused]))})."
        )
    return partners, columns


def _subject_ids(table: Table, source: Source) -> np.ndarray:
    if (column := table.match(str(source.subject_column))) is None:
        raise InputError(
            f"the first table has no column {source.subject_column!r}. Correct `subject`, or set `by` to a column "
            f"that both have, or to `row`. Its columns are: {listed(table.frame, 30)}."
        )
    return extract(texts(table.frame[column]), source.subject_pattern)


def _keys(cells: list[np.ndarray]) -> pd.Index:
    return pd.Index(cells[0], dtype=object) if len(cells) == 1 else pd.MultiIndex.from_arrays(cells)


def _with_columns(table: Table, other: Table, partners: np.ndarray, keys: list[str], join: Join) -> Table:
    chosen = {name for pattern in join.only for name in other.find_all(pattern, "only")}
    names = [name for name in other.frame.columns if name not in keys and (name in chosen or not chosen)]
    limits.check_shape(len(table.frame), table.frame.shape[1] + len(names))
    frame = other.frame[names].reset_index(drop=True).reindex(partners).set_axis(table.frame.index)
    numbers = pd.Series(other.frame.index[partners], table.frame.index)[partners != _NO_ROW]
    origin = Origin(join.title, other.notation, numbers)
    added = Table(frame, other.notation, origins=dict.fromkeys(names, origin))
    shared = {name: column for name in names if (column := table.match(name))}
    for name, column in shared.items():
        _refuse_different(table, column, added, name, partners != _NO_ROW)
    return replace(
        table,
        frame=pd.concat([table.frame, frame.drop(columns=list(shared))], axis=1),
        origins=table.origins | {name: origin for name in names if name not in shared},
        disposable=False,
    )


def _refuse_different(table: Table, column: str, added: Table, name: str, matched: np.ndarray) -> None:
    """A column that both tables have is kept once, so it must be the same in both."""
    cells, other_cells = texts(table.frame[column]), texts(added.frame[name])
    for row in np.flatnonzero(matched & (cells != other_cells)).tolist():
        pair = cells[row], other_cells[row]
        if meaning(pair[0]) != meaning(pair[1]) and not all(map(table.notation.is_missing, pair)):
            fix = (
                "Name that column in one of them."
                if is_unnamed(name)
                else "If it is another measure, rename it."
            )
            raise InputError(
                f"both tables have a column {name!r}, and it differs: {pair[0][:40]!r} in the first table's "
                f"{table.row_numbers(row)}, and {pair[1][:40]!r} in {added.place(row, name)}. Check that the rows "
                f"belong together. {fix}"
            )
