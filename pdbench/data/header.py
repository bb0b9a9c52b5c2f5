"""Which of a file's first rows hold the column names, and what each column is then called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, zip_longest

import numpy as np

from pdbench.data.cells import Notation, key, looks_numeric, text
from pdbench.data.source import Source
from pdbench.errors import InputError, listed

HEAD_ROWS = 200
"""The header, the separator and the decimal mark are worked out from this many rows."""

_UNNAMED = re.compile(r"unnamed: \d+(\.\d+|_level_\d+)?")
_PLAIN = Notation()

Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    names: list[str]
    """No name occurs twice. A column with no name has ''."""
    start: int = 0
    """The position of the first row of data."""
    rows: tuple[Row, ...] = ()
    """The file's rows that the names came from."""
    notes: tuple[str, ...] = ()


def is_unnamed(name: str) -> bool:
    """Whether it is the name that pandas and pdbench give to a column that has none."""
    return bool(_UNNAMED.fullmatch(key(name)))


def find_header(head: Sequence[Row], source: Source) -> Header:
    """The header among a file's first rows."""
    filled = [sum(map(bool, row)) for row in head]
    if not any(filled):
        raise InputError(f"there is no table in its first {HEAD_ROWS} rows. Check that it is the right file.")
    widest = max(filled)
    wide = [position for position, cells in enumerate(filled) if 2 * cells > widest]
    if source.header is not None:
        if source.header > len(head):
            raise InputError(f"`header` is {source.header}, but must be among the first {len(head)} rows.")
        if source.columns:
            return _numbered(source.columns, source.header)
        if not filled[source.header - 1]:
            raise InputError(f"`header` is {source.header}, but that row is empty. Count empty rows too.")
        position = source.header - 1
    elif source.columns:
        margin = min(next(at for at, cell in enumerate(head[position]) if cell) for position in wide)
        names = [""] * margin + list(source.columns)
        return _numbered(names, _first_recording(head, wide, names, source))
    else:
        position = _row_of_names(head, wide, source)
        if not uses_unnamed(source) and _continues_below(head[position : position + 12]):
            position += 1
    return from_rows(_row_above(head, position), head[position], source, position + 1)


def _row_above(head: Sequence[Row], position: int) -> Row:
    """Without its cells that stand beside the table, as the rest of a title may."""
    if not position:
        return []
    return [
        cell if cell and any(at < len(row) and row[at] for row in head[position:]) else ""
        for at, cell in enumerate(head[position - 1][: len(head[position])])
    ]


def uses_unnamed(source: Source) -> bool:
    """Settings that say "Unnamed: 3" were written for a header of one row."""
    return any(map(is_unnamed, source.named_columns))


def from_rows(upper: Row, lower: Row, source: Source, start: int = 0) -> Header:
    """The names in the lower row. The upper row supplies those that are empty, and tells repeated ones apart.

    >>> from_rows(["id", "Reading", "", "Monologue", ""], ["", "rate", "pause", "rate", "pause"], Source()).names
    ['id', 'Reading: rate', 'Reading: pause', 'Monologue: rate', 'Monologue: pause']
    """
    if not _is_upper_row(upper, lower, source):
        return _numbered(lower, start, (lower,))
    columns, group = [], ""
    for above, name in zip_longest(upper, lower, fillvalue=""):
        # A merged cell has its text in the first of its columns.
        group = (above or group) if name else ""
        columns.append((group, name or above))
    groups_of: dict[str, set[str]] = {}
    for group, name in columns:
        groups_of.setdefault(key(name), set()).add(group)
    ambiguous = {group for groups in groups_of.values() if len(groups) > 1 for group in groups} - {""}
    named = {key(name) for name in source.text_columns}
    names = [
        " ".join(f"{group}: {name}".split())
        if group in ambiguous and (key(name) not in named or len(groups_of[key(name)]) > 1)
        else name
        for group, name in columns
    ]
    return _numbered(names, start, (upper, lower))


def _is_upper_row(upper: Row, lower: Row, source: Source) -> bool:
    """Whether the row above the names is needed to name the columns. A title is not."""
    if sum(map(bool, upper)) < 2 or uses_unnamed(source):
        return False
    if _repeated(lower):
        return True
    pairs = enumerate(zip_longest(upper, lower, fillvalue=""))
    supplied = [at for at, (above, name) in pairs if above and not name]
    if (
        supplied == [0] and source.text_columns
    ):  # a title may stand above a saved row index, which has no name
        return key(upper[0]) in map(key, source.named_columns)
    return bool(supplied)


def _continues_below(rows: Sequence[Row]) -> bool:
    """Whether the first row holds names of groups, the second the names within them, and the others numbers."""
    if len(rows) < 3 or not all(_is_name(cell) for cell in rows[1] if cell):
        return False
    pairs = list(zip_longest(rows[0], rows[1], fillvalue=""))
    # A row of units stands under names that are complete and distinct.
    repeated = set() if _repeated([above + name for above, name in pairs]) else set(_repeated(rows[0]))
    unnamed = [at for at, (above, name) in enumerate(pairs) if name and (not above or above in repeated)]
    return any(at < len(row) and looks_numeric(row[at]) for at in unnamed for row in rows[2:])


def _is_name(cell: str) -> bool:
    return not looks_numeric(cell) and _PLAIN.number(cell) is None


def _repeated(names: Row) -> list[str]:
    return [name for name, times in Counter(names).items() if name and times > 1]


def _numbered(names: Row, start: int, rows: tuple[Row, ...] = ()) -> Header:
    """Every column of a repeated name gets a number, so that a setting cannot mean one of them by accident."""
    names = [text(name) for name in names]
    numbers = {name: count(1) for name in _repeated(names)}
    if not numbers:
        return Header(names, start, rows)
    taken = set(names)
    for at, name in enumerate(names):
        if name in numbers:
            names[at] = next(new for number in numbers[name] if (new := f"{name} ({number})") not in taken)
    note = (
        f"More than one column is named {listed(map(repr, numbers))}. They are numbered from the left, "
        f"as in {next(name for name in names if name not in taken)!r}."
    )
    return Header(names, start, rows, (note,))


def _row_of_names(head: Sequence[Row], wide: list[int], source: Source) -> int:
    """The first well-filled row, or a later one that holds more of the columns that the settings name.

    A title or a row of group names fills few cells.
    """
    wanted = {key(name) for name in source.text_columns if not looks_numeric(name)}
    named = [sum(key(cell) in wanted for cell in set(head[position])) for position in wide[:20]]
    position = wide[int(np.argmax(named))]
    filled = sum(map(bool, head[position]))
    numbers = [cell for cell in head[position] if looks_numeric(cell)]
    counted = numbers == [str(number) for number in range(len(numbers))]  # pandas' own default names
    if not any(named) and 2 * len(numbers) > filled and not counted:
        if position > 1 and _continues_below(head[position - 2 : position + 10]):
            return position - 1  # each of two header rows may fill only half of the cells
        raise InputError(
            f"row {position + 1} holds numbers, not column names. If the file has no header, list its "
            f"{filled} names under `columns`; otherwise set `header` to the row that holds them."
        )
    return position


def _first_recording(head: Sequence[Row], wide: list[int], names: list[str], source: Source) -> int:
    """With no header: a row that lacks most of its values fills as few cells as a title, but has a label."""
    column = [at for at, name in enumerate(names) if name and key(name) == key(source.label_column)]
    labels = [{key(row[at]) for at in column if at < len(row)} - {""} for row in head]
    known = set().union(*(labels[position] for position in wide))
    return next((position for position in range(wide[0]) if labels[position] & known), wide[0])
