"""The same tasks on a Dask cluster. Data and results travel through the scheduler, so no disk is shared.

Each Dask thread hands its tasks to a worker process of pdbench's own, as a local run does. So the results are
the local ones, and a model that crashes does not take the Dask worker with it.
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
    bundles: dict[object, list[Task]] = {}
    for task in tasks:
        # A fold's quick tasks go together, to share their steps' fits; a slow one goes alone.
        bundles.setdefault(task if task.weight > 1 else task.group, []).append(task)
    with _connected(given_client) as client:
        from distributed import as_completed

        with warnings.catch_warnings(action="ignore"):  # Dask advises scattering large data
            # As a task, and not scattered: the scheduler then keeps it, and outlives any worker that held it.
            shipped = client.submit(pickle.loads, pickle.dumps(data), pure=False)
        remote, futures = replace(compute, jobs=1, compiled=None), {}
        for bundle in bundles.values():
            expected = [_software(task, compute) for task in bundle]
            future = client.submit(_work, shipped, cloudpickle.dumps(bundle), remote, expected, pure=False)
            futures[future] = bundle
        try:
            for future in as_completed(list(futures), loop=client.loop):
                bundle = futures.pop(future)
                try:
                    results = future.result()
                except Exception as error:  # whatever the cluster raises, it is these tasks' failure
                    results = [
                        task.failed(f"on the cluster, {type(error).__name__}: {error}"[:400])
                        for task in bundle
                    ]
                for task, own in zip(bundle, results, strict=True):
                    progress.finished(task)
                    yield task, own
        finally:
            if futures and client.status == "running":
                client.cancel(list(futures))


@contextmanager
def _connected(given: Any) -> Iterator[Any]:
    """The user's client, or one of our own for the scheduler at that address."""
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


def _work(
    data: Dataset, packed: bytes, compute: Compute, expected: list[dict[str, str]]
) -> list[list[FoldResult]]:
    """On a Dask worker. Its software must be the client's, under whose versions the results are stored."""
    tasks = pickle.loads(packed)
    for task, wanted in zip(tasks, expected, strict=True):
        for name, version in _software(task, compute).items():
            if version != wanted[name]:
                raise RuntimeError(
                    f"a worker has {name} {version}, not {wanted[name]}. Install the same everywhere."
                )
    results = dict(scheduler.execute(data, tasks, compute, Progress(tasks, visible=False)))
    return [results[task] for task in tasks]
