"""Worker processes that end with their parent, even if it is killed."""

import os
import threading
from contextlib import suppress
from functools import cache
from multiprocessing import Pipe
from multiprocessing.connection import Connection

from joblib import Parallel


def parallel(jobs: int) -> Parallel:
    """A pool that gives its results one by one, in order."""
    reading_end, _ = _lifeline()
    return Parallel(
        jobs, "loky", return_as="generator", max_nbytes=None, initializer=_watch, initargs=(reading_end,)
    )


@cache
def _lifeline() -> tuple[Connection, Connection]:
    """A pipe that nothing is sent through. Every system closes its writing end when this process ends."""
    return Pipe(duplex=False)


def _watch(reading_end: Connection) -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            reading_end.recv_bytes()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
