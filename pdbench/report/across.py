"""The summary across datasets."""

from collections.abc import Sequence

import pandas as pd

from pdbench import stats
from pdbench.output.sheet import Column, Sheet, number
from pdbench.ranking.table import Ranking


def across(rankings: Sequence[Ranking]) -> tuple[pd.DataFrame, Sheet] | None:
    """Mean ranks of the entries that the datasets share; None unless two share one besides the baselines."""
    scored = [ranking for ranking in rankings if ranking.scores["auc"][ranking.voice].notna().any()]
    chosen = max((_sharing(first, scored) for first in sorted(scored, key=_priority)), key=len, default={})
    summary = stats.across_datasets({name: ranking.comparison.table for name, ranking in chosen.items()})
    if summary is None:
        return None
    table = summary.table
    columns = [
        Column("Entry", list(table["entry"]), numeric=False),
        Column("Mean rank", [number(rank, ".1f") for rank in table["mean_rank"]], short="Mean\nrank"),
        Column("Mean AUC", list(map(number, table["mean_auc"])), short="Mean\nAUC"),
        *(Column(name, list(map(number, table[f"auc_{name}"]))) for name in sorted(chosen)),
    ]

    def why(ranking: Ranking) -> str:
        if ranking not in scored:
            return "it has no AUC to rank"
        return "each dataset counts once" if ranking.data.name in chosen else "it has none of these entries"

    legend = [
        f"Left out: {ranking.title}, as {why(ranking)}."
        for ranking in rankings
        if ranking not in chosen.values()
    ]
    subtitle = "The AUC of each entry that was scored on all of them"
    return table, Sheet("Across datasets", subtitle, columns, legend, verdict=summary.verdict)


def _priority(ranking: Ranking) -> tuple[bool, int, float]:
    """Cross-validated tables first, then the fuller, then the newer."""
    started = max(entry.started for entry in ranking.entries.values())
    return ranking.design == "external", -len(ranking.voice), -started


def _sharing(first: Ranking, rankings: Sequence[Ranking]) -> dict[str, Ranking]:
    """Tables that have entries in common with `first`: one per dataset, or its subjects would vote twice."""
    chosen, shared = {first.data.name: first}, set(first.voice)
    for ranking in sorted(rankings, key=_priority):
        if ranking.data.name not in chosen and (still := shared.intersection(ranking.voice)):
            chosen[ranking.data.name], shared = ranking, still
    return chosen
