"""Where each record lies in the results folder.

tables/DATA/PLAN/table.jsonl                     a TableRecord
tables/DATA/PLAN/ENTRY.KEY/entry.jsonl           an EntryRecord
tables/DATA/PLAN/ENTRY.KEY/folds/NAME.jsonl      a FoldResult; refits on shuffled labels are in permutations/
tables/DATA/PLAN/ENTRY.KEY/importance/KEY.jsonl  an ImportanceRecord
tables/DATA/PLAN/ENTRY.KEY/curve/KEY.jsonl       a CurveRecord; the folds of each size are in a folder beside it
tables/DATA/PLAN/attempts/ENTRY.KEY.jsonl        an AttemptRecord, which `clean` keeps
audits/DATA/PLAN/...                             the same for an audit's splits, which are never ranked
audits/DATA/RECIPE.KEY.jsonl                     an AuditRecord
"""

import hashlib
import re
from pathlib import Path

from pdbench.store.record_file import SUFFIX
from pdbench.store.records import AuditRecord, EntryRecord, TableRecord


def table_folder(table: TableRecord) -> Path:
    area = "audits" if table.plan.design == "audit" else "tables"
    return Path(area, _slug(table.data.name, table.data.fingerprint), _slug(table.plan.id))


def entry_folder(table: TableRecord, entry: EntryRecord) -> Path:
    return table_folder(table) / f"{_slug(entry.name)}.{entry.key[:16]}"


def same_entry_anywhere(table: TableRecord, entry: EntryRecord) -> str:
    """A pattern for the folders of this entry, with this key, on any dataset."""
    area, _, plan, name = entry_folder(table, entry).parts
    return f"{area}/*/{'*' if table.plan.training else plan}/{name}"


def attempt_file(entry: Path) -> Path:
    """The attempt of the entry that has this folder."""
    return entry.parent / "attempts" / f"{entry.name}{SUFFIX}"


def audit_folder(dataset: str, fingerprint: str) -> Path:
    return Path("audits", _slug(dataset, fingerprint))


def audit_file(audit: AuditRecord) -> Path:
    return audit_folder(audit.dataset, audit.fingerprint) / f"{_slug(audit.recipe)}.{audit.key}{SUFFIX}"


def _slug(name: str, detail: str = "") -> str:
    """A short file name that is safe on every system, and distinct for distinct arguments."""
    readable = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:32].strip("-")
    return f"{readable or 'x'}-{hashlib.sha256((name + detail).encode()).hexdigest()[:10]}"
