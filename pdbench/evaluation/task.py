"""The unit of work, as a worker carries it out: fit one entry on some folds, and predict."""

import gc
import os
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from pdbench.data import Dataset
from pdbench.evaluation.folds import Fold
from pdbench.fitting.entry import Entry
from pdbench.fitting.fit import fit
from pdbench.fitting.identity import plain
from pdbench.fitting.pipeline import Pipeline
from pdbench.fitting.splits import INNER_FOLDS
from pdbench.fitting.training_fold import TrainingFold
from pdbench.methods import estimator
from pdbench.runtime.imports import uncollected, without_extras
from pdbench.store.records import FoldResult


@dataclass(frozen=True, eq=False)
class Task:
    entry: Entry
    folds: tuple[Fold, ...]
    """One; or on a GPU, all that train together."""
    group: int
    """Equal for the tasks of a run that have the same folds and features, and so can share their steps' fits."""
    device: str = "cpu"

    @property
    def weight(self) -> int:
        """A rough measure of its time, where a classical fit is 1."""
        fits = len(self.folds) * (self.entry.trials * INNER_FOLDS if self.entry.searches else 1)
        return fits * self.entry.cost

    def outcome(self, pipeline: Pipeline, test: Dataset, fold: Fold) -> Any:
        """What the worker sends back for one fold."""
        return _score(pipeline, test, fold)

    def failed(self, cause: str) -> list[FoldResult]:
        return [FoldResult(repeat=fold.repeat, fold=fold.number, error=cause) for fold in self.folds]


class TaskRunner:
    """What a worker keeps between tasks: the data, and the fitted steps of the folds it last worked on."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.features: tuple[str, ...] = ()
        self.selected = data
        self.group: int | None = None
        self.arranged: list[tuple[TrainingFold, Dataset]] = []

    def run(self, task: Task, progress: Callable[[float], None]) -> list[FoldResult]:
        try:
            if task.entry.uses_trainer:
                _import_trainer()
            estimator.progress.set(progress)
            progress(0)
            if task.group != self.group:
                self.group, self.arranged = None, []
                if task.entry.features != self.features:
                    self.features, self.selected = task.entry.features, self.data.select(task.entry.features)
                for fold in task.folds:
                    training, test = fold.arrange(self.selected)
                    self.arranged.append((TrainingFold(training, fold.seed, fold.by_site), test))
                self.group = task.group
            pipelines = fit(task.entry, [training for training, _ in self.arranged])
            tests = [test for _, test in self.arranged]
            return list(map(task.outcome, pipelines, tests, task.folds))
        except Exception as error:
            traceback.print_exc()
            return task.failed(f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"[:400])


def _score(pipeline: Pipeline, test: Dataset, fold: Fold) -> FoldResult:
    start = time.perf_counter()
    probability = pipeline.prediction(test)
    seconds = time.perf_counter() - start
    network = getattr(pipeline.model, "network_", None)
    (declared, active), choice = pipeline.parameter_counts, pipeline.choice
    return FoldResult(
        repeat=fold.repeat,
        fold=fold.number,
        rows=fold.test.tolist(),
        probability=probability.tolist(),
        labels=test.y.tolist() if fold.changes_labels else None,
        threshold=pipeline.threshold,
        fit_seconds=pipeline.seconds,
        score_seconds=seconds,
        parameters=declared,
        active_parameters=active,
        selected=pipeline.selected(len(test.features)),
        loss=network.loss if network else list(getattr(pipeline.model, "loss_curve_", [])),
        validation_loss=network.validation_loss if network else [],
        validation_subjects=pipeline.validation_subjects,
        chosen=plain(choice.values) if choice else {},
        inner_auc=choice.inner_auc if choice else None,
        trials=choice.trials if choice else 0,
        warnings=list(pipeline.warnings),
    )


def _import_trainer() -> None:
    """Import Keras before the fit is timed, with only the backend that is used."""
    if "pdbench.neural.trainer" in sys.modules:
        return
    with uncollected(), without_extras("tensorflow" if os.environ["KERAS_BACKEND"] == "jax" else "jax"):
        import_module("pdbench.neural.trainer")
        gc.freeze()
