"""`explain`: how far an entry's AUC on unseen subjects falls when each group of features is shuffled."""

import math
from contextlib import closing
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import pandas as pd

from pdbench.data import Dataset
from pdbench.errors import InputError, TrainingError, counted
from pdbench.evaluation.analysis import ScoredEntry
from pdbench.evaluation.fold_plans import DEFAULT_FOLDS, DEFAULT_REPEATS, FoldPlan
from pdbench.evaluation.progress import Progress
from pdbench.evaluation.requests import runner, trained_together
from pdbench.evaluation.shuffling import ShuffleTask
from pdbench.evaluation.task import Task
from pdbench.fitting.entry import Entry
from pdbench.stats.importance import ShuffledFold, falls
from pdbench.stats.near_duplicates import LEAST_CORRELATION, near_duplicates
from pdbench.store.analyses import ImportanceRecord, Reliance

# How often a subject gets shuffled values of a group, over all repeats. The luck of the shuffles is part of
# the interval, which is about 2% wider for it with 25 and 5% with 10.
SHUFFLES, SHUFFLES_IF_WIDE, WIDE_FROM_GROUPS = 25, 10, 100


class Group(NamedTuple):
    """Features that are shuffled together."""

    name: str
    level: Literal["feature", "set"]
    members: list[str]


def check_explainable(entry: Entry) -> None:
    if entry.inputs == "recordings":
        raise InputError(
            f"{entry.name} reads the recordings themselves, so it has no features to shuffle. "
            "Name a model that reads features with --entry."
        )


def importance(scored: ScoredEntry) -> ImportanceRecord:
    """The entry's reliance on each group of near-duplicate features, and on each feature set."""
    study, plan = scored.study, scored.plan
    data = study.data.select(scored.entry.features)
    if plan.design.pools_fits or (plan.design.cross_validated and study.recipe.cv.folds == "loso"):
        # A lone test subject could only get values that the model was trained on, and may have memorised.
        # The folds of `loso` can be as small as one subject of each class.
        count = min(DEFAULT_FOLDS, data.most_folds)
        plan = FoldPlan.subject_folds(study.data, count, DEFAULT_REPEATS, plan.seed)
    read = set(data.features)
    sets = [
        Group(name, "set", members)
        for name, features in study.data.feature_sets.items()
        if (members := [feature for feature in features if feature in read])
    ]
    key = scored.key(plan.id, list(plan.assignments), data.features, sets)
    return scored.analysed(ImportanceRecord, key, lambda: _measure(scored, plan, data, sets, key))


def _measure(
    scored: ScoredEntry, plan: FoldPlan, data: Dataset, sets: list[Group], key: str
) -> ImportanceRecord:
    alike = [[data.features[column] for column in columns] for columns in near_duplicates(data.X)]
    groups, repeats = [*(Group(names[0], "feature", names) for names in alike), *sets], len(plan.assignments)
    shuffles = math.ceil((SHUFFLES if len(groups) < WIDE_FROM_GROUPS else SHUFFLES_IF_WIDE) / repeats)
    scored.execution.say(
        f"Fitting {scored.entry.name} again, and shuffling {counted(len(data.features), 'feature')} in "
        f"{counted(len(alike), 'group')}."
    )
    position = {name: column for column, name in enumerate(data.features)}
    columns = [[position[name] for name in group.members] for group in groups]
    figures = pd.DataFrame(falls(plan.cohort, plan.design, _shuffle(scored, plan, columns, shuffles)))
    figures.loc[len(alike) :, "trend"] = math.nan
    defined = figures.astype(object).where(figures.notna(), None).to_dict("records")
    return ImportanceRecord(
        key=key,
        folds=plan.folds_per_repeat,
        repeats=repeats,
        rows=[
            Reliance.model_validate(row | group._asdict()) for group, row in zip(groups, defined, strict=True)
        ],
        shuffles=shuffles,
        least_correlation=LEAST_CORRELATION,
        other_folds=plan is not scored.plan,
    )


def _shuffle(
    scored: ScoredEntry, plan: FoldPlan, columns: list[list[int]], shuffles: int
) -> list[ShuffledFold]:
    """Every fold's outcome, in the plan's order. Raises TrainingError if one fails."""
    entry, folds, device = scored.entry, plan.folds(), scored.record.device or "cpu"
    settings: dict[str, Any] = {"columns": columns, "shuffles": shuffles, "subject_ids": plan.cohort.ids}
    tasks: list[Task] = [
        ShuffleTask(entry, together, group, device, **settings)
        for group, together in enumerate(trained_together(folds, device))
    ]
    # The timeout is for a fit alone, and this entry has kept it.
    compute = replace(scored.compute, timeout=None)
    with (
        Progress(tasks, scored.execution.verbose) as progress,
        closing(runner(scored.execution)(scored.study.data, tasks, compute, progress)) as work,
    ):
        by_task: dict[Task, list[Any]] = dict(work)
    outcomes = [outcome for task in tasks for outcome in by_task[task]]
    for outcome in outcomes:
        if not isinstance(outcome, ShuffledFold):
            raise TrainingError(f"{entry.name} failed: with shuffled features, {outcome.error}")
    return outcomes
