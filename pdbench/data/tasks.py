"""What each recording is of. A task that more of one class did is evened out, so that having done it tells nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, compress

import numpy as np

from pdbench.cohort import Cohort
from pdbench.cohort.takes import shares_differ
from pdbench.data.cells import key, texts
from pdbench.data.dataset import Dataset
from pdbench.data.table import Table
from pdbench.errors import InputError, counted, listed
from pdbench.runtime.hashing import digest

TASK = "task"
_USUAL_FOLDS = 5
_LARGEST_Z = 1.28
"""Two-sided, 20%. Evening out a gap that is due to chance costs only a few recordings."""
_LARGEST_JOINT_Z, _MOST_PATTERNS = 1.96, 20


def task_names(cells: np.ndarray, table: Table) -> np.ndarray:
    """Per row, in lower case, so that a table, a recipe and a model all spell a task alike."""
    names = np.array([key(cell) for cell in cells], dtype=object)
    if (blank := names == "").any():
        raise InputError(
            f"`task`: {table.row_numbers(blank)} {'has' if blank.sum() == 1 else 'have'} no task. Fill it in, or "
            "correct the pattern."
        )
    return names


def with_tasks_by_order(table: Table, subject_column: str, counts: Mapping[str, int]) -> Table:
    """A public table with a column of tasks, where each subject's rows are so many of each task in turn."""
    subjects = texts(table.frame[table.find(subject_column, "subject")])
    place = table.frame.groupby(subjects).cumcount().to_numpy()
    order = np.repeat(list(counts), list(counts.values()))
    return replace(table, frame=table.frame.assign(**{TASK: order[place]}))


def task_views(dataset: Dataset, table: Table) -> Iterator[tuple[str, Dataset, Table]]:
    """The rows and features that each fit sees, for the guards. Each comes with the start of a finding about it."""
    if not dataset.task_names or dataset.pools_tasks:
        yield from [("", dataset, table)] if dataset.features else ()
        return
    for task in dataset.task_names:
        if (own := dataset.of_task(task)).features:
            own = replace(own, covariates=own.covariates.reset_index(drop=True))
            yield f"In the task {task!r}: ", own, table.take(np.asarray(dataset.tasks == task))


def same_task_pairs(first: Dataset, second: Dataset) -> list[tuple[Dataset, Dataset]]:
    """The parts of two datasets with the same features that can be compared row by row."""
    if not (first.task_names and second.task_names) or second.pools_tasks:
        return [(first, second)]
    shared = [task for task in second.task_names if task in first.task_names]
    return [(first.of_task(task, second.features_of(task)), second.of_task(task)) for task in shared]


def needed_features(training: Dataset, tasks: np.ndarray | None) -> tuple[str, ...]:
    """The training features that a test set with these tasks must have."""
    shared = set(training.task_names).intersection(() if tasks is None else tasks)
    needed = {feature for task in shared for feature in training.features_of(task)}
    return tuple(feature for feature in training.features if feature in needed or not shared)


def widened(test: Dataset, features: tuple[str, ...]) -> Dataset:
    """The test set with all training features. Those of the tasks that it lacks have no values."""
    if test.features == features:
        return test
    X = np.full((len(test.y), len(features)), np.nan, order="F")
    X[:, [features.index(feature) for feature in test.features]] = test.X
    return replace(test, X=X, features=features)


def evened(dataset: Dataset, notes: list[str], is_test: bool = False) -> tuple[Dataset, np.ndarray]:
    """The dataset in which each task was done by the same share of each class, and a mask of the rows that stay.

    A case that lacks a task gets a prediction from its other tasks alone, and that could differ from the others'
    predictions in a way that shows the class. Data to train on also loses the tasks that too few did to fit a
    model, and the features of the tasks that are gone.
    """
    uneven, rare = np.zeros((2, len(dataset.y)), bool)
    if dataset.tasks is None or dataset.pools_tasks:
        return dataset, ~uneven
    # A case that loses its only task leaves the cohort, which changes the other tasks' shares.
    while len(rows := np.flatnonzero(~uneven & ~rare)):
        rest = dataset.take(rows)
        if (surplus := _surplus(rest)).any():
            uneven[rows[surplus]] = True
        elif not is_test and (too_few := _of_rare_tasks(rest)).any():
            rare[rows[too_few]] = True
        else:
            break
    if (kept := ~uneven & ~rare).all():
        return dataset, kept
    if not kept.any() or (dataset.cohort.contrasts and not rest.cohort.contrasts):
        raise InputError(
            f"the task gives the label away: no task ({listed(dataset.task_names)}) was done by subjects of every "
            "label. A model would score by hearing the task. Add recordings of a task that all did."
        )
    notes += [_note(dataset, task, ~uneven) for task in sorted(set(dataset.tasks[uneven]))]
    for task in sorted(set(dataset.tasks[rare])):
        subjects = counted(len(set(dataset.subjects[rare & (dataset.tasks == task)])), "subject")
        notes.append(f"The task {task!r} was left out: with {subjects}, it has too few to fit a model.")
    covariates = rest.covariates.reset_index(drop=True)
    rest = replace(rest, covariates=covariates, evened=rest.evened + int(uneven.sum()))
    used = {feature for task in rest.task_names for feature in rest.features_of(task)}
    return rest if is_test else rest.within([feature for feature in rest.features if feature in used]), kept


