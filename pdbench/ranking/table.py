"""One stored table, scored: the step from records to statistics."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import pandas as pd

from pdbench import stats
from pdbench.store.arrays import cohort, complete_folds, predictions
from pdbench.store.attempts import for_statistics, other_attempts
from pdbench.store.current import by_name
from pdbench.store.records import (
    AttemptRecord,
    ComponentRecord,
    DataRecord,
    EntryRecord,
    FoldResult,
    TableRecord,
)

LOWER_IS_BETTER = ("brier", "rmse", "mae")
COSTS = ("fit_seconds", "score_seconds", "parameters", "active_parameters")
BASELINES = (stats.MAJORITY, stats.COVARIATES)
COLUMNS = (
    *("dataset", "entry", "model"),
    *(name for name in stats.COLUMNS if name != "entry"),
    *COSTS,
    *("plan", "data_hash", "version", "backend", "device", "status", "error"),
)
SORTS = (*stats.METRICS, *(f"recording_{name}" for name in stats.METRICS), *COSTS, "entry")
FEATURED = 4
"""How many of the best entries are singled out: a plot of curves can hold no more and stay legible."""

_COUNTS = ("repeats", "permutations", "parameters", "active_parameters")
_HASH = 8


def lower_is_better(metric: str) -> bool:
    return metric.removeprefix("recording_") in (*LOWER_IS_BETTER, *COSTS)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Entries that share their data and folds."""

    record: TableRecord
    dataset: str
    """The dataset's name, with its hash if the name alone is ambiguous."""
    plan: str
    """The plan's description, likewise."""
    sort: str = "auc"

    @property
    def title(self) -> str:
        return f"{self.dataset}: {self.plan}"

    @property
    def data(self) -> DataRecord:
        return self.record.data

    @property
    def data_hash(self) -> str:
        return self.data.fingerprint[:_HASH]

    @property
    def design(self) -> stats.Design:
        return cast(stats.Design, self.record.plan.design)

    @cached_property
    def entries(self) -> dict[str, EntryRecord]:
        return {entry.name: entry for entry in self.record.entries}

    @cached_property
    def failed(self) -> dict[str, str]:
        """The cause of each failure in the last run that asked for an entry. Its complete repeats still rank."""
        named = by_name([*self.record.entries, *self.record.superseded])
        return {name: cause for name in self.entries if (cause := named[name][0].error)}

    @cached_property
    def folds(self) -> dict[str, list[FoldResult]]:
        """For each entry that can be ranked, the folds of its complete repeats, in order."""
        found = {name: complete_folds(entry, self.data) for name, entry in self.entries.items()}
        return {name: folds for name, folds in found.items() if folds}

    @cached_property
    def _tried(self) -> tuple[list[AttemptRecord], int]:
        return other_attempts(self.record, (self.entries[name] for name in self.folds))

    @property
    def others(self) -> list[AttemptRecord]:
        """The settings that were tried on the same people, and are not among the ranked entries."""
        return self._tried[0]

    @property
    def runs(self) -> int:
        """In how many separate runs the settings were tried, where the ranked entries count as one."""
        return self._tried[1]

    @cached_property
    def subjects(self) -> list[str]:
        """The subjects' ids, in the cohort's order."""
        return sorted(set(self.data.subjects))

    @cached_property
    def cohort(self) -> stats.Cohort:
        return cohort(self.data)

    @property
    def has_both_classes(self) -> bool:
        return len(set(self.data.labels)) == 2

    @cached_property
    def predictions(self) -> dict[str, stats.Predictions]:
        return {name: predictions(self.entries[name], self.data) for name in self.folds}

    @cached_property
    def comparison(self) -> stats.Comparison:
        others = list(map(for_statistics, self.others))
        return stats.compare(self.cohort, self.predictions, self.design, others, self.runs)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The rows of `table` that are ranked, by entry name, best first whatever the sort."""
        return self.table.set_index("entry", drop=False).loc[list(self.comparison.table["entry"])]

    @cached_property
    def voice(self) -> list[str]:
        """The ranked entries that are no baselines, best first."""
        return [name for name in self.scores.index if name not in BASELINES]

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per entry, with `COLUMNS`. Those that failed or have not finished come last."""
        names = [*self.comparison.table["entry"], *sorted(self.entries.keys() - self.folds.keys())]
        facts = pd.DataFrame([self._facts(name) for name in names])
        table = typed(facts.merge(self.comparison.table, on="entry", how="left").fillna({"repeats": 0}))
        if self.sort != "auc":
            ascending = self.sort == "entry" or lower_is_better(self.sort)
            table = table.sort_values(self.sort, ascending=ascending, kind="stable")
        return table.sort_values(
            "status", key=lambda status: status != "ok", kind="stable", ignore_index=True
        )

    def _facts(self, name: str) -> dict[str, Any]:
        entry, folds = self.entries[name], self.folds.get(name, [])
        facts: dict[str, Any] = {
            "dataset": self.data.name,
            "entry": name,
            "model": entry.model.name,
            "plan": self.plan,
            "data_hash": self.data_hash,
            "version": entry.versions.get("pdbench"),
            "backend": entry.backend,
            "device": entry.device,
            "status": "ok" if folds else "failed" if name in self.failed else "unfinished",
            "error": self.failed.get(name),
        }
        for cost in COSTS:
            if values := [value for fold in folds if (value := getattr(fold, cost)) is not None]:
                facts[cost] = max(values) if cost in _COUNTS else sum(values) / len(values)
        return facts


def typed(table: pd.DataFrame) -> pd.DataFrame:
    """The table with all of `COLUMNS`, each of the same type whichever values are missing."""
    text = ("dataset", "entry", "model", *COLUMNS[COLUMNS.index("plan") :])
    kinds = dict.fromkeys(COLUMNS, "float64") | dict.fromkeys(text, "str") | dict.fromkeys(_COUNTS, "Int64")
    kinds |= {name: "boolean" for name in COLUMNS if name.startswith(("beats_", "tied_"))}
    return table.reindex(columns=list(COLUMNS)).astype(kinds)


def rankings(tables: Sequence[TableRecord], sort: str) -> list[Ranking]:
    """The tables that hold entries, under distinct titles. An audit's splits are never ranked."""
    kept = [table for table in tables if table.entries and table.plan.design != "audit"]
    versions = Counter(name for name, _ in {(table.data.name, table.data.fingerprint) for table in kept})
    plans = Counter((table.data.name, table.data.fingerprint, table.plan.description) for table in kept)
    found = []
    for table in kept:
        data, dataset, plan = table.data, table.data.name, table.plan.description
        if versions[data.name] > 1:
            dataset += f" (data {data.fingerprint[:_HASH]})"
        if plans[data.name, data.fingerprint, plan] > 1:
            plan += f" (plan {table.plan.id[-_HASH:]})"
        found.append(Ranking(table, dataset, plan, sort))
    return sorted(found, key=lambda ranking: ranking.title)


def name_without(entry: EntryRecord, steps: Iterable[ComponentRecord]) -> str:
    """The name that the entry would have without these steps. It keeps a threshold's suffix."""
    name = f"+{entry.name}"
    for step in steps:
        name = name.replace(f"+{step.label}+", "+", 1)
    return name[1:]
