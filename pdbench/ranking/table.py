"""The stored tables of one cohort and fold plan, scored: the step from records to statistics."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pdbench import stats
from pdbench.ranking.members import Member, shown_entries
from pdbench.ranking.setting import Setting
from pdbench.ranking.titles import HASH_LENGTH
from pdbench.ranking.verdict import verdict_sentences
from pdbench.runtime.entry_names import matching
from pdbench.runtime.frames import with_types
from pdbench.stats.comparison import MARKS
from pdbench.stats.designs import as_design
from pdbench.stats.metrics import LOWER_IS_BETTER
from pdbench.stats.panel import Panel
from pdbench.stats.sites import site_scores
from pdbench.store.arrays import complete_folds, predictions
from pdbench.store.attempts import for_statistics, other_attempts
from pdbench.store.current import by_name
from pdbench.store.records import (
    AttemptRecord,
    ComponentRecord,
    DataRecord,
    EntryRecord,
    FoldResult,
    Shift,
    TableRecord,
)
from pdbench.targets import Target

COSTS = ("fit_seconds", "score_seconds", "parameters", "active_parameters")
_FACTS = ("plan", "data_hash", "version", "backend", "device", "status", "error", "features", "tasks", "role")
COLUMNS = (
    *("dataset", "entry", "model"),
    *stats.COLUMNS[1 : stats.COLUMNS.index("role")],
    *COSTS,
    *_FACTS,
    "imported",
    *stats.COLUMNS[stats.COLUMNS.index("role") + 1 :],
)
BY_RANK = ("score", "auc", "concordance")
"""The sorts that leave the entries in the order of their ranks."""
SORTS = (
    "score",
    *stats.ALL_METRICS,
    "within",
    "adjusted_auc",
    "adjusted_concordance",
    *(f"recording_{name}" for name in stats.ALL_METRICS),
    *COSTS,
    "entry",
)
FEATURED = 4
"""How many of the best entries are singled out: a plot of curves can hold no more and stay legible."""

_COUNTS = ("repeats", "permutations", "parameters", "active_parameters", "within_subjects")


def lower_is_better(metric: str) -> bool:
    return metric.removeprefix("recording_") in (*LOWER_IS_BETTER, *COSTS)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Entries that share their people, labels and folds. They may come from several datasets."""

    members: Sequence[Member]
    dataset: str
    """The dataset's name, with more where the name alone is ambiguous."""
    plan: str
    """The plan's description, likewise."""
    sort: str = "auc"
    outdated: Sequence[TableRecord] = ()
    """The tables of earlier versions of the data."""
    nearly_the_same: Sequence[tuple[str, int]] = ()
    """Other datasets that have most of these subjects, and how many."""

    @property
    def title(self) -> str:
        return f"{self.dataset}: {self.plan}"

    @property
    def record(self) -> TableRecord:
        """The first member's table, for what all share: the subjects, labels and folds."""
        return self.members[0].record

    @property
    def datasets(self) -> list[DataRecord]:
        return [member.data for member in self.members]

    @property
    def design(self) -> stats.Design:
        return as_design(self.record.plan.design)

    @cached_property
    def target(self) -> Target:
        return next((data for data in self.datasets if data.classes), self.record.data).label_kind

    @cached_property
    def stored(self) -> dict[str, tuple[Member, EntryRecord]]:
        """For each name that is shown: the member, and the entry under its name there."""
        return shown_entries(self.members)

    @cached_property
    def entries(self) -> dict[str, EntryRecord]:
        return {name: entry.model_copy(update={"name": name}) for name, (_, entry) in self.stored.items()}

    def member(self, name: str) -> Member:
        """The member that holds this entry."""
        return self.stored[name][0]

    def features(self, name: str) -> list[str]:
        """The features that this entry reads."""
        return self.entries[name].features or self.member(name).data.features

    @cached_property
    def failed(self) -> dict[str, str]:
        """The cause of each failure in the last run that asked for an entry. Its complete repeats still rank."""
        named = {
            member: by_name([*member.record.entries, *member.record.superseded]) for member in self.members
        }
        return {
            name: cause
            for name, (member, entry) in self.stored.items()
            if (cause := named[member][entry.name][0].error)
        }

    @cached_property
    def folds(self) -> dict[str, list[FoldResult]]:
        """For each entry that can be ranked, the folds of its complete repeats, in order."""
        found = {name: complete_folds(entry, member.data) for name, (member, entry) in self.stored.items()}
        return {name: folds for name, folds in found.items() if folds}

    @cached_property
    def _tried(self) -> tuple[list[AttemptRecord], int]:
        ranked = (self.stored[name] for name in self.folds)
        return other_attempts(self.record.attempts, ((member.record, entry) for member, entry in ranked))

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
        return list(self.cohort.ids)

    @cached_property
    def cohort(self) -> stats.Cohort:
        """With the covariates of every dataset, each as it was last run, and the recordings of one of them."""
        by_age = sorted(
            self.members, key=lambda member: (bool(member.data.covariates), member.record.started)
        )
        newest = {member.data.name: member for member in by_age}
        first, *others = (newest[name].cohort for name in sorted(newest))
        by_case = pd.concat([cohort.covariates for cohort in (first, *others)], axis=1)
        by_case = by_case.loc[:, ~by_case.columns.duplicated()]
        further = by_case.iloc[:, first.covariates.shape[1] :].reindex(first.case).reset_index(drop=True)
        by_recording = pd.concat([first.recording_covariates, further], axis=1)
        if by_case.shape[1] and (done := newest[min(newest)].data.tasks_done):
            by_recording["tasks done"] = pd.Series(done, dtype=str)
        return replace(first, covariates=by_case, recording_covariates=by_recording)

    @property
    def labels_differ(self) -> bool:
        """Whether there is anything to order. An external test may hold one class."""
        return self.headline == self.target.scoring.headline

    @property
    def headline(self) -> str:
        """The metric that ranks the entries."""
        return self.target.headline(self.cohort)

    @cached_property
    def primary(self) -> str | None:
        """The entry that was named before any result. Without a folder, only a lone run's word is taken for that."""
        trusted = (
            {"before"}
            if len({attempt.run for attempt in self.record.attempts}) > 1
            else {"before", "unchecked"}
        )
        named = [name for name in self.folds if self.entries[name].named_primary in trusted]
        return named[0] if len(named) == 1 else None

    def find(self, wanted: str) -> list[str]:
        """The ranked entry of that name, or else those whose model has it."""
        models = {name: self.entries[name].model.name if name in self.voice else "" for name in self.folds}
        return matching(wanted, models)

    @cached_property
    def predictions(self) -> dict[str, stats.Predictions]:
        return {
            name: replace(predictions(entry, member.data, member.cohort), primary=name == self.primary)
            for name, (member, entry) in self.stored.items()
            if name in self.folds
        }

    @cached_property
    def comparison(self) -> stats.Comparison:
        others = list(map(for_statistics, self.others))
        return stats.compare(self.cohort, self.predictions, self.design, others, self.runs)

    @property
    def verdict(self) -> str:
        return " ".join(self.verdict_sentences)

    @cached_property
    def verdict_sentences(self) -> list[str]:
        if not self.voice and any(self.entries[name].role == "candidate" for name in self.failed):
            return [
                "Every model failed, so there is nothing to rank.",
                "Next, remove the cause of the failure.",
            ]
        sites = self.site_scores(self.featured)
        read = {feature for name in self.voice for feature in self.features(name)}
        setting = Setting(self.imported, self.record.data.time, sites, self.shifts, len(read))
        return verdict_sentences(self.comparison, self.target, setting)

    @property
    def featured(self) -> list[str]:
        """The primary entry, or else the leader. Empty if there is neither."""
        return [self.primary] if self.primary else self.voice[:1]

    @cached_property
    def sites(self) -> np.ndarray | None:
        """Each case's site. None if no dataset names its sites."""
        column = next((data.site for data in self.datasets if data.site in self.cohort.covariates), None)
        return None if column is None else self.cohort.covariates[column].fillna("unknown").to_numpy(str)

    def site_scores(self, names: Sequence[str]) -> pd.DataFrame:
        """These entries' scores within each site. Empty without sites."""
        if self.sites is None or not names:
            return pd.DataFrame()
        panel = Panel.of(self.cohort, {name: self.predictions[name] for name in names}, self.design)
        return site_scores(panel, self.sites)

    @cached_property
    def shifts(self) -> list[Shift]:
        """In an external test: the features that moved, among those that the ranked entries read."""
        found: dict[str, Shift] = {}
        for name in self.voice:
            read = set(self.features(name))
            found |= {
                shift.feature: shift
                for shift in self.member(name).record.plan.shifts
                if shift.feature in read
            }
        return sorted(found.values(), key=lambda shift: (not shift.another_measurement, -shift.separation))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The rows of `table` that are ranked, by entry name, best first whatever the sort."""
        return self.table.set_index("entry", drop=False).loc[list(self.comparison.table["entry"])]

    @cached_property
    def voice(self) -> list[str]:
        """The ranked entries that are no baselines, best first."""
        return [name for name in self.scores.index if self.entries[name].role == "candidate"]

    @property
    def imported(self) -> list[str]:
        """The ranked entries whose predictions were made outside pdbench."""
        return [name for name in self.folds if self.entries[name].imported]

    def with_role(self, role: stats.Role) -> list[str]:
        """The ranked entries that have this role, best first."""
        return [name for name in self.scores.index if self.entries[name].role == role]

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per entry, with `COLUMNS`. Those that failed or have not finished come last."""
        names = [*self.comparison.table["entry"], *sorted(self.entries.keys() - self.folds.keys())]
        facts = pd.DataFrame([self._facts(name) for name in names])
        scores = self.comparison.table.drop(columns="role")
        table = typed(facts.merge(scores, on="entry", how="left")).fillna({"repeats": 0})
        if self.sort not in BY_RANK:
            ascending = self.sort == "entry" or lower_is_better(self.sort)
            table = table.sort_values(self.sort, ascending=ascending, kind="stable")
        return table.sort_values(
            "status", key=lambda status: status != "ok", kind="stable", ignore_index=True
        )

    def _facts(self, name: str) -> dict[str, Any]:
        (member, entry), folds = self.stored[name], self.folds.get(name, [])
        reads_features = entry.role == "candidate" and not entry.imported
        facts: dict[str, Any] = {
            "dataset": member.data.name,
            "entry": name,
            "model": entry.model.name,
            "plan": self.plan,
            "data_hash": member.data.fingerprint[:HASH_LENGTH],
            "version": entry.versions.get("pdbench"),
            "backend": entry.backend,
            "device": entry.device,
            "status": "ok" if folds else "failed" if name in self.failed else "unfinished",
            "error": self.failed.get(name),
            "features": (member.features(entry) or "all") if reads_features else None,
            "tasks": "+".join(entry.tasks) or None,
            "role": entry.role,
            "imported": entry.imported is not None,
        }
        for cost in () if entry.imported else COSTS:
            if values := [value for fold in folds if (value := getattr(fold, cost)) is not None]:
                facts[cost] = max(values) if cost in _COUNTS else sum(values) / len(values)
        return facts


def typed(table: pd.DataFrame) -> pd.DataFrame:
    """The table with all of `COLUMNS`, each of the same type whichever values are missing."""
    text = ("dataset", "entry", "model", "metric", *_FACTS)
    types = dict.fromkeys(COLUMNS, "float64") | dict.fromkeys(text, "str") | dict.fromkeys(_COUNTS, "Int64")
    types |= dict.fromkeys((*MARKS, "imported", "primary"), "boolean")
    return with_types(table.reindex(columns=list(COLUMNS)), types)


def name_without(entry: EntryRecord, steps: Iterable[ComponentRecord]) -> str:
    """The name that the entry would have without these steps. It keeps its features and a threshold's suffix."""
    name = entry.name
    for step in steps:
        name = re.sub(rf"(^|\+|: ){re.escape(step.label)}\+", r"\1", name, count=1)
    return name
