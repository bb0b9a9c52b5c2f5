"""The difference between two entries' AUCs."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from pdbench import stats
from pdbench.errors import InputError
from pdbench.output.sheet import Column, Sheet, number
from pdbench.ranking.table import Ranking
from pdbench.report.columns import p_column
from pdbench.runtime.entry_names import not_one
from pdbench.stats.significance import ALPHA

_ONE_PAIR = (
    "The interval and p are for one pair that was chosen beforehand. For a pair chosen after seeing the "
    "leaderboard, go by its column Against best, which allows for all pairs."
)


def versus(rankings: Sequence[Ranking], first: str, second: str) -> pd.DataFrame:
    """A row for each ranking that holds both entries."""
    ranked = [name for ranking in rankings for name in ranking.folds]
    found = [[ranking.find(first), ranking.find(second)] for ranking in rankings]
    for wanted, matches in zip((first, second), zip(*found, strict=True), strict=True):
        if not any(len(names) == 1 for names in matches):
            several = [name for names in matches for name in names]
            raise InputError(not_one(wanted, several, ranked))
    rows = [
        _row(ranking, firsts[0], seconds[0])
        for ranking, (firsts, seconds) in zip(rankings, found, strict=True)
        if len(firsts) == len(seconds) == 1
    ]
    if not rows:
        raise InputError(
            f"{first} and {second} are in different tables, so they were not scored on the same subjects and folds. "
            "Run both with one dataset, cv and seed."
        )
    return pd.DataFrame(rows)


def _row(ranking: Ranking, first: str, second: str) -> dict[str, Any]:
    if first == second:
        raise InputError(f"both names stand for {first}. Name two different entries.")
    pair = ranking.predictions[first], ranking.predictions[second]
    figures = stats.difference(ranking.cohort, *pair, ranking.design)
    return {
        "dataset": ranking.dataset,
        "plan": ranking.plan,
        "first": first,
        "second": second,
        **asdict(figures),
        "repeats": len(set(pair[0].repeats) & set(pair[1].repeats)),
        "verdict": _verdict(first, second, figures, len(ranking.subjects)),
    }


def _verdict(first: str, second: str, figures: stats.Difference, subjects: int) -> str:
    if pd.isna(figures.difference):
        return f"There is no AUC to compare: {first} and {second} share no repeat that holds both classes."
    gap, low, high = figures.difference, figures.low, figures.high
    if gap < 0:
        first, second, gap, low, high = second, first, -gap, -high, -low
    if figures.p < ALPHA:
        return (
            f"On {subjects:,} subjects, {first} is better than {second}: its AUC is {gap:.2f} higher "
            f"(95% interval {low:.2f} to {high:.2f})."
        )
    return (
        f"On {subjects:,} subjects, {first} and {second} cannot be told apart. The AUC of {first} could be from "
        f"{abs(low):.2f} lower to {high:.2f} higher (95% interval), so this does not show that they are equal."
    )


def _figures(table: pd.DataFrame) -> list[Column]:
    ends = zip(table["low"], table["high"], strict=True)
    return [
        Column(
            "Difference in AUC",
            [number(value, "+.2f") for value in table["difference"]],
            short="Difference\nin AUC",
        ),
        Column("95% interval", [f"{number(low, '+.2f')} to {number(high, '+.2f')}" for low, high in ends]),
        p_column("p", table["p"]),
    ]


def versus_sheets(table: pd.DataFrame) -> list[Sheet]:
    """A sheet for each row of what `versus` gave."""
    return [
        Sheet(
            f"{row['dataset']}: {row['plan']}",
            columns=[
                Column("Comparison", [f"{row['first']} minus {row['second']}"], numeric=False),
                *_figures(table.loc[[index]]),
            ],
            legend=[_ONE_PAIR],
            verdict=row["verdict"],
        )
        for index, row in enumerate(table.to_dict("records"))
    ]


def differences(ranking: Ranking) -> tuple[pd.DataFrame, Sheet]:
    """Every entry less the primary one, or else less the leader."""
    if not (ranking.voice and ranking.labels_differ):
        return pd.DataFrame(), Sheet()
    reference = ranking.primary or ranking.voice[0]
    ranked = {name: ranking.predictions[name] for name in ranking.scores.index}
    table = stats.differences(ranking.cohort, ranked, reference, ranking.design)
    table.insert(1, "versus", reference)
    columns = [Column("Entry", list(table["entry"]), numeric=False), *_figures(table)]
    title = f"Differences from the {'primary' if ranking.primary else 'best'} model"
    return table, Sheet(title, f"Each AUC minus that of {reference}.", columns, [_ONE_PAIR])
