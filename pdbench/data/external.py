"""A test set for external validation: the training features, and none of the training people."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pdbench.audio.extraction import measured_alike
from pdbench.data.assembly import match_features
from pdbench.data.cards import dataset_names
from pdbench.data.cells import Notation, key, text
from pdbench.data.covariates import UNKNOWN_SITE
from pdbench.data.dataset import Dataset
from pdbench.data.extracted import stamp
from pdbench.data.guards.overlap import shared_rows, shared_voices
from pdbench.data.labels import class_numbers, refuse_other_target
from pdbench.data.loading import has_corpora, load_corpora, refuse, renamed
from pdbench.data.reader import about
from pdbench.data.renaming import with_new_names
from pdbench.data.request import Loadable, request
from pdbench.data.source import Source, column_of, is_none
from pdbench.data.table import Table
from pdbench.data.tasks import needed_features, same_task_pairs, widened
from pdbench.errors import InputError, listed
from pdbench.targets import Multiclass

_OTHER_PEOPLE = "Test on people who are not in the training data: remove those subjects from one of the two."


def load_test(source: Loadable, training: Dataset, **settings: Any) -> Dataset:
    """Load a table that is only scored. It may lack classes.

    Its features are matched to the training data's by name and put in that order. So are its
    covariates, if it has them all; otherwise it has none.
    """
    # A public dataset keeps its own target, or its classes could be read as a score.
    is_public = isinstance(source, str) and source in dataset_names()
    if not (is_public or isinstance(source, Dataset)) and training.target.name != Source().target:
        settings = {"target": training.target.name} | settings
    if has_corpora(source, settings):
        source, findings = load_corpora(source, settings)
        with about(source.name):
            refuse(findings)
        settings = {}
    if isinstance(source, Dataset):
        test = renamed(source, settings)
        with about(test.name):
            return _independent(_aligned(test, training), training)
    asked = request(source, settings).measured_like(training)
    missing = (*training.source.missing, *asked.source.missing)
    asked = replace(asked, source=asked.source.model_copy(update={"missing": missing}))
    with about(asked.origin):
        table = asked.read()
        changes = _inherited(with_new_names(table, asked.source), asked.source, training)
        if asked.source_for(table).subject_column is None and not asked.source.subject_prefix:
            changes["subject_prefix"] = (
                "test-"  # the ids are made up, so they must not meet the training data's
            )
        asked = replace(asked, source=asked.source.model_copy(update=changes))
        test, findings = asked.assemble(table, training)
        refuse(findings)
        return _independent(test, training)


def _inherited(table: Table, source: Source, training: Dataset) -> dict[str, Any]:
    """The training data's cases, time, site and covariates, where the test table has their columns."""

    def has(part: Any) -> bool:
        return is_none(part) or bool(part and table.match(str(column_of(part))))

    theirs = training.source
    changes: dict[str, Any] = {
        setting: getattr(theirs, setting)
        for setting in ("time", "site", "task")
        if getattr(source, setting) is None and has(getattr(theirs, setting))
    }
    if not source.case and all(map(has, theirs.case)):
        changes["case"] = theirs.case
    if not source.covariates:
        taken = set(map(key, (*source.drop, *training.features)))
        wanted = (name for name in training.covariates.columns if key(name) not in taken)
        changes["covariates"] = tuple(name for name in wanted if table.match(name))
    return changes


def _aligned(test: Dataset, training: Dataset) -> Dataset:
    refuse_other_target(test.target.name, training.target)
    if isinstance(test.target, Multiclass):
        present, y = np.unique(test.y, return_inverse=True)
        numbers = class_numbers([test.target.classes[label] for label in present], training.target)
        test = replace(test, y=np.take(numbers, y), target=training.target)
    table = Table(pd.DataFrame(columns=test.features), Notation(), list(test.notes))
    features = needed_features(training, test.tasks)
    order = table.frame.columns.get_indexer(pd.Index(match_features(table, features, list(test.features))))
    X, notation = test.X[:, order], Notation(missing=training.source.missing)
    for name, values in zip(features, X.T, strict=True):
        values[np.isin(values, notation.codes(name))] = np.nan
    covariates = test.covariates.apply(lambda column: column.replace(notation.codes(column.name), np.nan))
    test = replace(
        test, X=X, covariates=covariates, features=features, feature_sets={}, notes=tuple(table.notes)
    )
    return widened(test, training.features)


def _independent(test: Dataset, training: Dataset) -> Dataset:
    if test.extraction and training.extraction and not measured_alike(test.extraction, training.extraction):
        raise InputError(
            f"it was measured as {stamp(test.extraction)!r}, and the training data as "
            f"{stamp(training.extraction)!r}. Measure both with the same settings."
        )
    test = replace(test, feature_sets=training.feature_sets, target=training.target)
    called = f"the training data, {training.name}"
    pairs = same_task_pairs(test, training)
    for overlap in filter(None, (shared_rows(*pair, called) for pair in pairs)):
        if overlap.can_score:
            raise InputError(f"{overlap.cause} {_OTHER_PEOPLE}")
        note = f"In the test data, {overlap.cause} They are too few to add much to a score."
        test = replace(test, notes=(*test.notes, note))
    trained_on = {key(subject) for part in (training, *training.corpora) for subject in part.subject_ids}
    if shared := [subject for subject in test.subject_ids if key(subject) in trained_on]:
        raise InputError(
            f"{len(shared)} of its subject ids are also in the training data, {training.name}: "
            f"{listed(map(repr, shared))}. If they are the same people, remove them from one of the two; "
            "if they are different people, set `subject_prefix: test-` for the test data."
        )
    for overlap in filter(None, (shared_voices(*pair, called) for pair in pairs)):
        raise InputError(f"{overlap.cause} {_OTHER_PEOPLE}")
    return _with_covariates(test, training)


def _with_covariates(test: Dataset, training: Dataset) -> Dataset:
    """The training data's covariates, under its names and in its spelling of each category."""
    test_columns = {
        key(name): test.covariates[name].reset_index(drop=True) for name in test.covariates.columns
    }
    both = training.covariates.columns.intersection(pd.Index(test.features))
    test_columns |= {key(name): pd.Series(test.X[:, test.features.index(name)]) for name in both}
    if test.time and training.time:
        test_columns[key(training.time)] = test_columns[key(test.time)]
    if training.site:  # a test set with no sites of its own is one more
        sites = test_columns.get(key(test.site or training.site), pd.Series([test.name] * len(test.y)))
        test_columns[key(training.site)] = sites.map(text).replace("", UNKNOWN_SITE).astype(str)
    columns = {}
    for name in training.covariates.columns:
        theirs, column = training.covariates[name], test_columns.get(key(name))
        if column is None or (column.dtype.kind == "f") != (theirs.dtype.kind == "f"):
            note = (
                f"Covariates are not scored on the test data, as it has no {name!r} like the training data's."
            )
            return replace(test, covariates=pd.DataFrame(), time="", site="", notes=(*test.notes, note))
        if column.dtype.kind != "f":
            spellings = {key(cell): cell for cell in theirs.dropna().unique()}
            column = column.replace(
                {cell: spellings.get(key(cell), cell) for cell in column.dropna().unique()}
            )
        columns[name] = column
    return replace(test, covariates=pd.DataFrame(columns), time=training.time, site=training.site)
