"""Predictions that were made outside pdbench: read, and checked against the fold plan."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from pdbench.data import Dataset, Source
from pdbench.data.cells import text, texts
from pdbench.data.reader import about, read_table
from pdbench.data.table import Table
from pdbench.errors import InputError, counted, joined, listed
from pdbench.evaluation.fold_file import as_known, cover_fault
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.runtime.paths import expanded
from pdbench.stats.checks import same_split
from pdbench.store.records import FoldResult, ImportRecord

LONGEST_NAME = 80
_SAME_FOLDS = "Train on the folds that `pdbench folds` prints for this recipe."


@dataclass(frozen=True, eq=False)
class Imported:
    name: str
    folds: dict[str, FoldResult]
    record: ImportRecord


def read_imported(given: str | Path | pd.DataFrame, name: str, data: Dataset, plan: FoldPlan) -> Imported:
    """The predictions for `data`, which is what the plan tests. Raises InputError for any that do not fit it."""
    if not isinstance(name, str) or not name.strip() or len(name) > LONGEST_NAME:
        raise InputError(
            f"give the predictions a name of 1 to {LONGEST_NAME} characters, such as my_network."
        )
    if not isinstance(given, str | Path | pd.DataFrame):
        raise InputError(f"the predictions are a file or a DataFrame, and this is a {type(given).__name__}.")
    source = given if isinstance(given, pd.DataFrame) else expanded(given)
    with about("the predictions" if isinstance(given, pd.DataFrame) else given):
        frame = _columns(read_table(source, Source(subject="subject")), data, plan)
        probability, per_subject = {}, False
        for repeat, rows in frame.groupby("repeat"):
            with about(f"repeat {repeat}"):
                lines = _line_of_each_recording(rows, data)
                per_subject |= len(rows) < len(lines)
                rows = rows.iloc[lines]
                _check_agreement(rows, data, plan.assignments[int(str(repeat))])
            probability[repeat] = _prediction(rows, data)
    folds = {
        fold.name: FoldResult(
            repeat=fold.repeat,
            fold=fold.number,
            rows=fold.test.tolist(),
            probability=probability[fold.repeat][fold.test].tolist(),
        )
        for fold in plan.folds()
    }
    return Imported(name.strip(), folds, ImportRecord(folds_checked="fold" in frame, per_subject=per_subject))


def _columns(table: Table, data: Dataset, plan: FoldPlan) -> pd.DataFrame:
    """The columns that pdbench knows, each checked by itself."""
    outputs = data.target.output_columns
    if not all(map(table.match, outputs)) or not (table.match("subject") or table.match("row")):
        raise InputError(
            f"it needs the columns {joined(['repeat', 'subject (or row)', *outputs])}, and may have fold. "
            f"Its columns are: {listed(table.frame.columns, 30)}."
        )
    frame = pd.DataFrame({name: _output(table, name) for name in outputs})
    for name in ("repeat", "row", "fold"):
        if column := table.match(name):
            frame[name] = _whole_numbers(table, column)
    for name in ("subject", "label", "entry"):
        if column := table.match(name):
            frame[name] = texts(table.frame[column])
    if "subject" in frame:
        frame["subject"] = as_known(frame["subject"], set(data.subject_ids))
    if "entry" in frame and len(entries := frame["entry"].unique()) > 1:
        raise InputError(f"it holds several entries ({listed(entries, 4)}). Score one at a time.")
    planned = list(plan.assignments)
    if "repeat" not in frame:
        if len(planned) > 1:
            raise InputError(
                f"it has no column repeat, and the recipe has {len(planned)} repeats. Add the column or, if these "
                "are the first repeat's predictions, set cv.repeats to 1."
            )
        frame["repeat"] = planned[0]
    if (found := sorted(set(frame["repeat"]))) != planned:
        fewer = f", or set cv.repeats to {len(found)}" if found == planned[: len(found)] else ""
        raise InputError(
            f"it has the repeats {listed(found)}, and the recipe has {listed(planned)}. Predict each of those, "
            f"numbered as `pdbench folds` numbers them{fewer}."
        )
    return frame


def _numbers(table: Table, column: str) -> np.ndarray:
    reading = table.read(column)
    if (blank := np.isnan(reading.values)).any() or reading.stray is not None:
        position = int(blank.argmax()) if reading.stray is None else reading.stray
        cell = text(table.frame[column].iloc[position])[:40]
        raise InputError(f"{table.place(position, column)}: {cell!r} is not a number. Give one in every row.")
    return reading.values


def _whole_numbers(table: Table, column: str) -> np.ndarray:
    values = _numbers(table, column)
    if (wrong := (values != np.floor(values)) | (values < 0) | (values > 1e9)).any():
        position = int(wrong.argmax())
        raise InputError(
            f"{table.place(position, column)}: {values[position]:g} is not a whole number from 0."
        )
    return values.astype(int)


def _prediction(rows: pd.DataFrame, data: Dataset) -> np.ndarray:
    columns = rows[list(data.target.output_columns)].to_numpy()
    prediction = columns[:, 0] if columns.shape[1] == 1 else columns
    if fault := data.target.scoring.prediction_fault(prediction[None], data.y):
        raise InputError(f"it {fault}")
    return prediction


def _output(table: Table, name: str) -> np.ndarray:
    column = table.find(name, name)
    values = _numbers(table, column)
    if name.startswith("probability") and (wrong := (values < 0) | (values > 1)).any():
        raise InputError(
            f"{table.place(int(wrong.argmax()), column)}: a probability is between 0 and 1, and these run from "
            f"{values.min():g} to {values.max():g}. Pass logits through a sigmoid, or divide percentages by 100."
        )
    return values


def _line_of_each_recording(rows: pd.DataFrame, data: Dataset) -> np.ndarray:
    """For each recording, the position in `rows` of its prediction: its own, or else its subject's."""
    if "row" in rows:
        if fault := cover_fault(rows["row"], set(data.source_rows.tolist()), "rows", data.name, "prediction"):
            raise InputError(
                f"{fault} `row` counts the table's data rows from 0, as `pdbench folds --rows` does."
            )
        return pd.Index(rows["row"]).get_indexer(pd.Index(data.source_rows))
    once = rows["subject"].drop_duplicates()
    if fault := cover_fault(once, set(data.subject_ids), "subjects", data.name, "prediction"):
        raise InputError(fault)
    subject = pd.Index(data.subject_ids).get_indexer(pd.Index(rows["subject"]))
    by_subject = np.argsort(subject, kind="stable")
    if data.cohort.has_cases:
        raise InputError(
            "a subject has several cases, so each prediction needs its `row`, as `pdbench folds --rows` gives it."
        )
    if len(once) == len(rows):
        return by_subject[data.subject_index]
    if "fold" in rows:
        _check_one_fold_each(rows["subject"], rows["fold"])
    given, recorded = np.bincount(subject), np.bincount(data.subject_index)
    if (given != recorded).any():
        first = int((given != recorded).argmax())
        raise InputError(
            f"subject {data.subject_ids[first]!r} has {counted(given[first], 'prediction')} and "
            f"{counted(recorded[first], 'recording')}. Give one for each recording, or one for each subject."
        )
    lines = np.empty(len(rows), dtype=int)
    lines[np.argsort(data.subject_index, kind="stable")] = by_subject
    return lines


