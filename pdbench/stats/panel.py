"""The entries of one table, in one array."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pdbench.cohort import Cohort
from pdbench.errors import InputError
from pdbench.stats.concordance import ratio
from pdbench.stats.designs import Design, as_design
from pdbench.stats.intervals import effective_count
from pdbench.stats.means import per_case
from pdbench.stats.predictions import Predictions
from pdbench.stats.roles import Role, is_channel
from pdbench.stats.scoring import Scoring, scoring_of


def comparable(
    design: Design, probability: np.ndarray, fold: np.ndarray, majority: np.ndarray | bool = False
) -> tuple[np.ndarray, np.ndarray | None]:
    """The predictions and folds from which pairs are taken. `majority` says which rows are that baseline's."""
    if design.pools_fits:
        # Every fit of the majority baseline ties all subjects. Its probability differs between fits only
        # because leaving a patient out lowers the prevalence, which pooled would score an AUC of 0.
        return np.where(majority, 0.0, probability.T).T, None
    return probability, fold if design.pairs_within_folds else None


@dataclass(frozen=True, eq=False)
class Panel:
    """The entries of one table. Arrays have a row per entry and repeat, and a column per case.

    `auc` stands for the concordance of any kind of label.
    """

    cohort: Cohort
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
        by_entry = [per_case(cohort, entries[name]) for name in names]
        probability, fold, called = map(np.concatenate, zip(*by_entry, strict=True))
        entry = np.repeat(np.arange(len(names)), [len(entries[name].repeats) for name in names])
        if np.isnan(probability).any():
            name = names[entry[np.argwhere(np.isnan(probability))[0, 0]]]
            raise InputError(f"entry {name!r} has probabilities that are not numbers. Run it again.")
        repeat = np.concatenate([entries[name].repeats for name in names])
        label: np.ndarray = np.asarray(cohort.label, dtype=scoring_of(cohort).dtype)
        if label is not cohort.label:
            cohort = replace(cohort, label=label)
        roles = tuple(entries[name].role_as(name) for name in names)
        primary = next((position for position, name in enumerate(names) if entries[name].primary), None)
        return cls(cohort, as_design(design), names, entry, repeat, probability, fold, called, roles, primary)

    def among(self, members: np.ndarray) -> Self:
        """The same entries on some of the cases."""
        probability, fold, called = (a[:, members] for a in (self.probability, self.fold, self.called))
        return replace(
            self, cohort=self.cohort.among(members), probability=probability, fold=fold, called=called
        )

    def mean(self, values: np.ndarray, where: np.ndarray | bool = True) -> np.ndarray:
        """Average each entry's rows, leaving out undefined values and the rows outside `where`."""
        counted = (~np.isnan(values).T & where).T
        starts = np.searchsorted(self.entry, np.arange(len(self.names)))
        total = np.add.reduceat(np.where(counted, values, 0.0), starts)
        return ratio(total, np.add.reduceat(counted, starts, dtype=int))

    @property
    def label(self) -> np.ndarray:
        return self.cohort.label

    @property
    def scoring(self) -> Scoring:
        return scoring_of(self.cohort)

    @property
    def known_facts(self) -> np.ndarray:
        """Per entry: whether it is a baseline of what a combined entry also sees. The channel's is not."""
        return self.has_role("covariates") & ~np.array([is_channel(name) for name in self.names], bool)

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
    def class_sizes(self) -> tuple[float, float]:
        """The numbers of controls and patients, or those that would give a concordance as uncertain."""
        first, second = self.scoring.sizes(self.cohort)
        if not (self.design.fixed_folds and first and second):
            return first, second
        # Only pairs within a fold count, and a large fold with all its classes has most of those.
        _, anywhere = self.scoring.placements(self.cohort, self.probability[:1])
        share = float(effective_count(self.placements[1][0]) / effective_count(anywhere[0]))
        return first * share, second * share

    @cached_property
    def rarer(self) -> float:
        """The number of subjects in the smallest class, or in the smaller half of the scores."""
        return self.scoring.rarer(self.cohort)

    @cached_property
    def candidates(self) -> np.ndarray:
        """Per entry: whether it has an AUC and is no baseline."""
        return self.has_role("candidate") & ~np.isnan(self.auc)

    @cached_property
    def placements(self) -> tuple[np.ndarray, np.ndarray]:
        """Per row and subject: their pairs that are in the right order, and all their pairs."""
        majority = self.has_role("chance")[self.entry]
        return self.scoring.placements(
            self.cohort, *comparable(self.design, self.probability, self.fold, majority)
        )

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

    @cached_property
    def mean_influence(self) -> np.ndarray:
        """Per entry and subject: the influence, averaged over repeats."""
        return self.mean(self.influence)

    @cached_property
    def row_variance(self) -> np.ndarray:
        """Per row: the variance of the AUC that the influence shows, if the fits are taken as fixed."""
        return np.einsum("ij,ij->i", self.influence, self.influence)
