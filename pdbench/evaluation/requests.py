"""Folds to be run for entries: reuse what is finished, run the rest, and store each result as it comes."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from pdbench.data import Dataset
from pdbench.evaluation import cluster
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.execution import Execution
from pdbench.evaluation.folds import Fold
from pdbench.evaluation.progress import Progress
from pdbench.evaluation.scheduler import execute
from pdbench.evaluation.task import Task
from pdbench.fitting.entry import Entry
from pdbench.store.records import EntryRecord, FoldResult, TableRecord

FOLDS_TOGETHER = 32  # on a GPU


@dataclass(eq=False)
class FitRequest:
    """One entry on some folds, and where its results belong."""

    entry: Entry
    folds: list[Fold]
    table: TableRecord
    record: EntryRecord
    subfolder: str = "folds"
    results: dict[str, FoldResult] = field(default_factory=dict)


def runner(execution: Execution) -> Callable[..., Generator[tuple[Task, list[FoldResult]]]]:
    """What carries out tasks: the workers of this machine, or those of a cluster."""
    return execute if execution.client is None else partial(cluster.execute, given_client=execution.client)


def trained_together(folds: list[Fold], device: str) -> list[tuple[Fold, ...]]:
    """The folds of each task: one, or on a GPU, all that train together."""
    size = FOLDS_TOGETHER if device == "gpu" else 1
    return [tuple(folds[start : start + size]) for start in range(0, len(folds), size)]


def fill(requests: list[FitRequest], data: Dataset, execution: Execution, compute: Compute) -> None:
    """Give each request a result for each of its folds."""
    store = execution.store
    tasks: dict[Task, FitRequest] = {}
    groups: dict[tuple[tuple[Fold, ...], tuple[str, ...]], int] = {}
    for request in requests:
        finished = store.finished(request.table, request.record, request.subfolder)
        request.results = {fold.name: finished[fold.name] for fold in request.folds if fold.name in finished}
        device = request.record.device or "cpu"
        # Folds train beside the same others after an interruption, since their company changes the rounding.
        for folds in trained_together(request.folds, device):
            if any(fold.name not in request.results for fold in folds):
                group = groups.setdefault((folds, request.entry.features), len(groups))
                tasks[Task(request.entry, folds, group, device)] = request
    for path in store.damaged:
        execution.say(f"{path} is damaged, and is made again.")
    if reused := sum(len(request.results) for request in requests):
        execution.say(f"Reusing {reused} of {sum(len(request.folds) for request in requests)} fits.")
    store.damaged.clear()
    with (
        Progress(list(tasks), execution.verbose) as progress,
        closing(runner(execution)(data, list(tasks), compute, progress)) as work,
    ):
        try:
            for task, results in work:
                request = tasks[task]
                for fold, result in zip(task.folds, results, strict=True):
                    if (
                        fold.name not in request.results
                    ):  # on a GPU, finished folds train again with the others
                        request.results[fold.name] = result
                        store.save(request.table, request.record, request.subfolder, fold.name, result)
        except KeyboardInterrupt:
            if store.root:
                execution.say(
                    f"Stopped. The finished fits are kept in {store.root}: run the same again to resume."
                )
            raise
    for request in requests:
        request.results = {fold.name: request.results[fold.name] for fold in request.folds}
