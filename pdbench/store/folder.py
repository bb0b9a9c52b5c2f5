"""The results folder.

tables/DATA/PLAN/table.jsonl                     a TableRecord
tables/DATA/PLAN/ENTRY.KEY/entry.jsonl           an EntryRecord
tables/DATA/PLAN/ENTRY.KEY/folds/NAME.jsonl      a FoldResult; refits on shuffled labels are in permutations/
audits/DATA/PLAN/...                             the same for an audit's splits, which are never ranked
audits/DATA/RECIPE.jsonl                         an AuditRecord
"""

import hashlib
import re
import shutil
from itertools import groupby
from pathlib import Path

from pydantic import BaseModel

from pdbench.files import expanded
from pdbench.store import files
from pdbench.store.files import SUFFIX, Record
from pdbench.store.records import AuditRecord, EntryRecord, FoldResult, TableRecord


class Store:
    """Results in a folder. With no folder, it holds nothing and writes nothing."""

    def __init__(self, root: str | Path | None) -> None:
        self.root = None if root is None else expanded(root)
        self.damaged: list[Path] = []
        """The files that could not be read, and were passed over."""

    def tables(self) -> list[TableRecord]:
        """Every table, with its entries and their folds."""
        tables = []
        for path in self._glob(f"tables/*/*/table{SUFFIX}"):
            if not (table := self._read(path, TableRecord)):
                continue
            entries = []
            for file in self._glob(f"{path.parent.as_posix()}/*/entry{SUFFIX}"):
                if entry := self._read(file, EntryRecord):
                    entry.folds = self._folds(file.parent / "folds")
                    entries.append(entry)
            entries.sort(key=lambda entry: (entry.name, -entry.started))
            table.entries = [
                _current(list(own), table) for _, own in groupby(entries, lambda entry: entry.name)
            ]
            tables.append(table)
        return tables

    def audits(self) -> list[AuditRecord]:
        """Every finished audit."""
        return [
            audit for path in self._glob(f"audits/*/*{SUFFIX}") if (audit := self._read(path, AuditRecord))
        ]

    def open(self, table: TableRecord) -> None:
        """Record a table and its entries before their folds are run."""
        path = _table(table) / f"table{SUFFIX}"
        self._earlier(path, TableRecord)  # which refuses to go over a newer format
        self._write(path, table)
        for entry in table.entries:
            path = _entry(table, entry) / f"entry{SUFFIX}"
            earlier = self._earlier(path, EntryRecord)
            entry.permuted_aucs = earlier.permuted_aucs if earlier else []
            self._write(path, entry)

    def finished(self, table: TableRecord, entry: EntryRecord, shelf: str) -> dict[str, FoldResult]:
        """The entry's folds that need not be run again. Earlier failures are forgotten, as this run tries anew."""
        folder = _entry(table, entry) / shelf
        folds = self._folds(folder)
        for name in [name for name, fold in folds.items() if fold.error]:
            assert self.root is not None
            (self.root / folder / f"{name}{SUFFIX}").unlink(missing_ok=True)
            del folds[name]
        return folds

    def save(self, table: TableRecord, entry: EntryRecord, shelf: str, name: str, result: FoldResult) -> None:
        self._write(_entry(table, entry) / shelf / f"{name}{SUFFIX}", result)

    def close(self, table: TableRecord) -> list[str]:
        """After a run, drop the results that its finished entries replace, and return those entries' names."""
        replaced = []
        for entry in table.entries:
            own = _entry(table, entry)
            self._write(own / f"entry{SUFFIX}", entry)
            for other in self._glob(own.with_suffix(".*").as_posix()):
                if self.root and other != own and not entry.error:
                    shutil.rmtree(self.root / other, ignore_errors=True)
                    replaced.append(entry.name)
        return list(dict.fromkeys(replaced))

    def save_audit(self, audit: AuditRecord) -> None:
        folder = Path("audits", _slug(audit.dataset, audit.fingerprint))
        self._write(folder / f"{_slug(audit.recipe)}{SUFFIX}", audit)

    def _folds(self, folder: Path) -> dict[str, FoldResult]:
        found = {
            path.stem: self._read(path, FoldResult) for path in self._glob(f"{folder.as_posix()}/*{SUFFIX}")
        }
        return {name: result for name, result in found.items() if result}

    def _earlier(self, path: Path, kind: type[Record]) -> Record | None:
        return self._read(path, kind) if self._glob(path.as_posix()) else None

    def _glob(self, pattern: str) -> list[Path]:
        return sorted(path.relative_to(self.root) for path in self.root.glob(pattern)) if self.root else []

    def _read(self, path: Path, kind: type[Record]) -> Record | None:
        assert self.root is not None
        try:
            return files.read(self.root / path, kind)
        except files.DamagedError:
            self.damaged.append(self.root / path)
            return None

    def _write(self, path: Path, record: BaseModel) -> None:
        if self.root:
            files.write(self.root / path, record)


def _current(newest_first: list[EntryRecord], table: TableRecord) -> EntryRecord:
    """A run that failed or was interrupted leaves its results beside those that it was to replace."""
    if newest_first[0].error:
        return newest_first[0]
    return max(newest_first, key=lambda entry: len(entry.complete_repeats(len(table.data.rows))))


def _table(table: TableRecord) -> Path:
    area = "audits" if table.plan.design == "audit" else "tables"
    return Path(area, _slug(table.data.name, table.data.fingerprint), _slug(table.plan.id))


def _entry(table: TableRecord, entry: EntryRecord) -> Path:
    return _table(table) / f"{_slug(entry.name)}.{entry.key[:16]}"


def _slug(name: str, detail: str = "") -> str:
    """A short file name that is safe on every system, and distinct for distinct arguments."""
    readable = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:32].strip("-")
    return f"{readable or 'x'}-{hashlib.sha256((name + detail).encode()).hexdigest()[:10]}"
