"""One worker process, from the parent's side. `worker_main` is the program that it runs.

Each worker has its own pipes. So a crash fails one task where it would break a shared executor, a long task can
report its progress, and the caller can choose which worker gets a task.
"""

import os
import pickle
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Literal

Status = Literal["progress", "done", "failed", "died", "timeout"]
Inbox = SimpleQueue[tuple["Worker", Status, Any]]


def single_threaded_environment() -> dict[str, str]:
    """This process's variables and import path, with one thread for each numerical library.

    Results then do not depend on how many workers there are.
    """
    return {
        **os.environ,
        **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")},
        "VECLIB_MAXIMUM_THREADS": "1",
        "PYTHONPATH": os.pathsep.join(path or str(Path.cwd()) for path in sys.path),
    }


@dataclass(frozen=True)
class WorkerSettings:
    """How a worker starts. An idle worker is reused only for equal settings."""

    module: str
    """Imported at once, before any task arrives."""
    environment: dict[str, str] = field(default_factory=single_threaded_environment)
    folder: Path | None = None
    """Removed when the worker ends, whether it or its parent ends first."""


class Worker:
    """A process that puts its messages in `inbox`, and ("died", cause) when it ends.

    What it prints is discarded, unless PDBENCH_DEBUG is set.
    """

    def __init__(self, settings: WorkerSettings, inbox: Inbox) -> None:
        self.settings, self.inbox, self.used = settings, inbox, False
        command = [sys.executable, "-P", "-m", "pdbench.runtime.worker_main", settings.module]
        if settings.folder:
            command.append(str(settings.folder))
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("PDBENCH_DEBUG") else subprocess.DEVNULL,
            env=settings.environment,
        )
        self._outbox: SimpleQueue[tuple[str, bytes] | None] = SimpleQueue()
        for relay in (self._read, self._write):
            threading.Thread(target=relay, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def send(self, command: Literal["setup", "task"], content: bytes) -> None:
        self.used = True
        self._outbox.put((command, content))

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        if self.settings.folder:
            shutil.rmtree(self.settings.folder, ignore_errors=True)

    def _write(self) -> None:
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as stream:  # `_read` reports the death
            while message := self._outbox.get():
                pickle.dump(message, stream)
                stream.flush()
                del message  # it may be a whole upload or table

    def _read(self) -> None:
        assert self.process.stdout
        # After any message that cannot be read, the rest of the stream is useless.
        with suppress(Exception), self.process.stdout as stream:
            while True:
                status, content = pickle.load(stream)
                self.inbox.put((self, status, content))
        self.stop()
        self._outbox.put(None)
        cause = (
            f"its worker process died (status {self.process.returncode}). If memory ran out, try fewer --jobs; "
            "PDBENCH_DEBUG=1 shows the worker's output."
        )
        self.inbox.put((self, "died", cause))
