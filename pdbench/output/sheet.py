"""A table in words, ready for any medium: the terminal, Markdown, LaTeX and HTML all draw the same sheet."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

MISSING = "n/a"

_METRIC_NAMES = {
    "auc": "AUC",
    "f1": "F1",
    "macro_f1": "macro F1",
    "brier": "Brier score",
    "r2": "R²",
    "spearman": "Spearman's ρ",
    "within": "concordance within",
}


@dataclass(frozen=True)
class Column:
    """A heading and its cells, as plain text."""

    heading: str
    cells: list[str]
    numeric: bool = True
    short: str = ""
    """The heading for a narrow terminal, in lines."""
    optional: bool = False
    """Whether a terminal may leave it out, to keep each name on the line of its figures."""
    values: Sequence[float] = ()
    """The figures before rounding, by which a page sorts. Without them, it sorts by the cells."""
    lowest_first: bool = False
    """Whether the lowest figure is the best."""
    marked: bool = False
    """Whether a page shades it."""
    pinned: bool = False
    """Whether a page keeps this last column in view while the others scroll."""

    @property
    def heading_lines(self) -> list[str]:
        return (self.short or self.heading).split("\n")


@dataclass(frozen=True)
class Sheet:
    """A table, with the text that belongs to it. The first column names the rows."""

    title: str = ""
    subtitle: str = ""
    columns: list[Column] = field(default_factory=list)
    legend: list[str] = field(default_factory=list)
    """How to read the table."""
    notes: list[str] = field(default_factory=list)
    """What a reader must know about these results: failures, warnings, gaps."""
    verdict: str = ""

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


def column_parts(
    columns: Sequence[Column], width: Callable[[Column], float], room: float
) -> list[list[Column]]:
    """Cut a table that is wider than `room` into parts that each begin with the names."""
    parts = [list(columns[:2])] if columns else []
    for column in columns[2:]:
        if sum(map(width, [*parts[-1], column])) > room:
            parts.append([columns[0]])
        parts[-1].append(column)
    return parts


def frame_columns(frame: pd.DataFrame) -> list[Column]:
    """Any frame's columns as text, without its index."""
    return [
        Column(str(name), [_cell(value) for value in values], values.dtype.kind in "iuf")
        for name, values in frame.items()
    ]


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return str(value)


def number(value: Any, spec: str = ".2f") -> str:
    """A figure that may be undefined."""
    return MISSING if pd.isna(value) else format(value, spec)


def brief(text: str, most: int = 300) -> str:
    """A library's message on one line, cut short if it is long."""
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 3]}..."


def name_pieces(name: str) -> list[str]:
    """A name, cut where a line may break: after each plus, comma or space."""
    return re.split(r"(?<=[+, ])", name)


def metric_name(metric: str) -> str:
    """A column's name as it reads in a sentence."""
    if metric.startswith("recording_"):
        return f"{metric_name(metric.removeprefix('recording_'))} per recording"
    if metric in ("mcc", "rmse", "mae"):
        return metric.upper()
    return _METRIC_NAMES.get(metric, metric.replace("_", " "))


def capital(text: str) -> str:
    """Unlike `str.capitalize`, this leaves "macro F1" its F."""
    return text[:1].upper() + text[1:]
