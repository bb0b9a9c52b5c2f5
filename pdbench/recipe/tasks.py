"""The recipe's key `tasks`: which of the data's tasks an entry is fitted on."""

from dataclasses import replace
from typing import Any

from pdbench.data import Dataset
from pdbench.data.cells import key
from pdbench.errors import unknown
from pdbench.fitting.entry import Entry
from pdbench.fitting.views import TaskInput
from pdbench.recipe.document import Document, Place
from pdbench.recipe.features import ALL, alternatives

TaskChoice = tuple[str, ...]
"""The tasks that are combined. Empty for the default."""
_FORM = "tasks is a task's name, a list of tasks to combine, or choices, as in {one_of: [a, b, [a, b]]}."


def task_choices(written: Any, data: Dataset, place: Place, document: Document) -> list[TaskChoice]:
    """Each choice once, with its tasks in the data's order."""
    choices = (
        _choice(names, data, place, document) for names in alternatives(written, _FORM, place, document)
    )
    return list(dict.fromkeys(choices))


def tasks_title(choice: TaskChoice, data: Dataset) -> str:
    """The choice in an entry's name."""
    return "all tasks" if data.pools_tasks and len(choice) == len(data.task_names) > 1 else "+".join(choice)


def on_tasks(entry: Entry, choice: TaskChoice, data: Dataset) -> Entry | None:
    """The entry on those of the chosen tasks that have any of its features; None if none has."""
    if entry.role == "chance" or not data.task_names or (data.pools_tasks and not choice):
        return entry
    tasks = []
    for name in choice or data.task_names:
        own = data.of_task(name)
        features = tuple(filter(set(own.features).__contains__, entry.features or data.features))
        has_plots = own.recordings is None or len(own.recordings[0]) > 0
        if features and (has_plots or entry.inputs != "recordings"):
            tasks.append(TaskInput(name, features, own.cohort.most_recordings))
    if not tasks:
        return None
    read = {feature for task in tasks for feature in task.features}
    return replace(
        entry,
        tasks=tuple(tasks),
        named_tasks=tuple(task.name for task in tasks if choice),
        features=entry.features
        if len(read) == len(data.features)
        else tuple(filter(read.__contains__, data.features)),
    )


def fitted_to_test(entry: Entry, test: Dataset) -> Entry:
    """The entry with the stricter of each task's limits on recordings, in the training and the test data."""

    def stricter(task: TaskInput) -> TaskInput:
        theirs = test.of_task(task.name).cohort.most_recordings if task.name in test.task_names else None
        return task._replace(most_recordings=min(filter(None, (task.most_recordings, theirs)), default=None))

    return replace(entry, tasks=tuple(map(stricter, entry.tasks)))


def _choice(names: list[Any], data: Dataset, place: Place, document: Document) -> TaskChoice:
    if not all(isinstance(name, str | int) for name in names):
        raise document.error(place, _FORM)
    wanted = list(map(key, names))
    if ALL in wanted and ALL not in data.task_names:
        return data.task_names if data.pools_tasks else ()
    for name in wanted:
        if not data.task_names:
            raise document.error(
                place,
                f"{data.name} has no tasks, so there is no {name[:80]!r}. Name their column among the dataset's "
                "settings, as in task: exercise.",
            )
        if name not in data.task_names:
            left_out = [note for note in data.notes if f"he task {name!r}" in note]
            raise document.error(place, " ".join([unknown("task", name, [*data.task_names, ALL]), *left_out]))
    return tuple(name for name in data.task_names if name in wanted)
