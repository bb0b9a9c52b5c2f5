"""Shuffling features between the subjects of one test fold, as a worker carries it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pdbench.cohort.takes import donor_rows, drawn
from pdbench.data import Dataset
from pdbench.evaluation.folds import Fold
from pdbench.evaluation.task import Task
from pdbench.fitting.pipeline import Pipeline
from pdbench.fitting.splits import derived_seed
from pdbench.stats.importance import ShuffledFold
from pdbench.stats.means import counted_means, subject_means

# The size of one call to a model, unless the test fold alone is larger.
BATCH_VALUES, BATCH_ROWS = 2**20, 2**13
ROUNDING = 1e-12
"""A prediction that changes by less than this has not changed."""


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
        donors = _donors(test, self.shuffles, np.random.default_rng(seed))
        cohort, scoring = test.cohort, test.target.scoring
        prediction = counted_means(cohort.case, pipeline.prediction(test), None)
        right, pairs = scoring.placements(cohort, prediction[None])
        ignored = _ignored(pipeline, test, donors, prediction)
        used = [group for group, columns in enumerate(self.columns) if not ignored.issuperset(columns)]
        lost = np.zeros((len(self.columns), right.size))
        moved, followed = np.zeros((2, len(self.columns), len(test.target.output_columns)))
        predicted = shuffled_predictions(pipeline, test, donors, [self.columns[group] for group in used])
        for group, shuffled in zip(used, predicted, strict=True):
            change = np.atleast_3d(shuffled - prediction)
            if np.abs(change).max() > ROUNDING:
                values = test.X[:, self.columns[group][0]]
                rose = subject_means(cohort.case, np.nan_to_num(values[donors] - values))
                lost[group] = (right - scoring.placements(cohort, shuffled)[0]).mean(0)
                moved[group] = np.abs(change).sum((0, 1))
                followed[group] = (change * np.sign(rose)[..., None]).sum((0, 1))
        subjects = pd.Index(self.subject_ids).get_indexer(pd.Index(test.subject_ids))
        return ShuffledFold(fold.repeat, fold.number, subjects, pairs[0], lost, moved, followed)


def shuffled_predictions(
    pipeline: Pipeline, test: Dataset, donors: np.ndarray, groups: Sequence[Sequence[int]]
) -> Iterator[np.ndarray]:
    """For each group of columns: each case's prediction, with a row per shuffle.

    Many copies of the test fold go to the model in one call, each with subjects of its own.
    """
    (rows, width), subjects = test.X.shape, len(test.subject_ids)
    wanted = [(columns, donor) for columns in groups for donor in donors]
    size = max(min(BATCH_VALUES // (rows * width), BATCH_ROWS // rows, len(wanted)), 1)
    copies = np.tile(np.ascontiguousarray(test.X), (size, 1, 1))
    index = (test.subject_index + subjects * np.arange(size)[:, None]).ravel()
    stacked = replace(test.take(np.tile(np.arange(rows), size)), X=copies.reshape(-1, width), subjects=index)
    ready: list[np.ndarray] = []
    for start in range(0, len(wanted), size):
        batch = wanted[start : start + size]
        for copy, (columns, donor) in zip(copies, batch, strict=False):
            copy[:, columns] = test.X[:, columns][donor]
        prediction = pipeline.prediction(stacked)
        by_copy = prediction.reshape(size, rows, *prediction.shape[1:])[: len(batch)]
        ready.extend(subject_means(test.cohort.case, by_copy.swapaxes(1, -1)).swapaxes(1, -1))
        for copy, (columns, _) in zip(copies, batch, strict=False):
            copy[:, columns] = test.X[:, columns]
        while len(ready) >= len(donors):
            yield np.array(ready[: len(donors)])
            del ready[: len(donors)]


def _donors(test: Dataset, shuffles: int, rng: np.random.Generator) -> np.ndarray:
    """For each shuffle and row, the row whose values it gets. That is always of the same task."""
    donors = np.empty((shuffles, len(test.y)), int)
    for rows in [np.flatnonzero(test.tasks == task) for task in test.task_names] or [np.arange(len(test.y))]:
        subject = np.unique(test.subject_index[rows], return_inverse=True)[1]
        donors[:, rows] = rows[donor_rows(subject, shuffles, rng)]
    return donors


def _counted_recordings(test: Dataset, most: int | None, seed: int) -> Dataset:
    """At most so many recordings of each case, subject by subject, whatever the order of the rows."""
    rank = np.argsort(np.lexsort(test.X.T))
    seed = derived_seed(seed, "recordings")
    rows = drawn(test.cohort.case, rank, most or len(rank), seed)
    if test.cohort.has_cases:
        # In the order of their cases, a donor's rows could have the same labels as those that they replace.
        rows = rows[drawn(test.subject_index[rows], rank[rows], len(rows), seed + 1)]
    return test.take(rows)


def _ignored(pipeline: Pipeline, test: Dataset, donors: np.ndarray, prediction: np.ndarray) -> set[int]:
    """The columns that a selection step dropped, if shuffling them all changes nothing.

    They can still matter: an earlier step may scale each row by its length, or impute from other columns.
    """
    kept = pipeline.selected(len(test.features))
    dropped = [] if kept is None else sorted(set(range(len(test.features))).difference(kept))
    if not dropped:
        return set()
    (shuffled,) = shuffled_predictions(pipeline, test, donors, [dropped])
    return set(dropped) if np.abs(shuffled - prediction).max() <= ROUNDING else set()
