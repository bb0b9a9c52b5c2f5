"""Worker processes, from the parent's side.

Each has its own pipes. So a crash fails one task where it would break a shared executor, a long fit can report
its progress, and tasks can go to the worker that already holds their fold's fitted steps.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from pdbench.evaluation.compute import Compute

IDLE_SECONDS = 120  # for which workers keep their imports and compiled programs for a notebook's next call
MOST_EARLY = 7  # workers that start before it is known whether there is any work

Inbox = SimpleQueue[tuple["Worker", str, Any]]


class Worker:
    """A process that puts its messages in `inbox`, and ("died", cause) when it ends."""

    def __init__(self, environment: dict[str, str], inbox: Inbox) -> None:
        self.environment, self.inbox, self.used = environment, inbox, False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "pdbench.evaluation.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("PDBENCH_DEBUG") else subprocess.DEVNULL,
            env=environment,
        )
        self._outbox: SimpleQueue[tuple[str, bytes] | None] = SimpleQueue()
        for relay in (self._read, self._write):
            threading.Thread(target=relay, daemon=True).start()

    def send(self, kind: str, content: bytes) -> None:
        self.used = True
        self._outbox.put((kind, content))

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def _write(self) -> None:
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as stream:  # `_read` reports the death
            while message := self._outbox.get():
                pickle.dump(message, stream)
                stream.flush()

    def _read(self) -> None:
        assert self.process.stdout
        with suppress(EOFError, pickle.UnpicklingError), self.process.stdout as stream:
            while True:
                kind, content = pickle.load(stream)
                self.inbox.put((self, kind, content))
        self.stop()
        self._outbox.put(None)
        cause = (
            f"its worker process died (status {self.process.returncode}). If memory ran out, try fewer --jobs; "
            "PDBENCH_DEBUG=1 shows the worker's output."
        )
        self.inbox.put((self, "died", cause))


_idle: dict[Worker, threading.Timer] = {}


def hire(environment: dict[str, str], inbox: Inbox, fresh: bool) -> Worker:
    """A waiting worker with this environment, which if `fresh` has done no work yet; or else a new one."""
    for worker in list(_idle):
        suits = worker.environment == environment and not (fresh and worker.used)
        if suits and _claim(worker) and worker.process.poll() is None:
            worker.inbox = inbox
            return worker
    return Worker(environment, inbox)


def start_early(compute: Compute) -> None:
    """Have workers import their libraries on the other cores, while this process imports its own."""
    environment = compute.environment("cpu")
    waiting = sum(worker.environment == environment for worker in list(_idle))
    for _ in range(min(compute.jobs - 1, MOST_EARLY) - waiting):
        park(Worker(environment, SimpleQueue()))


def park(worker: Worker) -> None:
    """Let a worker wait for the next run."""
    timer = _idle[worker] = threading.Timer(IDLE_SECONDS, _dismiss, [worker])
    timer.daemon = True
    timer.start()


@atexit.register
def dismiss_all() -> None:
    """Stop the waiting workers."""
    for worker in list(_idle):
        _dismiss(worker)


def _claim(worker: Worker) -> bool:
    """Take a worker off the idle list; false if its timer or another run did so first."""
    if timer := _idle.pop(worker, None):
        timer.cancel()
    return timer is not None


def _dismiss(worker: Worker) -> None:
    if _claim(worker):
        worker.stop()