def _check_agreement(rows: pd.DataFrame, data: Dataset, planned: np.ndarray) -> None:
    """`rows` has a line for each recording. Whatever else it says of them must be so."""
    if "subject" in rows and (differs := rows["subject"].to_numpy(object) != data.subjects).any():
        first = int(differs.argmax())
        raise InputError(
            f"row {data.source_rows[first]} is of subject {data.subjects[first]!r}, not "
            f"{rows['subject'].iloc[first]!r}. `row` counts the table's data rows from 0."
        )
    if "label" in rows and not _same_labels(rows["label"], data):
        raise InputError(
            f"its labels are not those of {data.name}. Check that it was made from the same data."
        )
    if "label" in rows and data.target.has_threshold and _is_reversed(rows["label"], data):
        raise InputError(
            f"its labels are the reverse of those of {data.name}, where the positive class is "
            f"{data.target.direction(0, rises=True)}. Give the probability of that class, with the label 1."
        )
    if "fold" in rows:
        _check_one_fold_each(pd.Series(data.subjects), rows["fold"])
        if not same_split(rows["fold"].to_numpy()[data.cohort.one_recording], planned):
            raise InputError(
                f"its folds are not the recipe's, so it cannot be ranked with them. {_SAME_FOLDS}"
            )


def _same_labels(labels: pd.Series, data: Dataset) -> bool:
    """Scores may be rounded. Classes may be coded in any way, but a class's own name must mean that class."""
    if not data.target.nouns:
        given = pd.to_numeric(labels, errors="coerce").to_numpy(float)
        return bool(np.allclose(given, data.y, rtol=0, atol=np.ptp(data.y) / 100 + 1e-9))
    given = labels.to_numpy(object)
    if not data.target.has_threshold and set(given) <= set(data.target.nouns):
        return bool((given == data.target.shown_labels(data.y)).all())
    return same_split(given, data.y)


def _is_reversed(labels: pd.Series, data: Dataset) -> bool:
    """Whether the positive rows carry 0, or the other class's name. The data's own coding is no reversal."""
    negative = data.target.direction(0, rises=False).casefold()
    positive_labels = labels.to_numpy(object)[data.y == 1][:1]
    zero_is_positive = "0" in data.source.positive
    return any(
        label.casefold() == negative or (label == "0" and not zero_is_positive) for label in positive_labels
    )


def _check_one_fold_each(subjects: pd.Series, folds: pd.Series) -> None:
    counts = pd.Series(folds.to_numpy()).groupby(subjects.to_numpy()).nunique()
    if len(spanning := counts.index[counts > 1]):
        raise InputError(
            f"these subjects are in more than one fold: {listed(spanning)}. The model was then tested on speakers "
            f"that it was trained on. {_SAME_FOLDS}"
        )
