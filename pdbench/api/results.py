"""Reading stored results, and deleting superseded ones."""

from __future__ import annotations

import os
from pathlib import Path

import pandas as pd

from pdbench.errors import InputError, unknown
from pdbench.report import Leaderboard
from pdbench.report.cleaning import confirm_deletion, deletion_table
from pdbench.runtime.messages import say
from pdbench.runtime.paths import expanded
from pdbench.store import RESULTS
from pdbench.store.cleaning import sweep
from pdbench.store.current import choose_audits, merged
from pdbench.store.folder import Store
from pdbench.store.records import AuditRecord, TableRecord

# What was run without a folder, so that `leaderboard` can show it.
unsaved_tables: list[TableRecord] = []
unsaved_audits: list[AuditRecord] = []


def remember(tables: list[TableRecord]) -> None:
    unsaved_tables[:] = merged([*unsaved_tables, *tables])


def leaderboard(
    results: str | Path | None = None, *, dataset: str | None = None, sort: str = "score", all: bool = False
) -> Leaderboard:
    """Rank stored results: a table for each cohort and fold plan.

    Parameters
    ----------
    results : str or Path, optional
        The results folder. By default results/runs, with what `run` and `score` gave without storing it.
    dataset : str, optional
        Keep only the results of the dataset with this name.
    sort : str, default "score"
        The column that orders the rows, such as "balanced_accuracy", "mae" or "fit_seconds". "score" is the
        figure that ranks: the AUC, or for a continuous target the concordance.
    all : bool, default False
        Add the superseded results. They have the status "superseded", and a name that says how each differs
        from the current one.

    Returns
    -------
    Leaderboard

    Examples
    --------
    >>> _ = pdbench.compare("oxford", ["knn"], results="runs", verbose=False)
    >>> sorted(leaderboard("runs").table["entry"])
    ['knn', 'majority']
    """
    store = _existing(results)
    tables, audits = (
        store.tables(superseded=all or (results is None and bool(unsaved_tables))),
        store.audits(),
    )
    if results is None:
        tables, audits = merged([*tables, *unsaved_tables]), choose_audits([*audits, *unsaved_audits])
    for path in store.damaged:
        say(f"{path} is damaged, and is left out. Run its recipe again to replace it.")
    names = sorted({table.data.name for table in tables} | {audit.dataset for audit in audits})
    if dataset is not None:
        if names and dataset not in names:
            raise InputError(f"among these results, {unknown('dataset', dataset, names)}")
        audits = [audit for audit in audits if audit.dataset == dataset]
    return Leaderboard(tables, audits, sort=sort, all=all, dataset=dataset)


def clean(results: str | Path | None = None, *, yes: bool = False) -> pd.DataFrame:
    """Delete the superseded results in a folder, after listing them and asking.

    Current results are never deleted, nor any in a table that a run is using. The settings of deleted results
    still count in the corrections, so no figure changes.

    Parameters
    ----------
    results : str or Path, optional
        The results folder. By default results/runs.
    yes : bool, default False
        Delete without asking. With no terminal to ask on, and no `yes`, nothing is deleted.

    Returns
    -------
    DataFrame
        A row for each superseded result: `dataset`, `plan`, `entry`, its `fits`, the `current_fits` of the entry
        that replaced it, and whether it was `deleted`.
    """
    store = _existing(results)
    found, busy = sweep(store)
    for folder in busy:
        say(f"{folder} is left alone: a run is using it, or it cannot be locked.")
    deleted = set()
    if found and (yes or confirm_deletion(deletion_table(found))):
        deleted = {item.paths[0] for item in sweep(store, found)[0]}
    return deletion_table(found).assign(
        deleted=pd.array([item.paths[0] in deleted for item in found], "bool")
    )


def _existing(results: str | Path | None) -> Store:
    """The store to read. Only the default folder may be missing, as it is before the first run."""
    folder = expanded(RESULTS if results is None else results)
    if not os.path.isdir(folder) and (folder != RESULTS or folder.exists()):  # noqa: PTH112 (it never raises)
        raise InputError(
            f"{folder}: there is no such folder. Name the folder that a run stored its results in."
        )
    return Store(folder)
