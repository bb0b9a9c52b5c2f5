"""Fitting an entry with tasks: once for each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pdbench.data import Dataset
from pdbench.errors import listed
from pdbench.fitting.entry import Entry
from pdbench.fitting.pipeline import Choice, Pipeline
from pdbench.fitting.task_models import TaskModels, case_means
from pdbench.fitting.training_fold import Fit, TrainingFold
from pdbench.fitting.views import TaskInput
from pdbench.methods.estimator import portion


def fit_by_task(entry: Entry, trainings: Sequence[TrainingFold], fit: Fit) -> list[Pipeline]:
    """Each task's steps and model see only that task's recordings. A threshold is for the combined prediction."""
    usable = [
        tuple(task for task in entry.tasks if training.of_task(task).data.most_folds)
        for training in trainings
    ]
    if not all(usable):
        raise ValueError(
            f"a training fold has no {listed(task.name for task in entry.tasks)} recordings with "
            f"{trainings[0].data.target.fold_needs}. If only one site has that task, use subject folds for it."
        )
    if any(tasks != entry.tasks for tasks in usable):
        pairs = zip(usable, trainings, strict=True)
        return [_without_some(entry, tasks, training, fit) for tasks, training in pairs]
    fits = []
    for place, task in enumerate(entry.tasks):
        alone = replace(
            entry,
            tasks=(),
            features=task.features,
            most_recordings=task.most_recordings,
            threshold=None,
            calibrate=False,
        )
        try:
            with portion(place, len(entry.tasks)):
                fits.append(fit(alone, [training.of_task(task) for training in trainings]))
        except ValueError as error:
            raise ValueError(f"in the task {task.name!r}: {error}") from error
    return [
        _combined(entry, pipelines, training.data)
        for pipelines, training in zip(zip(*fits, strict=True), trainings, strict=True)
    ]


def _without_some(entry: Entry, tasks: tuple[TaskInput, ...], training: TrainingFold, fit: Fit) -> Pipeline:
    """A fold that leaves a site out may have nothing to learn a task from."""
    (fitted,) = fit_by_task(replace(entry, tasks=tasks), [training], fit)
    notes = (
        f"a fold had no subjects to learn the task {task.name!r} from, and left it out"
        for task in entry.tasks
        if task not in tasks
    )
    return replace(fitted, warnings=(*fitted.warnings, *notes))


def _combined(entry: Entry, pipelines: tuple[Pipeline, ...], data: Dataset) -> Pipeline:
    typical = np.asarray(case_means(entry.tasks, pipelines, data)[1].mean(axis=0))
    return Pipeline(
        entry.inputs,
        (),
        TaskModels(entry.tasks, pipelines, typical),
        sum(fitted.seconds for fitted in pipelines),
        tuple(dict.fromkeys(warning for fitted in pipelines for warning in fitted.warnings)),
        max(fitted.validation_subjects for fitted in pipelines),
        choice=_choice(entry, pipelines),
    )


def _choice(entry: Entry, pipelines: tuple[Pipeline, ...]) -> Choice | None:
    choices = {
        task.name: fitted.choice for task, fitted in zip(entry.tasks, pipelines, strict=True) if fitted.choice
    }
    if len(choices) < 2:
        return next(iter(choices.values()), None)
    values = {
        f"{name} ({task})": value for task, choice in choices.items() for name, value in choice.values.items()
    }
    inner_auc = float(np.mean([choice.inner_auc for choice in choices.values()]))
    return Choice(values, inner_auc, max(choice.trials for choice in choices.values()))
