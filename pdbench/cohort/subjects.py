"""A cohort: who was recorded how often, and each person's label."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pdbench.cohort import takes
from pdbench.errors import InputError, listed
from pdbench.runtime.hashing import short_hash


@dataclass(frozen=True, eq=False)
class Cohort:
    """Subjects and their recordings. Folds and statistics depend on this alone, and on no feature.

    Parameters
    ----------
    subject : array of int
        For each recording, the position of its subject in `label`.
    label : array of int
        For each subject, 1 for the positive class and 0 for the other.
    covariates : DataFrame, optional
        A row for each subject, with float or text columns. Values may be missing.
    ids : array of str, optional
        Each subject's id.

    Examples
    --------
    >>> cohort = Cohort.of(["b", "a", "b"], [1, 0, 1])
    >>> cohort.ids.tolist(), cohort.subject.tolist(), cohort.label.tolist()
    (['a', 'b'], [1, 0, 1], [0, 1])
    """

    subject: np.ndarray
    label: np.ndarray
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    ids: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=object))

    @classmethod
    def of(cls, subjects: ArrayLike, labels: ArrayLike) -> Self:
        """From each recording's subject id and label. Subjects are sorted, so the order of rows plays no part."""
        subjects = subjects if isinstance(subjects, np.ndarray) else np.array(subjects, dtype=object)
        (subject, ids), labels = pd.factorize(subjects, sort=True), np.asarray(labels)
        if (subject < 0).any():
            raise InputError(f"recording {subject.argmin()} has no subject id. Give every recording one.")
        label = np.zeros(len(ids), dtype=int)
        label[subject] = labels
        if (differs := label[subject] != labels).any():
            mixed = listed(repr(str(name)) for name in ids[np.unique(subject[differs])])
            raise InputError(
                f"a subject has one label, but there are two for {mixed}. Correct the labels or, if each class "
                "is numbered on its own, give different people different ids."
            )
        return cls(subject, label, ids=ids)

    def with_covariates(self, per_recording: pd.DataFrame) -> Self:
        """The cohort with each subject's covariates: the median of their numbers, or their first text."""
        columns = {}
        for name, values in per_recording.items():
            grouped = values.groupby(self.subject)
            columns[name] = grouped.median() if values.dtype.kind == "f" else grouped.first()
        return replace(self, covariates=pd.DataFrame(columns))

    @cached_property
    def key(self) -> str:
        """Equal for cohorts with the same subjects and labels, whatever their recordings."""
        return short_hash([self.ids.tolist(), self.label.tolist()])

    @cached_property
    def one_recording(self) -> np.ndarray:
        """For each subject, the position of one of their recordings."""
        positions = np.empty(len(self.label), dtype=int)
        positions[self.subject] = np.arange(len(self.subject))
        return positions

    @cached_property
    def most_recordings(self) -> int | None:
        """How many of a subject's recordings count, if one class was recorded more often than the other."""
        return takes.most_recordings(np.asarray(self.subject), np.asarray(self.label, dtype=int))
