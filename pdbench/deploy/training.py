"""`train`: choose one entry of a recipe, score it, fit it on all subjects, and describe it."""

from typing import Any

import numpy as np

from pdbench.audio import extraction, length
from pdbench.audio.extraction import ONE_TASK, tasks_in
from pdbench.audio.tasks import VOWEL
from pdbench.data import Dataset, extracted
from pdbench.data.source import column_of, is_none
from pdbench.deploy import covariates
from pdbench.deploy.card import Cases, Feature, MethodSettings, ModelCard, Task, TrainingData
from pdbench.deploy.final_fit import Fitted, fit_on_all
from pdbench.deploy.model import Bundle, Model
from pdbench.deploy.tested import Validation
from pdbench.deploy.validation import validation
from pdbench.errors import TrainingError, counted
from pdbench.evaluation.choice import best_of, candidates_named, narrowed
from pdbench.evaluation.execution import Execution
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.evaluation.preparation import prepare
from pdbench.evaluation.run import run
from pdbench.fitting.entry import Entry
from pdbench.fitting.views import TaskInput
from pdbench.parts.models import Kernel, Neighbours
from pdbench.parts.plugin import Plugin
from pdbench.ranking.groups import rankings
from pdbench.recipe.study import Study
from pdbench.store.records import EntryRecord


def train(study: Study, name: str | None, execution: Execution) -> Model:
    """The chosen entry, fitted on all subjects, with its scores on unseen ones."""
    planned = FoldPlan.of(study)
    candidates = candidates_named(study, name)
    scored = narrowed(study, candidates)
    compute = prepare(scored, execution)

    def fitted(chosen: Entry) -> Fitted:
        execution.say(
            f"Fitting {chosen.name} on all {len(study.data.subject_ids):,} subjects of {study.data.name}."
        )
        outcome = fit_on_all(chosen, study.data, planned, compute, execution.verbose)
        if isinstance(outcome, str):
            raise TrainingError(f"{chosen.name} failed: {outcome}")
        return outcome

    # First where it can be, so that an entry that no bundle can hold is refused before it is cross-validated.
    final = fitted(candidates[0]) if len(candidates) == 1 else None
    execution.say(f"Scoring {counted(len(candidates), 'entry', 'entries')} on unseen subjects.")
    table = run(scored, planned, execution, compute)
    (ranking,) = rankings([table])
    chosen = best_of(candidates, ranking.scores.index, ranking.failed)
    scores = validation(chosen.name, ranking, rankings(execution.store.tables()))
    final = final or fitted(chosen)
    card = _card(study, chosen, ranking.entries[chosen.name], final, scores)
    return Model(Bundle(card=card, pipeline=final.stored, probe=final.probe))


def _card(study: Study, entry: Entry, record: EntryRecord, final: Fitted, scores: Validation) -> ModelCard:
    data, parts = study.data.select(entry.features), list(final.stored.parts())
    ranges = zip(data.features, np.nanmin(data.X, axis=0), np.nanmax(data.X, axis=0), strict=True)
    *steps, model = (
        MethodSettings(name=method.name, parameters=method.parameters)
        for method in (*record.steps, record.model)
    )
    holds_rows = any(isinstance(part, Kernel | Neighbours) for part in parts)
    return ModelCard(
        entry=entry.name,
        feature_sets=list(entry.feature_sets),
        steps=steps,
        model=model,
        chosen=final.chosen,
        seed=study.recipe.seed,
        threshold=final.threshold if data.target.has_threshold else None,
        data=_training_data(study.data, _least_voiced_seconds(data, entry)),
        tasks=[_task(data, task) for task in entry.tasks],
        features=[Feature(name=name, low=low, high=high) for name, low, high in ranges],
        # Summaries always impute, but only for the spread that a lone recording lacks.
        accepts_missing=_has_missing(data, entry)
        or (entry.inputs == "features" and entry.components[0].imputes),
        covariates=covariates.described(final.stored.pipeline.covariates, study.data),
        extraction=_extraction(data, entry),
        reads="recordings" if entry.inputs == "recordings" else "features",
        contains_training_rows=holds_rows
        or (None if any(isinstance(part, Plugin) for part in parts) else False),
        validation=scores,
        warnings=list(final.warnings),
        versions=record.versions,
    )


def _has_missing(data: Dataset, entry: Entry) -> bool:
    parts = [data.of_task(task.name, task.features) for task in entry.tasks] or [data]
    return any(part.missing for part in parts)


def _task(data: Dataset, task: TaskInput) -> Task:
    counts = np.bincount(data.of_task(task.name).cohort.case).clip(1, task.most_recordings)
    return Task(name=task.name, features=list(task.features), recordings_per_case=float(np.median(counts)))


def _kinds(data: Dataset, entry: Entry) -> dict[str, str]:
    """The kind of each of the entry's tasks. Recordings that were not measured by task are all of one kind."""
    kinds = tasks_in(data.extraction or {})
    names = [task.name for task in entry.tasks] or [ONE_TASK]
    return {name: kinds.get(name, next(iter(kinds.values()))) for name in names}


def _extraction(data: Dataset, entry: Entry) -> dict[str, Any] | None:
    """Only what the entry reads, so that predicting needs no other extractor's libraries."""
    if not data.extraction:
        return None
    return extraction.narrowed(
        data.extraction, extracted.feature_sets(data.features, data.extraction), _kinds(data, entry)
    )


def _least_voiced_seconds(data: Dataset, entry: Entry) -> float | None:
    vowels = (
        data.of_task(task) if task else data for task, kind in _kinds(data, entry).items() if kind == VOWEL
    )
    limits = (length.least_for_model(*extracted.lengths_of(takes).T) for takes in vowels)
    return min((limit for limit in limits if limit is not None), default=None)


def _training_data(data: Dataset, least_voiced_seconds: float | None) -> TrainingData:
    source, target, cohort = data.source, data.target, data.cohort
    return TrainingData(
        name=data.name,
        fingerprint=data.fingerprint,
        subjects=len(data.subject_ids),
        patients=int(cohort.label.sum()) if target.has_threshold else None,
        recordings=len(data.y),
        recordings_per_subject=float(np.median(np.bincount(data.subject_index))),
        credit={
            name: data.card[name]
            for name in ("title", "source", "licence", "citation")
            if data.card.get(name)
        },
        subject_column=source.subject_column,
        subject_pattern=source.subject_pattern,
        missing=list(source.missing),
        target=target.name,
        classes=list(target.classes),
        quantity=target.quantity,
        composition=target.composition(cohort),
        label_range=(cohort.label.min(), cohort.label.max()),
        cases=_cases(data) if data.cases is not None or source.case else None,
        subset=data.subset,
        least_voiced_seconds=least_voiced_seconds,
        task_column=None if is_none(source.task) else column_of(source.task),
        task_pattern=getattr(source.task, "pattern", None),
    )


def _cases(data: Dataset) -> Cases:
    parts = () if data.source.is_case_per_row else data.source.case
    return Cases(
        count=len(data.cohort.label),
        columns=[str(column_of(part)) for part in parts],
        patterns=[getattr(part, "pattern", None) for part in parts],
        recordings_per_case=float(np.median(np.bincount(data.cohort.case))),
    )
