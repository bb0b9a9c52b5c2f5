"""A fitted model that has a pipeline for each task, and gives a case the mean of their predictions."""

from dataclasses import dataclass, replace

import numpy as np

from pdbench.data import Dataset
from pdbench.fitting.pipeline import Pipeline
from pdbench.fitting.views import TaskInput, limited
from pdbench.stats.means import subject_means


@dataclass(frozen=True, eq=False)
class TaskModels:
    """Each task counts alike, however many recordings it has. All recordings of a case get the case's prediction."""

    tasks: tuple[TaskInput, ...]
    pipelines: tuple[Pipeline, ...]
    typical: np.ndarray
    """The prediction for a case that has none of the tasks: the mean of those for the training cases."""

    reads_datasets = True

    @property
    def members(self) -> tuple[tuple[Pipeline, ...], ...]:
        """As an ensemble has them."""
        return (self.pipelines,)

    def prediction(self, data: Dataset) -> np.ndarray:
        by_case = np.broadcast_to(self.typical, (len(data.cohort.label), *self.typical.shape)).copy()
        cases, means = case_means(self.tasks, self.pipelines, data)
        if len(cases):
            by_case[cases] = means
        return by_case[data.cohort.case]


def case_means(
    tasks: tuple[TaskInput, ...], pipelines: tuple[Pipeline, ...], data: Dataset
) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the cases that have any of the tasks, and their predictions."""
    cases, means = [], []
    numbered = replace(data, rows=None)
    for task, pipeline in zip(tasks, pipelines, strict=True):
        if np.any(data.tasks == task.name):
            own = limited(numbered.of_task(task.name, task.features), task.most_recordings)
            case = data.cohort.case[own.source_rows]
            cases.append(np.unique(case))
            means.append(subject_means(case, pipeline.prediction(own).T).T)
    if not cases:
        return np.empty(0, int), np.empty(0)
    case = np.concatenate(cases)
    return np.unique(case), subject_means(case, np.concatenate(means).T).T
