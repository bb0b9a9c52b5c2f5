"""The same tasks on a Dask cluster. Data and results travel through the scheduler, so no disk is shared.

Each Dask thread runs its tasks in one of pdbench's worker processes, as a local run does. So the results equal
the local ones, and a model that crashes does not end the Dask worker.
"""

import pickle
import warnings
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import cloudpickle

from pdbench.data import Dataset
from pdbench.errors import InputError
from pdbench.evaluation import scheduler, software
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.progress import Progress
from pdbench.evaluation.task import Task
from pdbench.store.records import FoldResult

CONNECT_SECONDS = 10


def execute(
    data: Dataset, tasks: list[Task], compute: Compute, progress: Progress, given_client: Any
) -> Generator[tuple[Task, list[FoldResult]]]:
    """Each task with its results, as it finishes. Closing the iterator cancels the rest."""
    if not tasks:
        return
    batches: dict[object, list[Task]] = {}
    for task in tasks:
        # A fold's quick tasks go together, to share their steps' fits; a slow one goes alone.
        batches.setdefault(task if task.weight > 1 else task.group, []).append(task)
    with _connected(given_client) as client:
        from distributed import as_completed

        with warnings.catch_warnings(action="ignore"):  # Dask advises scattering large data
            # Submitted as a task, not scattered, so that the scheduler can send it again if a worker dies.
            remote_data = client.submit(pickle.loads, pickle.dumps(data), pure=False)
        remote_compute, futures = replace(compute, jobs=1, compiled=None), {}
        for batch in batches.values():
            expected = [_software(task, compute) for task in batch]
            future = client.submit(
                _run_batch, remote_data, cloudpickle.dumps(batch), remote_compute, expected, pure=False
            )
            futures[future] = batch
        try:
            for future in as_completed(list(futures), loop=client.loop):
                batch = futures.pop(future)
                try:
                    results = future.result()
                except Exception as error:  # any error from the cluster fails only these tasks
                    results = [
                        task.failed(f"on the cluster, {type(error).__name__}: {error}"[:400])
                        for task in batch
                    ]
                for task, fold_results in zip(batch, results, strict=True):
                    progress.finished(task)
                    yield task, fold_results
        finally:
            if futures and client.status == "running":
                client.cancel(list(futures))


@contextmanager
def _connected(given: Any) -> Iterator[Any]:
    """The user's client, or a new client for the scheduler at that address."""
    if not isinstance(given, str):
        yield given
        return
    try:
        from distributed import Client

        client = Client(given, timeout=CONNECT_SECONDS, set_as_default=False)
    except ImportError:
        raise InputError('a scheduler needs the dask extra: pip install ".[dask]" in the checkout.') from None
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {given} ({error}). Check the address.") from None
    with client:
        yield client


def _software(task: Task, compute: Compute) -> dict[str, str]:
    return software.libraries(task.entry, compute.backend) | {"pdbench's code": software.own_code()[:8]}


def _run_batch(
    data: Dataset, pickled_tasks: bytes, compute: Compute, expected: list[dict[str, str]]
) -> list[list[FoldResult]]:
    """Runs on a Dask worker. Its versions must equal the client's, which are stored with the results."""
    tasks = pickle.loads(pickled_tasks)
    for task, wanted in zip(tasks, expected, strict=True):
        for name, version in _software(task, compute).items():
            if version != wanted[name]:
                raise RuntimeError(
                    f"a worker has {name} {version}, not {wanted[name]}. Install the same everywhere."
                )
    results = dict(scheduler.execute(data, tasks, compute, Progress(tasks, visible=False)))
    return [results[task] for task in tasks]
