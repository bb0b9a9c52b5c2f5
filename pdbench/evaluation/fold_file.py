"""Reading subjects, repeats and folds from a user's table."""

from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from pdbench.data import Dataset, read_text_table
from pdbench.errors import InputError, listed


def read_assignments(path: Path, data: Dataset) -> dict[int, np.ndarray]:
    """For each repeat in the file: each subject's test fold."""
    table, known = read_text_table(path), set(data.subject_ids)
    if not {"subject", "fold"} <= set(table.columns) or table.empty:
        raise InputError(f"{path} needs the columns subject, repeat and fold, and a row for each subject.")
    table = table.assign(subject=as_known(table["subject"], known), repeat=table.get("repeat", "0"))
    for column in ("repeat", "fold"):
        if wrong := table[column][~table[column].str.fullmatch(r"[0-9]{1,9}(\.0)?")].tolist():
            raise InputError(f"{path}: {column} must be a whole number, not {wrong[0]!r}.")
        table[column] = table[column].astype(float).astype(int)
    assignments = {}
    for repeat in sorted(set(table["repeat"])):
        rows = table[table["repeat"] == repeat]
        if fault := cover_fault(rows["subject"], known, "subjects", data.name, "fold"):
            raise InputError(f"{path}, repeat {repeat}: {fault}")
        assignments[repeat] = rows.set_index("subject")["fold"].loc[data.subject_ids].to_numpy()
    return assignments


def as_known(ids: Iterable[str], known: Collection[str]) -> list[str]:
    """The ids without the apostrophe that pdbench writes before one that a spreadsheet would run as a formula."""
    return [name if name in known or name[1:] not in known else name.removeprefix("'") for name in ids]


def cover_fault(given: pd.Series, known: set[str] | set[int], units: str, dataset: str, value: str) -> str:
    """Why `given` does not hold each of the `known` units exactly once; empty if it does."""
    present = set(given)
    for cause, culprits in (
        (f"are not in {dataset}", present - known),
        (f"have no {value}", known - present),
        ("are listed twice", set(given[given.duplicated()])),
    ):
        if culprits:
            return f"these {units} {cause}: {listed(sorted(culprits))}."
    return ""
