"""What a results folder held on a group of people before a run."""

from pdbench.store.attempts import other_attempts, settings
from pdbench.store.folder import Store
from pdbench.store.people import shared_people
from pdbench.store.records import AttemptRecord, TableRecord


def settle_primary(store: Store, table: TableRecord) -> None:
    """Keep an entry primary only if it was named before the folder held any result on any of these people."""
    if all(entry.named_primary == "no" for entry in table.entries):
        return
    if store.root is None:
        for entry in table.entries:
            entry.named_primary = "no" if entry.named_primary == "no" else "unchecked"
    named, had_results = set(), False
    for stored in store.empty_tables():
        if stored.data.cohort.key != table.data.cohort.key and not shared_people(stored.data, table.data):
            continue
        attempts = store.attempts(stored)
        stored = store.with_entries(stored, read_folds=False)
        entries = [entry for entry in (*stored.entries, *stored.superseded) if entry.role == "candidate"]
        named |= {attempt.settings for attempt in attempts if attempt.primary}
        named |= {settings(stored, entry) for entry in entries if entry.named_primary == "before"}
        had_results |= bool(attempts) or any(entry.fits for entry in entries)
    for entry in table.entries if had_results else ():
        if settings(table, entry) in named:
            entry.named_primary = "before"
        elif entry.named_primary == "before":
            entry.named_primary = "after"


def other_settings(store: Store, table: TableRecord) -> list[AttemptRecord]:
    """The recorded attempts on these people, besides the table's entries."""
    alike = (stored for stored in store.empty_tables() if stored.data.cohort.key == table.data.cohort.key)
    attempts = [attempt for stored in alike for attempt in store.attempts(stored)]
    return other_attempts(attempts, ((table, entry) for entry in table.entries))[0]
