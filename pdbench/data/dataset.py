"""A checked table of recordings: the form in which every other part of pdbench sees data."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from pdbench.data.source import Source


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Recordings, with the subject and the label of each. `pdbench.load` makes one."""

    name: str
    X: np.ndarray
    """float64, a row per recording and a column per feature; NaN where a value is missing."""
    y: np.ndarray
    """Per recording: 1 for the positive class (Parkinson's), 0 for the other."""
    subjects: np.ndarray
    """Per recording: the subject's id, as text."""
    features: tuple[str, ...]
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Per recording: float or text columns that describe the subject and are not features."""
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

    def __repr__(self) -> str:
        return (
            f"<Dataset {self.name}: {len(self.y)} recordings of {len(self.subject_ids)} subjects "
            f"({self.subject_labels.sum()} positive), {len(self.features)} features>"
        )

    @cached_property
    def _by_subject(self) -> tuple[np.ndarray, np.ndarray]:
        return pd.factorize(self.subjects, sort=True)

    @property
    def subject_ids(self) -> np.ndarray:
        """Each subject once, sorted, so that nothing built on it depends on the order of rows."""
        return self._by_subject[1]

    @property
    def subject_index(self) -> np.ndarray:
        """Per recording: the position of its subject in `subject_ids`."""
        return self._by_subject[0]

    @cached_property
    def subject_labels(self) -> np.ndarray:
        """The label of each of `subject_ids`."""
        labels = np.zeros(len(self.subject_ids), dtype=int)
        labels[self.subject_index] = self.y
        return labels

    @property
    def source_rows(self) -> np.ndarray:
        """Per recording: its place in the source table, from 0."""
        return np.arange(len(self.y)) if self.rows is None else self.rows

    @cached_property
    def missing(self) -> int:
        """How many feature values are missing."""
        return int(np.count_nonzero(np.isnan(self.X)))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that a model can see, whatever the file's name or format."""
        digest = hashlib.sha256(np.ascontiguousarray(self.X, dtype=np.float64).data)
        covariates = self.covariates.to_numpy().tolist()
        digest.update(json.dumps([self.y.tolist(), self.subjects.tolist(), covariates]).encode())
        for plots in () if self.recordings is None else self.recordings:
            digest.update(hashlib.sha256(plots.tobytes()).digest())
        return digest.hexdigest()

    def take(self, rows: np.ndarray) -> Self:
        """The dataset of the given recordings only (positions, or a mask)."""
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            subjects=self.subjects[rows],
            covariates=self.covariates.iloc[rows] if self.covariates.shape[1] else self.covariates,
            rows=self.source_rows[rows],
            recordings=None if self.recordings is None else self.recordings[rows],
            lengths=None if self.lengths is None else self.lengths[rows],
        )
