"""A table's superseded results. They are scored, but neither ranked nor tested."""

from dataclasses import replace

import pandas as pd

from pdbench import stats
from pdbench.output.sheet import Column, Sheet
from pdbench.ranking.table import Ranking, typed
from pdbench.report.standings import failures, headline, intervals, score_column
from pdbench.store.differences import superseded_names
from pdbench.store.records import EntryRecord

_TESTS = ["p_chance", "beats_chance", "p_best", "tied_with_best", "p_covariates", "beats_covariates"]


class SupersededResult:
    """The superseded entries of a ranking, under names that say how they differ from the current ones."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self.predictions: dict[str, stats.Predictions] = {}
        tables = []
        for group in _groups(ranking):
            record = ranking.record.model_copy(
                update={"entries": list(group.values()), "superseded": [], "attempts": []}
            )
            scored, names = (
                replace(ranking, record=record),
                {entry.name: name for name, entry in group.items()},
            )
            self.predictions |= {names[name]: predicted for name, predicted in scored.predictions.items()}
            tables.append(scored.table.assign(entry=scored.table["entry"].map(names), status="superseded"))
        table = pd.concat(tables).drop(columns=_TESTS).sort_values("entry", ignore_index=True)
        self.table = typed(table)

    def sheet(self) -> Sheet:
        table, metric = self.table, headline(self.ranking)
        columns = [
            Column("Entry", list(table["entry"]), numeric=False),
            score_column(table, metric),
            Column("95% interval", intervals(table, metric), short="95%\ninterval"),
            *(score_column(table, name) for name in ("balanced_accuracy", "accuracy", "recording_accuracy")),
            Column("Repeats", [str(count) for count in table["repeats"]], short="Rep."),
        ]
        legend = [
            "Brackets hold what differs from the current entry of that name.",
            "A run with the same settings and versions makes one current again. `pdbench clean` deletes them.",
        ]
        failed = table.dropna(subset="error")
        notes = failures(zip(failed["entry"], failed["error"], strict=True))
        return Sheet(f"SupersededResult in {self.ranking.title}", "", columns, legend, notes)


def _groups(ranking: Ranking) -> list[dict[str, EntryRecord]]:
    """The entries by their new names, in groups that repeat no stored name: baselines are known by theirs."""
    groups: list[dict[str, EntryRecord]] = []
    seen: dict[str, int] = {}
    for name, entry in zip(superseded_names(ranking.record), ranking.record.superseded, strict=True):
        place = seen[entry.name] = seen.get(entry.name, -1) + 1
        if place == len(groups):
            groups.append({})
        groups[place][name] = entry
    return groups
