"""Figures as the columns of a sheet, and entries grouped for its notes."""

from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from pdbench.output.sheet import MISSING, Column, brief, capital, metric_name, number

_SHORT = {
    "balanced_accuracy": "Bal.\nacc.",
    "accuracy": "Acc.",
    "sensitivity": "Sens.",
    "specificity": "Spec.",
    "recording_accuracy": "Rec.\nacc.",
    "brier": "Brier",
    "fit_seconds": "Fit\n(s)",
}


def score_column(table: pd.DataFrame, metric: str) -> Column:
    spec = ",.0f" if metric.endswith("parameters") else ".3f" if metric.endswith("seconds") else ".2f"
    heading = capital(metric_name(metric))
    short = _SHORT.get(metric, heading.replace(" ", "\n", 1))
    return Column(heading, [number(value, spec) for value in table[metric]], short=short)


def intervals(table: pd.DataFrame, metric: str) -> list[str]:
    ends = zip(table[f"{metric}_low"], table[f"{metric}_high"], strict=True)
    return [
        MISSING if pd.isna(low) else f"{low:.2f}{' to ' if low < 0 else '–'}{high:.2f}" for low, high in ends
    ]


def p_column(heading: str, values: Iterable[float], short: str = "") -> Column:
    return Column(heading, ["<0.001" if p < 0.001 else number(p, ".3f") for p in values], short=short)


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
