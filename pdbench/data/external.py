"""A test set for external validation: the training features, and none of the training people."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pdbench.data.assembly import match_features
from pdbench.data.cells import Notation, key
from pdbench.data.dataset import Dataset
from pdbench.data.extracted import stamp
from pdbench.data.feature_sets import set_views
from pdbench.data.guards.copies import copied_in_any_set
from pdbench.data.guards.likeness import of_test_subjects
from pdbench.data.guards.near_copies import near_copies
from pdbench.data.loading import Loadable, refuse, renamed, request
from pdbench.data.reader import about
from pdbench.data.table import Table
from pdbench.errors import InputError, listed


def load_test(source: Loadable, training: Dataset, **settings: Any) -> Dataset:
    """Load a table that is only scored. It may hold one class.

    Its features are matched to the training data's by name and put in that order. So are its
    covariates, if it has them all; otherwise it has none.
    """
    if isinstance(source, Dataset):
        test = renamed(source, settings)
        with about(test.name):
            return _independent(_aligned(test, training), training)
    asked = request(source, settings)
    missing = (*training.source.missing, *asked.source.missing)
    asked = replace(asked, source=asked.source.model_copy(update={"missing": missing}))
    with about(asked.origin):
        if asked.has_recordings and training.extraction:
            alike = {name: value for name, value in training.extraction.items() if name != "version"}
            alike |= asked.source.model_dump(include=set(alike), exclude_defaults=True)
            asked = replace(asked, source=asked.source.model_copy(update=alike))
        table = asked.read()
        changes: dict[str, Any] = {}
        if not asked.source.covariates:
            taken = set(map(key, (*asked.source.drop, *training.features)))
            wanted = (name for name in training.covariates.columns if key(name) not in taken)
            changes["covariates"] = tuple(name for name in wanted if table.match(name))
        if asked.source_for(table).subject_column is None and not asked.source.subject_prefix:
            changes["subject_prefix"] = (
                "test-"  # the ids are made up, so they must not meet the training data's
            )
        asked = replace(asked, source=asked.source.model_copy(update=changes))
        test, findings = asked.assemble(table, training)
        refuse(findings)
        return _independent(test, training)


def _aligned(test: Dataset, training: Dataset) -> Dataset:
    table = Table(pd.DataFrame(columns=test.features), Notation(), list(test.notes))
    order = table.frame.columns.get_indexer(
        pd.Index(match_features(table, training.features, list(test.features)))
    )
    X, notation = test.X[:, order], Notation(missing=training.source.missing)
    for name, values in zip(training.features, X.T, strict=True):
        values[np.isin(values, notation.codes(name))] = np.nan
    covariates = test.covariates.apply(lambda column: column.replace(notation.codes(column.name), np.nan))
    return replace(test, X=X, covariates=covariates, features=training.features, notes=tuple(table.notes))


def _independent(test: Dataset, training: Dataset) -> Dataset:
    if test.extraction and training.extraction and test.extraction != training.extraction:
        raise InputError(
            f"it was measured as {stamp(test.extraction)!r}, and the training data as "
            f"{stamp(training.extraction)!r}. Measure both with the same settings."
        )
    size = len(training.y)
    is_test = np.arange(size + len(test.y)) >= size
    test = replace(test, feature_sets=training.feature_sets, target=training.target)
    copies, in_set = copied_in_any_set(np.concatenate([training.X, test.X]), is_test, training)
    if copies:
        subject, theirs = test.subjects[copies[0][-1] - size], training.subjects[copies[0][0]]
        count = sum(int(is_test[rows].sum()) for rows in copies)
        raise InputError(
            f"{count} of its recordings are also in the training data, {training.name}{in_set}: the first is of "
            f"{subject!r} here and of {theirs!r} there. Remove those subjects from one of the two."
        )
    if near := near_copies(test, training):
        row, theirs = near.pairs[0]
        what = (
            f"{len(near.pairs)} of its subjects have nearly the same rows as subjects of the training data, "
            f"{training.name}, as rounded or trimmed copies would: the nearest are {test.subjects[row]!r} here and "
            f"{theirs!r} there."
        )
        if near.can_score:
            raise InputError(f"{what} Test on people who are not in the training data.")
        test = replace(
            test, notes=(*test.notes, f"In the test data, {what} They are too few to add much to a score.")
        )
    trained_on = set(map(key, training.subject_ids))
    if shared := [subject for subject in test.subject_ids if key(subject) in trained_on]:
        raise InputError(
            f"{len(shared)} of its subject ids are also in the training data, {training.name}: "
            f"{listed(map(repr, shared))}. If they are the same people, remove them from one of the two; "
            "if they are different people, set `subject_prefix: test-` for the test data."
        )
    views = {"": training} | {f" in the set {name!r}": view for name, view in set_views(training).items()}
    for in_set, view in () if test.source.distinct_subjects else views.items():
        tested = test.select(view.features)
        copied = near_copies(tested, view) if in_set else None
        if (copied and copied.can_score) or of_test_subjects(tested, view).is_beyond_chance:
            raise InputError(
                f"its subjects each sound like one subject of the training data, {training.name}{in_set}, as other "
                "takes of the same people would. Test on people who are not in the training data."
            )
    return _with_covariates(test, training)


def _with_covariates(test: Dataset, training: Dataset) -> Dataset:
    """The training data's covariates, under its names and in its spelling of each category."""
    test_columns = {
        key(name): test.covariates[name].reset_index(drop=True) for name in test.covariates.columns
    }
    both = training.covariates.columns.intersection(pd.Index(test.features))
    test_columns |= {key(name): pd.Series(test.X[:, test.features.index(name)]) for name in both}
    columns = {}
    for name in training.covariates.columns:
        theirs, column = training.covariates[name], test_columns.get(key(name))
        if column is None or (column.dtype.kind == "f") != (theirs.dtype.kind == "f"):
            note = (
                f"Covariates are not scored on the test data, as it has no {name!r} like the training data's."
            )
            return replace(test, covariates=pd.DataFrame(), notes=(*test.notes, note))
        if column.dtype.kind != "f":
            spellings = {key(cell): cell for cell in theirs.dropna().unique()}
            column = column.replace(
                {cell: spellings.get(key(cell), cell) for cell in column.dropna().unique()}
            )
        columns[name] = column
    return replace(test, covariates=pd.DataFrame(columns))
