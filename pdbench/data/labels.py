"""From a column's values to two classes."""

import numpy as np
import pandas as pd

from pdbench.data.cells import TRUTH, key, looks_numeric, texts
from pdbench.data.source import Source
from pdbench.data.table import Table
from pdbench.errors import InputError, counted, listed, unknown

OTHER = -1
"""A label that is neither `positive` nor `negative`."""
UNLABELLED = -2


def read_labels(table: Table, column: str, source: Source, one_class: bool) -> np.ndarray:
    """Per row: 1, 0, OTHER or UNLABELLED. Rows are left out only where the settings name both classes."""
    codes, cells = pd.factorize(texts(table.frame[column]))
    meanings = [_meaning(cell) for cell in cells]
    positive, negative = ({_meaning(cell) for cell in given} for given in (source.positive, source.negative))
    if positive & negative:
        raise InputError(
            f"{listed(sorted(positive & negative))} is both `positive` and `negative`. Choose one."
        )
    named = positive | negative
    labels: dict[str, str] = {}
    for meaning, cell in zip(meanings, cells, strict=True):
        if meaning in named or not table.notation.is_missing(cell):
            labels.setdefault(meaning, cell)
    unlabelled = np.array([meaning not in labels for meaning in meanings])[codes]
    if unlabelled.any() and not (positive and negative):
        raise InputError(
            f"column {column!r} has no label in {table.row_numbers(unlabelled)}. Fill it in, delete "
            "such rows (units, totals), or set both `positive` and `negative` to leave out every other row."
        )
    for setting, given in (("positive", source.positive), ("negative", source.negative)):
        absent = [cell for cell in given if _meaning(cell) not in labels]
        # A test set may lack a class, but only if that leaves no label in doubt.
        if absent and not (one_class and labels and set(labels) <= named):
            cause = unknown("label", absent[0], labels.values())
            fix = " If it holds one class, set both `positive` and `negative`." if one_class else ""
            raise InputError(f"`{setting}`, in column {column!r}: {cause}{fix}")
    if not (positive and negative):
        positive, negative = _completed(labels, positive, negative, column)
    classes = dict.fromkeys(labels, OTHER) | dict.fromkeys(negative, 0) | dict.fromkeys(positive, 1)
    y = np.array([classes.get(meaning, UNLABELLED) for meaning in meanings])[codes]
    if (y < 0).any():
        counts = pd.Series([labels.get(meaning, "no label") for meaning in meanings]).iloc[codes[y < 0]]
        detail = listed(f"{label}: {count}" for label, count in counts.value_counts().items())
        table.notes.append(
            f"Left out {counted(len(counts), 'row')} labelled neither `positive` nor `negative` ({detail})."
        )
    return y


def _meaning(cell: str) -> str:
    """One spelling for `PD` and ` pd`, and one for 1, 1.0 and TRUE."""
    spelled = key(cell)
    if looks_numeric(spelled):
        return key(float(spelled.replace(",", ".")))
    return key(TRUTH.get(spelled, spelled))


def _completed(
    labels: dict[str, str], positive: set[str], negative: set[str], column: str
) -> tuple[set[str], set[str]]:
    """Both classes, where the settings name one or neither."""
    rest = set(labels) - positive - negative
    if not positive and not negative and rest <= {"0", "1"}:
        return {"1"}, {"0"}
    if (positive or negative) and len(rest) <= 1:
        return positive or rest, negative or rest
    fix = "Set `positive` to the one that means Parkinson's"
    if len(labels) > 2:
        fix += " and `negative` to the controls' (either may be a list); other rows are then left out"
    raise InputError(f"column {column!r} holds the labels {listed(map(repr, labels.values()))}. {fix}.")
