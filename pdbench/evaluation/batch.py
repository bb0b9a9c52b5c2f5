"""Folds to be run for entries: reuse what is finished, run the rest, and store each result as it comes."""

from contextlib import closing
from dataclasses import dataclass, field

from pdbench.data import Dataset
from pdbench.evaluation import cluster
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.folds import Fold
from pdbench.evaluation.progress import Progress
from pdbench.evaluation.scheduler import execute
from pdbench.evaluation.task import Task
from pdbench.fitting.entry import Entry
from pdbench.messages import say
from pdbench.store.folder import Store
from pdbench.store.records import EntryRecord, FoldResult, TableRecord

FOLDS_TOGETHER = 32  # on a GPU


@dataclass(eq=False)
class Order:
    """One entry on some folds, and where its results belong."""

    entry: Entry
    folds: list[Fold]
    table: TableRecord
    record: EntryRecord
    shelf: str = "folds"
    results: dict[str, FoldResult] = field(default_factory=dict)


def fill(orders: list[Order], data: Dataset, store: Store, compute: Compute, verbose: bool) -> None:
    """Give each order a result for each of its folds."""
    tasks: dict[Task, Order] = {}
    groups: dict[tuple[Fold, ...], int] = {}
    for order in orders:
        finished = store.finished(order.table, order.record, order.shelf)
        order.results = {fold.name: finished[fold.name] for fold in order.folds if fold.name in finished}
        device = order.record.device
        size = FOLDS_TOGETHER if device == "gpu" else 1
        # Folds train beside the same others after an interruption, since their company changes the rounding.
        for start in range(0, len(order.folds), size):
            folds = tuple(order.folds[start : start + size])
            if any(fold.name not in order.results for fold in folds):
                tasks[Task(order.entry, folds, groups.setdefault(folds, len(groups)), device)] = order
    if verbose:
        for path in store.damaged:
            say(f"{path} is damaged, and is made again.")
        if reused := sum(len(order.results) for order in orders):
            say(f"Reusing {reused} of {sum(len(order.folds) for order in orders)} fits.")
    store.damaged.clear()
    runner = execute if compute.client is None else cluster.execute
    with (
        Progress(list(tasks), verbose) as progress,
        closing(runner(data, list(tasks), compute, progress)) as work,
    ):
        try:
            for task, results in work:
                order = tasks[task]
                for fold, result in zip(task.folds, results, strict=True):
                    if fold.name not in order.results:  # on a GPU, finished folds train again with the others
                        order.results[fold.name] = result
                        store.save(order.table, order.record, order.shelf, fold.name, result)
        except KeyboardInterrupt:
            if verbose and store.root:
                say(f"Stopped. The finished fits are kept in {store.root}: run the same again to resume.")
            raise
    for order in orders:
        order.results = {fold.name: order.results[fold.name] for fold in order.folds}
