"""Auditing a study: the same entries under the papers' protocols and on unseen subjects."""

import math
import time
from dataclasses import replace

import numpy as np

from pdbench.errors import InputError, joined
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.entry_recipe import is_built_in
from pdbench.evaluation.execution import Execution
from pdbench.evaluation.folds import Fold
from pdbench.evaluation.new_records import data_record, entry_records
from pdbench.evaluation.protocols import audit_splits
from pdbench.evaluation.requests import FitRequest, fill
from pdbench.fitting.entry import Entry
from pdbench.recipe.study import Study
from pdbench.runtime.hashing import short_hash
from pdbench.store import layout
from pdbench.store.differences import facts
from pdbench.store.records import (
    AuditClaim,
    AuditRecord,
    AuditScore,
    EntryRecord,
    FoldResult,
    PlanRecord,
    Protocol,
    TableRecord,
)
from pdbench.targets import Target

PROTOCOLS: tuple[Protocol, ...] = ("resampled_first", "rows", "shuffled_labels", "subjects")


def audit(study: Study, execution: Execution, compute: Compute) -> AuditRecord:
    """Score each entry per recording under each protocol, with the paper's test share."""
    data, store = study.data, execution.store
    if data.most_folds < 2:
        raise InputError(
            f"{data.name}: an audit needs {data.target.fold_needs} among both its training and its test subjects. "
            f"{data.target.limit_on_folds(data.cohort, data.name)}."
        )
    _check_metrics(study)
    with store.in_use(layout.audit_folder(data.name, data.fingerprint)):
        result = _audit(study, execution, compute)
        result.key = short_hash(result.model_dump(mode="json"))
        result.started = time.time()
        store.save_audit(result)
    return result


def _audit(study: Study, execution: Execution, compute: Compute) -> AuditRecord:
    paper, data, store = study.recipe.paper, study.data, execution.store
    no_voice = _without_voice(study)
    entries = [entry for entry in study.entries if entry.role == "candidate"]
    entries += [*no_voice, *(entry for entry in study.entries if entry.role == "chance")]
    # Only classes can be resampled. For them, an entry without a sampler gets the scores of its row split.
    resampled = data.target.nouns or any(claim.protocol == "resampled_first" for _, claim in study.claims)
    protocols = PROTOCOLS if resampled else PROTOCOLS[1:]
    requests: dict[tuple[str, Protocol], FitRequest] = {}
    tables = []
    for protocol in protocols:
        # Without a sampler, resampling first is the same as splitting rows.
        audited = [entry for entry in entries if protocol != "resampled_first" or _through_sampler(entry)]
        name = f"{protocol}-{paper.test_share}-seed-{study.recipe.seed}"
        plan = PlanRecord(id=name, design="audit", description=name, folds=1)
        table = TableRecord(
            data=data_record(data), plan=plan, entries=entry_records(audited, study, plan, compute)
        )
        store.open(table)
        tables.append(table)
        shared: dict[tuple[str, ...], list[Fold]] = {}
        for entry, record in zip(audited, table.entries, strict=True):
            count = _through_sampler(entry) if protocol == "resampled_first" else 0
            first = replace(entry, steps=entry.steps[:count]) if count else None
            key = tuple(step.identity.digest for step in entry.steps[:count])
            if key not in shared:
                shared[key] = audit_splits(
                    data, protocol, paper.test_share, paper.splits, study.recipe.seed, first
                )
            requests[entry.name, protocol] = FitRequest(
                replace(entry, steps=entry.steps[count:]), shared[key], table, record
            )
    if study.test:
        execution.say(f"An audit splits {data.name} itself, and does not use the recipe's test.")
    fill(list(requests.values()), data, execution, compute)
    for request in requests.values():
        request.record.folds = request.results
    for table in tables:
        store.close(table)
    return AuditRecord(
        recipe=study.name,
        dataset=data.name,
        fingerprint=data.fingerprint,
        paper=paper.citation,
        same_data=study.claimed_dataset == data.name,
        metric=paper.metric or data.target.usual_metric,
        target=data.target.name,
        no_voice={entry.name: list(data.covariates.columns) for entry in no_voice},
        test_share=paper.test_share,
        claims=[
            AuditClaim(entry=name, **claim.model_dump(exclude={"steps", "model"}))
            for name, claim in study.claims
        ],
        scores=[
            _score(
                entry.name,
                protocol,
                data.target,
                requests.get((entry.name, protocol), requests[entry.name, "rows"]),
            )
            for entry in entries
            for protocol in protocols
        ],
        facts=_facts([request.record for request in requests.values()]),
        folders=[
            layout.entry_folder(request.table, request.record).as_posix() for request in requests.values()
        ],
    )


def _check_metrics(study: Study) -> None:
    paper, target = study.recipe.paper, study.data.target
    named: list[tuple[tuple[str | int, ...], str | None]] = [(("metric",), paper.metric)]
    named += [
        (("claims", index), metric) for index, claim in enumerate(paper.claims) for metric in claim.scores
    ]
    for place, metric in named:
        if metric and metric not in target.scoring.metrics:
            raise study.document.error(
                ("paper", *place),
                f"{study.data.name} has a {target.name} target, which has no {metric}. "
                f"Its metrics are {joined(target.scoring.metrics)}.",
            )


def _without_voice(study: Study) -> list[Entry]:
    """The recipe's own model on the covariates alone; nothing if there are no covariates.

    A linear model cannot tell who is speaking from their age and sex, but a forest can. The model is the first with a
    claim, or else the first. Networks and the user's own estimators may depend on the features' shape, so with only
    those, the leaderboard's linear model stands in.
    """
    claimed = {name for name, _ in study.claims}
    models = [
        entry.model
        for entry in sorted(study.entries, key=lambda entry: entry.name not in claimed)
        if entry.role == "candidate" and is_built_in(entry.model)
        if not (entry.uses_trainer or entry.model.space or entry.model.tunes_itself)
    ]
    return [
        replace(baseline, name=f"no voice: {model.label}", model=model)
        for baseline in study.entries
        if baseline.inputs == "covariates"
        for model in [*models, baseline.model][:1]
    ]


def _facts(entries: list[EntryRecord]) -> dict[str, str]:
    """Each fact about the entries, with the values that it has among them."""
    values: dict[str, dict[str, None]] = {}
    for entry in entries:
        if entry.role == "candidate":
            for key, value in facts(entry).items():
                values.setdefault(key, {})[value] = None
    return {key: "/".join(found) for key, found in values.items()}


def _through_sampler(entry: Entry) -> int:
    """How many of the entry's steps it takes to reach its last sampler."""
    if entry.inputs != "features":  # summaries are subjects, and recordings pass through no step
        return 0
    return max((count for count, step in enumerate(entry.steps, start=1) if step.is_sampler), default=0)


def _score(entry: str, protocol: Protocol, target: Target, request: FitRequest) -> AuditScore:
    results = list(request.results.values())
    if error := next((result.error for result in results if result.error), None):
        return AuditScore(entry=entry, protocol=protocol, error=error)
    return AuditScore(entry=entry, protocol=protocol, splits=[_metrics(result, target) for result in results])


def _metrics(result: FoldResult, target: Target) -> dict[str, float | None]:
    scores = target.scores(np.array(result.labels), np.array(result.probability), result.threshold)
    return {name: None if math.isnan(value) else value for name, value in scores.items()}
