"""What the workers of the pool's tests import, and how those tests wait for processes."""

import time
from contextlib import suppress

import psutil


def set_up():
    """Each task is a function of `progress`."""
    return lambda task, progress: task(progress)


def report_and_hang(progress):
    progress(0)
    time.sleep(600)


def running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def survivors(processes):
    """Those that do not end by themselves. They are killed, so that a failed test leaves nothing behind."""
    deadline = time.monotonic() + 60
    while (left := list(filter(running, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    for process in left:
        process.kill()
    return left