def _of_rare_tasks(dataset: Dataset) -> np.ndarray:
    """The rows of the tasks that could fill fewer folds than are usual, and under half as many as another task."""
    folds = {task: dataset.of_task(task).most_folds for task in dataset.task_names}
    least = min(_USUAL_FOLDS, max(folds.values()) // 2)
    return np.isin(np.asarray(dataset.tasks), [task for task, count in folds.items() if count < least])


def _surplus(dataset: Dataset) -> np.ndarray:
    """The rows, drawn by lot, that make a task more common for one label than for another.

    If no task is, then those that do so for some tasks together. People often skip several at once.
    """
    did = {task: _did(dataset, task) for task in dataset.task_names}
    surplus = np.any([_surplus_of(dataset, (task,), did, _LARGEST_Z) for task in did], axis=0)
    patterns = Counter(tuple(compress(did, row)) for row in zip(*did.values(), strict=True))
    common = [
        tasks for tasks, _ in sorted(patterns.items(), key=lambda item: (-item[1], item[0]))[:_MOST_PATTERNS]
    ]
    for tasks in (*combinations(did, 2), *(tasks for tasks in common if len(tasks) > 2)):
        if surplus.any():
            break
        surplus = _surplus_of(dataset, tasks, did, _LARGEST_JOINT_Z)
    return np.asarray(surplus)


def _surplus_of(
    dataset: Dataset, tasks: tuple[str, ...], did: Mapping[str, np.ndarray], largest_z: float
) -> np.ndarray:
    """The rows without which the same share of each label did all these tasks. A spare case loses one of them."""
    cohort, surplus = dataset.cohort, np.zeros(len(dataset.y), bool)
    did_all = np.all([did[task] for task in tasks], axis=0)
    if not any(shares_differ(did_all, contrast, largest_z) for contrast in cohort.contrasts):
        return surplus
    group = np.unique(np.column_stack(cohort.contrasts), axis=0, return_inverse=True)[1]
    sizes = np.bincount(group)
    wanted = np.rint(sizes * (np.bincount(group, did_all) / sizes).min()).astype(int)
    order = np.argsort(_lots(cohort, "+".join(tasks)))
    for number, count in enumerate(wanted):
        spare = order[(did_all & (group == number))[order]][count:]
        for turn, task in enumerate(tasks):
            surplus |= (dataset.tasks == task) & np.isin(cohort.case, spare[turn :: len(tasks)])
    return surplus


def tasks_done(dataset: Dataset) -> list[str]:
    """Per recording: the tasks of its case. Empty if all cases have the same."""
    did = [_did(dataset, task) for task in dataset.task_names]
    by_case = ["+".join(compress(dataset.task_names, row)) for row in zip(*did, strict=True)]
    return [by_case[case] for case in dataset.cohort.case] if len(set(by_case)) > 1 else []


def _did(dataset: Dataset, task: str) -> np.ndarray:
    """Per case: whether it has a recording of the task."""
    return np.bincount(dataset.cohort.case, dataset.tasks == task) > 0


def _lots(cohort: Cohort, task: str) -> list[str]:
    """Per case, whatever the order of the rows."""
    cases = [""] * len(cohort.label) if cohort.case_ids is None else cohort.case_ids
    subjects = cohort.ids[cohort.case_subject]
    return [digest([task, str(subject), str(case)]) for subject, case in zip(subjects, cases, strict=True)]


def _note(dataset: Dataset, task: str, kept: np.ndarray) -> str:
    cohort, did = dataset.cohort, _did(dataset, task)
    contrast = max(cohort.contrasts, key=lambda mask: abs(did[mask].mean() - did[~mask].mean()))
    sides = zip(dataset.target.sides(cohort.label, contrast), (~contrast, contrast), strict=True)
    shares = " and ".join(f"{did[mask].mean():.0%} of {name}" for name, mask in sides)
    of_task = dataset.tasks == task
    removed = int((of_task & ~kept).sum())
    if not (of_task & kept).any():
        return f"The task {task!r} was done by {shares}, so it would give the label away, and was left out."
    return (
        f"The task {task!r} was done by {shares}. So that having done it, alone or with another, cannot score, "
        f"{counted(removed, 'recording')} of it, drawn by lot, {'was' if removed == 1 else 'were'} left out. To use "
        "all of them, among only those who did the task, choose it with `where`."
    )
