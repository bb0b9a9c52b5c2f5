"""The covariates that a model needs: describing them for its card, and reading them from an input."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pdbench.audio.measurer import Measured
from pdbench.data import Dataset, extracted
from pdbench.data.cells import Notation, key, text, texts
from pdbench.data.covariates import UNKNOWN_SITE
from pdbench.data.limits import LARGEST_VALUE
from pdbench.data.table import Table
from pdbench.data.times import read_time
from pdbench.deploy.card import Covariate, ModelCard
from pdbench.errors import InputError, joined, unknown
from pdbench.methods.covariate_terms import MOST_LEVELS

Place = Callable[[int, str], str]
"""Names a cell, given its row's position and its column."""


def described(needed: Mapping[str, Sequence[str] | None], data: Dataset) -> list[Covariate]:
    """`needed` holds the levels that the model tells apart, or None for a number."""
    roles: dict[str, Any] = dict.fromkeys(extracted.PROPERTIES if data.extraction else (), "file")
    roles |= {data.time: "time", data.site: "site"}
    covariates = []
    for name, levels in needed.items():
        values = data.covariates[name].dropna()
        is_long = levels is not None and values.nunique() > MOST_LEVELS
        is_open = is_long or (levels is not None and name in roles)
        covariates.append(
            Covariate(
                name=name,
                levels=None if levels is None else sorted(levels if is_long else set(map(str, values))),
                accepts_other_levels=is_open,
                range=(values.min(), values.max()) if levels is None and len(values) else None,
                accepts_missing=is_open or len(values) < len(data.y),
                role=roles.get(name),
            )
        )
    return covariates


def from_table(table: Table, needed: Sequence[Covariate], place: Place | None = None) -> pd.DataFrame:
    """The covariates by name, in the card's own spellings."""
    if absent := [str(covariate) for covariate in needed if not table.match(covariate.name)]:
        raise InputError(
            f"the model also needs {joined(absent)}. Add a column of that name for each. "
            "For a folder, put them in its `manifest`."
        )
    columns = {covariate.name: _values(table, covariate, place or table.place) for covariate in needed}
    return pd.DataFrame(columns)


def from_rows(rows: pd.DataFrame, card: ModelCard, place: Place | None = None) -> pd.DataFrame:
    return from_table(_as_table(rows, card), card.covariates, place)


def of_recording(given: Mapping[str, Any], card: ModelCard, how: str) -> pd.DataFrame:
    """Those that must be given with a recording. `how` says how to give one, with {} for its name."""
    names = {key(covariate.name): covariate.name for covariate in card.asked}
    for stray in (name for name in given if key(name) not in names):
        cause = unknown("covariate", stray, names.values()) if names else "this model needs no covariates."
        raise InputError(f"{cause} Leave {str(stray)[:80]!r} out.")
    values = {names[key(name)]: [value] for name, value in given.items()}
    if absent := [covariate for covariate in card.asked if covariate.name not in values]:
        raise InputError(f"the model also needs {joined(map(str, absent))}. {how.format(absent[0].name)}")
    table = _as_table(pd.DataFrame(values, dtype=object), card)
    return from_table(table, card.asked, lambda row, name: f"the covariate {name!r}")


def with_file(given: pd.DataFrame, measured: Measured, card: ModelCard) -> pd.DataFrame:
    """What `of_recording` gave, and the covariates that the recording's file gives."""
    if not (names := [covariate.name for covariate in card.covariates if covariate not in card.asked]):
        return given
    properties = pd.DataFrame(
        [(measured.sample_rate, measured.codec, measured.seconds)], columns=extracted.PROPERTIES
    )
    return pd.concat([given, properties[names]], axis=1)


def _as_table(rows: pd.DataFrame, card: ModelCard) -> Table:
    return Table(rows.reset_index(drop=True), Notation(missing=tuple(card.data.missing)))


def _values(table: Table, covariate: Covariate, place: Place) -> pd.Series:
    column = str(table.match(covariate.name))
    cells = texts(table.frame[column])
    if covariate.levels is None:
        values, wrong = _numbers(table, column, covariate)
    else:
        levels = {key(level): level for level in covariate.levels}
        values = pd.Series(
            [None if table.notation.is_missing(cell) else levels.get(key(cell), cell) for cell in cells],
            dtype=str,
        )
        wrong = (values.notna() & ~values.isin(covariate.levels)).to_numpy() & (
            not covariate.accepts_other_levels
        )
    if wrong.any():
        row = int(wrong.argmax())
        raise InputError(
            f"{place(row, column)}: {text(cells[row])[:40]!r} cannot be used. Give {covariate.allowed}."
        )
    if values.hasnans and not covariate.accepts_missing:
        raise InputError(
            f"{place(int(values.isna().argmax()), column)}: the value is missing, and the model was neither trained "
            f"nor tested without it. Give {covariate.allowed}."
        )
    return values.fillna(UNKNOWN_SITE) if covariate.role == "site" else values


def _numbers(table: Table, column: str, covariate: Covariate) -> tuple[pd.Series, np.ndarray]:
    """The values, and a mask with at least the first cell that is no usable number."""
    times = read_time(table, column, None, required=False) if covariate.role == "time" else None
    reading = table.read(column)
    values = reading.values if times is None else times
    wrong = np.abs(values) > LARGEST_VALUE
    if times is None and reading.stray is not None:
        wrong[reading.stray] = True
    return pd.Series(values), wrong
