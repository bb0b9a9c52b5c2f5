"""Cross-validating a study."""

import numpy as np

from pdbench import stats
from pdbench.data import Dataset
from pdbench.errors import InputError, listed
from pdbench.evaluation import folds
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.execution import Execution
from pdbench.evaluation.new_records import table_record
from pdbench.evaluation.requests import FitRequest, fill
from pdbench.recipe.study import Study
from pdbench.stats.subjects import counted_means
from pdbench.store import layout
from pdbench.store.records import FoldResult, TableRecord

MOST_PERMUTATIONS = 10_000


def run(
    study: Study,
    planned: folds.Plan,
    execution: Execution,
    compute: Compute,
    permutations: int = 0,
) -> TableRecord:
    """Every entry's predictions on the planned folds. `permutations` adds refits on shuffled labels."""
    (plan, _), store = planned, execution.store
    if not 0 <= permutations <= MOST_PERMUTATIONS:
        raise InputError(f"permutations must be between 0 and {MOST_PERMUTATIONS:,}, not {permutations}.")
    if permutations and study.test:
        raise InputError("permutations test a cross-validated AUC. Leave them out for a recipe with `test`.")
    table = table_record(study, plan, study.entries, compute)
    with store.in_use(layout.table_folder(table)):
        store.open(table)
        _fit(study, planned, table, execution, compute, permutations)
        store.close(table)
    if names := store.superseded_by(table):
        execution.say(
            f"Other results of {listed(names)}, from other settings, code or versions, are kept in {store.root}. "
            "`pdbench leaderboard --all` shows them."
        )
    return table


def _fit(
    study: Study,
    planned: folds.Plan,
    table: TableRecord,
    execution: Execution,
    compute: Compute,
    permutations: int,
) -> None:
    """Give the table's entries their folds, and their AUCs on shuffled labels."""
    plan, own = planned
    shuffled = folds.permuted(study.data, plan, own, study.recipe.seed, permutations)
    pairs = list(zip(study.entries, table.entries, strict=True))
    requests = [FitRequest(entry, own, table, record) for entry, record in pairs]
    refits = [
        FitRequest(entry, shuffled, table, record, "permutations")
        for entry, record in pairs
        if shuffled and entry.name != stats.MAJORITY
    ]
    fill(requests + refits, study.data, execution, compute)
    for request in requests:
        request.record.folds = request.results
    for request in refits:
        results = list(request.results.values())
        if failure := next((result for result in results if result.error), None):
            cause = f"on shuffled labels, {failure.error}"
            result = request.record.folds["shuffled"] = FoldResult(repeat=own[0].repeat, fold=0, error=cause)
            execution.store.save(table, request.record, "folds", "shuffled", result)
            continue
        size = len(results) // permutations
        shuffles = (results[start : start + size] for start in range(0, len(results), size))
        request.record.permuted_aucs = [
            _auc(study.data, part, plan.design == "loso", request.entry.most_recordings) for part in shuffles
        ]


def _auc(data: Dataset, results: list[FoldResult], pooled: bool, most_recordings: int | None) -> float:
    probability = np.empty(len(data.y))
    label, fold = np.empty((2, len(data.subject_ids)), dtype=int)
    for result in results:
        probability[result.rows] = result.probability
        subjects = data.subject_index[result.rows]
        label[subjects], fold[subjects] = result.labels, result.fold
    return stats.auc(
        label, counted_means(data.subject_index, probability, most_recordings), None if pooled else fold
    )
