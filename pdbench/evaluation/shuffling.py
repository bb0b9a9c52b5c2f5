"""Shuffling features between the subjects of one test fold, as a worker carries it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pdbench.cohort.takes import drawn
from pdbench.data import Dataset
from pdbench.evaluation.folds import Fold
from pdbench.evaluation.task import Task
from pdbench.fitting.pipeline import Pipeline
from pdbench.fitting.splits import derived_seed
from pdbench.stats.concordance import placements
from pdbench.stats.importance import ShuffledFold
from pdbench.stats.subjects import subject_means

# The size of one call to a model, unless the test fold alone is larger.
BATCH_VALUES, BATCH_ROWS = 2**20, 2**13
ROUNDING = 1e-12
"""A probability that changes by less than this has not changed."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ShuffleTask(Task):
    """Fit, then score the test subjects with each group of columns shuffled."""

    columns: Sequence[Sequence[int]]
    """Each group's positions among the entry's features."""
    shuffles: int
    subject_ids: np.ndarray
    """Of all subjects that are tested in any fold, sorted."""

    def outcome(self, pipeline: Pipeline, test: Dataset, fold: Fold) -> ShuffledFold:
        seed = derived_seed(fold.seed, "shuffle")
        test = _counted_recordings(test, self.entry.most_recordings, seed)
        donors = donor_rows(test.subject_index, self.shuffles, np.random.default_rng(seed))
        probability = subject_means(test.subject_index, pipeline.probability(test))
        right, _ = placements(test.subject_labels, probability[None])
        ignored = _ignored(pipeline, test, donors, probability)
        used = [group for group, columns in enumerate(self.columns) if not ignored.issuperset(columns)]
        lost, (moved, followed) = np.zeros((len(self.columns), right.size)), np.zeros((2, len(self.columns)))
        predicted = shuffled_predictions(pipeline, test, donors, [self.columns[group] for group in used])
        for group, shuffled in zip(used, predicted, strict=True):
            change = shuffled - probability
            if np.abs(change).max() > ROUNDING:
                values = test.X[:, self.columns[group][0]]
                rose = subject_means(test.subject_index, np.nan_to_num(values[donors] - values))
                lost[group] = (right - placements(test.subject_labels, shuffled)[0]).mean(0)
                moved[group], followed[group] = np.abs(change).sum(), (change * np.sign(rose)).sum()
        subjects = pd.Index(self.subject_ids).get_indexer(pd.Index(test.subject_ids))
        return ShuffledFold(fold.repeat, fold.number, subjects, probability, lost, moved, followed)


def donor_rows(subject: np.ndarray, shuffles: int, rng: np.random.Generator) -> np.ndarray:
    """For each shuffle and recording, the recording whose values it gets. `subject` must be sorted.

    All of a subject's recordings get the values of one subject, who may be the same one. That subject's
    recordings are taken in turn, and again from the first if they are too few.
    """
    counts = np.bincount(subject)
    starts = np.cumsum(counts) - counts
    donor = np.array([rng.permutation(len(counts)) for _ in range(shuffles)])[:, subject]
    return starts[donor] + (np.arange(len(subject)) - starts[subject]) % counts[donor]


def shuffled_predictions(
    pipeline: Pipeline, test: Dataset, donors: np.ndarray, groups: Sequence[Sequence[int]]
) -> Iterator[np.ndarray]:
    """For each group of columns: each subject's probability, with a row per shuffle.

    Many copies of the test fold go to the model in one call, each with subjects of its own.
    """
    (rows, width), subjects = test.X.shape, len(test.subject_ids)
    wanted = [(columns, donor) for columns in groups for donor in donors]
    size = max(min(BATCH_VALUES // (rows * width), BATCH_ROWS // rows, len(wanted)), 1)
    copies = np.tile(np.ascontiguousarray(test.X), (size, 1, 1))
    index = (test.subject_index + subjects * np.arange(size)[:, None]).ravel()
    stacked = Dataset(
        test.name, copies.reshape(-1, width), np.tile(test.y, size), index, test.features, target=test.target
    )
    ready: list[np.ndarray] = []
    for start in range(0, len(wanted), size):
        batch = wanted[start : start + size]
        for copy, (columns, donor) in zip(copies, batch, strict=False):
            copy[:, columns] = test.X[:, columns][donor]
        probability = pipeline.probability(stacked).reshape(size, rows)[: len(batch)]
        ready.extend(subject_means(test.subject_index, probability))
        for copy, (columns, _) in zip(copies, batch, strict=False):
            copy[:, columns] = test.X[:, columns]
        while len(ready) >= len(donors):
            yield np.array(ready[: len(donors)])
            del ready[: len(donors)]


def _counted_recordings(test: Dataset, most: int | None, seed: int) -> Dataset:
    """At most so many recordings of each subject, subject by subject, whatever the order of the rows."""
    rank = np.argsort(np.lexsort(test.X.T))
    return test.take(drawn(test.subject_index, rank, most or len(rank), derived_seed(seed, "recordings")))


def _ignored(pipeline: Pipeline, test: Dataset, donors: np.ndarray, probability: np.ndarray) -> set[int]:
    """The columns that a selection step dropped, if shuffling them all changes nothing.

    They can still matter: an earlier step may scale each row by its length, or impute from other columns.
    """
    kept = pipeline.selected(len(test.features))
    dropped = [] if kept is None else sorted(set(range(len(test.features))).difference(kept))
    if not dropped:
        return set()
    (shuffled,) = shuffled_predictions(pipeline, test, donors, [dropped])
    return set(dropped) if np.abs(shuffled - probability).max() <= ROUNDING else set()
