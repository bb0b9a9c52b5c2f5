"""Tables as CSV and JSON for programs, and as Markdown and LaTeX for papers."""

import json
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pdbench.errors import InputError, unknown
from pdbench.output.escaping import for_csv, for_latex, for_markdown
from pdbench.output.sheet import Column, Sheet, frame_columns
from pdbench.runtime.messages import NOTICE

FORMATS = ("csv", "json", "markdown", "latex")

_ROWS_ON_A_PAGE = 35
_CHARACTERS_IN_A_LINE = 105


def format_frame(frame: pd.DataFrame, kind: str) -> str:
    """Any frame, without its index, in one of `FORMATS`. The text ends with a newline."""
    if kind == "csv":
        return _csv(frame)
    if kind == "json":
        return json.dumps(_plain(frame.to_dict("records")), indent=2, allow_nan=False, default=str) + "\n"
    return format_sheets([Sheet(columns=frame_columns(frame))], kind)


def format_results(frame: pd.DataFrame, sheets: Callable[[], Sequence[Sheet]], kind: str) -> str:
    """Every figure of `frame` for a program, or the sheets for a reader."""
    if kind in ("csv", "json"):
        return format_frame(frame, kind)
    return format_sheets([*sheets(), Sheet(legend=[NOTICE])], kind)


def format_sheets(sheets: Sequence[Sheet], kind: str) -> str:
    writers = {"markdown": _markdown, "latex": _latex}
    if kind not in writers:
        raise InputError(unknown("format", kind, FORMATS))
    return "\n\n".join(block for sheet in sheets for block in writers[kind](sheet) if block) + "\n"


def _csv(frame: pd.DataFrame) -> str:
    safe = frame.copy()
    for position, (_, values) in enumerate(frame.items()):
        if values.dtype.kind != "O":
            continue
        # Predictions repeat a few names a million times, and a categorical escapes each of them once.
        cells = values.astype("category") if isinstance(values.dtype, pd.StringDtype) else values
        safe.isetitem(position, cells.map(_csv_cell, na_action="ignore").array)
    return safe.rename(columns=for_csv).to_csv(index=False, lineterminator="\n")


def _csv_cell(value: Any) -> Any:
    return str(value) if isinstance(value, int | float | np.number) else for_csv(value)


def _plain(value: Any) -> Any:
    """The value in JSON's own types, which have no NaN or infinity."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    undefined = value is pd.NA or value is pd.NaT or (isinstance(value, float) and not math.isfinite(value))
    return None if undefined else value


def _markdown(sheet: Sheet) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(for_markdown, cells))} |"

    rule = ["---:" if column.numeric else "---" for column in sheet.columns]
    table = [line([column.heading for column in sheet.columns]), line(rule), *map(line, sheet.rows)]
    return [
        f"### {for_markdown(sheet.title)}" if sheet.title else "",
        for_markdown(sheet.subtitle),
        "\n".join(table) if sheet.columns else "",
        for_markdown(" ".join(sheet.legend)),
        "\n".join(f"- {for_markdown(note)}" for note in sheet.notes),
        for_markdown(sheet.verdict),
    ]


def _latex(sheet: Sheet) -> list[str]:
    """Tables in plain LaTeX, which need no package."""
    tables = [table for columns in _across_a_page(sheet.columns) for table in _tabulars(columns)]
    return [
        rf"\bigskip\noindent\textbf{{{for_latex(sheet.title)}}}" if sheet.title else "",
        for_latex(sheet.subtitle),
        *tables,
        *map(for_latex, [" ".join(sheet.legend), *sheet.notes, sheet.verdict]),
    ]


def _across_a_page(columns: Sequence[Column]) -> list[list[Column]]:
    """Cut a wide table into parts that each begin with the names."""

    def width(chosen: Sequence[Column]) -> int:
        return sum(max(map(len, [*column.heading_lines, *column.cells])) + 3 for column in chosen)

    parts = [list(columns[:2])] if columns else []
    for column in columns[2:]:
        if width([*parts[-1], column]) > _CHARACTERS_IN_A_LINE:
            parts.append([columns[0]])
        parts[-1].append(column)
    return parts


def _tabulars(columns: list[Column]) -> list[str]:
    """The table in parts that fit down a page."""

    def line(cells: Sequence[str]) -> str:
        return " & ".join(cells) + r" \\"

    headings = [column.heading_lines for column in columns]
    stacked = [r"\shortstack{" + r"\\".join(map(for_latex, lines)) + "}" for lines in headings]
    align = "".join("r" if column.numeric else "l" for column in columns)
    rows = [line([for_latex(cell) for cell in row]) for row in Sheet(columns=columns).rows]
    top = [rf"\begin{{tabular}}{{{align}}}", r"\hline", line(stacked), r"\hline"]
    return [
        "\n".join(
            [
                r"\begin{flushleft}\footnotesize",
                *top,
                *rows[start:][:_ROWS_ON_A_PAGE],
                r"\hline",
                r"\end{tabular}",
                r"\end{flushleft}",
            ]
        )
        for start in range(0, max(len(rows), 1), _ROWS_ON_A_PAGE)
    ]
