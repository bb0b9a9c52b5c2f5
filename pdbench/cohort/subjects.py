"""A cohort: who was recorded how often, and the label of each of their cases."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pdbench.cohort import takes
from pdbench.cohort.contrasts import contrasts
from pdbench.errors import InputError, listed
from pdbench.runtime.hashing import short_hash


@dataclass(frozen=True, eq=False)
class Cohort:
    """Subjects, their cases and their recordings. Folds and statistics depend on this alone, and on no feature.

    A case is what carries one label, such as a visit. By default each subject is one case.

    Parameters
    ----------
    subject : array of int
        For each recording, the position of its subject, from 0.
    label : array
        For each case: 1 for the positive class and 0 for the other, a class's number from 0, or a score.
    covariates : DataFrame, optional
        A row for each case, with float or text columns. Values may be missing.
    ids : array of str, optional
        Each subject's id.
    target : {"binary", "multiclass", "continuous"}, default "binary"
        The kind of label.
    cases : array of int, optional
        For each recording, the position of its case in `label`. Cases must be in the order of their subjects.
    case_ids : array of str, optional
        For each case, what tells it from its subject's other cases.
    weight : array of float, optional
        For each case, its weight in the concordance. By default all count alike.
    recording_covariates : DataFrame, optional
        The covariates of each recording, where those of a case are only their summary.

    Examples
    --------
    >>> cohort = Cohort.of(["b", "a", "b"], [1, 0, 1])
    >>> cohort.ids.tolist(), cohort.subject.tolist(), cohort.label.tolist()
    (['a', 'b'], [1, 0, 1], [0, 1])
    >>> visits = Cohort.of(["b", "a", "b"], [31.0, 12.0, 35.0], "continuous", cases=["1", "1", "2"])
    >>> visits.case_subject.tolist(), visits.label.tolist()
    ([0, 1, 1], [12.0, 31.0, 35.0])
    """

    subject: np.ndarray
    label: np.ndarray
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    ids: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=object))
    target: str = "binary"
    cases: np.ndarray | None = None
    case_ids: np.ndarray | None = None
    weight: np.ndarray | None = None
    recording_covariates: pd.DataFrame | None = None

    @classmethod
    def of(
        cls, subjects: ArrayLike, labels: ArrayLike, target: str = "binary", cases: ArrayLike | None = None
    ) -> Self:
        """From each recording's subject id, label and case id. Ids are sorted, so the order of rows plays no part."""
        (subject, ids), labels = _numbered(subjects, "subject"), np.asarray(labels)
        case, case_ids = subject, None
        if cases is not None:
            within, names = _numbered(cases, "case")
            pairs, case = np.unique(subject * len(names) + within, return_inverse=True)
            case_ids = names[pairs % max(len(names), 1)]
        label = np.zeros(len(ids if case_ids is None else case_ids), dtype=np.result_type(labels, int))
        label[case] = labels
        if (differs := label[case] != labels).any():
            mixed = listed(repr(str(name)) for name in ids[np.unique(subject[differs])])
            raise InputError(_two_labels(mixed) if cases is None else _two_labels_in_case(mixed))
        if len(label) == len(ids):
            return cls(subject, label, ids=ids, target=target)
        return cls(subject, label, ids=ids, target=target, cases=case, case_ids=case_ids)

    def with_covariates(self, per_recording: pd.DataFrame) -> Self:
        """The cohort with each case's covariates: the median of its numbers, or its commonest text."""
        columns = {}
        for name, values in per_recording.items():
            is_number = values.dtype.kind == "f"
            columns[name] = values.groupby(self.case).median() if is_number else commonest(values, self.case)
        return replace(self, covariates=pd.DataFrame(columns), recording_covariates=per_recording)

    def among(self, members: np.ndarray) -> Self:
        """The cases of this mask, each with one recording."""
        kept, subject = np.unique(self.case_subject[members], return_inverse=True)
        has_cases = len(kept) < len(subject)
        return replace(
            self,
            subject=subject,
            label=self.label[members],
            covariates=self.covariates[members] if self.covariates.shape[1] else self.covariates,
            ids=self.ids[kept] if len(self.ids) else self.ids,
            cases=np.arange(len(subject)) if has_cases else None,
            case_ids=self.case_ids[members] if has_cases and self.case_ids is not None else None,
            weight=None if self.weight is None else self.weight[members],
            recording_covariates=None,
        )

    @property
    def has_cases(self) -> bool:
        """Whether any subject has more than one case."""
        return self.cases is not None

    @property
    def case(self) -> np.ndarray:
        """For each recording, the position of its case in `label`."""
        return self.subject if self.cases is None else self.cases

    @cached_property
    def case_subject(self) -> np.ndarray:
        """For each case, the position of its subject. It never falls."""
        return np.asarray(self.subject)[self.case_recording]

    @cached_property
    def subject_count(self) -> int:
        return int(np.max(self.subject, initial=-1)) + 1

    def subject_sums(self, values: np.ndarray) -> np.ndarray:
        """Sum the last axis, which has a value for each case, over each subject's cases."""
        if not self.has_cases:
            return values
        starts = np.searchsorted(self.case_subject, np.arange(self.subject_count))
        return np.add.reduceat(values, starts, axis=-1, dtype=float)

    @cached_property
    def key(self) -> str:
        """Equal for cohorts with the same subjects, cases and labels, whatever their recordings."""
        cases = [self.case_subject.tolist(), np.asarray(self.case_ids).tolist()] if self.has_cases else []
        return short_hash([self.ids.tolist(), self.label.tolist(), self.target, *cases])

    @cached_property
    def one_recording(self) -> np.ndarray:
        """For each subject, the position of one of their recordings."""
        return _one_of_each(self.subject, self.subject_count)

    @cached_property
    def case_recording(self) -> np.ndarray:
        """For each case, the position of one of its recordings."""
        return _one_of_each(self.case, len(self.label))

    @cached_property
    def contrasts(self) -> list[np.ndarray]:
        """Masks of cases. What tells nothing about any of them tells next to nothing about the label."""
        return contrasts(np.asarray(self.label))

    @cached_property
    def most_recordings(self) -> int | None:
        """How many of a case's recordings count, if their number depends on the label."""
        limits = (takes.most_recordings(np.asarray(self.case), mask.astype(int)) for mask in self.contrasts)
        return min(filter(None, limits), default=None)

    def shuffled_labels(self, rng: np.random.Generator) -> np.ndarray:
        """A label for each case. Each subject gets the labels of a random subject, in a random order."""
        if not self.has_cases:
            return rng.permutation(self.label)
        mixed = np.lexsort((rng.random(len(self.label)), self.case_subject))
        return self.label[mixed[takes.donor_rows(self.case_subject, 1, rng)[0]]]


