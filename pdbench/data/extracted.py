"""A table of extracted measures, fresh or read back from its file: the columns beside them, and their roles."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pdbench.audio import MEASURES, length
from pdbench.audio.choice import CHANNEL, column_prefix
from pdbench.audio.extraction import ONE_TASK, Record, extractors_in, tasks_in
from pdbench.audio.extractors.channel import MEASURES as CHANNEL_MEASURES
from pdbench.audio.tasks import VOWEL
from pdbench.data.cells import key, texts
from pdbench.data.dataset import Dataset
from pdbench.data.roles import part_of
from pdbench.data.source import Source
from pdbench.data.subset import select_rows
from pdbench.data.table import Table
from pdbench.data.tasks import TASK, task_names
from pdbench.errors import InputError, listed

FILE = "file"
DURATION = "duration_s"
PROPERTIES = ("sample_rate_hz", "codec", DURATION)
"""Of the file as it was recorded. They are covariates: one that separates the classes is an artefact."""
VOICED = "voiced_s"
"""How long the voice lasts. It only serves to find short takes, and a table may lack it."""
FACTS = (*PROPERTIES, VOICED)
EXTRACTOR = "extractor"
_MAKER = "pdbench"
SIGN = f"{_MAKER} version="
_STAMP = re.compile(
    rf"{_MAKER} version=(?P<version>\d+) sample_rate=(?P<sample_rate>\d+) "
    r"pitch_floor=(?P<pitch_floor>\d+\.\d+) pitch_ceiling=(?P<pitch_ceiling>\d+\.\d+)(?: (?P<more>\{.*\}))?"
)


def lengths_in(table: Table) -> np.ndarray:
    """Per row: the seconds of voice, and those of the file. NaN where the table does not say."""
    columns = (table.match(name) for name in (VOICED, DURATION))
    unknown = np.full(len(table.frame), np.nan)
    return np.column_stack([table.read(column).values if column else unknown for column in columns])


def lengths_of(data: Dataset) -> np.ndarray:
    """As `lengths_in`, for each of a dataset's recordings."""
    return np.full((len(data.y), 2), np.nan) if data.lengths is None else data.lengths


def feature_sets(columns: Iterable[str], extraction: Record) -> dict[str, tuple[str, ...]]:
    """By extractor: those of the columns that it gives."""
    columns, sets = list(columns), {}
    for label in extractors_in(extraction):
        prefix = key(column_prefix(label))
        if own := [
            name for name in columns if (key(name).startswith(prefix) if prefix else key(name) in MEASURES)
        ]:
            sets[label] = tuple(own)
    return sets


def channel_columns(columns: Iterable[str]) -> list[str]:
    """Those that describe the recording's channel, and not the voice."""
    return [name for name in columns if key(name).startswith(column_prefix(CHANNEL))]


def channel_in(table: Table) -> np.ndarray | None:
    """Per row: the values of the extractor `channel`, if the table has them all."""
    columns = [table.match(column_prefix(CHANNEL) + name) for name in CHANNEL_MEASURES]
    if not all(columns):
        if channel_columns(table.frame.columns):
            table.notes.append(
                "There is no channel baseline, as some of its columns were renamed or removed."
            )
        return None
    return np.column_stack([table.read(str(column)).values for column in columns]) + 0.0


def stamp(extraction: Record) -> str:
    """The `extractor` cell. Each row has its own, so it outlasts sorting, filtering and joining."""
    more = {name: value for name, value in extraction.items() if isinstance(value, dict)}
    numbers = (f"{name}={value}" for name, value in extraction.items() if name not in more)
    return " ".join([_MAKER, *numbers, json.dumps(more) if more else ""]).strip()


def extraction_of(table: Table) -> dict[str, Any] | None:
    """The extractor's version and settings; None for a table that it did not make."""
    if (column := table.match(EXTRACTOR)) is None:
        return None
    stamps = pd.unique(texts(table.frame[column]))
    if not any(cell.startswith(SIGN) for cell in stamps):
        return None
    if len(stamps) > 1:
        raise InputError(
            f"its rows were not measured alike ({listed(map(repr, stamps), 3)}), and a model could learn that. "
            "Extract all the recordings in one go."
        )
    try:
        return read_stamp(stamps[0])
    except (ValueError, TypeError, LookupError, AttributeError):
        raise InputError(
            f"column {column!r} was changed, or a newer pdbench wrote it. Extract again."
        ) from None


