"""The fit on all subjects, as a task for the workers that run every other fit."""

from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pdbench.audio.recurrence import SIDE
from pdbench.data import Dataset
from pdbench.deploy.conversion import convert
from pdbench.deploy.model import Probe, probe_tasks
from pdbench.deploy.model_input import ModelInput
from pdbench.deploy.stored import StoredPipeline
from pdbench.errors import InputError
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.evaluation.folds import Fold
from pdbench.evaluation.progress import Progress
from pdbench.evaluation.scheduler import execute
from pdbench.evaluation.task import Task
from pdbench.fitting.entry import Entry
from pdbench.fitting.identity import plain
from pdbench.fitting.pipeline import Pipeline
from pdbench.fitting.splits import derived_seed
from pdbench.methods import registry

CHECKED_ROWS = 256
PROBE_ROWS = 3
PROBE_FRAMES = 10


@dataclass(frozen=True, eq=False)
class Fitted:
    stored: StoredPipeline
    probe: Probe
    threshold: float
    chosen: dict[str, Any]
    warnings: tuple[str, ...]


class _AllSubjects(Fold):
    def arrange(self, data: Dataset) -> tuple[Dataset, Dataset]:
        return data, data


@dataclass(frozen=True, eq=False, kw_only=True)
class _FinalTask(Task):
    names: dict[type, str]

    def outcome(self, pipeline: Pipeline, test: Dataset, fold: Fold) -> Fitted | InputError:
        made_up = _made_up(test, pipeline, [task.name for task in self.entry.tasks])
        probe = made_up.dataset(test.features, test.target)
        try:
            stored = convert(pipeline, [test.take(fold.test), probe], self.names)
        except InputError as error:
            return error
        return Fitted(
            # A copy without what it cached while it was checked.
            StoredPipeline.model_validate(stored.model_dump()),
            Probe(
                X=made_up.X,
                plots=None if made_up.plots is None else list(made_up.plots),
                covariates={name: made_up.covariates[name].tolist() for name in pipeline.covariates},
                prediction=pipeline.prediction(probe),
            ),
            pipeline.threshold,
            plain(pipeline.choice.values) if pipeline.choice else {},
            pipeline.warnings,
        )


def fit_on_all(entry: Entry, data: Dataset, plan: FoldPlan, compute: Compute, verbose: bool) -> Fitted | str:
    """The fitted entry, or why the fit failed. Raises InputError for an entry that a bundle cannot hold."""
    checked = np.unique(np.linspace(0, len(data.y) - 1, CHECKED_ROWS).astype(int))
    fold = _AllSubjects(
        repeat=0, number=0, seed=derived_seed(plan.seed), test=checked, by_site=plan.design.fixed_folds
    )
    device = compute.device if entry.uses_trainer else "cpu"
    tasks: list[Task] = [_FinalTask(entry, (fold,), 0, device, names=_registered(entry))]
    with Progress(tasks, verbose) as progress, closing(execute(data, tasks, compute, progress)) as work:
        ((_, results),) = work
    outcome: Any = results[0]
    if isinstance(outcome, InputError):
        raise InputError(f"{entry.name}: {outcome}")
    return outcome if isinstance(outcome, Fitted) else outcome.error


def _registered(entry: Entry) -> dict[type, str]:
    """The registered name of each class in the entry. A passed estimator that only shares a name has none."""
    known = registry.methods("step") | registry.methods("model")
    named = ((type(component.estimator), known.get(component.name)) for component in entry.components)
    return {cls: method.name for cls, method in named if method and method.cls is cls}


def _made_up(data: Dataset, pipeline: Pipeline, tasks: list[str]) -> ModelInput:
    """Values drawn within each feature's middle half, so that the bundle holds nobody's real recording."""
    rng, recordings = np.random.default_rng(0), pipeline.inputs == "recordings"
    count = max(PROBE_ROWS, len(tasks))
    low, high = np.nanquantile(data.X, [0.25, 0.75], axis=0)
    plots = list(rng.integers(0, 256, (count, PROBE_FRAMES, SIDE, SIDE), np.uint8)) if recordings else None
    X, covariates = rng.uniform(low, high, (count, len(low))), pd.DataFrame()
    for name, levels in pipeline.covariates.items():
        if levels is None:
            first, third = data.covariates[name].quantile([0.25, 0.75]).fillna(0)
            covariates[name] = rng.uniform(first, third, count)
        else:
            covariates[name] = rng.choice(levels or [""], count)
    return ModelInput(X, np.zeros(count, int), plots, covariates=covariates, tasks=probe_tasks(tasks, count))
