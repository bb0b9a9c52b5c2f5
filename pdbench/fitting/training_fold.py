"""A training fold, its inner splits, and the plain fit of steps and a model on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from pdbench.data import Dataset
from pdbench.fitting import splits
from pdbench.fitting.entry import Entry
from pdbench.fitting.pipeline import Pipeline
from pdbench.fitting.stage import Stage, advance
from pdbench.fitting.views import TaskInput, covariate_rows, view
from pdbench.methods.traits import class_traits

SHARED_BYTES = 2**28  # of transformed rows, kept per training fold for the entries that come later


@dataclass(eq=False)
class TrainingFold:
    """The subjects to learn from. Entries that start with the same steps share those fits through it."""

    data: Dataset
    seed: int
    by_site: bool = False
    """Whether the inner folds leave whole sites out."""
    stages: dict[tuple[Any, ...], Stage] = field(default_factory=dict)
    by_task: dict[TaskInput, "TrainingFold"] = field(default_factory=dict)

    @cached_property
    def inner_masks(self) -> list[np.ndarray]:
        return splits.inner_folds(self.data, self.seed, self.by_site)

    @cached_property
    def inner(self) -> list["TrainingFold"]:
        """The training side of each inner fold."""
        return [
            TrainingFold(self.data.take(~held_out), splits.derived_seed(self.seed, number))
            for number, held_out in enumerate(self.inner_masks)
        ]

    @cached_property
    def inner_fold(self) -> np.ndarray:
        """Each case's inner fold."""
        return np.argmax(self.inner_masks, axis=0)[self.data.cohort.case_recording]

    def of_task(self, task: TaskInput) -> "TrainingFold":
        """The same subjects' recordings of one task."""
        if task not in self.by_task:
            self.by_task[task] = TrainingFold(
                self.data.of_task(task.name, task.features), self.seed, self.by_site
            )
        return self.by_task[task]

    def out_of_fold(self, pipelines: Sequence[Pipeline]) -> np.ndarray:
        """Each recording's prediction from the one of the inner folds' fits that never saw its subject."""
        pairs = zip(pipelines, self.inner_masks, strict=True)
        by_fold = np.concatenate(
            [pipeline.prediction(self.data.take(held_out)) for pipeline, held_out in pairs]
        )
        return by_fold[np.argsort(np.concatenate(list(map(np.flatnonzero, self.inner_masks))))]

    def start(self, entry: Entry, hold_out: bool) -> Stage:
        rows = partial(view, inputs=entry.inputs, most_recordings=entry.most_recordings)
        covariates = (
            partial(covariate_rows, inputs=entry.inputs) if entry.needs_covariates else lambda _: None
        )
        if not hold_out:
            return Stage(*rows(self.data), self.seed, covariates=(covariates(self.data), None))
        rest, held_out = self.data.take(~self.inner_masks[0]), self.data.take(self.inner_masks[0])
        return Stage(*rows(rest), self.seed, rows(held_out), (covariates(rest), covariates(held_out)))

    def keep(self, key: tuple[Any, ...], stage: Stage) -> None:
        self.stages[key] = stage
        while (
            len(self.stages) > 1 and sum(np.size(kept.X) * 8 for kept in self.stages.values()) > SHARED_BYTES
        ):
            del self.stages[next(iter(self.stages))]


Fit = Callable[[Entry, Sequence[TrainingFold]], list[Pipeline]]


def fit_plainly(entry: Entry, trainings: Sequence[TrainingFold]) -> list[Pipeline]:
    """Fit the steps and the model as they are, holding subjects out first if one of them needs that."""
    hold_out = any(class_traits(component.estimator).needs_validation for component in entry.components)
    stages = advance(entry.model, apply_steps(entry, trainings, hold_out), last=True)
    return [
        Pipeline(
            entry.inputs,
            stage.steps[:-1],
            stage.steps[-1],
            stage.seconds,
            stage.warnings,
            validation_subjects=len(set(training.data.subject_index[training.inner_masks[0]]))
            if hold_out
            else 0,
            most_recordings=entry.most_recordings,
        )
        for stage, training in zip(stages, trainings, strict=True)
    ]


def apply_steps(entry: Entry, trainings: Sequence[TrainingFold], hold_out: bool = False) -> list[Stage]:
    """Each training fold after the entry's steps."""
    key: tuple[Any, ...] = (entry.inputs, entry.most_recordings, hold_out, entry.needs_covariates)
    stages = _shared(trainings, key, lambda: [training.start(entry, hold_out) for training in trainings])
    for step in entry.steps:
        key = (*key, step.identity.digest)
        stages = _shared(trainings, key, partial(advance, step, stages))
    return stages


def _shared(
    trainings: Sequence[TrainingFold], key: tuple[Any, ...], make: Callable[[], list[Stage]]
) -> list[Stage]:
    if not all(key in training.stages for training in trainings):
        for training, stage in zip(trainings, make(), strict=True):
            training.keep(key, stage)
    return [training.stages[key] for training in trainings]