def read_stamp(cell: str) -> dict[str, Any]:
    if not (found := _STAMP.fullmatch(cell)):
        raise ValueError(cell)
    numbers = found.groupdict()
    record = json.loads(numbers.pop("more") or "{}")
    names = [item["name"] for item in extractors_in(record).values()]
    if not all(isinstance(name, str) for name in (*names, *tasks_in(record).values())):
        raise ValueError(cell)
    return {name: float(value) if "." in value else int(value) for name, value in numbers.items()} | record


def with_defaults(table: Table, source: Source) -> Source:
    """Columns named `label`, `subject` and `task` are those, unless the settings name others."""
    absent = [role for role in ("label", "subject") if getattr(source, role) is None]
    # A table that was measured without tasks may have a column of that name with another meaning.
    if source.task is None and ONE_TASK not in tasks_in(extraction_of(table) or {"tasks": {}}):
        absent.append(TASK)
    return source.model_copy(update={role: table.match(role) for role in absent})


def with_roles(table: Table, source: Source, trained_on: Sequence[str]) -> Source:
    """The measures are the features. Another column is one if `keep` or `only` names it, or it was `trained_on`."""
    kinds, tasks = tasks_in(extraction_of(table) or {}), _tasks(table, source)
    for task, kind in kinds.items():
        if kind == VOWEL:
            _refuse_short(
                table, np.where((tasks == task) | (task == ONE_TASK), lengths_in(table)[:, 0], np.nan)
            )
    measures = [
        name
        for names in feature_sets(table.frame.columns, extraction_of(table) or {}).values()
        for name in names
    ]
    given = {key(name) for name in (*source.text_columns, *source.drop, *source.covariates)}
    recorded = [name for name in (*PROPERTIES, EXTRACTOR) if table.match(name)]
    features = {key(name) for name in (*measures, *source.keep, *source.only, *trained_on)} - {
        FILE,
        *recorded,
    }
    # A passage lasts longer for a slow speaker, so its duration would put the voice into the covariates.
    chosen = _tasks(select_rows(replace(table, notes=[]), source.where)[0], source)
    only_vowels = {kinds.get(task) for task in chosen} == {VOWEL} or set(kinds.values()) == {VOWEL}
    of_voice = () if only_vowels else (DURATION,)
    covariates = [name for name in recorded if name not in (EXTRACTOR, *of_voice, *given)]
    unused = [name for name in table.frame.columns if key(name) not in {*given, *features, *covariates}]
    expected = {
        FILE,
        VOICED,
        EXTRACTOR,
        *of_voice,
        *map(key, (*source.where, *channel_columns(table.frame.columns))),
    }
    expected.update(key(name) for pattern in source.drop for name in table.find_all(pattern, "drop"))
    if others := [name for name in unused if key(name) not in expected]:
        table.notes.append(
            f"Not used, as they are not voice measures: {listed(map(repr, others))}. "
            "List them under `covariates`, or under `keep` to make them features."
        )
    changes = {
        "covariates": (*source.covariates, *covariates),
        "drop": (*source.drop, *unused),
        "keep": (*source.keep, *recorded),
    }
    return source.model_copy(update=changes)


def _tasks(table: Table, source: Source) -> np.ndarray:
    """Per row. Rows of different kinds of task have different features, so they must be told apart."""
    kinds = tasks_in(extraction_of(table) or {})
    if part := part_of(table, source.task, TASK):
        return task_names(part.cells(table), table)
    if len(set(kinds.values())) > 1:
        raise InputError(
            f"its rows are of the tasks {listed(kinds)}. Set `task` to the column that says which."
        )
    return np.full(len(table.frame), next(iter(kinds)), object)


def _refuse_short(table: Table, voiced_seconds: np.ndarray) -> None:
    """`extract` leaves such takes out, but tables that were extracted apart may have been put together."""
    known = voiced_seconds[np.isfinite(voiced_seconds)]
    if len(known) and (short := voiced_seconds < (least := length.least_in_cohort(known))).any():
        raise InputError(
            f"{table.row_numbers(short)}: too short: a take needs {least:.2f} s of voice to be compared with the "
            f"other recordings, and {VOICED!r} is less. Remove such rows, or record those takes again."
        )
