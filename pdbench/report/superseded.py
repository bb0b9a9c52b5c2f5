"""A ranking's superseded results. They are scored, but neither ranked nor tested."""

from collections.abc import Iterator
from functools import cached_property

import pandas as pd

from pdbench.errors import listed
from pdbench.output.sheet import Column, Sheet
from pdbench.ranking.members import Member
from pdbench.ranking.table import Ranking, typed
from pdbench.report.columns import failures, interval_column, score_column
from pdbench.stats.comparison import MARKS
from pdbench.store.differences import outdated_name, superseded_names
from pdbench.store.records import EntryRecord, TableRecord

_TESTS = ["p_chance", "p_best", "p_covariates", "p_adjusted", "p_constant", "p_within", "p_tracks", *MARKS]
_HOW_TO_SEE = "`pdbench leaderboard --all` shows their scores."


class Superseded:
    """The superseded entries of a ranking, under names that say how they differ from the current ones."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self.scored = [
            Ranking([Member(table)], ranking.dataset, plan)
            for table, plan in _tables(ranking)
            if table.entries
        ]
        """A ranking for each stored table, since an earlier version of the data may have other subjects."""

    def __bool__(self) -> bool:
        return bool(self.scored)

    @cached_property
    def table(self) -> pd.DataFrame:
        table = pd.concat(ranking.table for ranking in self.scored).assign(status="superseded")
        return typed(table.drop(columns=_TESTS).sort_values("entry", ignore_index=True))

    def sheet(self) -> Sheet:
        table, metric, target = self.table, self.ranking.headline, self.ranking.target
        beside = [name for name in target.beside if name not in ("sensitivity", "specificity", metric)]
        beside += [f"recording_{target.usual_metric}", *(["within"] if table["within"].notna().any() else [])]
        columns = [
            Column("Entry", list(table["entry"]), numeric=False),
            score_column(table, metric, target),
            interval_column(table, metric),
            *(score_column(table, name) for name in beside),
            Column("Repeats", [str(count) for count in table["repeats"]], short="Rep."),
        ]
        if table["plan"].nunique() > 1:
            columns.append(Column("Plan", list(table["plan"]), numeric=False))
        legend = [
            "Brackets hold what differs from the current entry of that name.",
            "A run with the same settings and versions makes one current again. `pdbench clean` deletes them.",
        ]
        failed = table.dropna(subset="error")
        notes = failures(zip(failed["entry"], failed["error"], strict=True))
        return Sheet(f"Superseded in {self.ranking.title}", "", columns, legend, notes)


def superseded_notes(ranking: Ranking) -> list[str]:
    """That the ranking hides results, and above all those with more fits than the ones shown."""
    hidden = []
    for member in ranking.members:
        current = {entry.name: entry.fits for entry in member.record.entries}
        for name, entry in zip(superseded_names(member.record), member.record.superseded, strict=True):
            shown = member.name(entry, name)
            if entry.fits > current[entry.name]:
                shown += f" with {entry.fits} fits against {current[entry.name]} here"
            if entry.fits:
                hidden.append((entry.role != "candidate", current[entry.name] - entry.fits, shown))
    names = [name for *_, name in sorted(hidden, key=lambda item: item[:2])]
    notes = [f"Superseded, so not ranked: {listed(names, most=4)}. {_HOW_TO_SEE}"] if names else []
    if earlier := [
        entry for table in ranking.outdated for entry in table.entries if entry.role == "candidate"
    ]:
        names = list(dict.fromkeys(entry.name for entry in earlier))
        notes.append(
            f"Run on an earlier version of the data, so not ranked: {listed(names, most=4)}. {_HOW_TO_SEE}"
        )
    return notes


def _tables(ranking: Ranking) -> Iterator[tuple[TableRecord, str]]:
    """Tables whose entries are the superseded ones, each with the title of its plan."""
    for member in ranking.members:
        table = member.record
        names = map(member.name, table.superseded, superseded_names(table))
        yield _with_entries(table, dict(zip(names, table.superseded, strict=True))), ranking.plan
    for table in ranking.outdated:
        entries = {outdated_name(entry, table): entry for entry in (*table.entries, *table.superseded)}
        yield _with_entries(table, entries), table.plan.description


def _with_entries(table: TableRecord, named: dict[str, EntryRecord]) -> TableRecord:
    entries = [entry.model_copy(update={"name": name}) for name, entry in named.items()]
    return table.model_copy(update={"entries": entries, "superseded": [], "attempts": []})
