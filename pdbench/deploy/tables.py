"""A table of features to predict from, through the same reader as a table to train on."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pdbench.audio.extraction import measured_alike
from pdbench.data import Dataset, Source, extracted
from pdbench.data.assembly import match_features
from pdbench.data.cases import case_names, read_cases
from pdbench.data.cells import Notation, looks_numeric, text, texts
from pdbench.data.renaming import with_new_names
from pdbench.data.request import request
from pdbench.data.roles import Part
from pdbench.data.source import ColumnPattern, column_of
from pdbench.data.subjects import read_subjects
from pdbench.data.table import Table
from pdbench.data.tasks import TASK
from pdbench.deploy import covariates
from pdbench.deploy.card import ModelCard
from pdbench.deploy.model_input import ModelInput, check_values
from pdbench.deploy.tasks import tasks_in, used_rows
from pdbench.errors import InputError, listed

SUBJECT = "subject"


def read(given: Any, card: ModelCard, settings: Mapping[str, Any]) -> ModelInput:
    """A file, a DataFrame or a public table. `settings` are those of `pdbench.load`; no label is needed."""
    return from_table(*opened(given, card, settings), card)


def opened(given: Any, card: ModelCard, settings: Mapping[str, Any]) -> tuple[Table, Source]:
    """The table as it is read for this model, and the settings that name its subjects."""
    missing = Source.checked({"missing": settings.get("missing")}).missing
    settings = {"case": _trained_case(card), **settings, "missing": (*card.data.missing, *missing)}
    asked = request(given, settings)
    refuse_where(settings)
    if asked.source.subject is not None:
        return asked.read(), asked.source
    # The reader must know the subject's column to keep 007 apart from 7, so each guess is a reading.
    for subject in _likely_subjects(card):
        source = (asked := request(given, {**settings, "subject": subject})).source
        table = asked.read()
        if table.match(str(source.subject_column)):
            return table, source
        if not table.match(SUBJECT):
            break
    return table, source.model_copy(update={"subject": "none"})


def refuse_where(settings: Mapping[str, Any]) -> None:
    """A prediction is given for each row, in order. The training data's `where` and `join` never apply."""
    for name in filter(settings.get, ("where", "exclude")):
        raise InputError(
            f"`{name}` chooses rows to train or test on, and a model scores every row. Leave it out."
        )


def from_table(table: Table, source: Source, card: ModelCard) -> ModelInput:
    """The card's features by name, and the subjects and cases. Other columns are passed over."""
    table = with_new_names(table, source)
    tasks = tasks_in(table, source, card)
    used, plots = used_rows(tasks, len(table.frame), card, table.notes), table.recordings
    if tasks is not None and not used.all():
        table, tasks, plots = table.take(used), tasks[used], None if plots is None else plots[used]
    if source.subject is None:
        known = (
            Source.checked({"subject": subject, "case": source.case}) for subject in _likely_subjects(card)
        )
        source = next((guess for guess in known if table.match(str(guess.subject_column))), source)
    subjects = None
    if source.subject_column is not None:
        column = table.find(source.subject_column, "subject")
        subjects = read_subjects(table, column, source)
    extraction = extracted.extraction_of(table)
    _check_measured(extraction, plots, card)
    if extraction:
        _check_lengths(extracted.lengths_in(table), tasks, card, table.row_numbers)
    files = table.match(extracted.FILE) if extraction else None
    names = texts(table.frame[files]).tolist() if files else None
    X, cases = _features(table, card, tasks), _cases(table, source, card, subjects)
    return ModelInput(
        X,
        subjects,
        plots,
        names,
        table.notes,
        cases=cases,
        by_case=bool(source.case),
        covariates=covariates.from_table(table, card.covariates),
        tasks=tasks,
        places=None if used.all() else np.flatnonzero(used),
    )


