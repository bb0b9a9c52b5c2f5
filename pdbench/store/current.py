"""Which of the results that share a name are current, and which are superseded."""

from collections.abc import Iterable, Sequence

from pdbench.store.attempts import share_attempts
from pdbench.store.records import AuditRecord, EntryRecord, TableRecord


def by_name(entries: Iterable[EntryRecord]) -> dict[str, list[EntryRecord]]:
    """The entries that have each name, the one asked for last first."""
    named: dict[str, list[EntryRecord]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.name, -entry.started)):
        named.setdefault(entry.name, []).append(entry)
    return named


def contenders(newest_first: list[EntryRecord]) -> list[EntryRecord]:
    """Those that may be current: the last one whose run finished, and any that were asked for since."""
    last = next((place for place, entry in enumerate(newest_first) if entry.finished), len(newest_first))
    return newest_first[: last + 1]


def choose_entries(table: TableRecord, entries: Iterable[EntryRecord]) -> None:
    """Fill the table's `entries` and `superseded`.

    A name's current results are those that were asked for last. If that run failed or has not finished, they
    become current only once they have as many complete repeats as the earlier ones.
    """
    table.entries, table.superseded = [], []
    for named in by_name(entries).values():
        current = max(contenders(named), key=lambda entry: len(entry.complete_repeats(len(table.data.rows))))
        table.entries.append(current)
        table.superseded += [entry for entry in named if entry is not current]


def choose_audits(audits: Iterable[AuditRecord]) -> list[AuditRecord]:
    """Each audit once, marked if it is superseded: by a later one of the same entries that had no failure."""
    found, finished = [], set()
    latest = {audit.key: audit for audit in sorted(audits, key=lambda audit: audit.started)}
    for audit in sorted(latest.values(), key=lambda audit: -audit.started):
        found.append(audit.model_copy(update={"superseded": audit.topic in finished}))
        if not any(score.error for score in audit.scores):
            finished.add(audit.topic)
    return sorted(found, key=lambda audit: (audit.dataset, audit.recipe, audit.superseded))


def merged(tables: Sequence[TableRecord]) -> list[TableRecord]:
    """One table for each data and plan, as if all had been stored in one folder, in this order."""
    groups: dict[tuple[str, ...], list[TableRecord]] = {}
    for table in tables:
        groups.setdefault(table.identity, []).append(table)
    result = []
    for group in groups.values():
        entries: dict[tuple[str, str], EntryRecord] = {}
        for entry in (entry for table in group for entry in (*table.superseded, *table.entries)):
            earlier = entries.get((entry.name, entry.key))
            entries[entry.name, entry.key] = _joined(earlier, entry) if earlier else entry
        attempts = {id(attempt): attempt for table in group for attempt in table.attempts}
        result.append(group[-1].model_copy(update={"attempts": list(attempts.values())}))
        choose_entries(result[-1], entries.values())
    share_attempts(result)
    return result


def _joined(earlier: EntryRecord, later: EntryRecord) -> EntryRecord:
    """Two runs of one entry, with all their finished work and only the later one's failures."""
    folds = {name: fold for name, fold in earlier.folds.items() if not fold.error}
    permuted = max(later.permuted_aucs, earlier.permuted_aucs, key=len)
    update = {
        "folds": later.folds | folds,
        "permuted_aucs": permuted,
        "named_primary": earlier.named_primary,
        "analyses": earlier.analyses + later.analyses,
        "finished": later.finished or earlier.finished,
    }
    return later.model_copy(update=update)
