"""The progress of a run, in which each task counts by its weight."""

from collections.abc import Sequence

from pdbench.evaluation.task import Task
from pdbench.runtime.progress import ProgressReporter


class Progress(ProgressReporter):
    def __init__(self, tasks: Sequence[Task], visible: bool) -> None:
        super().__init__(sum(len(task.folds) for task in tasks), "fits", visible)
        self.total_weight = sum(task.weight for task in tasks)
        self.folds_done, self.weight_done = 0, 0.0
        self.weight_in_progress: dict[Task, float] = {}

    def working(self, task: Task, share: float) -> None:
        # An entry may train several networks in turn, each from 0.
        self.weight_in_progress[task] = max(self.weight_in_progress.get(task, 0), share * task.weight)
        self._update()

    def finished(self, task: Task) -> None:
        self.weight_in_progress.pop(task, None)
        self.weight_done += task.weight
        self.folds_done += len(task.folds)
        self._update()

    def _update(self) -> None:
        self.show(
            self.folds_done, (self.weight_done + sum(self.weight_in_progress.values())) / self.total_weight
        )
