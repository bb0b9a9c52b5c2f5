"""The rows that `where` keeps, and their description in words."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pdbench.data.cells import meaning, text, texts
from pdbench.data.source import Condition, Range
from pdbench.data.table import Table
from pdbench.data.wildcards import Names, has_wildcard
from pdbench.errors import InputError, counted, listed


def select_rows(table: Table, where: Mapping[str, Condition]) -> tuple[Table, str]:
    """The rows that meet every condition, and the conditions in the table's own spelling."""
    if not where:
        return table, ""
    kept, phrases = np.ones(len(table.frame), dtype=bool), []
    for name, condition in where.items():
        column = table.find(name, "where")
        if isinstance(condition, Range):
            meets, phrase = _in_range(table, column, condition)
        else:
            meets, phrase = _with_values(table, column, condition)
        kept &= meets
        phrases.append(phrase)
    subset = ", ".join(phrases)
    if not kept.any():
        raise InputError(f"`where`: no row meets all of its conditions ({subset}). Remove or widen one.")
    if kept.all():
        return table, subset
    table.notes.append(f"Used {kept.sum():,} of {counted(len(kept), 'row')}: those with {subset}.")
    return table.take(kept), subset


def complete_rows(table: Table, required: Sequence[str]) -> Table:
    """The rows that have a value in each of these columns."""
    for column in (column for pattern in required for column in table.find_all(pattern, "require")):
        reading = table.read(column)
        empty = np.isnan(reading.values)
        if reading.stray is not None:
            empty &= [table.notation.is_missing(cell) for cell in texts(table.frame[column])]
        if empty.all():
            raise InputError(
                f"`require`: no row is left that has a value in {column!r}. Remove it from there."
            )
        if empty.any():
            table.notes.append(f"Left out {counted(int(empty.sum()), 'row')} with no value in {column!r}.")
            table = table.take(~empty)
    return table


def _with_values(table: Table, column: str, values: tuple[str, ...]) -> tuple[np.ndarray, str]:
    codes, cells = pd.factorize(texts(table.frame[column]))
    spellings: dict[str, list[str]] = {}
    for cell in cells:
        spellings.setdefault(meaning(cell), []).append(cell)
    names, chosen, words = Names(cells), set(), []
    for value in values:
        equal = spellings.get(meaning(value), [])
        if not (found := equal or (names.matching(value) if has_wildcard(value) else [])):
            raise InputError(
                f"`where`: no row has {value!r} in column {column!r}. "
                f"Its values are {listed(map(repr, sorted(cells)), 30)}."
            )
        chosen.update(found)
        words.append((min(equal) or "empty") if equal else value)
    return np.array([cell in chosen for cell in cells])[
        codes
    ], f"{column} = {' or '.join(dict.fromkeys(words))}"


def _in_range(table: Table, column: str, limits: Range) -> tuple[np.ndarray, str]:
    reading = table.read(column)
    if reading.stray is not None:
        cell = text(table.frame[column].iloc[reading.stray])[:40]
        raise InputError(
            f"`where`: {table.place(reading.stray, column)}: {cell!r} is not a number, so `min` and `max` "
            "cannot apply. Correct it, or list the values to use."
        )
    if limits.max is None:
        meets, words = reading.values >= limits.min, f"{text(limits.min)} or more"
    elif limits.min is None:
        meets, words = reading.values <= limits.max, f"{text(limits.max)} or less"
    else:
        meets = (reading.values >= limits.min) & (reading.values <= limits.max)
        words = f"{text(limits.min)} to {text(limits.max)}"
    known = reading.values[~np.isnan(reading.values)]
    if not meets.any():
        there = f"Its values run from {known.min():g} to {known.max():g}." if len(known) else "It is empty."
        raise InputError(f"`where`: no row has {words} in column {column!r}. {there}")
    if unknown := len(meets) - len(known):
        table.notes.append(
            f"Left out {counted(unknown, 'row')} with no value in {column!r}, which `where` needs."
        )
    return meets, f"{column} {words}"