def from_dataset(data: Dataset, card: ModelCard) -> ModelInput:
    """A dataset that is loaded already."""
    notes: list[str] = []
    given = pd.DataFrame({} if data.tasks is None else {TASK: data.tasks}, index=range(len(data.y)))
    tasks = tasks_in(Table(given, Notation()), Source(), card)
    if not (used := used_rows(tasks, len(data.y), card, notes)).all():
        data = data.take(used)
        tasks = data.tasks
    _check_measured(data.extraction, data.recordings, card)
    _check_lengths(extracted.lengths_of(data), tasks, card, lambda row: f"a take of {data.subjects[row]!r}")
    table = Table(pd.DataFrame(data.X, columns=data.features), Notation(missing=tuple(card.data.missing)))
    cases = data.cases
    if cases is None and data.source.case:  # each subject has one case, and that is known
        cases = np.full(len(data.y), "1", dtype=object)
    X, known = _features(table, card, tasks), covariates.from_rows(data.covariates, card)
    return ModelInput(
        X,
        data.subjects,
        data.recordings,
        notes=notes,
        cases=cases,
        covariates=known,
        tasks=tasks,
        places=None if used.all() else np.flatnonzero(used),
    )


def _trained_case(card: ModelCard) -> tuple[str | ColumnPattern, ...]:
    return Source.checked({"case": card.data.cases.setting if card.data.cases else ()}).case


def _cases(table: Table, source: Source, card: ModelCard, subjects: np.ndarray | None) -> np.ndarray | None:
    """From the columns that the settings name, or else those of training if the table has them all."""
    trained = _trained_case(card)
    if source.is_case_per_row or not (wanted := source.case or trained):
        return None
    columns = [str(column_of(part)) for part in wanted]
    if wanted == trained and (subjects is None or not all(map(table.match, columns))):
        return None
    if subjects is None:
        raise InputError("a case belongs to a subject. Choose the column that names the person too.")
    parts = [
        Part(table.find(column, "case"), getattr(part, "pattern", None))
        for column, part in zip(columns, wanted, strict=True)
    ]
    cases = read_cases(table, parts, source, subjects)
    return case_names(table, parts) if cases is None else cases


def _likely_subjects(card: ModelCard) -> list[Any]:
    """As in training, or else a column of that very name."""
    column, pattern = card.data.subject_column or SUBJECT, card.data.subject_pattern
    return [{"column": column, "pattern": pattern} if pattern else column, SUBJECT]


def _check_measured(extraction: dict[str, Any] | None, plots: np.ndarray | None, card: ModelCard) -> None:
    if plots is None:
        card.require_table()
    if extraction and card.extraction and not measured_alike(extraction, card.extraction):
        raise InputError(
            f"it was measured as {extracted.stamp(extraction)!r}, and the model's training data as "
            f"{extracted.stamp(card.extraction)!r}. Give the recordings themselves, or extract them so."
        )


def _check_lengths(
    lengths: np.ndarray, tasks: np.ndarray | None, card: ModelCard, place: Callable[[int], str]
) -> None:
    causes = {
        row: cause
        for row, (voiced, whole) in enumerate(lengths.tolist())
        if (cause := card.too_short(voiced, whole, None if tasks is None else tasks[row]))
    }
    if causes:
        row, others = min(causes), f" ({len(causes):,} rows in all)" if len(causes) > 1 else ""
        raise InputError(f"{place(row)}: {causes[row]} Or leave the row out{others}.")


def _features(table: Table, card: ModelCard, tasks: np.ndarray | None) -> np.ndarray:
    """Only those of the rows' tasks must be there."""
    read = card.read_of(tasks, len(table.frame))
    needed = [card.names[place] for place in np.flatnonzero(read.any(axis=0))]
    if absent := [name for name in needed if not table.match(name)]:
        raise InputError(
            f"it lacks {len(absent)} of the model's {len(card.names)} features: {listed(map(repr, absent), 30)}. "
            "Add or rename those columns."
        )
    notes = list(table.notes)
    columns = dict(zip(needed, match_features(table, needed, list(table.frame.columns)), strict=True))
    table.notes = notes  # a label, an age or a comment beside the features is nothing to remark on
    X = np.full(read.shape, np.nan)
    X[:, read.any(axis=0)] = np.column_stack([_numbers(table, column) for column in columns.values()])
    X[~read] = np.nan
    check_values(X, card, lambda row, column: table.place(row, columns[card.names[column]]), tasks)
    return X


def _numbers(table: Table, column: str) -> np.ndarray:
    reading = table.read(column)
    if reading.stray is None:
        return reading.values
    cell = text(table.frame[column].iloc[reading.stray])[:40]
    fix = "Correct it, or set `decimal` or `thousands`." if looks_numeric(cell) else "Correct it."
    raise InputError(f"{table.place(reading.stray, column)}: {cell!r} is not a number. {fix}")
