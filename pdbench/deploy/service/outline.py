"""What an uploaded table holds besides the model's columns, so that a client can name its rows and offer choices."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from pdbench.data.cells import texts
from pdbench.data.table import Table
from pdbench.deploy.model_input import ModelInput
from pdbench.deploy.service import limits
from pdbench.errors import InputError

MOST_CHOICES = 200


class Outline(BaseModel):
    """The choices for `sheet`, `subject` and `case`, and what was used."""

    sheets: list[str] = []
    sheet: str | None = None
    columns: list[str] = []
    """Those that are none of the model's features."""
    subject: str | None = None
    named_by: str | None = None
    """The column that gave each row's `name`. Without one, a name is the row's number in the file."""


@dataclass(frozen=True, eq=False, kw_only=True)
class UploadedTable(ModelInput):
    outline: Outline
    names: list[str]


class TableError(InputError):
    """A table that cannot be scored as it was read. Another sheet or column may do."""

    outline: Outline


def sheets_in(path: Path) -> list[str]:
    """A workbook's visible sheets. What is wrong with a broken one is for the table reader to say."""
    if path.suffix not in (".xlsx", ".xls"):
        return []
    from pdbench.data.xls import open_xls
    from pdbench.data.xlsx import open_xlsx

    try:
        with (open_xlsx if path.suffix == ".xlsx" else open_xls)(path) as book:
            return offered([name for name, visible in book.visible.items() if visible])
    except Exception:
        return []


def offered(names: list[str]) -> list[str]:
    return [name for name in names if len(name) <= limits.NAME_CHARACTERS][:MOST_CHOICES]


def row_names(table: Table, columns: list[str]) -> tuple[str | None, list[str]]:
    """The first of the columns that names each row differently, and those names; or else the rows' numbers.

    A column of numbers counts only as the table's first, since another is more likely a measure.
    """
    for column in columns:
        if column == table.frame.columns[0] or table.read(column).kind == "text":
            names = texts(table.frame[column])
            if len(set(names) - {""}) == len(names) and max(map(len, names)) <= limits.NAME_CHARACTERS:
                return column, names.tolist()
    return None, [f"row {number}" for number in np.asarray(table.frame.index)]