def commonest(texts: pd.Series, group: np.ndarray) -> pd.Series:
    """For each group, from 0: its commonest text, and of equally common ones the first in the alphabet."""
    counts = pd.DataFrame({"group": group, "text": texts.to_numpy()}).groupby(["group", "text"]).size()
    first = counts.sort_values(ascending=False, kind="stable").reset_index().drop_duplicates("group")
    return (
        first.set_index("group")["text"]
        .reindex(range(np.max(group) + 1))
        .rename_axis(None)
        .astype(texts.dtype)
    )


def _numbered(ids: ArrayLike, unit: str) -> tuple[np.ndarray, np.ndarray]:
    position, names = pd.factorize(ids if isinstance(ids, np.ndarray) else np.array(ids, object), sort=True)
    if (position < 0).any():
        raise InputError(f"recording {position.argmin()} has no {unit} id. Give every recording one.")
    return position, names


def _one_of_each(group: np.ndarray, count: int) -> np.ndarray:
    positions = np.empty(count, dtype=int)
    positions[group] = np.arange(len(group))
    return positions


def _two_labels(subjects: str) -> str:
    return (
        f"a subject has one label, but there are several for {subjects}. If the label changes within a person, "
        "keep the ids and set `case` to the column of the visit or state, or to none if each row has its own label. "
        "Otherwise correct the labels."
    )


def _two_labels_in_case(subjects: str) -> str:
    return (
        f"a case has one label, but there are several in a case of {subjects}. Add the column that tells those "
        "rows apart to `case`, set `case` to none if each row has its own label, or correct the labels."
    )
