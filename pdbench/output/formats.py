"""Tables as CSV and JSON for programs, and as Markdown and LaTeX for papers."""

import json
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pdbench.errors import InputError, unknown
from pdbench.output.escaping import for_csv, for_markdown
from pdbench.output.latex import latex_blocks
from pdbench.output.sheet import Sheet, frame_columns
from pdbench.runtime.messages import NOTICE

FORMATS = ("csv", "json", "markdown", "latex")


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
    writers = {"markdown": _markdown, "latex": latex_blocks}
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
