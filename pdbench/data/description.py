"""What `pdbench show` says about a dataset or a file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pdbench.data.cells import text, texts
from pdbench.data.dataset import Dataset
from pdbench.data.guards.views import label_groups
from pdbench.data.loading import has_corpora, load_corpora, one_class, renamed
from pdbench.data.reader import about
from pdbench.data.request import Loadable, request
from pdbench.data.roles import missing_settings
from pdbench.data.table import Table
from pdbench.targets import Binary, Continuous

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
    source : str, path, DataFrame, Dataset or list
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
    if has_corpora(source, settings):
        return _of_dataset(*load_corpora(source, settings))
    asked = request(source, settings)
    with about(asked.origin):
        table = asked.read()
        if needs := missing_settings(asked.source_for(table)):
            facts = {"Rows": f"{len(table.frame):,}", "Columns": f"{table.frame.shape[1]:,}"}
            facts |= {"Reading": " ".join(table.notes)} if table.notes else {}
            return Description(asked.name, facts, {"Columns": _columns(table)}, needs)
        return _of_dataset(*asked.assemble(table))


def _of_dataset(dataset: Dataset, findings: list[str]) -> Description:
    card, groups = dataset.card, _groups(dataset)
    is_score = isinstance(dataset.target, Continuous)
    facts = {
        "Description": card.get("description"),
        "Subset": dataset.subset,
        "Recordings": f"{len(dataset.y):,}",
        "Subjects": f"{len(dataset.subject_ids):,}",
        "Cases": f"{len(dataset.cohort.label):,}" if dataset.cohort.has_cases else "",
        "Label": ", ".join(dataset.target.composition(dataset.cohort)) if is_score else "",
        "Time": dataset.time,
        "Site": dataset.site,
        "Features": f"{len(dataset.features):,}",
        "Feature sets": ", ".join(
            f"{name} ({len(members):,})" for name, members in dataset.feature_sets.items()
        ),
        "Tasks": ", ".join(f"{task} ({np.sum(dataset.tasks == task):,})" for task in dataset.task_names),
        "Missing values": f"{dataset.missing:,}",
        "Dropped": " ".join(f"{column}: {why}" for column, why in card.get("dropped", {}).items()),
        "Notes": " ".join(card.get("notes", ())),
        "Reading": " ".join(dataset.notes),
        "Source": card.get("source"),
        "Licence": card.get("licence"),
        "Citation": card.get("citation"),
    }
    tables = {
        "Scores" if is_score else "Classes": _counts(dataset, groups, "score" if is_score else "class"),
        "Quality": dataset.quality,
        "Missing values": _missing(dataset, groups),
        f"Covariates by {'score' if is_score else 'class'}": _covariates(dataset, groups),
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


def _groups(dataset: Dataset) -> dict[str, np.ndarray]:
    """Masks of the recordings: each class, with the positive one first, or up to four bands of a score."""
    target, y = dataset.target, dataset.y
    if isinstance(target, Continuous):
        group = label_groups(dataset)
        bands = (group == band for band in np.unique(group))
        return {_span(y[band]): band for band in bands}
    classes = list(enumerate(target.classes or ("control", "Parkinson's")))
    return {name: y == label for label, name in (classes[::-1] if isinstance(target, Binary) else classes)}


def _span(values: np.ndarray) -> str:
    return " to ".join(f"{end:g}" for end in sorted({values.min(), values.max()})) if len(values) else ""


def _counts(dataset: Dataset, groups: dict[str, np.ndarray], heading: str) -> pd.DataFrame:
    rows = []
    for name, members in groups.items():
        takes = np.unique(dataset.subject_index[members], return_counts=True)[1]
        row: dict[str, Any] = {heading: name, "subjects": len(takes)}
        if dataset.cohort.has_cases:
            row["cases"] = len(np.unique(dataset.cohort.case[members]))
        rows.append(row | {"recordings": takes.sum(), "per subject": _span(takes)})
    return pd.DataFrame(rows)


def _missing(dataset: Dataset, groups: dict[str, np.ndarray]) -> pd.DataFrame:
    blank = np.isnan(dataset.X)
    for task in dataset.task_names:
        blank[dataset.tasks == task] &= np.isin(dataset.features, dataset.features_of(task))
    counts = {name: blank[members].sum(axis=0) for name, members in groups.items()}
    return pd.DataFrame({"feature": dataset.features, **counts})[blank.any(axis=0)].reset_index(drop=True)


def _covariates(dataset: Dataset, groups: dict[str, np.ndarray]) -> pd.DataFrame:
    """Over each group's subjects: the mean and standard deviation, or the count of each category."""
    rows = []
    for name in dataset.covariates.columns:
        column = dataset.covariates[name]
        measured = column.dtype.kind == "f" and column.nunique() > 2
        classes = {
            label: column[members]
            .groupby(dataset.subject_index[members])
            .agg("mean" if measured else "first")
            for label, members in groups.items()
        }
        per_subject = pd.concat(classes.values())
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
