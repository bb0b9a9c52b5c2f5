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


def leaderboard(
    results: str | Path | None = None, *, dataset: str | None = None, sort: str = "auc", all: bool = False
) -> Leaderboard:
    """Rank the results in a folder. By default: those in results/runs, and what `run` has not stored.

    `dataset` keeps one dataset's results, and `sort` names the column that orders the rows. `all` adds the
    superseded results, with the status "superseded" and a name that says how each differs from the current one.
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
    names = sorted({table.data.name for table in tables} | {one.dataset for one in audits})
    if dataset is not None:
        if names and dataset not in names:
            raise InputError(f"among these results, {unknown('dataset', dataset, names)}")
        tables = [table for table in tables if table.data.name == dataset]
        audits = [one for one in audits if one.dataset == dataset]
    return Leaderboard(tables, audits, sort=sort, all=all)


def clean(results: str | Path | None = None, *, yes: bool = False) -> pd.DataFrame:
    """Delete the superseded results in a folder, by default results/runs, after listing them and asking.

    `yes` deletes without asking. With no terminal to ask on, and no `yes`, nothing is deleted.

    Current results are never deleted, nor any in a table that a run is using. The settings of deleted results
    still count in the corrections, so no figure changes.

    Returns a row per superseded result: `dataset`, `plan`, `entry`, its `fits`, the `current_fits` of the entry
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
