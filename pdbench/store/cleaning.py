"""Deleting superseded results. This is the only code that deletes finished work."""

import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pdbench.errors import InputError
from pdbench.store import layout, locks
from pdbench.store.current import choose_audits
from pdbench.store.differences import audit_details, outdated_name, superseded_names
from pdbench.store.folder import Store
from pdbench.store.records import TableRecord
from pdbench.store.versions import replacements


@dataclass(frozen=True)
class SupersededResult:
    """The results of one entry, or one audit, that later ones have replaced."""

    dataset: str
    plan: str
    name: str
    fits: int
    current_fits: int | None
    """Of the entry that replaced it; None for an audit, and for results on outdated data."""
    paths: tuple[Path, ...]


def sweep(
    store: Store, delete: Collection[SupersededResult] = ()
) -> tuple[list[SupersededResult], list[Path]]:
    """The superseded results, and the folders that were passed over because a run is using them.

    Those among `delete` are deleted. Each folder is read while it is locked, so results that have become
    current again since they were listed are not.
    """
    assert store.root is not None
    doomed, found, busy = {item.paths[0] for item in delete}, [], []
    tables = {layout.table_folder(table): table for table in store.empty_tables()}
    outdated = _outdated(store, tables.values())
    searches: dict[Path, Callable[[], Iterator[SupersededResult]]] = {
        folder: partial(_entries, store, table, list(tables.values()), outdated)
        for folder, table in tables.items()
    }
    searches |= {path.parent: partial(_audits, store, path.parent) for path in store.audit_files()}
    for folder, search in searches.items():
        with locks.alone(store.root / folder) as free:
            if not free:
                busy.append(store.root / folder)
                continue
            for item in list(search()):
                found.append(item)
                if item.paths[0] in doomed:
                    if folder in tables:
                        store.record_attempts(tables[folder], item.paths)
                    for path in item.paths:
                        _delete(store.root / path)
    return found, busy


def _outdated(store: Store, tables: Iterable[TableRecord]) -> set[tuple[str, ...]]:
    """The identities of the tables whose data was replaced by a version that has finished results."""
    dated = [store.with_entries(table, read_folds=False) for table in tables]
    return {
        dated[place].identity
        for place, later in replacements(dated).items()
        if any(entry.finished and entry.role == "candidate" for entry in later.entries)
    }


def _entries(
    store: Store, table: TableRecord, tables: list[TableRecord], outdated: set[tuple[str, ...]]
) -> Iterator[SupersededResult]:
    """An unfinished entry that was asked for after the current one stays, so that its run can resume."""
    table = store.with_entries(table)
    if table.identity in outdated and table.identity in _outdated(
        store, tables
    ):  # again, now that it is locked
        for entry in (*table.entries, *table.superseded):
            name, folder = outdated_name(entry, table), layout.entry_folder(table, entry)
            yield SupersededResult(table.data.name, table.plan.description, name, entry.fits, None, (folder,))
        return
    current = {entry.name: entry for entry in table.entries}
    for entry, name in zip(table.superseded, superseded_names(table), strict=True):
        if entry.started < current[entry.name].started:
            folder, fits = layout.entry_folder(table, entry), current[entry.name].fits
            yield SupersededResult(table.data.name, table.plan.description, name, entry.fits, fits, (folder,))


def _audits(store: Store, folder: Path) -> Iterator[SupersededResult]:
    """A superseded audit's fits go with it, unless a current audit uses them too."""
    assert store.root is not None
    stored = {path: audit for path, audit in store.audit_files().items() if path.parent == folder}
    audits = choose_audits(stored.values())
    used = {name for audit in audits if not audit.superseded for name in audit.folders}
    # Only folders that are really there, since a record from elsewhere could name any path.
    present = {
        path.parent.relative_to(store.root).as_posix(): path.parent
        for path in (store.root / folder).glob("*/*/entry.*")
    }
    for audit, detail in zip(audits, audit_details(audits), strict=True):
        if audit.superseded:
            unshared = [name for name in audit.folders if name in present and name not in used]
            used.update(unshared)
            fits = sum(len(list(present[name].glob("folds/*"))) for name in unshared)
            paths = (
                *(path for path, record in stored.items() if record.key == audit.key),
                *map(Path, unshared),
            )
            yield SupersededResult(audit.dataset, "audit", audit.recipe + detail, fits, None, paths)


def _delete(path: Path) -> None:
    try:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    except OSError as error:
        raise InputError(f"{path}: cannot delete this ({error.strerror}). Check its permissions.") from error
