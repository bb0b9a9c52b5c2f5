"""The pool of worker processes: which are busy with which task, and which are idle between calls."""

import atexit
import pickle
import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import cloudpickle

from pdbench.runtime.worker import Inbox, Status, Worker, WorkerSettings

IDLE_SECONDS = 120  # for which workers keep their imports and compiled programs for a notebook's next call

Handler = Callable[[Any, Callable[[float], None]], Any]
"""Runs in a worker: from a task and a function that takes the share done so far, to the task's result."""


class Message(NamedTuple):
    """News of a task. Every status but "progress" ends it, and "died" and "timeout" end its worker too."""

    worker: Worker
    task: Any
    status: Status
    content: Any
    """The share done so far, the result, or the cause of the failure. None after a timeout."""


class Pool:
    """The workers of one caller. Each runs `setup()` once, and gives its tasks to the handler that this returns.

    With `reuse` false, no worker has had work before or gets any afterwards.
    """

    def __init__(self, setup: Callable[[], Handler], reuse: bool = True) -> None:
        self.busy: dict[Worker, Any] = {}
        self._setup, self._reuse = pickle.dumps(setup), reuse
        self._inbox: Inbox = SimpleQueue()
        self._acquired: set[Worker] = set()
        self._time_limits: dict[Worker, float | None] = {}
        self._deadlines: dict[Worker, float] = {}

    def acquire(self, settings: WorkerSettings) -> Worker:
        """An idle worker with these settings, or else a new one."""
        for worker in list(_idle):
            if worker.settings == settings and (self._reuse or not worker.used) and _claim(worker):
                worker.inbox = self._inbox
                if worker.alive:
                    break
        else:
            worker = Worker(settings, self._inbox)
        self._acquired.add(worker)
        worker.send("setup", self._setup)
        return worker

    def submit(self, worker: Worker, task: Any, seconds: float | None = None) -> None:
        """Start a task. `seconds` count from its first report of progress, so they leave out its imports."""
        self.busy[worker], self._time_limits[worker] = task, seconds
        worker.send("task", cloudpickle.dumps(task))

    def receive(self) -> Message:
        """Wait for the next message about a task. A worker whose task passes its time limit is stopped."""
        while True:
            worker, status, content = self._next_event()
            if worker in self.busy:
                break
        seconds = self._time_limits.pop(worker, None)
        if status == "progress":
            if seconds is not None:
                self._deadlines[worker] = time.monotonic() + seconds
            return Message(worker, self.busy[worker], status, content)
        self._deadlines.pop(worker, None)
        if status in ("died", "timeout"):
            self.stop(worker)
        return Message(worker, self.busy.pop(worker), status, content)

    def release(self, worker: Worker) -> None:
        """Give up a worker that has no task. If it may be reused, it stays idle for `IDLE_SECONDS`."""
        if self._reuse:
            self._acquired.discard(worker)
            _keep_idle(worker)
        else:
            self.stop(worker)

    def stop(self, worker: Worker) -> None:
        worker.stop()
        self._acquired.discard(worker)

    def close(self) -> None:
        """Stop every worker that has not been released."""
        for worker in list(self._acquired):
            self.stop(worker)

    def _next_event(self) -> tuple[Worker, Status, Any]:
        if not self._deadlines:
            return self._inbox.get()
        first_due = min(self._deadlines, key=self._deadlines.__getitem__)
        try:
            return self._inbox.get(timeout=max(0, self._deadlines[first_due] - time.monotonic()))
        except Empty:
            return first_due, "timeout", None


_idle: dict[Worker, threading.Timer] = {}


def start_idle_workers(settings: WorkerSettings, count: int) -> None:
    """Start workers until `count` with these settings are idle."""
    for _ in range(count - sum(worker.settings == settings for worker in list(_idle))):
        _keep_idle(Worker(settings, SimpleQueue()))


@atexit.register
def stop_idle_workers() -> None:
    for worker in list(_idle):
        _stop_if_idle(worker)


def _keep_idle(worker: Worker) -> None:
    timer = _idle[worker] = threading.Timer(IDLE_SECONDS, _stop_if_idle, [worker])
    timer.daemon = True
    timer.start()


def _claim(worker: Worker) -> bool:
    """Take a worker off the idle list; false if its timer or another pool did so first."""
    if timer := _idle.pop(worker, None):
        timer.cancel()
    return timer is not None


def _stop_if_idle(worker: Worker) -> None:
    if _claim(worker):
        worker.stop()
