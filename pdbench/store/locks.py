"""Keeping `clean` away from a folder that a run is using. The system frees a lock when its process ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pdbench.store.record_file import writing

if sys.platform != "win32":
    import fcntl

_LOCK = ".lock"


@contextmanager
def in_use(folder: Path) -> Iterator[None]:
    """Mark the folder as used by a run. Many runs can do so at once; each waits while `clean` deletes."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        file = (folder / _LOCK).open("a+")
    with file:
        if sys.platform != "win32":
            with suppress(OSError):  # a file system without locks, on which `alone` never succeeds
                fcntl.flock(file, fcntl.LOCK_SH)
        yield


@contextmanager
def alone(folder: Path) -> Iterator[bool]:
    """Whether no run uses the folder. If none does, none can start there until the block ends."""
    descriptor, free = None, False
    with suppress(OSError):
        if sys.platform == "win32":  # where a file that a run holds open cannot be deleted
            (folder / _LOCK).unlink(missing_ok=True)
        else:
            descriptor = os.open(folder / _LOCK, os.O_RDWR | os.O_CREAT, 0o666)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        free = True
    try:
        yield free
    finally:
        if descriptor is not None:
            os.close(descriptor)
