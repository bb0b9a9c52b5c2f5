"""Tables on standard output. Rich is given only `Text`, so no name is read as markup."""

import io
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import pandas as pd
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pdbench.output.sheet import Sheet, frame_columns
from pdbench.runtime.messages import NOTICE, printable

_GAP = "  "
_PROSE_WIDTH = 100
_UNBOUNDED = 100_000


def show_table(frame: pd.DataFrame, title: str | None = None) -> None:
    """Print any frame, without its index. Long text wraps on a terminal; in a pipe, a row stays one line."""
    console = _console()
    columns = frame_columns(frame)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, column in enumerate(columns):
        table.add_column(
            _text(console, column.heading),
            justify="right" if column.numeric else "left",
            overflow="fold",
            no_wrap=position == 0 and max(map(cell_len, column.cells), default=0) < console.width / 2,
        )
    for row in Sheet(columns=columns).rows:
        table.add_row(*(Text("\n").join(_text(console, line) for line in cell.split("\n")) for cell in row))
    if title:
        _say(console, title, "bold")
    console.print(table)


def show_sheets(sheets: Sequence[Sheet]) -> None:
    """Print results: each table with its legend, notes and verdict."""
    _draw(_console(), sheets)


def sheets_as_text(sheets: Sequence[Sheet]) -> str:
    """What `show_sheets` would print into a pipe."""
    text = io.StringIO()
    _draw(Console(file=text, width=_UNBOUNDED, force_terminal=False, force_jupyter=False), sheets)
    return text.getvalue().rstrip()


def _draw(console: Console, sheets: Sequence[Sheet]) -> None:
    with console:
        for sheet in sheets:
            _say(console, sheet.title, "bold")
            _say(console, sheet.subtitle)
            if sheet.columns:
                console.print()
                _grid(console, _fitted(sheet, console.width))
            for lines, style in ((sheet.legend, "dim"), (sheet.notes, "yellow"), ([sheet.verdict], "bold")):
                if any(lines):
                    console.print()
                for line in lines:
                    _say(console, line, style)
            console.print()
        _say(console, NOTICE, "dim")


def _console() -> Console:
    console = Console(force_jupyter=False, highlight=False)
    if not console.is_terminal:
        console.width = _UNBOUNDED
    return console


def _text(console: Console, text: str, style: str = "") -> Text:
    shown = printable(text)
    if not console.encoding.startswith("utf"):
        shown = shown.replace("±", "+-").replace("–", "-").replace("²", "2").replace("ρ", "rho")
    return Text(shown.encode(console.encoding, "backslashreplace").decode(console.encoding), style)


def _say(console: Console, text: str, style: str = "") -> None:
    if text:
        width = min(console.width, _PROSE_WIDTH) if console.is_terminal else None
        console.print(_text(console, text, style), width=width, soft_wrap=not console.is_terminal)


def _fitted(sheet: Sheet, width: int) -> Sheet:
    """The sheet without the optional columns that do not fit. The last goes first."""
    columns = list(sheet.columns)
    for column in reversed(sheet.columns):
        widths = (max(map(cell_len, [*kept.heading_lines, *kept.cells])) for kept in columns)
        if column.optional and sum(widths) + len(_GAP) * (len(columns) - 1) > width:
            columns.remove(column)
    return replace(sheet, columns=columns)


def _grid(console: Console, sheet: Sheet) -> None:
    """Rich would cut or fold a name that does not fit. Here it gets a line of its own, above its figures."""
    headings = [column.heading_lines for column in sheet.columns]
    top = list(zip_longest(*(reversed(lines) for lines in headings), fillvalue=""))[::-1]
    rows = [[_text(console, cell).plain for cell in row] for row in [*top, *sheet.rows]]
    widths = [max(map(cell_len, cells)) for cells in zip(*rows, strict=True)]
    figures = sum(widths[1:]) + len(_GAP) * len(widths[1:])
    widths[0] = min(widths[0], max(console.width - figures, len(sheet.columns[0].heading)))

    def put(line: str, style: str) -> None:
        console.print(Text(line.rstrip(), style), soft_wrap=True)

    for position, row in enumerate(rows):
        style = "bold" if position < len(top) else ""
        if position == len(top):
            put(("-" if console.options.ascii_only else "─") * (widths[0] + figures), "dim")
        if cell_len(row[0]) > widths[0]:
            put(row[0], style)
            row[0] = ""
        padded = (
            space + cell if column.numeric else cell + space
            for cell, width, column in zip(row, widths, sheet.columns, strict=True)
            for space in [" " * (width - cell_len(cell))]
        )
        put(_GAP.join(padded), style)
