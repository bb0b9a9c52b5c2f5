"""From a column's values to labels: two classes, several, or a score."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pdbench.data.cells import looks_numeric, meaning, texts, usual_spellings
from pdbench.data.source import Source
from pdbench.data.table import Table, extract
from pdbench.data.values import checked, refuse_too_large
from pdbench.errors import InputError, counted, listed, unknown
from pdbench.targets import Binary, Continuous, Multiclass, Target

MOST_CLASSES = 20
_OTHER = -1
"""A label that is neither `positive` nor `negative`."""
_ANSWERS = {"yes", "no", "y", "n"}


@dataclass(frozen=True)
class Labels:
    values: np.ndarray
    """Per row: a class's number or a score. NaN where the row has no label."""
    used: np.ndarray
    """Per row: whether its label is one to predict."""
    target: Target


def read_labels(table: Table, column: str, source: Source, trained: Target | None, is_part: bool) -> Labels:
    """Read the column as `source.target` says. A test set gives the target that it is `trained` for.

    A table that `is_part` of a study, as a test set or one of several corpora is, may lack classes.
    """
    if trained:
        refuse_other_target(source.target, trained)
    if source.target == Binary.name:
        return _two_classes(table, column, source, is_part)
    if source.target == Multiclass.name:
        return _several_classes(table, column, source, trained)
    return _score(table, column, source)


def refuse_other_target(name: str, trained: Target) -> None:
    if name != trained.name:
        raise InputError(
            f"its `target` is {name}, and the training data's is {trained.name}. Make them the same."
        )


def _two_classes(table: Table, column: str, source: Source, is_part: bool) -> Labels:
    """Rows are left out only where the settings name both classes."""
    codes, cells = pd.factorize(extract(texts(table.frame[column]), source.label_pattern))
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
        if len(labels) > 2 and not named:
            raise InputError(_not_two_classes(labels.values(), column))
        fix = "set both `positive` and `negative` to leave out every other row"
        _refuse_unmatched(table, column, source, unlabelled, fix)
        raise InputError(
            f"column {column!r} has no label in {table.row_numbers(unlabelled)}. Fill it in, delete "
            f"such rows (units, totals), or {fix}."
        )
    for setting, given in (("positive", source.positive), ("negative", source.negative)):
        absent = [cell for cell in given if meaning(cell) not in labels]
        # A part may lack a class, but only if that leaves no label in doubt.
        if absent and not (is_part and labels and set(labels) <= named):
            cause = unknown("label", absent[0], labels.values())
            fix = " If it holds one class, set both `positive` and `negative`." if is_part else ""
            raise InputError(f"`{setting}`, in column {column!r}: {cause}{fix}")
    if not (positive and negative):
        positive, negative = _completed(labels, positive, negative, column)
    classes = dict.fromkeys(labels, _OTHER) | dict.fromkeys(negative, 0) | dict.fromkeys(positive, 1)
    y = np.array([classes.get(label, np.nan) for label in meanings], dtype=float)[codes]
    if not (used := y >= 0).all():
        counts = pd.Series([labels.get(label, "no label") for label in meanings]).iloc[codes[~used]]
        detail = listed(f"{label}: {count}" for label, count in counts.value_counts().items())
        table.notes.append(
            f"Left out {counted(len(counts), 'row')} labelled neither `positive` nor `negative` ({detail})."
        )
    names = (_class_name(members, labels, _title(column, source)) for members in (negative, positive))
    return Labels(y, used, Binary(tuple(names)))


def _title(column: str, source: Source) -> str:
    return "label" if source.label_pattern else column


def _need_column(labels: Collection[str]) -> bool:
    """A number, or a word such as "yes", says little without its column."""
    return bool(labels) and all(looks_numeric(label) or label in _ANSWERS for label in labels)


def _class_name(members: set[str], labels: dict[str, str], column: str) -> str:
    """As the file spells it."""
    name = " or ".join(labels.get(label, label) for label in sorted(members)) or "other"
    return f"{column} {name}" if _need_column(members) else name


def _completed(
    labels: dict[str, str], positive: set[str], negative: set[str], column: str
) -> tuple[set[str], set[str]]:
    """Both classes, where the settings name one or neither."""
    rest = set(labels) - positive - negative
    if not positive and not negative and rest <= {"0", "1"}:
        return {"1"}, {"0"}
    if (positive or negative) and len(rest) <= 1:
        return positive or rest, negative or rest
    raise InputError(_not_two_classes(labels.values(), column))


