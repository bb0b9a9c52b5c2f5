"""Progress, on standard error: a moving bar in a terminal, and a line now and then elsewhere."""

import time
from collections.abc import Sequence
from typing import Self

from rich import progress as bars
from rich.console import Console

from pdbench.evaluation.task import Task
from pdbench.runtime.messages import say

SECONDS_BETWEEN_LINES = 5


class Progress:
    def __init__(self, tasks: Sequence[Task], visible: bool) -> None:
        self.visible, self.total = visible and bool(tasks), sum(task.weight for task in tasks)
        self.folds, self.folds_done, self.done = sum(len(task.folds) for task in tasks), 0, 0.0
        self.shares: dict[Task, float] = {}
        self.started = self.said = time.monotonic()
        self.bar = bars.Progress(
            bars.SpinnerColumn(),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TextColumn("{task.description}"),
            bars.TimeElapsedColumn(),
            console=Console(stderr=True, force_jupyter=False),
            transient=True,
        )
        self.live = self.visible and self.bar.console.is_interactive
        self.line = self.bar.add_task(f"0/{self.folds} fits", total=self.total)

    def __enter__(self) -> Self:
        if self.live:
            self.bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self.live:
            self.bar.stop()

    def working(self, task: Task, share: float) -> None:
        # An entry may train several networks in turn, each from 0.
        self.shares[task] = max(self.shares.get(task, 0), share * task.weight)
        self._show()

    def finished(self, task: Task) -> None:
        self.shares.pop(task, None)
        self.done += task.weight
        self.folds_done += len(task.folds)
        self._show()

    def _show(self) -> None:
        completed, count = self.done + sum(self.shares.values()), f"{self.folds_done}/{self.folds} fits"
        if self.live:
            self.bar.update(self.line, completed=completed, description=count)
        elif self.visible and (now := time.monotonic()) - self.said > SECONDS_BETWEEN_LINES:
            self.said = now
            percent = min(int(100 * completed / self.total), 100 - (self.folds_done < self.folds))
            say(f"{percent:3}%  {count}  {now - self.started:.0f} s")
