"""Which of a model's tasks each recording is of."""

import numpy as np

from pdbench.data import Source
from pdbench.data.cells import key
from pdbench.data.roles import part_of
from pdbench.data.source import ColumnPattern
from pdbench.data.table import Table
from pdbench.data.tasks import TASK, task_names
from pdbench.deploy.card import ModelCard
from pdbench.errors import InputError, counted, listed, unknown


def task_named(wanted: str | None, card: ModelCard) -> str | None:
    """The task of one recording; None for a model without tasks. It need not be named if there is only one."""
    names = card.task_names
    if wanted is None and len(names) > 1:
        raise InputError(f"the model has the tasks {listed(names, 30)}. Say which this is, with `task`.")
    if wanted is None or not names:
        return names[0] if names else None
    if key(wanted) not in names:
        raise InputError(unknown("task", wanted, names))
    return key(wanted)


def tasks_in(table: Table, source: Source, card: ModelCard) -> np.ndarray | None:
    """Per row. None for a model without tasks."""
    if not card.tasks:
        return None
    if part := part_of(table, task_setting(table, source, card), TASK):
        return task_names(part.cells(table), table)
    if len(card.tasks) > 1:
        raise InputError(
            f"the model has the tasks {listed(card.task_names, 30)}, and no column says which each row is of. "
            f"Add a column named {card.data.task_column or TASK}, or set `task`."
        )
    return np.full(len(table.frame), card.task_names[0], object)


def task_setting(table: Table, source: Source, card: ModelCard) -> str | ColumnPattern | None:
    """The column that the settings name, that of training, or one named `task`."""
    trained = card.data.task_column
    pattern = {"column": trained, "pattern": card.data.task_pattern} if card.data.task_pattern else trained
    guesses = [
        guess for guess, column in ((pattern, trained), (TASK, TASK)) if column and table.match(column)
    ]
    return source.task or Source.checked({TASK: next(iter(guesses), None)}).task


def used_rows(tasks: np.ndarray | None, count: int, card: ModelCard, notes: list[str]) -> np.ndarray:
    """A mask of the rows of the model's tasks. The others get no prediction."""
    if tasks is None:
        return np.ones(count, bool)
    used = np.isin(tasks, card.task_names)
    others = listed(sorted(set(tasks[~used])))
    if not used.any():
        raise InputError(f"its tasks are {others}, and the model's are {listed(card.task_names, 30)}.")
    if not used.all():
        notes.append(
            f"Left out {counted(int((~used).sum()), 'row')} of tasks that the model does not use: {others}."
        )
    return used
