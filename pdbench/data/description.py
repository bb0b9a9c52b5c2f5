"""What `pdbench show` says about a dataset or a file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pdbench.data.cells import text, texts
from pdbench.data.dataset import Dataset
from pdbench.data.loading import Loadable, one_class, renamed, request
from pdbench.data.reader import about
from pdbench.data.roles import missing_settings
from pdbench.data.table import Table

_MOST_CATEGORIES = 12


@dataclass(frozen=True)
class Description:
    title: str
    facts: dict[str, str]
    tables: dict[str, pd.DataFrame]
    """By heading. The index of each carries nothing."""
    findings: list[str]
    """What would stop `load`, each with its fix."""


def describe(source: Loadable = None, **settings: Any) -> Description:
    """Counts, missing values, covariates and findings; or, with no label or subject, the columns.

    It reports what `load` would refuse, and so helps to find the settings.

    Parameters
    ----------
    source : str, path, DataFrame or Dataset
        As for `load`.
    **settings
        As for `load`.

    Returns
    -------
    Description
        With `facts`, `tables` and `findings`.

    Examples
    --------
    >>> describe("oxford").findings
    []
    """
    if isinstance(source, Dataset):
        return _of_dataset(renamed(source, settings), [])
    asked = request(source, settings)
    with about(asked.origin):
        table = asked.read()
        if needs := missing_settings(asked.source_for(table)):
            facts = {"Rows": f"{len(table.frame):,}", "Columns": f"{table.frame.shape[1]:,}"}
            facts |= {"Reading": " ".join(table.notes)} if table.notes else {}
            return Description(asked.name, facts, {"Columns": _columns(table)}, needs)
        return _of_dataset(*asked.assemble(table))


def _of_dataset(dataset: Dataset, findings: list[str]) -> Description:
    card = dataset.card
    facts = {
        "Description": card.get("description"),
        "Subset": dataset.subset,
        "Recordings": f"{len(dataset.y):,}",
        "Subjects": f"{len(dataset.subject_ids):,}",
        "Features": f"{len(dataset.features):,}",
        "Feature sets": ", ".join(
            f"{name} ({len(members):,})" for name, members in dataset.feature_sets.items()
        ),
        "Missing values": f"{dataset.missing:,}",
        "Dropped": " ".join(f"{column}: {why}" for column, why in card.get("dropped", {}).items()),
        "Notes": " ".join(card.get("notes", ())),
        "Reading": " ".join(dataset.notes),
        "Source": card.get("source"),
        "Licence": card.get("licence"),
        "Citation": card.get("citation"),
    }
    tables = {
        "Classes": _classes(dataset),
        "Missing values": _missing(dataset),
        "Covariates by class": _covariates(dataset),
    }
    return Description(
        title=card.get("title", dataset.name),
        facts={name: fact for name, fact in facts.items() if fact},
        tables={name: table for name, table in tables.items() if len(table)},
        findings=one_class(dataset) + findings,
    )


def _columns(table: Table) -> pd.DataFrame:
    rows = []
    for name in table.frame.columns:
        column, reading = table.frame[name], table.read(name)
        if reading.stray is None:
            known = column[~np.isnan(reading.values)]
        else:
            known = column[[not table.notation.is_missing(cell) for cell in texts(column)]]
        mixed = reading.kind == "numbers" and reading.stray is not None
        values = known.map(text).unique() if reading.stray is not None else known.unique()
        rows.append(
            {
                "column": name,
                "kind": "numbers and text" if mixed else reading.kind,
                "distinct": len(values),
                "missing": len(column) - len(known),
                "first values": ", ".join(text(cell)[:20] for cell in values[:3]),
            }
        )
    return pd.DataFrame(rows)


def _class_names(dataset: Dataset) -> dict[int, str]:
    """By label, the positive class first."""
    names = dataset.target.classes or ("control", "Parkinson's")
    return dict(reversed(list(enumerate(names))))


def _classes(dataset: Dataset) -> pd.DataFrame:
    sizes = np.bincount(dataset.subject_index)
    rows = []
    for y, name in _class_names(dataset).items():
        takes = sizes[dataset.cohort.label == y]
        each = " to ".join(map(str, sorted({takes.min(), takes.max()}))) if len(takes) else ""
        rows.append({"class": name, "subjects": len(takes), "recordings": takes.sum(), "per subject": each})
    return pd.DataFrame(rows)


def _missing(dataset: Dataset) -> pd.DataFrame:
    blank = np.isnan(dataset.X)
    counts = {name: blank[dataset.y == y].sum(axis=0) for y, name in _class_names(dataset).items()}
    return pd.DataFrame({"feature": dataset.features, **counts})[blank.any(axis=0)].reset_index(drop=True)


def _covariates(dataset: Dataset) -> pd.DataFrame:
    """Over subjects: the mean and standard deviation, or the count of each category."""
    rows = []
    for name in dataset.covariates.columns:
        column = dataset.covariates[name]
        measured = column.dtype.kind == "f" and column.nunique() > 2
        grouped = column.groupby(dataset.subject_index)
        per_subject = grouped.mean() if measured else grouped.first()
        classes = {
            label: per_subject[dataset.cohort.label == y] for y, label in _class_names(dataset).items()
        }
        if measured:
            rows.append(
                {"covariate": name} | {label: _mean(in_class.dropna()) for label, in_class in classes.items()}
            )
        else:
            for value in sorted(per_subject.value_counts().index[:_MOST_CATEGORIES]):
                counts = {
                    label: f"{(in_class == value).sum()} of {len(in_class)}"
                    for label, in_class in classes.items()
                }
                rows.append({"covariate": f"{name} = {text(value)}"} | counts)
        if per_subject.isna().any():
            counts = {
                label: f"{in_class.isna().sum()} of {len(in_class)}" for label, in_class in classes.items()
            }
            rows.append({"covariate": f"{name} is missing"} | counts)
    return pd.DataFrame(rows)


def _mean(values: pd.Series) -> str:
    if len(values) < 2:
        return f"{values.iloc[0]:.4g}" if len(values) else ""
    return f"{values.mean():.4g} ± {values.std():.3g}"