def _not_two_classes(labels: Collection[str], column: str) -> str:
    holds = f"column {column!r} holds the labels {listed(map(repr, labels))}."
    detect = "`positive` to the one to detect, such as the patients'"
    if len(labels) <= 2:
        return f"{holds} Set {detect}."
    is_numeric = all(map(looks_numeric, labels))
    if len(labels) > MOST_CLASSES and is_numeric:
        return f"column {column!r} holds {len(labels):,} different numbers. For a score, set `target: continuous`."
    targets = "`target: multiclass` to tell them all apart"
    if is_numeric:
        targets = f"`target: continuous` if they are a score, or {targets}"
    pair = f"{detect}, and `negative` to the controls' (either may be a list); other rows are then left out."
    if len(labels) > MOST_CLASSES:
        return (
            f"{holds} They are too many for any `target`, so check `label`. To compare two groups, set {pair}"
        )
    return f"{holds} Set {targets}. To compare two groups, set {pair}"


def _several_classes(table: Table, column: str, source: Source, trained: Target | None) -> Labels:
    cells = usual_spellings(extract(texts(table.frame[column]), source.label_pattern), meaning)
    codes, spellings = pd.factorize(cells)
    missing_codes = {meaning(str(code)) for code in table.notation.codes(column)}
    found = [
        cell
        for cell in spellings
        if not table.notation.is_missing(cell) and meaning(cell) not in missing_codes
    ]
    used = _labelled(table, column, source, np.isin(spellings, found)[codes])
    quantity = _title(column, source) if _need_column(found) else ""
    target = trained or Multiclass(tuple(sorted(found, key=natural_order)), quantity)
    if not trained:
        _refuse_too_many(target.classes, column)
    numbers = dict(zip(found, class_numbers(found, target), strict=True))
    return Labels(
        np.array([numbers.get(cell, np.nan) for cell in spellings], dtype=float)[codes], used, target
    )


def class_numbers(names: Collection[str], target: Target) -> list[int]:
    """The target's label for each name of a class."""
    numbers = {meaning(name): number for number, name in enumerate(target.classes)}
    if unseen := [name for name in names if meaning(name) not in numbers]:
        raise InputError(
            f"the training data has no class {listed(map(repr, unseen))}; its classes are "
            f"{listed(map(repr, target.classes), MOST_CLASSES)}. Spell them alike, or choose the rows with `where`."
        )
    return [numbers[meaning(name)] for name in names]


def natural_order(name: str) -> tuple[float, list[str | int]]:
    """Numbers by size, then words whatever their case.

    >>> sorted(["stage 10", "Stage 2", "10", "-1", "2,5"], key=natural_order)
    ['-1', '2,5', '10', 'Stage 2', 'stage 10']
    """
    spelled = meaning(name)
    pieces = [int(piece) if at % 2 else piece for at, piece in enumerate(re.split(r"(\d+)", spelled))]
    return float(spelled) if looks_numeric(spelled) else np.inf, pieces


def _refuse_too_many(classes: tuple[str, ...], column: str) -> None:
    if len(classes) > MOST_CLASSES:
        fix = "Check `label`, or choose some classes with `where`."
        if all(map(looks_numeric, classes)):
            fix = "For a score, set `target: continuous`."
        raise InputError(
            f"column {column!r} holds {len(classes):,} different labels ({listed(map(repr, classes), 4)}), and "
            f"`target: multiclass` takes at most {MOST_CLASSES}. {fix}"
        )


def _score(table: Table, column: str, source: Source) -> Labels:
    cells = extract(texts(table.frame[column]), source.label_pattern)
    reading = table.notation.read(pd.Series(cells)) if source.label_pattern else table.read(column)
    if reading.kind in ("text", "dates"):
        names = sorted({cell for cell in cells if not table.notation.is_missing(cell)}, key=natural_order)
        fix = "set `target: multiclass`" if len(set(map(meaning, names))) > 2 else "remove `target`"
        raise InputError(
            f"`target: continuous` needs numbers, and column {column!r} holds {listed(map(repr, names))}. "
            f"If those are classes, {fix}. If they are steps of a scale, write them as numbers."
        )
    scores = checked(table, column, reading) + 0.0
    refuse_too_large(table, column, scores)
    used = _labelled(table, column, source, ~np.isnan(scores))
    return Labels(scores, used, Continuous(quantity="" if source.label_pattern else column))


def _labelled(table: Table, column: str, source: Source, used: np.ndarray) -> np.ndarray:
    """The mask of the rows with a label, once the others are in the notes."""
    _refuse_unmatched(table, column, source, ~used, "choose the rows with `where`")
    if not used.any():
        raise InputError(f"column {column!r} has no label in any row. Check `label` and `missing`.")
    if not used.all():
        table.notes.append(
            f"Left out {counted(int((~used).sum()), 'row')} with no {column!r}: {table.row_numbers(~used)}."
        )
    return used


def _refuse_unmatched(table: Table, column: str, source: Source, unlabelled: np.ndarray, fix: str) -> None:
    if source.label_pattern and unlabelled.any():
        first = int(unlabelled.argmax())
        raise InputError(
            f"{table.place(first, column)}: the label's pattern '{source.label_pattern}' finds no label in "
            f"{texts(table.frame[column])[first][:80]!r}. Correct the value or the pattern, or {fix}."
        )
