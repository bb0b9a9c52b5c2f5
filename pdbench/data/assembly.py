"""Build the Dataset from a table, and run the guards on it."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from pdbench.data import feature_sets, limits
from pdbench.data.cases import note_strangers, read_cases, refuse_several_labels
from pdbench.data.cells import key
from pdbench.data.covariates import read_covariates
from pdbench.data.dataset import Dataset
from pdbench.data.guards import find_faults
from pdbench.data.guards.codes import missing_codes
from pdbench.data.guards.columns import suspect_columns
from pdbench.data.guards.names import is_demographic
from pdbench.data.header import is_unnamed
from pdbench.data.labels import Labels, read_labels
from pdbench.data.per_person import spread
from pdbench.data.renaming import with_new_names
from pdbench.data.roles import Roles, find_roles
from pdbench.data.source import Source
from pdbench.data.subjects import read_subjects, without_excluded
from pdbench.data.subset import complete_rows, select_rows
from pdbench.data.table import Table
from pdbench.data.tasks import evened, needed_features, task_names, task_views, widened
from pdbench.data.values import checked, quoted_cell, refuse_too_large
from pdbench.errors import InputError, listed
from pdbench.targets import Target


@dataclass(frozen=True)
class Known:
    """What pdbench knows of a public dataset, or of a table that it extracted."""

    not_voice: Container[str] = ()
    """The keys of the columns that describe the person or the recording."""
    feature_sets: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """They apply unless the settings name others."""
    target: Target | None = None
    pools_tasks: bool = False
    measured: Container[str] = ()
    """Measures that are not refused for telling the label too well: the channel baseline shows why they do."""
    is_part: bool = False
    """Whether it is one of several corpora, and so may lack classes."""


def assemble(
    table: Table, source: Source, name: str, training: Dataset | None, known: Known
) -> tuple[Dataset, list[str]]:
    """The dataset, and the findings that should stop it from being used. A test set gives its `training` data."""
    table = with_new_names(table, source)
    roles = find_roles(table, source)
    label, kept, free = roles.label, roles.kept, roles.candidates
    table = without_excluded(spread(table, source, roles), roles.subject, source)
    table, subset = select_rows(table, source.where)
    table = complete_rows(table, source.require)
    labels = read_labels(
        table, label, source, training.target if training else None, known.is_part or bool(training)
    )
    table, subjects, cases = _labelled_rows(table, source, roles, labels)
    covariates = read_covariates(table, roles)
    tasks = task_names(roles.task.cells(table), table) if roles.task else None
    features = needed_features(training, tasks) if training else None

    readings, findings = _features(table, free if features is None else match_features(table, features, free))
    if features is not None and len(readings) < len(features):
        raise InputError(
            " ".join(findings) or f"{table.notes[-1]} The training data needs them: fill them in."
        )
    dataset = Dataset(
        name=name,
        features=tuple(readings if features is None else features),
        X=_matrix(table, readings),
        y=labels.values[labels.used],
        subjects=subjects,
        cases=cases,
        covariates=covariates.frame,
        time=covariates.time,
        site=covariates.site,
        rows=table.rows,
        source=source,
        target=known.target or labels.target,
        subset=subset,
        tasks=tasks,
        pools_tasks=known.pools_tasks,
    )
    if not dataset.features and not findings:
        raise InputError(f"no column is left to be a feature. {_where_features_may_be(table)}")
    former = {new: old for old, new in table.new_names.items()}
    if not source.feature_sets:
        sets = feature_sets.available(
            known.feature_sets, [former.get(name, name) for name in dataset.features]
        )
        sets = {
            name: tuple(table.new_names.get(old, old) for old in members) for name, members in sets.items()
        }
        dataset = replace(dataset, feature_sets=sets)
    elif not findings:  # a column of text would be reported as an unknown feature
        dataset = replace(dataset, feature_sets=feature_sets.resolve(source.feature_sets, dataset.features))
    dataset, even = evened(dataset, table.notes, is_test=features is not None)
    table = table if even.all() else table.take(even)
    suspects: dict[str, str] = {}
    if features is None and dataset.features:  # nothing learns from a test set, so its columns cannot leak
        for _, view, _ in task_views(dataset, table):
            suspects |= suspect_columns(view, table.notes)
        suspects = {column: cause for column, cause in suspects.items() if column not in known.measured}
        personal = [
            column
            for column in dataset.features
            if (
                column in kept
                if column in suspects
                else key(former.get(column, column)) in known.not_voice or is_demographic(column)
            )
        ]
        dataset = _also_covariates(dataset, personal, table.notes)
    refused = [column for column in suspects if column not in kept]
    findings += [f"Column {column!r} {suspects[column]}" for column in refused]
    # Such a column would make the people of one class look alike.
    guarded = _also_covariates(dataset, refused, [])
    # A column that holds the label in a part of each value may hold an id in another.
    unchecked = kept if source.label_pattern else {label, *kept}
    for where, view, rows in task_views(guarded, table):
        found = missing_codes(view, kept) + find_faults(
            view, rows, unchecked, scored_only=features is not None
        )
        findings += [where + finding for finding in found]
    if dataset.missing:
        table.notes.append(
            f"{dataset.missing:,} feature values are missing; each training fold imputes them."
        )
    dataset = widened(dataset, training.features) if training else dataset
    return replace(dataset, notes=tuple(dict.fromkeys(table.notes))), findings


def _labelled_rows(
    table: Table, source: Source, roles: Roles, labels: Labels
) -> tuple[Table, np.ndarray, np.ndarray | None]:
    """The rows that are used, with the subject and the case of each."""
    used = labels.used
    subjects = read_subjects(table, roles.subject, source, used=used)
    if not source.case:  # a row of a class that is left out still shows that its subject has two labels
        known = ~np.isnan(labels.values) & (subjects != source.subject_prefix)
        rows = table if known.all() else table.take(known)
        refuse_several_labels(rows, roles, subjects[known], None, labels.values[known])
    if not used.all():
        table, subjects = table.take(used), subjects[used]
    cases = read_cases(table, roles.cases, source, subjects)
    if source.case:
        refuse_several_labels(table, roles, subjects, cases, labels.values[used])
        note_strangers(table, subjects, labels.values[used])
    return table, subjects, cases


def _where_features_may_be(table: Table) -> str:
    if not table.other_sheets:
        return "Check `drop` and `covariates`. If the features are in another file, add it to `join`."
    return (
        f"If the features are on another sheet ({listed(map(repr, table.other_sheets))}), add it with "
        f"`join: [{{sheet: {table.other_sheets[0]}, by: row}}]` to match line by line, or with a column as `by`. "
        "Otherwise check `drop` and `covariates`."
    )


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
            "Add those columns, match their names with `rename: {old: new}`, or `drop` them from the training data."
        )
    if extra := [column for column in free if column not in counts]:
        table.notes.append(f"Not used, as the training data has no such feature: {listed(map(repr, extra))}.")
    return [column for column in columns if column is not None]


def _features(table: Table, columns: list[str]) -> tuple[dict[str, np.ndarray], list[str]]:
    """The columns of numbers, and a finding for each other kind."""
    numbers: dict[str, np.ndarray] = {}
    others: dict[str, list[str]] = {"empty": [], "text": [], "dates": [], "unnamed": []}
    percentages = []
    for column in columns:
        reading = table.read(column)
        if reading.percent:
            percentages.append(repr(column))
        if reading.kind == "numbers" and not is_unnamed(column):
            numbers[column] = checked(table, column, reading)
        elif reading.stray is not None:
            others[reading.kind if reading.kind != "numbers" else "unnamed"].append(
                f"{column!r} ({quoted_cell(table, column, reading.stray)} in {table.row_numbers(reading.stray)})"
            )
        else:
            others["empty" if reading.kind == "empty" else "unnamed"].append(repr(column))
    if percentages:
        table.notes.append(f"Read without the percent sign, so that 0.4% is 0.4: {listed(percentages)}.")
    if empty := others.pop("empty"):
        table.notes.append(f"Left out for having no value in any row: {listed(empty)}.")
    fixes = {
        "text": "Text cannot be a feature: {}. Add each to `drop` or `covariates`, or code it as numbers.",
        "dates": "Dates and times cannot be features: {}. Add each to `drop`, or name it as `time`.",
        "unnamed": "A column with no name holds values: {}. Name it in the file, or add it to `drop`.",
    }
    return numbers, [fixes[content].format(listed(found)) for content, found in others.items() if found]


def _matrix(table: Table, columns: dict[str, np.ndarray]) -> np.ndarray:
    X = table.room_for(list(columns))
    for out, (column, values) in zip(X.T, columns.items(), strict=True):
        # Equal values get equal bits, for the fingerprint: -0.0 + 0.0 is 0.0, and NaNs carry payloads.
        np.add(values, 0.0, out=out)
        if not -limits.LARGEST_VALUE <= out.min() <= out.max() <= limits.LARGEST_VALUE:
            refuse_too_large(table, column, out)
            out[np.isnan(out)] = np.nan
    return X
