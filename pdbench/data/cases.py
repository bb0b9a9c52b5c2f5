"""Which of a subject's rows carry one label together, and what to say where a subject or a case has several."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pdbench.data.cells import meaning, texts, usual_spellings
from pdbench.data.guards.strangers import sign_of_strangers
from pdbench.data.roles import Part, Roles
from pdbench.data.source import Source, as_yaml
from pdbench.data.table import Table
from pdbench.errors import InputError, counted, listed

_OFFERED = 3


def read_cases(
    table: Table, parts: Sequence[Part], source: Source, subjects: np.ndarray
) -> np.ndarray | None:
    """Per row: what tells its case from its subject's others. None if each subject is one case."""
    if source.is_case_per_row:
        numbers = pd.Series(subjects).groupby(subjects).cumcount() + 1
        cases = numbers.astype(str).str.zfill(len(str(numbers.max()))).to_numpy(dtype=object)
    elif parts:
        for part in parts:
            _refuse_blanks(table, part)
        cases = case_names(table, parts)
    else:
        return None
    return cases if _count(subjects, cases) > _count(subjects) else None


def case_names(table: Table, parts: Sequence[Part]) -> np.ndarray:
    """Per row: its values in these columns. `ON` and `on` are one case, and so are 1 and 1.0."""
    columns = (usual_spellings(part.cells(table), _meaning) for part in parts)
    return np.array([" / ".join(values) for values in zip(*columns, strict=True)], dtype=object)


def _meaning(cell: str) -> str:
    """Long numbers stay apart, although they are equal as floats."""
    return cell if cell.isdigit() and len(cell) > 15 else meaning(cell)


def _refuse_blanks(table: Table, part: Part) -> None:
    if (blank := part.cells(table) == "").any():
        cause = f"the pattern '{part.pattern}' finds nothing" if part.pattern else "there is no value"
        raise InputError(
            f"`case`: {cause} in column {part.column!r}, {table.row_numbers(blank)}. Say which case each row "
            "belongs to, or delete those rows."
        )


def refuse_several_labels(
    table: Table, roles: Roles, subjects: np.ndarray, cases: np.ndarray | None, labels: np.ndarray
) -> None:
    """Raise if a case's rows differ in their label. Different ids are advised only for people who differ."""
    keys = [subjects] if cases is None else [subjects, cases]
    mixed = pd.Series(labels).groupby(keys).transform("nunique").to_numpy() > 1
    if not mixed.any():
        return
    names = pd.unique(subjects[mixed])
    first = mixed & np.all([ids == ids[mixed.argmax()] for ids in keys], axis=0)
    spelled = texts(table.frame[roles.label])[first][np.unique(labels[first], return_index=True)[1]]
    cause = (
        f"a {'case' if roles.cases else 'subject'} has one label, but there are several "
        f"{'in a case of' if roles.cases else 'for'} {listed(map(repr, names))} (for the first, see "
        f"{table.row_numbers(first)}), such as {listed(map(repr, spelled), 4)}."
    )
    if column := sign_of_strangers(table, subjects, labels):
        raise InputError(
            f"{cause} Their {column!r} differs with the label too, so each class seems to be numbered on its own. "
            "If so, give different people different ids. If they are the same people, correct that column and set "
            "`case` to the column of the visit or state."
        )
    settings = [*_case_settings(table, roles, keys, labels)][:_OFFERED]
    fix = (
        f"If the label changes within a person, keep the ids and set {' or '.join(settings)}"
        f"{', or ' if settings else ''}`case: none` if each row has its own label."
    )
    if len(names) <= max(1, _count(subjects) / 10):
        raise InputError(f"{cause} Correct the labels, or leave these subjects out with `exclude`. {fix}")
    raise InputError(f"{cause} {fix} Otherwise correct the labels.")


def _case_settings(table: Table, roles: Roles, keys: list[np.ndarray], labels: np.ndarray) -> list[str]:
    """The settings under which each case has one label and some have several rows, the fewest cases first."""
    counts = {}
    for column in table.frame.columns:
        head = table.frame[column].iloc[:100]
        if column == roles.label or (head.dtype.kind == "f" and (head % 1 > 0).any()):
            continue
        cells = texts(table.frame[column])
        count = _count(*keys, cells)
        if count == _count(*keys, cells, labels) and 3 * count <= 2 * len(cells) and (cells != "").all():
            counts[column] = count
    given = [part.column for part in roles.cases]
    lists = ([*map(as_yaml, (*given, column))] for column in sorted(counts, key=counts.__getitem__))
    return [f"`case: {names[0] if len(names) == 1 else '[' + ', '.join(names) + ']'}`" for names in lists]


def note_strangers(table: Table, subjects: np.ndarray, labels: np.ndarray) -> None:
    """Strangers under one id stay on one side of every split, so they cannot leak, and a note is enough."""
    if column := sign_of_strangers(table, subjects, labels):
        table.notes.append(
            f"{column!r} differs between the cases of one subject id. If each class is numbered on its own, those "
            f"are different people, counted here as {counted(_count(subjects), 'subject')}: give each their own id."
        )


def _count(*keys: np.ndarray) -> int:
    return len(pd.MultiIndex.from_arrays(keys).unique())
