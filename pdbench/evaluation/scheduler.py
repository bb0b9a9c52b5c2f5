"""Handing tasks to workers."""

import pickle
import tempfile
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue

import cloudpickle
import joblib

from pdbench.data import Dataset
from pdbench.errors import InputError
from pdbench.evaluation import pool
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.progress import Progress
from pdbench.evaluation.task import Task
from pdbench.fitting.entry import Entry
from pdbench.store.records import FoldResult

SHARED_FROM_BYTES = 2**25


class Backlog:
    """One device's waiting tasks. A worker stays with its fold, whose fitted steps it holds, while that has any."""

    def __init__(self, tasks: list[Task]) -> None:
        self.groups: dict[int, deque[Task]] = {}
        for task in sorted(tasks, key=lambda task: (task.group, -task.weight)):
            self.groups.setdefault(task.group, deque()).append(task)
        self.untouched = deque(self.groups)

    def take(self, after: Task | None) -> Task | None:
        if not self.groups:
            return None
        if after and after.group in self.groups:
            group = after.group
        else:
            group = (
                self.untouched.popleft()
                if self.untouched
                else max(self.groups, key=lambda g: len(self.groups[g]))
            )
        task = self.groups[group].popleft()
        if not self.groups[group]:
            del self.groups[group]
        return task

    def drop(self, entry: Entry) -> list[Task]:
        """Remove the entry's tasks, and return them."""
        dropped = [task for tasks in self.groups.values() for task in tasks if task.entry is entry]
        rest = (
            (group, deque(t for t in tasks if t.entry is not entry)) for group, tasks in self.groups.items()
        )
        self.groups = {group: tasks for group, tasks in rest if tasks}
        self.untouched = deque(group for group in self.untouched if group in self.groups)
        return dropped


def execute(
    data: Dataset, tasks: list[Task], compute: Compute, progress: Progress
) -> Generator[tuple[Task, list[FoldResult]]]:
    """Each task with its results, as it finishes. Closing the iterator stops the work."""
    if not tasks:
        return
    with shipment(data) as packed:
        scheduler = Scheduler(tasks, compute, packed)
        try:
            for device in ["gpu"] + ["cpu"] * min(compute.jobs, len(tasks)):
                scheduler.assign(device)
            while scheduler.busy:
                for task, results in scheduler.wait(progress):
                    progress.finished(task)
                    yield task, results
        finally:
            for worker in scheduler.busy:
                worker.stop()


class Scheduler:
    """The workers of one run, and what each is doing."""

    def __init__(self, tasks: list[Task], compute: Compute, data: tuple[str, bytes]) -> None:
        self.compute, self.data = compute, data
        self.backlogs = {
            device: Backlog([t for t in tasks if t.device == device]) for device in ("gpu", "cpu")
        }
        self.inbox: pool.Inbox = SimpleQueue()
        self.busy: dict[pool.Worker, Task] = {}
        self.deadlines: dict[pool.Worker, float] = {}
        # A worker that has imported the user's code would miss their next edit to it.
        entries = {task.entry for task in tasks}
        self.foreign = any(part.identity.foreign for entry in entries for part in entry.components)

    def assign(self, device: str, worker: pool.Worker | None = None, after: Task | None = None) -> None:
        """Give the worker, or a new one, the next task, or let it go."""
        if task := self.backlogs[device].take(after):
            if not worker:
                worker = pool.hire(self.compute.environment(device), self.inbox, fresh=self.foreign)
                worker.send(*self.data)
            self.busy[worker] = task
            worker.send("task", cloudpickle.dumps(task))
        elif worker and (self.foreign or device == "gpu"):
            worker.stop()
        elif worker:
            pool.park(worker)

    def wait(self, progress: Progress) -> list[tuple[Task, list[FoldResult]]]:
        """Act on the next message or deadline, and return the tasks that it ends."""
        due = min(self.deadlines, key=self.deadlines.__getitem__, default=None)
        try:
            seconds = max(0, self.deadlines[due] - time.monotonic()) if due else None
            worker, kind, content = self.inbox.get(timeout=seconds)
        except Empty:
            assert due
            due.stop()
            worker, kind, content = (
                due,
                "late",
                f"a fit took more than the timeout of {self.compute.timeout:g} s.",
            )
        if not (task := self.busy.get(worker)):
            return []
        if kind == "progress":
            progress.working(task, content)
            if self.compute.timeout:  # from its first report, which comes once its imports are done
                self.deadlines.setdefault(worker, time.monotonic() + self.compute.timeout * len(task.folds))
            return []
        del self.busy[worker]
        self.deadlines.pop(worker, None)
        # The entry has failed, and its other folds would only take as long again.
        dropped = self.backlogs[task.device].drop(task.entry) if kind == "late" else []
        self.assign(task.device, worker if kind in ("done", "failed") else None, after=task)
        return (
            [(task, content)] if kind == "done" else [(one, one.failed(content)) for one in (task, *dropped)]
        )


@contextmanager
def shipment(data: Dataset) -> Iterator[tuple[str, bytes]]:
    """The message that gives a worker the data: a copy, or for a large table a file that all of them map."""
    if data.X.nbytes < SHARED_FROM_BYTES:
        yield "data", pickle.dumps(data)
        return
    with tempfile.TemporaryDirectory(prefix="pdbench-", ignore_cleanup_errors=True) as folder:
        try:
            (path,) = joblib.dump(data, Path(folder, "data"))
        except OSError as error:
            raise InputError(
                f"{folder}: cannot share the data ({error.strerror}). Set TMPDIR to a folder with room."
            ) from None
        yield "file", pickle.dumps(path)
