"""Sheets in plain LaTeX, which needs no package. Tables are wrapped and cut to fit a page of an article."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pdbench.output.escaping import for_latex
from pdbench.output.sheet import Column, Sheet, column_parts, name_pieces
from pdbench.runtime.messages import printable

# Lengths are in points.
_TEXT_WIDTH = 345
_GAP = 6
_NAME_WIDTHS = (240, 160, 130, 100)
"""Text is wrapped at the first of these that gives the fewest tables."""
_HEADING_WIDTH = 55
_LINES_ON_A_PAGE = 40
# The size is fixed, since \footnotesize grows faster with the document's size than its text width does.
_BEGIN = rf"{{\fontsize{{8}}{{10}}\selectfont\setlength{{\tabcolsep}}{{{_GAP // 2}pt}}\medskip\noindent"

# Upper bounds for Computer Modern at 8 points.
_WIDTHS = {
    character: width
    for characters, width in (
        (" .,:;!'`il[]|", 2.9),
        ("()-fjrstI", 3.4),
        ("0123456789–/*_?acegoz", 4.3),
        ("bdhknpquvxyJS", 4.8),
        ("ABCDEFGHKLNOPQRTUVXYZw+=<>&±×−", 6.7),
        ("m%#", 7.1),
    )
    for character in characters
}
_WIDEST = 8.8


def latex_blocks(sheet: Sheet) -> list[str]:
    """The title, the tables and each paragraph."""
    parts = min((_parts(sheet.columns, width) for width in _NAME_WIDTHS), key=len)
    above = [_paragraph(sheet.title, r"\bigskip\noindent\bfseries "), _paragraph(sheet.subtitle)]
    return [
        *(rf"{block}\nopagebreak" for block in above if block),
        *(table for columns in parts for table in _tabulars(columns)),
        *map(_paragraph, [" ".join(sheet.legend), *sheet.notes, sheet.verdict]),
    ]


def _paragraph(text: str, style: str = "") -> str:
    """Prose in which a line is left loose, or breaks inside a long name, rather than run into the margin."""
    words = (
        r"\allowbreak{}".join(map(for_latex, _wrapped(word, 100) if len(word) > 30 else [word]))
        for word in printable(text).split(" ")
    )
    return rf"{{\emergencystretch=\linewidth {style}{' '.join(words)}\par}}" if text else ""


def _width(text: str) -> float:
    """That of the longest line."""
    return max(sum(_WIDTHS.get(character, _WIDEST) for character in line) for line in text.split("\n"))


def _wrapped(text: str, width: float) -> list[str]:
    """Lines that break after a plus, comma or space where there is one."""
    if _width(text) <= width:
        return [text]
    lines = [""]
    for word in name_pieces(text):
        for piece in [word] if _width(word.rstrip()) <= width else word:
            if lines[-1] and _width((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


def _parts(columns: Sequence[Column], name_width: float) -> list[list[Column]]:
    """The columns with their text in lines, as tables that each fit across the page."""
    fitted: list[Column] = []
    for column in columns:
        room = _TEXT_WIDTH - 2 * _GAP - _column_width(fitted[0]) if fitted else name_width
        width = min(room, _TEXT_WIDTH if column.numeric else name_width)
        cells = ["\n".join(_wrapped(printable(cell), width)) for cell in column.cells]
        words = [word.rstrip() for text in column.heading_lines for word in name_pieces(printable(text))]
        width = min(width, max([_HEADING_WIDTH, *map(_width, [*cells, *words])]))
        lines = [line for text in column.heading_lines for line in _wrapped(printable(text), width)]
        fitted.append(replace(column, cells=cells, short="\n".join(lines)))
    return column_parts(fitted, _column_width, _TEXT_WIDTH)


def _column_width(column: Column) -> float:
    return max(map(_width, [*column.heading_lines, *column.cells])) + _GAP


def _tabulars(columns: list[Column]) -> Iterator[str]:
    """The table in parts that fit down a page."""
    aligns = ["r" if column.numeric else "l" for column in columns]

    def line(cells: Sequence[str], level: str) -> str:
        stacked = (_stacked(cell, align, level) for cell, align in zip(cells, aligns, strict=True))
        return " & ".join(stacked) + r" \\"

    pages: list[list[str]] = [[]]
    height = 0
    for row in Sheet(columns=columns).rows:
        lines = max(cell.count("\n") + 1 for cell in row)
        if height and height + lines > _LINES_ON_A_PAGE:
            pages.append([])
            height = 0
        pages[-1].append(line(row, "t"))
        height += lines
    headings = line([column.short for column in columns], "b")
    top = [_BEGIN, rf"\begin{{tabular}}{{{''.join(aligns)}}}", r"\hline", headings, r"\hline"]
    for rows in pages:
        yield "\n".join([*top, *rows, r"\hline", r"\end{tabular}", r"\par\medskip}"])


def _stacked(cell: str, align: str, level: str) -> str:
    """A cell of several lines. `level` says whether its top or its bottom line is level with the row."""
    lines = r"\\".join(map(for_latex, cell.split("\n")))
    return (
        rf"\begin{{tabular}}[{level}]{{@{{}}{align}@{{}}}}{lines}\end{{tabular}}" if "\n" in cell else lines
    )
