"""Figures as the columns of a sheet, and entries grouped for its notes."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pdbench.output.sheet import MISSING, Column, Sheet, brief, capital, metric_name, number
from pdbench.ranking.findings import is_clear_finding
from pdbench.ranking.table import lower_is_better
from pdbench.targets import Target

Detail = tuple[pd.DataFrame, Sheet]
"""All the figures, for CSV, and those that a reader needs."""

UNCLEAR, WEAK = "unclear", "weakly"
_IN_UNITS = ("mae", "rmse")
_HUGE = 1e9
_SHORT = {
    "balanced_accuracy": "Bal.\nacc.",
    "accuracy": "Acc.",
    "sensitivity": "Sens.",
    "specificity": "Spec.",
    "recording_accuracy": "Rec.\nacc.",
    "recording_mae": "Rec.\nMAE",
    "brier": "Brier",
    "concordance": "Concor-\ndance",
    "spearman": "ρ",
    "fit_seconds": "Fit\n(s)",
}


def score_name(metric: str, target: Target | None) -> str:
    """A metric's name as it reads in a sentence. The concordance has the target's own."""
    return target.concordance_name if target and metric == target.scoring.headline else metric_name(metric)


def unit_decimals(values: Any) -> int:
    """The decimals for figures in a label's own units, by their median: 1,234, 123.4, 12.34, 0.12 or 0.012."""
    sizes = np.abs(np.asarray(values, dtype=float))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    power = math.floor(math.log10(np.median(sizes))) if sizes.size else 0
    return min(max(3 - power, 0), 2) if power >= 0 else min(1 - power, 8)


def metric_decimals(values: Any, metric: str) -> int:
    return unit_decimals(values) if metric.removeprefix("recording_") in _IN_UNITS else 2


def fixed(value: Any, decimals: int = 2) -> str:
    """A figure that may be undefined. That of a model that diverged gets an exponent."""
    return number(value, ".2g" if pd.notna(value) and abs(value) >= _HUGE else f"z,.{decimals}f")


def figure_column(
    heading: str,
    values: Iterable[Any],
    shown: str | Callable[[Any], str] = fixed,
    short: str = "",
    lowest_first: bool = False,
) -> Column:
    """Figures as text, by a format or a function. The column keeps them unrounded too."""
    figures = list(values)
    cells = [number(value, shown) if isinstance(shown, str) else shown(value) for value in figures]
    return Column(heading, cells, short=short, values=figures, lowest_first=lowest_first)


def score_column(table: pd.DataFrame, metric: str, target: Target | None = None) -> Column:
    values = table[metric]
    decimals = (
        0
        if metric.endswith("parameters")
        else 3
        if metric.endswith("seconds")
        else metric_decimals(values, metric)
    )
    heading = capital(score_name(metric, target))
    short = _SHORT.get(metric, heading.replace(" ", "\n", 1))
    return figure_column(heading, values, partial(fixed, decimals=decimals), short, lower_is_better(metric))


def intervals(table: pd.DataFrame, metric: str) -> list[str]:
    decimals = metric_decimals(table[metric], metric)
    ends = zip(table[f"{metric}_low"], table[f"{metric}_high"], strict=True)
    return [
        MISSING
        if pd.isna(low)
        else f"{fixed(low, decimals)}{' to ' if low < 0 else '–'}{fixed(high, decimals)}"
        for low, high in ends
    ]


def interval_column(table: pd.DataFrame, metric: str) -> Column:
    """It sorts by the worse end."""
    lowest_first = lower_is_better(metric)
    worse = list(table[f"{metric}_high" if lowest_first else f"{metric}_low"])
    cells = intervals(table, metric)
    return Column("95% interval", cells, short="95%\ninterval", values=worse, lowest_first=lowest_first)


def with_interval(table: pd.DataFrame, metric: str, target: Target | None = None) -> Column:
    """Each figure, followed by its interval in brackets."""
    score = score_column(table, metric, target)
    pairs = zip(score.cells, intervals(table, metric), strict=True)
    return replace(score, cells=[value if value == MISSING else f"{value} ({span})" for value, span in pairs])


def names_column(heading: str, names: Iterable[Any]) -> Column:
    return Column(heading, list(names), numeric=False)


def covariate_column(table: pd.DataFrame) -> Column:
    pairs = zip(table["covariate"], table["level"], strict=True)
    return names_column(
        "Covariate", (name + ("" if pd.isna(level) else f": {level}") for name, level in pairs)
    )


def answers(marks: pd.Series) -> list[str]:
    """A test's answers in words. A cell is empty where there is no test."""
    return ["" if pd.isna(mark) else "yes" if mark else UNCLEAR for mark in marks]


def chance_column(table: pd.DataFrame, adjusted: bool = False) -> Column:
    """The test against chance, in words. The chance baseline takes none."""
    words, mark = (
        {True: WEAK, False: UNCLEAR, None: ""},
        "adjusted_beats_chance" if adjusted else "beats_chance",
    )
    cells = [
        "" if row["role"] == "chance" else "yes" if is_clear_finding(row, adjusted) else words[row[mark]]
        for row in table.to_dict("records")
    ]
    return Column("Above chance", cells, numeric=False, short="Above\nchance")


def p_column(heading: str, values: Iterable[float], short: str = "") -> Column:
    return figure_column(
        heading, values, lambda p: "<0.001" if p < 0.001 else number(p, ".3f"), short, lowest_first=True
    )


def failures(causes: Iterable[tuple[str, str]]) -> list[str]:
    """A line per cause, naming every entry that it stopped."""
    stopped = grouped((name, brief(cause, 600)) for name, cause in causes)
    return [f"Failed: {', '.join(names)}: {cause}" for cause, names in stopped.items()]


def grouped(pairs: Iterable[tuple[object, str]]) -> dict[str, list[str]]:
    """From pairs of an entry and a text, the entries that have each text."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for name, text in pairs:
        names[text][str(name)] = None
    return {text: list(found) for text, found in names.items()}
