"""What the settings make of each column of a table."""

from dataclasses import dataclass

import numpy as np

from pdbench.data.cells import texts
from pdbench.data.source import ColumnPattern, Range, Source, is_none
from pdbench.data.table import Table, extract
from pdbench.errors import InputError, listed, unknown


@dataclass(frozen=True)
class Part:
    """A column of the table, or the part of it that a pattern finds."""

    column: str
    pattern: str | None = None

    def cells(self, table: Table) -> np.ndarray:
        return extract(texts(table.frame[self.column]), self.pattern)

    def name(self, setting: str, table: Table) -> str:
        """For the covariate that it makes under this setting."""
        if self.pattern is None:
            return self.column
        return f"{setting} in {self.column}" if table.match(setting) else setting


@dataclass(frozen=True)
class Roles:
    """Column names, as the table spells them."""

    label: str
    subject: str | None
    covariates: list[str]
    kept: set[str]
    candidates: list[str]
    """The columns that are to be features, in the table's order."""
    cases: list[Part]
    time: Part | None
    is_time_given: bool
    """Otherwise `time` is the case's column, and counts only if it holds numbers or dates."""
    site: Part | None
    task: Part | None


def missing_settings(source: Source) -> list[str]:
    """What must still be said before a table can be loaded."""
    needs = []
    if source.label is None:
        needs.append("Set `label` to the column that holds the diagnosis or the score.")
    if source.subject is None:
        needs.append(
            "Set `subject` to the column that says who is speaking, or to 'none' if every row is a "
            "different person."
        )
    return needs


def find_roles(table: Table, source: Source) -> Roles:
    if source.label_column is None or source.subject is None:
        raise InputError(f"{' '.join(missing_settings(source))} The columns are: {listed(table.frame, 30)}.")
    if (label := table.match(source.label_column)) is None:
        cause = unknown("column", source.label_column, table.frame.columns)
        raise InputError(f"`label`: {cause} If it is in another table, add that to `join`.")
    subject = None if source.subject_column is None else table.find(source.subject_column, "subject")
    covariates = list(dict.fromkeys(table.find(column, "covariates") for column in source.covariates))
    dropped = {column for pattern in source.drop for column in table.find_all(pattern, "drop")}
    kept = {table.find(column, "keep") for column in source.keep}
    if label == subject and source.label_pattern == source.subject_pattern:
        raise InputError(
            f"column {label!r} is both `label` and `subject`. Name a different column for each, or give the label "
            f"a pattern, as in {{column: {label}, pattern: '(PD|HC)'}}."
        )
    # A wildcard in `drop` passes over the covariates.
    other_roles = {label, subject, *map(table.match, source.drop)}
    if clash := [column for column in covariates if column in other_roles]:
        raise InputError(f"column {clash[0]!r} is a covariate and has another role too. Give it one.")
    cases = [part for given in source.case if (part := part_of(table, given, "case"))]
    time, site = part_of(table, source.time, "time"), part_of(table, source.site, "site")
    task = part_of(table, source.task, "task")
    known = {
        Part(label, source.label_pattern): "label",
        Part(subject or "", source.subject_pattern): "subject",
    }
    for setting, part in (("time", time), ("site", site), ("task", task)):
        if part and known.setdefault(part, setting) != setting:
            raise InputError(
                f"column {part.column!r} is both `{known[part]}` and `{setting}`. Name a different column for each."
            )
    if task and subject is None:
        raise InputError(
            "`task` combines the tasks of one person, and `subject` is none. Name the subject's column."
        )
    within = [part for part in cases if known.get(part) != "subject"]
    if source.time is None and len(within) == 1 and within[0] not in known:
        time = within[0]
    taken = {
        label,
        subject,
        *covariates,
        *dropped,
        *(part.column for part in (*cases, time, site, task) if part),
    }
    chosen = _only(table, source, taken) if source.only else _not_for_rows(table, source, kept)
    candidates = [column for column in table.frame.columns if column in chosen and column not in taken]
    return Roles(
        label, subject, covariates, kept, candidates, cases, time, source.time is not None, site, task
    )


def part_of(table: Table, given: str | ColumnPattern | None, setting: str) -> Part | None:
    if isinstance(given, ColumnPattern):
        return Part(table.find(given.column, setting), given.pattern)
    return None if given is None or is_none(given) else Part(table.find(given, setting))


def _only(table: Table, source: Source, taken: set[str | None]) -> set[str]:
    chosen: set[str] = set()
    for pattern in source.only:
        columns = table.find_all(pattern, "only")
        if taken.issuperset(columns):
            raise InputError(
                f"`only`: {pattern!r} matches no column that can be a feature. Columns with another role "
                f"cannot: {listed(map(repr, columns))}."
            )
        chosen.update(columns)
    return chosen


def _not_for_rows(table: Table, source: Source, kept: set[str]) -> set[str]:
    """All columns but those whose values choose or match rows. A measure with a range in `where` stays."""
    listing_values = (name for name, condition in source.where.items() if not isinstance(condition, Range))
    for_rows = set(map(table.match, (*listing_values, *source.join_columns)))
    return {column for column in table.frame.columns if column in kept or column not in for_rows}
