"""Give each column of a table its role, and build the Dataset."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pdbench.data import limits
from pdbench.data.cells import Reading, key, looks_numeric, text, texts
from pdbench.data.dataset import Dataset
from pdbench.data.guards import find_faults
from pdbench.data.guards.columns import suspect_columns
from pdbench.data.guards.names import is_demographic
from pdbench.data.labels import read_labels
from pdbench.data.per_person import spread
from pdbench.data.source import Source
from pdbench.data.subjects import read_subjects
from pdbench.data.table import Table, is_unnamed
from pdbench.errors import InputError, listed


def missing_settings(source: Source) -> list[str]:
    """What must still be said before a table can be loaded."""
    needs = []
    if source.label is None:
        needs.append("Set `label` to the column that holds the diagnosis.")
    if source.subject is None:
        needs.append(
            "Set `subject` to the column that says who is speaking, or to 'none' if every row is a "
            "different person."
        )
    return needs


def assemble(
    table: Table, source: Source, name: str, features: Sequence[str] | None, not_voice: Container[str]
) -> tuple[Dataset, list[str]]:
    """The dataset, and the findings that should stop it from being used. A test set names its `features`.

    `not_voice` holds the keys of the columns that are known to describe the person or the recording.
    """
    if source.label is None or source.subject is None:
        raise InputError(f"{' '.join(missing_settings(source))} The columns are: {listed(table.frame, 30)}.")
    label = table.find(source.label, "label")
    subject = None if source.subject_column is None else table.find(source.subject_column, "subject")
    covariates = list(dict.fromkeys(table.find(column, "covariates") for column in source.covariates))
    dropped = {table.find(column, "drop") for column in source.drop}
    kept = {table.find(column, "keep") for column in source.keep}
    if label == subject:
        raise InputError(f"column {label!r} is both `label` and `subject`. Name a different column for each.")
    if clash := [column for column in covariates if column in {label, subject, *dropped}]:
        raise InputError(f"column {clash[0]!r} is a covariate and has another role too. Give it one.")

    taken = {label, subject, *covariates, *dropped}
    free = [column for column in table.frame.columns if column not in taken]
    if subject is not None:
        table = spread(table, source, label, subject, free)
    y = read_labels(table, label, source, one_class=features is not None)
    subjects = read_subjects(table, subject, source, y)
    if (y < 0).any():
        table, y, subjects = table.take(y >= 0), y[y >= 0], subjects[y >= 0]

    readings, findings = _features(table, free if features is None else match_features(table, features, free))
    if features is not None and len(readings) < len(features):
        raise InputError(
            " ".join(findings) or f"{table.notes[-1]} The training data needs them: fill them in."
        )
    dataset = Dataset(
        name=name,
        features=tuple(readings if features is None else features),
        X=_matrix(table, readings),
        y=y,
        subjects=subjects,
        covariates=pd.DataFrame({column: _covariate(table, column) for column in covariates}),
        rows=table.rows,
        source=source,
    )
    if not dataset.features and not findings:
        raise InputError("no column is left to be a feature. Check `drop` and `covariates`.")
    suspects: dict[str, str] = {}
    if features is None and dataset.features:  # nothing learns from a test set, so its columns cannot leak
        suspects = suspect_columns(dataset, table.notes)
        personal = [
            column
            for column in dataset.features
            if (column in kept if column in suspects else key(column) in not_voice or is_demographic(column))
        ]
        dataset = _also_covariates(dataset, personal, table.notes)
    refused = [column for column in suspects if column not in kept]
    findings += [
        f"Column {column!r} {suspects[column]}. Add it to `drop`, or to `keep` if it is meant as a feature."
        for column in refused
    ]
    # Such a column would make the people of one class look alike.
    checked = _also_covariates(dataset, refused, [])
    findings += find_faults(checked, table, {label, *kept}, scored_only=features is not None)
    if dataset.missing:
        table.notes.append(
            f"{dataset.missing:,} feature values are missing; each training fold imputes them."
        )
    return replace(dataset, notes=tuple(table.notes)), findings


def _also_covariates(dataset: Dataset, features: list[str], notes: list[str]) -> Dataset:
    """A feature that is no voice measure joins the baseline, or its score would pass for the voice's."""
    if not features:
        return dataset
    notes.append(
        f"Features that are not voice measures, and so are covariates too: {listed(map(repr, features))}."
    )
    values = pd.DataFrame({name: dataset.X[:, dataset.features.index(name)] for name in features})
    return replace(dataset, covariates=pd.concat([dataset.covariates, values], axis=1))


