"""Which worker fits which task, and how the workers get the data."""

import tempfile
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import joblib

from pdbench.data import Dataset
from pdbench.errors import InputError
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.pool import worker_settings
from pdbench.evaluation.progress import Progress
from pdbench.evaluation.task import Task, TaskRunner
from pdbench.fitting.entry import Entry
from pdbench.runtime.pool import Handler, Pool
from pdbench.runtime.worker import Worker
from pdbench.store.records import FoldResult

SHARED_FROM_BYTES = 2**25


class Backlog:
    """One device's waiting tasks. A worker gets a fold's tasks in turn, since it holds that fold's fitted steps."""

    def __init__(self, tasks: list[Task]) -> None:
        self.groups: dict[int, deque[Task]] = {}
        for task in sorted(tasks, key=lambda task: (task.group, -task.weight)):
            self.groups.setdefault(task.group, deque()).append(task)
        self.unstarted = deque(self.groups)

    def take(self, after: Task | None) -> Task | None:
        if not self.groups:
            return None
        if after and after.group in self.groups:
            group = after.group
        elif self.unstarted:
            group = self.unstarted.popleft()
        else:
            group = max(self.groups, key=lambda number: len(self.groups[number]))
        task = self.groups[group].popleft()
        if not self.groups[group]:
            del self.groups[group]
        return task

    def drop(self, entry: Entry) -> list[Task]:
        """Remove the entry's tasks, and return them."""
        dropped = [task for tasks in self.groups.values() for task in tasks if task.entry is entry]
        remaining = {
            group: deque(task for task in tasks if task.entry is not entry)
            for group, tasks in self.groups.items()
        }
        self.groups = {group: tasks for group, tasks in remaining.items() if tasks}
        self.unstarted = deque(group for group in self.unstarted if group in self.groups)
        return dropped


def execute(
    data: Dataset, tasks: list[Task], compute: Compute, progress: Progress
) -> Generator[tuple[Task, list[FoldResult]]]:
    """Each task with its results, as it finishes. Closing the iterator stops the work."""
    if not tasks:
        return
    # A worker that has imported the user's code would miss their next edit to it.
    entries = {task.entry for task in tasks}
    runs_user_code = any(component.identity.foreign for entry in entries for component in entry.components)
    with (
        _data_for_workers(data) as source,
        closing(Pool(partial(_set_up, source), reuse=not runs_user_code)) as pool,
    ):
        scheduler = Scheduler(tasks, compute, pool)
        scheduler.assign("gpu")
        for _ in range(min(compute.jobs, len(tasks))):
            scheduler.assign("cpu")
        while pool.busy:
            for task, results in scheduler.wait(progress):
                progress.finished(task)
                yield task, results


class Scheduler:
    """Gives the waiting tasks of one run to the workers of its pool."""

    def __init__(self, tasks: list[Task], compute: Compute, pool: Pool) -> None:
        self.compute, self.pool = compute, pool
        self.backlogs = {
            device: Backlog([task for task in tasks if task.device == device]) for device in ("gpu", "cpu")
        }

    def assign(self, device: str, worker: Worker | None = None, after: Task | None = None) -> None:
        """Give the next task to the worker, or to a new one. If no task is left, release the worker."""
        if task := self.backlogs[device].take(after):
            worker = worker or self.pool.acquire(worker_settings(self.compute, device))
            self.pool.submit(
                worker, task, self.compute.timeout * len(task.folds) if self.compute.timeout else None
            )
        elif worker and device == "gpu":
            self.pool.stop(worker)  # an idle one would hold the card's memory
        elif worker:
            self.pool.release(worker)

    def wait(self, progress: Progress) -> list[tuple[Task, list[FoldResult]]]:
        """Act on the next message, and return the tasks that it ends."""
        worker, task, status, content = self.pool.receive()
        if status == "progress":
            progress.working(task, content)
            return []
        if status == "timeout":
            # The entry has failed, and its other folds would take as long again.
            cause = f"a fit took more than the timeout of {self.compute.timeout:g} s."
            dropped = self.backlogs[task.device].drop(task.entry)
            self.assign(task.device, after=task)
            return [(failed_task, failed_task.failed(cause)) for failed_task in (task, *dropped)]
        self.assign(task.device, None if status == "died" else worker, after=task)
        return [(task, content if status == "done" else task.failed(content))]


@contextmanager
def _data_for_workers(data: Dataset) -> Iterator[Dataset | str]:
    """The data itself, which each worker copies; or for a large table, the path of a file that they all map."""
    if data.X.nbytes < SHARED_FROM_BYTES:
        yield data
        return
    with tempfile.TemporaryDirectory(prefix="pdbench-", ignore_cleanup_errors=True) as folder:
        try:
            (path,) = joblib.dump(data, Path(folder, "data"))
        except OSError as error:
            raise InputError(
                f"{folder}: cannot share the data ({error.strerror}). Set TMPDIR to a folder with room."
            ) from None
        yield path


def _set_up(source: Dataset | str) -> Handler:
    return TaskRunner(joblib.load(source, mmap_mode="r") if isinstance(source, str) else source).run
