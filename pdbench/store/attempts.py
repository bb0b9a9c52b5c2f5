"""The record of every setting that was tried on a group of people, which the corrections count."""

import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pdbench import stats
from pdbench.runtime.hashing import short_hash
from pdbench.stats.panel import Panel
from pdbench.stats.winner import attempts as attempts_of
from pdbench.store import arrays
from pdbench.store.records import AttemptRecord, EntryRecord, TableRecord

_CHOICES = ("threshold", "calibrate", "tune", "summarize", "seed")


def settings(table: TableRecord, entry: EntryRecord) -> str:
    """A hash of what the user chose: data, features, folds, methods, parameters and seed. Not of names or versions."""
    methods = [
        [component.name, component.user_code, component.searched, given]
        for component, given in entry.given_parameters()
    ]
    choices = [entry.recipe.get(key) for key in _CHOICES]
    return short_hash([table.data.fingerprint, table.plan.id, entry.features, methods, choices])


def attempt_records(
    table: TableRecord, entries: Iterable[EntryRecord], run: str = ""
) -> Iterator[tuple[EntryRecord, AttemptRecord]]:
    """Each entry that has an AUC and is no baseline, with its record. By default each recipe is one run."""
    cohort, design = table.data.cohort, table.plan.design
    for entry in entries:
        if entry.role != "candidate":
            continue
        predicted = arrays.predictions(entry, table.data)
        if not predicted.repeats:
            continue
        for attempt in attempts_of(Panel.of(cohort, {entry.name: predicted}, design)):
            first = hashlib.sha256(predicted.probability[0].tobytes()).hexdigest()
            record = AttemptRecord(
                entry=entry.name,
                settings=settings(table, entry),
                predictions=short_hash([table.plan.id, first]),
                run=run or short_hash([table.plan.id, entry.recipe_name]),
                repeats=len(predicted.repeats),
                auc=attempt.auc,
                influence=attempt.influence.tolist(),
                instability=None if math.isnan(attempt.instability) else attempt.instability,
                primary=entry.named_primary == "before",
            )
            yield entry, record


def share_attempts(tables: Sequence[TableRecord]) -> None:
    """Give each table the attempts of all the tables that have the same people."""
    shared: dict[str, list[AttemptRecord]] = {}
    for table in tables:
        recorded, table.attempts = table.attempts, shared.setdefault(table.data.cohort.key, [])
        table.attempts += recorded


def other_attempts(
    attempts: Sequence[AttemptRecord], shown: Iterable[tuple[TableRecord, EntryRecord]]
) -> tuple[list[AttemptRecord], int]:
    """The attempts besides the entries shown, and in how many runs the settings were tried.

    The same settings under other versions count once. So do other settings that give the same predictions.
    """
    if not attempts:
        return [], 1
    shown_settings = {settings(table, entry) for table, entry in shown}
    ranked = [attempt for attempt in attempts if attempt.settings in shown_settings]
    seen, others = shown_settings | {attempt.predictions for attempt in ranked}, []
    for attempt in sorted(attempts, key=lambda attempt: (-attempt.repeats, attempt.settings, attempt.run)):
        if attempt.settings not in seen and attempt.predictions not in seen:
            others.append(attempt)
        seen |= {attempt.settings, attempt.predictions}
    return others, 1 + len({attempt.run for attempt in others} - {attempt.run for attempt in ranked})


def for_statistics(record: AttemptRecord) -> stats.Attempt:
    instability = math.nan if record.instability is None else record.instability
    return stats.Attempt(record.auc, np.array(record.influence), instability)
