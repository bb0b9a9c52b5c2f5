"""From predictions per recording to predictions per subject, with every entry in one array."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from pdbench.cohort import Cohort
from pdbench.cohort.takes import drawn
from pdbench.errors import InputError
from pdbench.stats.concordance import placements, ratio
from pdbench.stats.designs import Design, as_design
from pdbench.stats.predictions import Predictions
from pdbench.stats.roles import Role

_MANTISSA = 2.0**40


def subject_means(subject: ArrayLike, probability: ArrayLike) -> np.ndarray:
    """The mean over each subject's recordings (the last axis), in the order of the sorted subjects.

    Means are kept to 12 significant digits, so that the rounding in a sum cannot break a tie.

    >>> a, b = subject_means([0, 0, 1], [0.2, 0.4, 0.3])
    >>> bool(a == b)
    True
    """
    order = np.argsort(subject, kind="stable")
    _, starts, counts = np.unique(np.asarray(subject)[order], return_index=True, return_counts=True)
    values = np.asarray(probability, dtype=float)[..., order]
    # Averaging the offsets from a subject's first value is exact when all their values are the same.
    first = values[..., starts]
    means = first + np.add.reduceat(values - np.repeat(first, counts, axis=-1), starts, axis=-1) / counts
    mantissa, exponent = np.frexp(means)
    rounded = np.ldexp(np.round(mantissa * _MANTISSA) / _MANTISSA, exponent)
    # Next to 1, the last digits are all that orders a confident model's subjects.
    return np.where(np.abs(1 - means) < 1e-9, means, rounded)


def counted_means(
    subject: np.ndarray, probability: np.ndarray, most: int | None, seed: int = 0
) -> np.ndarray:
    """Each subject's mean over the recordings that count: `most` of them, drawn with the seed, or else all."""
    rows = slice(None) if most is None else drawn(subject, probability, most, seed)
    return subject_means(subject[rows], probability[rows])


def per_subject(cohort: Cohort, predictions: Predictions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each subject's probability, fold and whether they are called positive, with a row per repeat."""
    cohort = predictions.cohort or cohort
    recording = cohort.one_recording
    if cohort.most_recordings is None:
        probability = subject_means(cohort.subject, predictions.probability)
    else:
        repeats = zip(predictions.probability, predictions.repeats, strict=True)
        probability = np.array(
            [counted_means(cohort.subject, values, cohort.most_recordings, seed) for values, seed in repeats]
        )
    # Rounded as the means are, or a probability equal to its threshold could end up above it.
    threshold = subject_means(np.arange(len(recording)), predictions.threshold[:, recording])
    return probability, predictions.fold[:, recording], probability > threshold


def comparable(
    design: Design, probability: np.ndarray, fold: np.ndarray, majority: np.ndarray | bool = False
) -> tuple[np.ndarray, np.ndarray | None]:
    """The scores and folds from which the AUC takes its pairs. Only subject folds have pairs within them."""
    if design.pools_fits:
        # Every fit of the majority baseline ties all subjects. Its probability differs between fits only
        # because leaving a patient out lowers the prevalence, which pooled would score an AUC of 0.
        return np.where(majority, 0.0, probability), None
    return probability, fold if design.pairs_within_folds else None


@dataclass(frozen=True, eq=False)
class Panel:
    """The entries of one table. Arrays have a row per entry and repeat, and a column per subject."""

    label: np.ndarray
    design: Design
    names: tuple[str, ...]
    entry: np.ndarray
    """Per row: the position of its entry in `names`. An entry's rows are adjacent."""
    repeat: np.ndarray
    probability: np.ndarray
    fold: np.ndarray
    called: np.ndarray
    roles: tuple[Role, ...]
    """Per entry."""
    primary: int | None = None
    """The position of the primary entry."""

    @classmethod
    def of(cls, cohort: Cohort, entries: Mapping[str, Predictions], design: Design | str) -> Self:
        """Gather at least one entry, in the order of their names."""
        names = tuple(sorted(entries))
        by_entry = [per_subject(cohort, entries[name]) for name in names]
        probability, fold, called = map(np.concatenate, zip(*by_entry, strict=True))
        entry = np.repeat(np.arange(len(names)), [len(entries[name].repeats) for name in names])
        if np.isnan(probability).any():
            name = names[entry[np.isnan(probability).any(-1).argmax()]]
            raise InputError(f"entry {name!r} has probabilities that are not numbers. Run it again.")
        repeat = np.concatenate([entries[name].repeats for name in names])
        label = np.asarray(cohort.label, dtype=int)
        roles = tuple(entries[name].role_as(name) for name in names)
        primary = next((position for position, name in enumerate(names) if entries[name].primary), None)
        return cls(label, as_design(design), names, entry, repeat, probability, fold, called, roles, primary)

    def among(self, members: np.ndarray) -> Self:
        """The same entries on some of the subjects."""
        probability, fold, called = (a[:, members] for a in (self.probability, self.fold, self.called))
        return replace(self, label=self.label[members], probability=probability, fold=fold, called=called)

    def mean(self, values: np.ndarray, where: np.ndarray | bool = True) -> np.ndarray:
        """Average each entry's rows, leaving out undefined values and the rows outside `where`."""
        counted = (~np.isnan(values).T & where).T
        starts = np.searchsorted(self.entry, np.arange(len(self.names)))
        total = np.add.reduceat(np.where(counted, values, 0.0), starts)
        return ratio(total, np.add.reduceat(counted, starts, dtype=int))

    def has_role(self, role: Role) -> np.ndarray:
        """Per entry: whether it has this role."""
        return np.array(self.roles) == role

    @cached_property
    def repeats(self) -> np.ndarray:
        """Per entry: how many repeats it has."""
        return np.bincount(self.entry)

    @cached_property
    def folds(self) -> int:
        """How many folds a repeat has."""
        return len(np.unique(self.fold[0]))

    @cached_property
    def class_sizes(self) -> tuple[int, int]:
        """How many controls and patients there are."""
        patients = int(self.label.sum())
        return len(self.label) - patients, patients

    @cached_property
    def candidates(self) -> np.ndarray:
        """Per entry: whether it has an AUC and is no baseline."""
        return self.has_role("candidate") & ~np.isnan(self.auc)

    @cached_property
    def placements(self) -> tuple[np.ndarray, np.ndarray]:
        """Per row and subject: their pairs that are in the right order, and all their pairs."""
        majority = self.has_role("chance")[self.entry, None]
        return placements(self.label, *comparable(self.design, self.probability, self.fold, majority))

    @cached_property
    def row_auc(self) -> np.ndarray:
        """Per row: the AUC."""
        right, pairs = self.placements
        return ratio(right.sum(-1), pairs.sum(-1))

    @cached_property
    def auc(self) -> np.ndarray:
        """Per entry: the AUC, averaged over repeats and rounded so that equal scores tie."""
        return self.mean(self.row_auc).round(14)

    @cached_property
    def influence(self) -> np.ndarray:
        """Per row and subject: how far the AUC would move, to first order, if the subject counted twice."""
        right, pairs = self.placements
        return ratio(right - self.row_auc[:, None] * pairs, pairs.sum(-1, keepdims=True) / 2)
