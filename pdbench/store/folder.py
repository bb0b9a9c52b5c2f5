"""Reading and writing the results folder. Nothing here deletes or overwrites finished work."""

import uuid
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from pydantic import BaseModel

from pdbench.runtime.paths import expanded
from pdbench.store import layout, locks, record_file
from pdbench.store.analyses import ANALYSES, Analysis
from pdbench.store.attempts import attempt_records, share_attempts
from pdbench.store.current import by_name, choose_audits, choose_entries, contenders
from pdbench.store.record_file import SUFFIX, Record
from pdbench.store.records import AttemptRecord, AuditRecord, EntryRecord, FoldResult, TableRecord

_FAILED = ".failed"
_ENTRY = f"entry{SUFFIX}"


class Store:
    """Results in a folder. With no folder, it holds nothing and writes nothing."""

    def __init__(self, root: str | Path | None) -> None:
        self.root = None if root is None else expanded(root)
        self.damaged: list[Path] = []
        """The files that could not be read, and were passed over."""

    def tables(self, superseded: bool = False) -> list[TableRecord]:
        """Every table with its entries. The folds of superseded entries are read only if asked for."""
        tables = [self.with_entries(table, superseded) for table in self.empty_tables()]
        for table in tables:
            table.attempts = self.attempts(table)
        share_attempts(tables)
        return tables

    def empty_tables(self, except_in: Path | None = None) -> list[TableRecord]:
        """Every table, without its entries."""
        paths = (
            path for path in self._glob(Path("tables"), f"*/*/table{SUFFIX}") if path.parent != except_in
        )
        return [table for path in paths if (table := self._read(path, TableRecord))]

    def with_entries(
        self, table: TableRecord, superseded: bool = False, read_folds: bool = True
    ) -> TableRecord:
        """A copy of the table, with the entries that it has now."""
        entries = self._read_all(layout.table_folder(table), f"*/{_ENTRY}", EntryRecord)
        for named in by_name(entries).values():
            wanted = len(named if superseded else contenders(named)) if read_folds else 0
            for entry in named[:wanted]:
                entry.folds = self._folds(layout.entry_folder(table, entry) / "folds")
                entry.analyses = self._analyses(table, entry)
            for entry in named[wanted:]:
                paths = self._glob(layout.entry_folder(table, entry) / "folds", f"*{SUFFIX}")
                entry.unread_folds = sum(not path.stem.endswith(_FAILED) for path in paths)
        table = table.model_copy()
        choose_entries(table, entries)
        return table

    def audits(self) -> list[AuditRecord]:
        """Every finished audit, current or superseded."""
        return choose_audits(self.audit_files().values())

    def audit_files(self) -> dict[Path, AuditRecord]:
        paths = self._glob(Path("audits"), f"*/*{SUFFIX}")
        return {path: audit for path in paths if (audit := self._read(path, AuditRecord))}

    def in_use(self, folder: Path) -> AbstractContextManager[None]:
        """Keep `clean` out of a table's folder, or that of a dataset's audits."""
        return locks.in_use(self.root / folder) if self.root else nullcontext()

    def open(self, table: TableRecord) -> None:
        """Record a table and its entries before their folds are run."""
        path = layout.table_folder(table) / f"table{SUFFIX}"
        self._earlier(path, TableRecord)  # which refuses to go over a newer format
        self._write(path, table)
        for entry in table.entries:
            self._write_entry(table, entry)
            entry.analyses = self._analyses(table, entry)

    def finished(self, table: TableRecord, entry: EntryRecord, subfolder: str) -> dict[str, FoldResult]:
        """The entry's folds that need not be run again. Earlier failures are forgotten, as this run tries anew.

        Folds with the entry's key are copied from other tables: their data differs only in what it does not read.
        """
        folds, folder = {}, layout.entry_folder(table, entry) / subfolder
        for path in self._glob(folder, f"*{SUFFIX}"):
            if (fold := self._read(path, FoldResult)) and not fold.error:
                folds[path.stem] = fold
            elif self.root and (fold or path.stem.endswith(_FAILED)):
                (self.root / path).unlink(missing_ok=True)
        for path in self._glob(Path(), f"{layout.same_entry_anywhere(table, entry)}/{subfolder}/*{SUFFIX}"):
            if (
                path.stem not in folds
                and path.parent != folder
                and (fold := self._read(path, FoldResult))
                and not fold.error
            ):
                folds[path.stem] = fold
                self.save(table, entry, subfolder, path.stem, fold)
        return folds

    def save(
        self, table: TableRecord, entry: EntryRecord, subfolder: str, name: str, result: FoldResult
    ) -> None:
        """Store a fold. A failure gets a file of its own, since another run may have finished that fold."""
        file = f"{name}{_FAILED if result.error else ''}{SUFFIX}"
        self._write(layout.entry_folder(table, entry) / subfolder / file, result)

    def close(self, table: TableRecord) -> list[TableRecord]:
        """After a run: mark its entries as finished, and give the table all attempts on the same people.

        Returns the folder's other tables that have results, without their entries.
        """
        for entry in table.entries:
            entry.finished = not entry.error
            self._write_entry(table, entry)
        if table.plan.design == "audit":
            return []
        table.attempts = []
        for entry, attempt in attempt_records(table, table.entries, run=uuid.uuid4().hex):
            path = layout.attempt_file(layout.entry_folder(table, entry))
            if earlier := self._earlier(path, AttemptRecord):
                attempt.run = earlier.run
            if earlier and earlier.repeats > attempt.repeats:
                attempt = earlier.model_copy(update={"settings": attempt.settings})
            self._write(path, attempt)
            table.attempts.append(attempt)
        others = self.empty_tables(except_in=layout.table_folder(table))
        alike = [other for other in (table, *others) if other.data.cohort.key == table.data.cohort.key]
        for other in alike:
            self.record_attempts(other, self._entry_folders(other))
        if self.root:
            table.attempts = [attempt for other in alike for attempt in self.attempts(other)]
        return [other for other in others if self._entry_folders(other)]

    def superseded_by(self, table: TableRecord) -> list[str]:
        """The names of the table's entries that also have other results in the folder."""
        folders = {entry.name: layout.entry_folder(table, entry) for entry in table.entries}
        stems = [folder.stem for folder in self._entry_folders(table)]
        return [name for name, folder in folders.items() if stems.count(folder.stem) > 1]

    def record_attempts(self, table: TableRecord, folders: Iterable[Path]) -> None:
        """Write the attempts that these entries lack: those of interrupted runs, and of format 1."""
        entries = []
        for folder in folders:
            if self._earlier(layout.attempt_file(folder), AttemptRecord):
                continue
            entry = self._read(folder / _ENTRY, EntryRecord)
            if entry and entry.role == "candidate":
                entry.folds = self._folds(folder / "folds")
                entries.append(entry)
        for entry, attempt in attempt_records(table, entries):
            self._write(layout.attempt_file(layout.entry_folder(table, entry)), attempt)

    def save_audit(self, audit: AuditRecord) -> None:
        self._write(layout.audit_file(audit), audit)

    def save_analysis(self, table: TableRecord, entry: EntryRecord, analysis: Analysis) -> None:
        self._write(
            layout.entry_folder(table, entry) / analysis.subfolder / f"{analysis.key}{SUFFIX}", analysis
        )

    def _analyses(self, table: TableRecord, entry: EntryRecord) -> list[Analysis]:
        folder, found = layout.entry_folder(table, entry), list[Analysis]()
        for record_type in ANALYSES:
            found += self._read_all(folder / record_type.subfolder, f"*{SUFFIX}", record_type)
        return found

    def _write_entry(self, table: TableRecord, entry: EntryRecord) -> None:
        """Keep what earlier runs finished, and their primary entry if this run names none.

        Fewer permutations are the first of more, so the longer list stays.
        """
        path = layout.entry_folder(table, entry) / _ENTRY
        if earlier := self._earlier(path, EntryRecord):
            entry.permuted_aucs = max(entry.permuted_aucs, earlier.permuted_aucs, key=len)
            entry.finished |= earlier.finished
            if earlier.named_primary == "before" and all(
                other.named_primary == "no" for other in table.entries
            ):
                entry.named_primary = "before"
        self._write(path, entry)

    def _entry_folders(self, table: TableRecord) -> list[Path]:
        return [path.parent for path in self._glob(layout.table_folder(table), f"*/{_ENTRY}")]

    def attempts(self, table: TableRecord) -> list[AttemptRecord]:
        """Those that were recorded in this table."""
        return self._read_all(layout.table_folder(table) / "attempts", f"*{SUFFIX}", AttemptRecord)

    def _folds(self, folder: Path) -> dict[str, FoldResult]:
        """By name. A failure counts only if the fold has no result."""
        folds: dict[str, FoldResult] = {}
        for path in self._glob(folder, f"*{SUFFIX}"):
            name = path.stem.removesuffix(_FAILED)
            if (fold := self._read(path, FoldResult)) and (name not in folds or not fold.error):
                folds[name] = fold
        return folds

    def _earlier(self, path: Path, kind: type[Record]) -> Record | None:
        return self._read(path, kind) if self.root and (self.root / path).exists() else None

    def _glob(self, folder: Path, pattern: str) -> list[Path]:
        if not self.root:
            return []
        return sorted(path.relative_to(self.root) for path in (self.root / folder).glob(pattern))

    def _read_all(self, folder: Path, pattern: str, kind: type[Record]) -> list[Record]:
        return [record for path in self._glob(folder, pattern) if (record := self._read(path, kind))]

    def _read(self, path: Path, kind: type[Record]) -> Record | None:
        assert self.root is not None
        try:
            return record_file.read(self.root / path, kind)
        except record_file.DamagedError:
            if (self.root / path).exists():  # or else another process has just removed it
                self.damaged.append(self.root / path)
            return None

    def _write(self, path: Path, record: BaseModel) -> None:
        if self.root:
            record_file.write(self.root / path, record)