def match_features(table: Table, features: Sequence[str], free: list[str]) -> list[str]:
    """A test table's columns for the training features, in the training order."""
    columns, available = [table.match(feature) for feature in features], set(free)
    counts = Counter(columns)
    absent = [
        name for name, at in zip(features, columns, strict=True) if at not in available or counts[at] > 1
    ]
    if absent:
        raise InputError(
            f"it lacks {len(absent)} of the training features: {listed(map(repr, absent))}. "
            "Add or rename those columns, or `drop` them from the training data."
        )
    if extra := [column for column in free if column not in counts]:
        table.notes.append(f"Not used, as the training data has no such feature: {listed(map(repr, extra))}.")
    return [column for column in columns if column is not None]


def _features(table: Table, columns: list[str]) -> tuple[dict[str, np.ndarray], list[str]]:
    """The columns of numbers, and a finding for each other kind."""
    numbers: dict[str, np.ndarray] = {}
    others: dict[str, list[str]] = {"empty": [], "text": [], "dates": [], "unnamed": []}
    for column in columns:
        reading = table.read(column)
        if reading.kind == "numbers" and not is_unnamed(column):
            numbers[column] = _checked(table, column, reading)
        elif reading.stray is not None:
            others[reading.kind if reading.kind != "numbers" else "unnamed"].append(
                f"{column!r} ({_cell(table, column, reading.stray)} in {table.row_numbers(reading.stray)})"
            )
        else:
            others["empty" if reading.kind == "empty" else "unnamed"].append(repr(column))
    if empty := others.pop("empty"):
        table.notes.append(f"Left out for having no value in any row: {listed(empty)}.")
    fixes = {
        "text": "Text cannot be a feature: {}. Add each to `drop` or `covariates`, or code it as numbers.",
        "dates": "Dates and times cannot be features: {}. Add each to `drop`.",
        "unnamed": "A column with no name holds values: {}. Name it in the file, or add it to `drop`.",
    }
    return numbers, [fixes[kind].format(listed(found)) for kind, found in others.items() if found]


def _cell(table: Table, column: str, position: int) -> str:
    return repr(text(table.frame[column].iloc[position])[:40])


def _checked(table: Table, column: str, reading: Reading) -> np.ndarray:
    if reading.stray is None:
        return reading.values
    cell = _cell(table, column, reading.stray)
    fix = "Correct it, empty the cell, or list it under `missing`."
    if looks_numeric(cell[1:-1]):
        fix = "Its mark is ambiguous or unlike the others': correct it, or set `decimal` or `thousands`."
    raise InputError(f"{table.place(reading.stray, column)}: {cell} is not a number. {fix}")


def _refuse_too_large(table: Table, column: str, values: np.ndarray) -> None:
    if (large := np.abs(values) > limits.LARGEST_VALUE).any():
        value = values[large][0]
        cause = "the value is infinite" if np.isinf(value) else f"{value:g} is past ±{limits.LARGEST_VALUE:g}"
        raise InputError(f"{table.place(int(large.argmax()), column)}: {cause}. Correct or empty it.")


def _matrix(table: Table, columns: dict[str, np.ndarray]) -> np.ndarray:
    X = table.room_for(list(columns))
    for out, (column, values) in zip(X.T, columns.items(), strict=True):
        # Equal values get equal bits, for the fingerprint: -0.0 + 0.0 is 0.0, and NaNs carry payloads.
        np.add(values, 0.0, out=out)
        if not -limits.LARGEST_VALUE <= out.min() <= out.max() <= limits.LARGEST_VALUE:
            _refuse_too_large(table, column, out)
            out[np.isnan(out)] = np.nan
    return X


def _covariate(table: Table, column: str) -> pd.Series:
    reading = table.read(column)
    if reading.kind in ("numbers", "empty"):
        _refuse_too_large(table, column, reading.values)
        return pd.Series(_checked(table, column, reading) + 0.0)
    cells = pd.Series(texts(table.frame[column]), dtype=str)
    # `M` and ` m` are one category, under its commonest spelling.
    usual: dict[str, str] = {}
    spellings = {
        cell: None if table.notation.is_missing(cell) else usual.setdefault(key(cell), cell)
        for cell in map(
            str, cells.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
        )
    }
    return cells.map(spellings).astype(str)
