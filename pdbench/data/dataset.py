"""A checked table of recordings: the form in which every other part of pdbench sees data."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.data.source import Source
from pdbench.errors import InputError
from pdbench.targets import Binary, Target


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A cohort's recordings with their features. `pdbench.load` makes one, and checks it far more.

    Parameters
    ----------
    name : str
        What results call it.
    X : array of float64
        A row for each recording and a column for each feature. NaN is a missing value.
    y : array
        For each recording, 1 for the positive class and 0 for the other; or as `target` says, a class's number
        or a score. A case has one label.
    subjects : array of str
        For each recording, the id of its subject.
    features : tuple of str
        The names of the columns of `X`.
    covariates : DataFrame, optional
        For each recording, float or text columns that describe the person or the recording.
    feature_sets : mapping, optional
        Named groups of features, from which a recipe's `features` chooses.
    target : Target, optional
        The kind of label, with the names of the classes.
    cases : array of str, optional
        For each recording, which of its subject's cases it belongs to. By default each subject is one case.
    time : str, optional
        The covariate, of floats, that says when each case was recorded.
    site : str, optional
        The covariate, of text, that says where or on what each recording was made.
    tasks : array of str, optional
        For each recording, what was spoken, in lower case. Each task gets its own fit.

    The other fields are set by `pdbench.load`.

    Examples
    --------
    >>> Dataset("tiny", np.eye(3), np.array([0, 1, 1]), np.array(["a", "b", "b"]), ("f0", "f1", "f2"))
    <Dataset tiny: 3 recordings of 2 subjects (1 positive), 3 features>
    """

    name: str
    X: np.ndarray
    y: np.ndarray
    subjects: np.ndarray
    features: tuple[str, ...]
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    rows: np.ndarray | None = None
    """Per recording: its place in the source table, from 0. None when no row was left out."""
    notes: tuple[str, ...] = ()
    """What the user should be told about the reading: values missing, rows left out."""
    card: Mapping[str, Any] = field(default_factory=dict)
    """Plain JSON data for reports: title, description, source, licence, citation, bibtex, notes."""
    recordings: np.ndarray | None = None
    """For a folder, an object array: each recording's recurrence plots, as `pdbench.audio.plots` gives them."""
    lengths: np.ndarray | None = None
    """For measures that pdbench extracted, per recording: the seconds of voice, and those of the file."""
    extraction: dict[str, Any] | None = None
    """For measures that pdbench extracted: the extractor's version and settings, as plain JSON data."""
    source: Source = field(default_factory=Source)
    """The settings that it was read with, some of which hold for the tables that its models later score."""
    feature_sets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    target: Target = field(default_factory=Binary)
    subset: str = ""
    """The rows that `where` kept, in words, such as "sex = F". Empty without `where`."""
    file: Path | None = None
    """The absolute path of the user's file or folder. None for a DataFrame or a public dataset."""
    cases: np.ndarray | None = None
    time: str = ""
    site: str = ""
    public: str = ""
    """The name of the public dataset that it was read from."""
    corpora: tuple["Dataset", ...] = ()
    """For several corpora as one cohort: each as it was read."""
    tasks: np.ndarray | None = None
    pools_tasks: bool = False
    """Whether one model learns from all tasks unless a recipe names some, as for a table in which all did the same."""
    evened: int = 0
    """How many recordings were left out, so that each task is equally common for every label."""
    channel: np.ndarray | None = None
    """For measures that pdbench extracted, per recording: the values of the extractor `channel`."""
    quality: pd.DataFrame = field(default_factory=pd.DataFrame)
    """For a folder: how the recordings of each task and class turned out."""
    cohort: Cohort = field(init=False)
    """The subjects, their cases and their labels."""

    def __post_init__(self) -> None:
        rows = len(self.y)
        if np.shape(self.X) != (rows, len(self.features)) or len(self.subjects) != rows:
            raise InputError(
                f"{self.name}: `X` has the shape {np.shape(self.X)}, with {rows} labels, {len(self.subjects)} "
                f"subject ids and {len(self.features)} feature names. Give a label and an id for each row, and "
                "a name for each column."
            )
        for name, members in self.feature_sets.items():
            if not members or not set(members) <= set(self.features):
                raise InputError(
                    f"{self.name}: the feature set {name!r} must list some of the dataset's features."
                )
        if self.cases is not None and len(self.cases) != rows:
            raise InputError(
                f"{self.name}: there are {len(self.cases)} case ids. Give one for each of {rows} rows."
            )
        if self.tasks is not None and len(self.tasks) != rows:
            raise InputError(
                f"{self.name}: there are {len(self.tasks)} tasks. Give one for each of {rows} rows."
            )
        for name in filter(None, (self.time, self.site)):
            if name not in self.covariates:
                raise InputError(f"{self.name}: `time` and `site` name covariates, and {name!r} is none.")
        self.target.check(np.asarray(self.y))
        object.__setattr__(self, "y", np.asarray(self.y, dtype=self.target.scoring.dtype))
        object.__setattr__(self, "cohort", self.target.cohort(self.subjects, self.y, self.cases))

    def __repr__(self) -> str:
        cohort = self.cohort
        cases = f"{len(cohort.label)} cases of " if cohort.has_cases else ""
        labels = (
            [f"{cohort.label.sum()} positive"]
            if self.target.has_threshold
            else self.target.composition(cohort)
        )
        return (
            f"<Dataset {self.name}: {len(self.y)} recordings of {cases}{len(self.subject_ids)} subjects "
            f"({', '.join(labels)}), {len(self.features)} features>"
        )

    @property
    def subject_ids(self) -> np.ndarray:
        """Each subject once, sorted, so that nothing built on it depends on the order of rows."""
        return self.cohort.ids

    @property
    def subject_index(self) -> np.ndarray:
        """Per recording: the position of its subject in `subject_ids`."""
        return self.cohort.subject

    @property
    def most_folds(self) -> int:
        """The largest number of subject folds of which each can be scored."""
        return self.target.most_folds(self.cohort)

    @property
    def source_rows(self) -> np.ndarray:
        """Per recording: its place in the source table, from 0."""
        return np.arange(len(self.y)) if self.rows is None else self.rows

    @cached_property
    def missing(self) -> int:
        """How many feature values are missing. A feature that a task never has is not missing there."""
        if self.task_names and not self.pools_tasks:
            return sum(self.of_task(task).missing for task in self.task_names)
        return int(np.count_nonzero(np.isnan(self.X)))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that a model can see, whatever the file's name or format."""
        digest = hashlib.sha256(np.ascontiguousarray(self.X, dtype=np.float64).data)
        covariates = self.covariates.to_numpy().tolist()
        digest.update(json.dumps([self.y.tolist(), self.subjects.tolist(), covariates]).encode())
        if self.cases is not None or self.time or self.site or self.target.name != Binary.name:
            cases = None if self.cases is None else self.cases.tolist()
            digest.update(json.dumps([self.target.name, cases, self.time, self.site]).encode())
        if (
            self.tasks is not None and not self.pools_tasks
        ):  # otherwise they follow from the order of the rows
            digest.update(json.dumps(self.tasks.tolist()).encode())
        if self.channel is not None:
            digest.update(json.dumps(self.channel.tolist()).encode())
        for plots in () if self.recordings is None else self.recordings:
            digest.update(hashlib.sha256(plots.tobytes()).digest())
        return digest.hexdigest()

    @cached_property
    def task_names(self) -> tuple[str, ...]:
        """Each task once, sorted."""
        return () if self.tasks is None else tuple(sorted(set(self.tasks)))

    def features_of(self, task: str) -> tuple[str, ...]:
        """The features that have a value in any recording of the task."""
        return tuple(compress(self.features, ~np.isnan(self.X[self.tasks == task]).all(axis=0)))

    def of_task(self, task: str, features: Sequence[str] | None = None) -> Self:
        """The recordings of one task, as a dataset without tasks: with these features, or else the task's own."""
        own = replace(self, tasks=None).take(np.flatnonzero(self.tasks == task))
        return own.within(self.features_of(task) if features is None else features)

    def within(self, features: Sequence[str]) -> Self:
        """The dataset with only these features, which may be none, and with what is left of its feature sets."""
        chosen = set(features)
        sets = {
            name: tuple(filter(chosen.__contains__, members)) for name, members in self.feature_sets.items()
        }
        own = (
            self.select(features)
            if features
            else replace(self, X=self.X[:, :0], features=(), feature_sets={})
        )
        return replace(own, feature_sets={name: members for name, members in sets.items() if members})

    def select(self, features: Sequence[str]) -> Self:
        """The dataset with only these features, in this order. With none named, all stay."""
        if not features or tuple(features) == self.features:
            return self
        positions = {name: position for position, name in enumerate(self.features)}
        # By columns, as `load` lays them out: the order of a sum, and so its rounding, can depend on that.
        X = np.asfortranarray(self.X[:, [positions[name] for name in features]])
        return replace(self, X=X, features=tuple(features), feature_sets={})

    def take(self, rows: np.ndarray) -> Self:
        """The dataset of the given recordings only (positions, or a mask)."""
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            subjects=self.subjects[rows],
            cases=None if self.cases is None else self.cases[rows],
            covariates=self.covariates.iloc[rows] if self.covariates.shape[1] else self.covariates,
            rows=self.source_rows[rows],
            tasks=None if self.tasks is None else self.tasks[rows],
            channel=None if self.channel is None else self.channel[rows],
            recordings=None if self.recordings is None else self.recordings[rows],
            lengths=None if self.lengths is None else self.lengths[rows],
        )
