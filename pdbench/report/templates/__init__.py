"""The HTML templates, and the one place where values enter them."""

from collections.abc import Sequence
from importlib.resources import files

import pandas as pd
from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from pdbench.output.sheet import Column, Sheet, column_parts, name_pieces
from pdbench.runtime.messages import NOTICE, printable

_PRINTED_CHARACTERS = 106
"""How many digits fit across a printed page."""
_WRAPPED_CHARACTERS = 24
"""Longer text in a cell may be broken anywhere."""
_PADDING = 1.2
"""The space around a cell, in digits."""
_BOLD = 1.1
"""The width of a letter of a heading, in digits."""


def asset(name: str) -> Markup:
    """A file of this folder. Only these are trusted as markup."""
    return Markup(files(__name__).joinpath(name).read_text(encoding="utf-8"))


def _printed_parts(sheet: Sheet) -> list[Sheet]:
    """The table in parts that each fit across a printed page."""

    def width(column: Column) -> float:
        longest = max([_BOLD * _longest_word(column.heading), *map(len, column.cells)])
        return min(longest, _BOLD * _WRAPPED_CHARACTERS) + _PADDING

    return [Sheet(columns=part) for part in column_parts(sheet.columns, width, _PRINTED_CHARACTERS)]


def _longest_word(heading: str) -> int:
    return max(len(piece.rstrip()) for piece in name_pieces(heading))


def _classes(column: Column) -> str:
    is_long = max([_longest_word(column.heading), *map(len, column.cells)]) > _WRAPPED_CHARACTERS
    names = {"number": column.numeric, "marked": column.marked, "pinned": column.pinned, "text": is_long}
    return " ".join(name for name, applies in names.items() if applies)


_ENVIRONMENT = Environment(
    loader=FunctionLoader(lambda name: str(asset(name))),
    autoescape=True,
    finalize=lambda value: value if isinstance(value, Markup) else printable(value),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters |= {"pieces": name_pieces, "printed_parts": _printed_parts, "classes": _classes}
_ENVIRONMENT.tests["missing"] = pd.isna


def render(template: str, **values: object) -> str:
    return _ENVIRONMENT.get_template(template).render(notice=NOTICE, **values).lstrip()


def notebook_html(sheets: Sequence[Sheet]) -> str:
    """Tables without script or colour, so that they take the notebook's own theme."""
    return render("notebook.html", sheets=sheets)
