"""The difference between two entries' scores."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from pdbench import stats
from pdbench.errors import InputError
from pdbench.output.sheet import Column, Sheet, number
from pdbench.ranking.table import Ranking
from pdbench.report.columns import figure_column, p_column
from pdbench.runtime.entry_names import not_one
from pdbench.stats.significance import ALPHA
from pdbench.stats.within_difference import within_difference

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
    name = ranking.target.concordance_name
    if pd.isna(figures.difference):
        verdict = (
            f"There is no {name} to compare: {first} and {second} share no repeat that holds "
            f"{ranking.target.fold_needs}."
        )
    else:
        verdict = _verdict(f"On {len(ranking.subjects):,} subjects", first, second, figures, name)
    own = {}
    if within := within_difference(ranking.cohort, *pair, ranking.design):
        own = {f"within_{key}": value for key, value in asdict(within).items()}
        verdict += " " + _verdict("On one person's own cases", first, second, within, "concordance")
    return {
        "dataset": ranking.dataset,
        "plan": ranking.plan,
        "first": first,
        "second": second,
        **asdict(figures),
        "repeats": len(set(pair[0].repeats) & set(pair[1].repeats)),
        "verdict": verdict,
        "measure": name,
        **own,
    }


def _verdict(where: str, first: str, second: str, figures: stats.Difference, name: str) -> str:
    gap, low, high = figures.difference, figures.low, figures.high
    if gap < 0:
        first, second, gap, low, high = second, first, -gap, -high, -low
    if figures.p < ALPHA:
        return (
            f"{where}, {first} is better than {second}: its {name} is {gap:.2f} higher "
            f"(95% interval {low:.2f} to {high:.2f})."
        )
    if low == high:
        return f"{where}, {first} and {second} have the same {name} for every subject."
    return (
        f"{where}, {first} and {second} cannot be told apart. The {name} of {first} could be from "
        f"{abs(low):.2f} lower to {high:.2f} higher (95% interval), so this does not show that they are equal."
    )


def _figures(table: pd.DataFrame, name: str) -> list[Column]:
    ends = zip(table["low"], table["high"], strict=True)
    return [
        figure_column(f"Difference in {name}", table["difference"], "+z.2f", f"Difference\nin {name}"),
        Column(
            "95% interval",
            [f"{number(low, '+z.2f')} to {number(high, '+z.2f')}" for low, high in ends],
            values=list(table["low"]),
        ),
        p_column("p", table["p"]),
    ]


def versus_sheets(table: pd.DataFrame) -> list[Sheet]:
    """A sheet for each row of what `versus` gave."""
    return list(map(_sheet, table.to_dict("records")))


def _sheet(row: dict[Any, Any]) -> Sheet:
    pair = f"{row['first']} minus {row['second']}"
    questions = {pair: ""}
    if pd.notna(row.get("within_difference")):
        questions = {f"{pair}: different people": "", f"{pair}: own cases": "within_"}
    figures = pd.DataFrame(
        {key: row[prefix + key] for key in ("difference", "low", "high", "p")}
        for prefix in questions.values()
    )
    columns = [Column("Comparison", list(questions), numeric=False), *_figures(figures, row["measure"])]
    return Sheet(
        f"{row['dataset']}: {row['plan']}", columns=columns, legend=[_ONE_PAIR], verdict=row["verdict"]
    )


def differences(ranking: Ranking) -> tuple[pd.DataFrame, Sheet]:
    """Every entry less the primary one, or else less the leader."""
    if not (ranking.voice and ranking.labels_differ):
        return pd.DataFrame(), Sheet()
    reference = ranking.primary or ranking.voice[0]
    ranked = {name: ranking.predictions[name] for name in ranking.scores.index}
    table = stats.differences(ranking.cohort, ranked, reference, ranking.design)
    table.insert(1, "versus", reference)
    name = ranking.target.concordance_name
    columns = [Column("Entry", list(table["entry"]), numeric=False), *_figures(table, name)]
    title = f"Differences from the {'primary' if ranking.primary else 'best'} model"
    return table, Sheet(title, f"Each {name} minus that of {reference}.", columns, [_ONE_PAIR])
