"""The records of what a result is made from, with the key under which it may be reused."""

import time
from typing import Any

import numpy as np
import pandas as pd

from pdbench.audio.extraction import extractors_in
from pdbench.data import Dataset
from pdbench.data.tasks import tasks_done
from pdbench.evaluation import software
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.entry_recipe import entry_recipe, is_built_in, setting_recipe, why_not_runnable
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.evaluation.imported import Imported
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.fitting.identity import plain
from pdbench.methods.counterparts import regressor_name
from pdbench.recipe.study import Study
from pdbench.runtime.hashing import digest, short_hash
from pdbench.stats.shift import shifts
from pdbench.store.records import ComponentRecord, DataRecord, EntryRecord, Origin, PlanRecord, Shift


def data_record(data: Dataset, origin: Origin | None = None) -> DataRecord:
    return DataRecord(
        name=data.name,
        fingerprint=data.fingerprint,
        features=list(data.features),
        rows=data.source_rows.tolist(),
        subjects=data.subjects.tolist(),
        labels=data.y.tolist(),
        cases=None if data.cases is None else list(map(str, data.cases)),
        covariates={
            str(name): [None if pd.isna(value) else value for value in column.tolist()]
            for name, column in data.covariates.items()
        },
        missing=data.missing,
        notes=list(data.notes),
        card=dict(data.card),
        target=data.target.name,
        classes=list(data.target.classes),
        quantity=data.target.quantity,
        time=data.time,
        site=data.site,
        tasks={task: len(set(data.cohort.case[data.tasks == task])) for task in data.task_names},
        tasks_done=tasks_done(data),
        extractors=list(extractors_in(data.extraction)) if data.extraction else [],
        evened=data.evened,
        subset=data.subset,
        origin=origin,
    )


def plan_record(plan: FoldPlan, training: DataRecord | None = None) -> PlanRecord:
    return PlanRecord.model_validate(
        {
            "id": plan.id,
            "design": plan.design.name,
            "description": plan.description,
            "folds": plan.folds_per_repeat,
            "training": training,
        }
    )


def shift_records(training: Dataset, test: Dataset) -> list[Shift]:
    """The features that moved, by each case's mean. Classes are compared with themselves."""
    both = (training, test.select(training.features))
    values = pd.concat(
        [pd.DataFrame(data.X).groupby(data.cohort.case).mean() for data in both], ignore_index=True
    )
    is_test = np.arange(len(values)) >= len(training.cohort.label)
    label = np.concatenate([data.cohort.label for data in both])
    group = label if training.target.nouns else np.zeros(len(label))
    subjects = len(training.subject_ids), len(test.subject_ids)
    moved = shifts(values.set_axis(training.features, axis=1), is_test, group, subjects)
    return list(map(Shift.model_validate, moved.to_dict("records")))


def entry_records(
    entries: list[Entry], study: Study, plan: PlanRecord, compute: Compute
) -> list[EntryRecord]:
    """A record for each entry, with no results yet."""
    datasets = [study.data, study.test] if study.test and plan.training else [study.data]
    # An entry's key holds only the features that it reads, so a change to other columns costs it no fit.
    seen = {
        features: [data.select(features).fingerprint for data in datasets]
        for features in {entry.features for entry in entries}
    }
    splits = "" if plan.training else plan.id
    return [_entry_record(entry, study, [seen[entry.features], splits], compute) for entry in entries]


def _entry_record(entry: Entry, study: Study, data_and_splits: Any, compute: Compute) -> EntryRecord:
    backend, device = (compute.backend, compute.device) if entry.uses_trainer else (None, "cpu")
    versions = software.own_versions() | software.libraries(entry, compute.backend)
    *steps, model = (_component_record(component, entry) for component in entry.components)
    return EntryRecord(
        name=entry.name,
        key=digest([data_and_splits, entry.digest, study.recipe.seed, software.own_code(), versions, device]),
        role=entry.role,
        named_primary="before" if entry.name == study.primary else "no",
        feature_sets=list(entry.feature_sets),
        tasks=[task.name for task in entry.tasks],
        features=list(entry.features),
        steps=steps,
        model=model,
        recipe_name=study.name,
        recipe=entry_recipe(entry, study),
        not_runnable=why_not_runnable(entry, study),
        versions=versions,
        backend=backend,
        device=device,
        started=time.time(),
    )


def imported_record(imported: Imported, study: Study) -> EntryRecord:
    """The name says that it was imported, so that no table, plot or export can show it without that mark."""
    predictions = short_hash([fold.probability for fold in imported.folds.values()])
    return EntryRecord(
        name=f"{imported.name} (imported)",
        key=digest([(study.test or study.data).fingerprint, predictions, imported.record.model_dump()]),
        imported=imported.record,
        steps=[],
        model=ComponentRecord(name=imported.name, label=imported.name, parameters={}, user_code=predictions),
        recipe_name=study.name,
        recipe=setting_recipe(study),
        not_runnable="its predictions were made outside pdbench",
        versions={},
        device=None,
        started=time.time(),
        folds=imported.folds,
    )


def _component_record(component: Component, entry: Entry) -> ComponentRecord:
    known = entry.role == "covariates" or is_built_in(component)
    return ComponentRecord(
        name=component.name,
        label=component.label,
        parameters=plain(component.estimator.get_params(deep=False)),
        sampler=component.is_sampler,
        regressor=regressor_name(component.estimator),
        searched={name: str(span) for name, span in component.space.items()},
        paper=component.paper,
        user_code="" if known else component.identity.digest[:16],
    )
