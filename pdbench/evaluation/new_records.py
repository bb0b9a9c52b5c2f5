"""The records of what a result was made from, and the key under which it may be reused."""

import time

import pandas as pd

from pdbench.data import Dataset
from pdbench.evaluation import software
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.entry_recipe import entry_recipe, is_built_in, why_not_runnable
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.fitting.identity import plain
from pdbench.recipe.study import Study
from pdbench.runtime.hashing import digest
from pdbench.stats import COVARIATES
from pdbench.store.records import ComponentRecord, DataRecord, EntryRecord, PlanRecord, TableRecord


def table_record(study: Study, plan: PlanRecord, entries: list[Entry], compute: Compute) -> TableRecord:
    """The table of the study's entries under a plan, with no results yet."""
    records = [_entry_record(entry, study, plan, compute) for entry in entries]
    scored = study.test if study.test and plan.design == "external" else study.data
    return TableRecord(data=_data_record(scored), plan=plan, entries=records)


def _data_record(data: Dataset) -> DataRecord:
    return DataRecord(
        name=data.name,
        fingerprint=data.fingerprint,
        features=list(data.features),
        rows=data.source_rows.tolist(),
        subjects=data.subjects.tolist(),
        labels=data.y.tolist(),
        covariates={
            str(name): [None if pd.isna(value) else value for value in column.tolist()]
            for name, column in data.covariates.items()
        },
        missing=data.missing,
        notes=list(data.notes),
        card=dict(data.card),
    )


def _entry_record(entry: Entry, study: Study, plan: PlanRecord, compute: Compute) -> EntryRecord:
    backend, device = (compute.backend, compute.device) if entry.uses_trainer else (None, "cpu")
    versions = software.own_versions() | software.libraries(entry, compute.backend)
    *steps, model = (_component_record(part, entry) for part in entry.components)
    return EntryRecord(
        name=entry.name,
        key=digest(
            [
                study.data.fingerprint,
                plan.id,
                entry.digest,
                study.recipe.seed,
                software.own_code(),
                versions,
                device,
            ]
        ),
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


def _component_record(part: Component, entry: Entry) -> ComponentRecord:
    parameters = plain(part.estimator.get_params(deep=False))
    return ComponentRecord(
        name=part.name,
        label=part.label,
        parameters=parameters,
        sampler=part.is_sampler,
        searched={name: str(span) for name, span in part.space.items()},
        paper=part.paper,
        user_code="" if entry.name == COVARIATES or is_built_in(part) else part.identity.digest[:16],
    )
