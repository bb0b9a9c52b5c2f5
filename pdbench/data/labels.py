"""From a column's values to two classes."""

import numpy as np
import pandas as pd

from pdbench.data.cells import looks_numeric, meaning, texts
from pdbench.data.source import Source
from pdbench.data.table import Table, extract
from pdbench.errors import InputError, counted, listed, unknown
from pdbench.targets import TARGETS, Target

OTHER = -1
"""A label that is neither `positive` nor `negative`."""
UNLABELLED = -2
_ANSWERS = {"yes", "no", "y", "n"}


def read_labels(table: Table, column: str, source: Source, one_class: bool) -> tuple[np.ndarray, Target]:
    """Per row: 1, 0, OTHER or UNLABELLED; and the classes' names.

    Rows are left out only where the settings name both classes.
    """
    whole_cells = texts(table.frame[column])
    codes, cells = pd.factorize(extract(whole_cells, source.label_pattern))
    meanings = [meaning(cell) for cell in cells]
    positive, negative = ({meaning(cell) for cell in given} for given in (source.positive, source.negative))
    if positive & negative:
        raise InputError(
            f"{listed(sorted(positive & negative))} is both `positive` and `negative`. Choose one."
        )
    named = positive | negative
    labels: dict[str, str] = {}
    for label, cell in zip(meanings, cells, strict=True):
        if label in named or not table.notation.is_missing(cell):
            labels.setdefault(label, cell)
    unlabelled = np.array([label not in labels for label in meanings])[codes]
    if unlabelled.any() and not (positive and negative):
        if source.label_pattern:
            first = int(unlabelled.argmax())
            raise InputError(
                f"{table.place(first, column)}: the label's pattern '{source.label_pattern}' finds no label in "
                f"{whole_cells[first][:80]!r}. Correct the value or the pattern, or set both `positive` and "
                "`negative` to leave out every other row."
            )
        raise InputError(
            f"column {column!r} has no label in {table.row_numbers(unlabelled)}. Fill it in, delete "
            "such rows (units, totals), or set both `positive` and `negative` to leave out every other row."
        )
    for setting, given in (("positive", source.positive), ("negative", source.negative)):
        absent = [cell for cell in given if meaning(cell) not in labels]
        # A test set may lack a class, but only if that leaves no label in doubt.
        if absent and not (one_class and labels and set(labels) <= named):
            cause = unknown("label", absent[0], labels.values())
            fix = " If it holds one class, set both `positive` and `negative`." if one_class else ""
            raise InputError(f"`{setting}`, in column {column!r}: {cause}{fix}")
    if not (positive and negative):
        positive, negative = _completed(labels, positive, negative, column)
    classes = dict.fromkeys(labels, OTHER) | dict.fromkeys(negative, 0) | dict.fromkeys(positive, 1)
    y = np.array([classes.get(label, UNLABELLED) for label in meanings])[codes]
    if (y < 0).any():
        counts = pd.Series([labels.get(label, "no label") for label in meanings]).iloc[codes[y < 0]]
        detail = listed(f"{label}: {count}" for label, count in counts.value_counts().items())
        table.notes.append(
            f"Left out {counted(len(counts), 'row')} labelled neither `positive` nor `negative` ({detail})."
        )
    names = (
        _class_name(members, labels, "label" if source.label_pattern else column)
        for members in (negative, positive)
    )
    return y, TARGETS[source.target](tuple(names))


def _class_name(members: set[str], labels: dict[str, str], column: str) -> str:
    """As the file spells it. A number, or a word such as "yes", says little without its column."""
    name = " or ".join(labels.get(label, label) for label in sorted(members)) or "other"
    if members and all(looks_numeric(label) or label in _ANSWERS for label in members):
        return f"{column} {name}"
    return name


def _completed(
    labels: dict[str, str], positive: set[str], negative: set[str], column: str
) -> tuple[set[str], set[str]]:
    """Both classes, where the settings name one or neither."""
    rest = set(labels) - positive - negative
    if not positive and not negative and rest <= {"0", "1"}:
        return {"1"}, {"0"}
    if (positive or negative) and len(rest) <= 1:
        return positive or rest, negative or rest
    fix = "Set `positive` to the one to detect, such as the patients'"
    if len(labels) > 2:
        fix += ", and `negative` to the controls' (either may be a list); other rows are then left out"
    raise InputError(f"column {column!r} holds the labels {listed(map(repr, labels.values()))}. {fix}.")
