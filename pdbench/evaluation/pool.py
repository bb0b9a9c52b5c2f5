"""How the workers that fit models start. This module is quick to import, so that they can start early."""

from pdbench.evaluation.compute import Compute
from pdbench.runtime.pool import start_idle_workers
from pdbench.runtime.worker import WorkerSettings

MOST_EARLY = 7  # workers that start before it is known whether there is any work


def worker_settings(compute: Compute, device: str) -> WorkerSettings:
    return WorkerSettings("pdbench.evaluation.worker_imports", compute.environment(device))


def start_early(compute: Compute) -> None:
    """Have workers import their libraries on the other cores, while this process imports its own."""
    start_idle_workers(worker_settings(compute, "cpu"), min(compute.jobs - 1, MOST_EARLY))
