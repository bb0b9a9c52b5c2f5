"""The summary across datasets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from pdbench import stats
from pdbench.output.sheet import Column, Sheet
from pdbench.ranking.members import Member
from pdbench.ranking.table import Ranking
from pdbench.report.columns import figure_column
from pdbench.store.people import shared_people
from pdbench.store.records import DataRecord


@dataclass(frozen=True, eq=False)
class _Scored:
    """One dataset's concordances, under the names that its entries have in a table of their own."""

    ranking: Ranking
    member: Member
    aucs: pd.DataFrame
    candidates: set[str]


def across(rankings: Sequence[Ranking]) -> tuple[pd.DataFrame, Sheet] | None:
    """Mean ranks of the entries that the cohorts share; None unless two share one besides the baselines."""
    scored = sorted(_scored(rankings), key=_priority)
    chosen = max((_sharing(first, scored) for first in scored), key=len, default=[])
    summary = stats.across_datasets({table.member.data.name: table.aucs for table in chosen})
    if summary is None:
        return None
    table, names = summary.table, sorted(table.member.data.name for table in chosen)
    target = chosen[0].ranking.target
    measure = target.concordance_name
    mean = "Mean" if not measure.startswith("mean") else "Overall"
    columns = [
        Column("Entry", list(table["entry"]), numeric=False),
        figure_column("Mean rank", table["mean_rank"], ".1f", "Mean\nrank", lowest_first=True),
        figure_column(f"{mean} {measure}", table["mean_auc"], short=f"{mean}\n{measure}"),
        *(figure_column(name, table[f"auc_{name}"]) for name in names),
    ]

    def why(ranking: Ranking) -> str:
        if all(ranking is not other.ranking for other in scored):
            return f"it has no {ranking.target.concordance_name} to rank"
        if ranking.target.name != target.name:
            return "it has another kind of label"
        counted = any(_overlap(data, other.member.data) for data in ranking.datasets for other in chosen)
        return "each cohort counts once" if counted else "it has none of these entries"

    legend = [
        f"Left out: {ranking.title}, as {why(ranking)}."
        for ranking in rankings
        if all(ranking is not other.ranking for other in chosen)
    ]
    legend += [
        f"{other.member.label} stands for {other.ranking.dataset}, as each cohort counts once."
        for other in chosen
        if other.member.label
    ]
    subtitle = f"The {measure} of each entry that was scored on all of them"
    table = table.rename(columns=lambda column: column.replace("auc", target.scoring.headline, 1))
    return table, Sheet("Across datasets", subtitle, columns, legend, verdict=summary.verdict)


def _scored(rankings: Sequence[Ranking]) -> Iterator[_Scored]:
    for ranking in rankings:
        ranked = [(name, *ranking.stored[name]) for name in ranking.scores["concordance"].dropna().index]
        for member in ranking.members:
            rows = {
                entry.name: (entry.name, ranking.scores.at[name, "concordance"], entry.role)
                for name, holder, entry in ranked
                if holder is member or entry.role == "chance"
            }
            aucs = pd.DataFrame(rows.values(), columns=["entry", "auc", "role"])
            if candidates := set(aucs["entry"][aucs["role"] == "candidate"]):
                yield _Scored(ranking, member, aucs, candidates)


def _priority(table: _Scored) -> tuple[bool, int, float]:
    """Cross-validated tables first, then the fuller, then the newer. No score plays a part."""
    return not table.ranking.design.cross_validated, -len(table.candidates), -table.member.record.started


def _sharing(first: _Scored, tables: Sequence[_Scored]) -> list[_Scored]:
    """Tables that have entries in common with `first`: one for each cohort, or its subjects would count twice.

    All have the same kind of label, since an AUC and a score's concordance do not compare.
    """
    chosen, shared = [first], first.candidates
    for table in tables:
        still = shared & table.candidates if table.ranking.target.name == first.ranking.target.name else set()
        if still and not any(_overlap(table.member.data, other.member.data) for other in chosen):
            chosen.append(table)
            shared = still
    return chosen


def _overlap(first: DataRecord, second: DataRecord) -> bool:
    """Whether both have one name or one file, or share at least half of the smaller one's people."""
    if first.name == second.name or (
        first.origin and second.origin and first.origin.tables == second.origin.tables
    ):
        return True
    return 2 * shared_people(first, second) >= min(len(first.cohort.ids), len(second.cohort.ids))
