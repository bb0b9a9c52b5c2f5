"""The program that a worker process runs: `python -m pdbench.runtime.worker_main MODULE [FOLDER]`.

It imports MODULE, then reads pickles of (command, pickled content) from standard input. The content is pickled
apart, so that a task which cannot be rebuilt here fails alone and leaves the stream readable.

- "setup": a function without arguments, which returns the handler of the tasks that follow.
- "task": the first argument of `handler(task, progress)`.

It writes pickles of ("progress", share), ("done", result) or ("failed", cause) to standard output. An exception
that the handler does not catch ends the process.
"""

import gc
import os
import pickle
import shutil
import signal
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Any, NoReturn

from pdbench.runtime.imports import uncollected

SECONDS_BETWEEN_REPORTS = 0.2


class Parent:
    """The pipes to the parent process. When they close, this process removes `folder` and ends, even if busy."""

    def __init__(self, folder: str | None) -> None:
        self.commands: SimpleQueue[tuple[str, bytes]] = SimpleQueue()
        self._folder, self._reported_at = folder, 0.0
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        # What a task prints or reads must not mix with the messages.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, status: str, content: Any) -> None:
        try:
            pickle.dump((status, content), self._outgoing)
            self._outgoing.flush()
        except OSError:
            self._exit()

    def progress(self, share: float) -> None:
        if share == 0 or time.monotonic() - self._reported_at > SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            self.send("progress", share)

    def _read(self) -> None:
        with suppress(Exception):  # every system closes the pipe when the parent ends, even if it is killed
            while True:
                self.commands.put(pickle.load(self._incoming))
        self._exit()

    def _exit(self) -> NoReturn:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        os._exit(1)  # TensorFlow takes most of a second to shut down in the usual way


def main(module: str, folder: str | None = None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C stops
    parent = Parent(folder)
    with uncollected():
        import_module(module)
        gc.freeze()
    while True:
        command, content = parent.commands.get()
        if command == "setup":
            handler = pickle.loads(content)()
            continue
        try:
            task = pickle.loads(content)
        except Exception as error:
            parent.send("failed", f"a worker process cannot rebuild this task: {error!r}")
        else:
            parent.send("done", handler(task, parent.progress))


if __name__ == "__main__":
    main(*sys.argv[1:])
