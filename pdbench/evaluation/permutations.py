"""Refitting a study's entries on shuffled labels, until the permutation test's answer is clear."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pdbench.data import Dataset
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.execution import Execution
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.evaluation.requests import FitRequest, fill
from pdbench.stats.means import counted_means
from pdbench.stats.permutations import is_clear, looks, step_down
from pdbench.stats.significance import ALPHA
from pdbench.store.records import FoldResult


def permute(
    fitted: Sequence[FitRequest],
    data: Dataset,
    plan: FoldPlan,
    most: int,
    execution: Execution,
    compute: Compute,
    untested: int = 0,
) -> None:
    """Give each fitted entry its AUCs on at most `most` shuffles. `untested` more entries share the test's level."""
    repeat = next(iter(plan.assignments))
    real = {}
    for request in fitted:
        results = [result for result in request.results.values() if result.repeat == repeat]
        if request.entry.role != "chance" and not any(result.error for result in results):
            real[request] = _concordance(data, results, plan, request)
            # A stored list is kept, at the end of the run, if it is longer than the new one.
            request.record.permuted_aucs = []
    shuffled, done = plan.shuffled_folds(most), 0
    size = len(shuffled) // most
    for count in looks(most):
        folds = shuffled[done * size : count * size]
        refits = {
            request: FitRequest(request.entry, folds, request.table, request.record, "permutations")
            for request in real
        }
        fill(list(refits.values()), data, execution, compute)
        for request, refit in refits.items():
            results = list(refit.results.values())
            if failure := next((result for result in results if result.error), None):
                _record_failure(request, failure, repeat, execution)
                del real[request]
                continue
            shuffles = (results[start : start + size] for start in range(0, len(results), size))
            request.record.permuted_aucs += [
                _concordance(data, shuffle, plan, request) for shuffle in shuffles
            ]
        done = count
        if count < most and _all_clear(real, count, untested):
            execution.say(f"The permutation test is clear after {count} of at most {most:,} shuffles.")
            return


def _all_clear(real: dict[FitRequest, float], shuffles: int, untested: int) -> bool:
    """Whether it is clear for every candidate on which side of 5% its corrected p-value lies."""
    candidates = [request for request in real if request.entry.role == "candidate"]
    if not candidates:
        return True
    permuted = np.array([request.record.permuted_aucs for request in candidates])
    p_values = step_down(np.array([real[request] for request in candidates]), permuted)
    level = ALPHA * len(candidates) / (len(candidates) + untested)
    return all(np.isnan(p) or is_clear(p, shuffles, level) for p in p_values)


def _record_failure(request: FitRequest, failure: FoldResult, repeat: int, execution: Execution) -> None:
    result = FoldResult(repeat=repeat, fold=0, error=f"on shuffled labels, {failure.error}")
    request.record.folds["shuffled"], request.record.permuted_aucs = result, []
    execution.store.save(request.table, request.record, "folds", "shuffled", result)


def _concordance(data: Dataset, results: list[FoldResult], plan: FoldPlan, request: FitRequest) -> float:
    """The score of one pass over the subjects, on the labels that it was fitted and tested with."""
    order = np.argsort(np.concatenate([result.rows for result in results]))
    prediction, label, fold = (
        np.concatenate(values)[order]
        for values in (
            [result.probability for result in results],
            [result.labels or data.y[result.rows] for result in results],
            [np.full(len(result.rows), result.fold) for result in results],
        )
    )
    recording = data.cohort.one_recording
    by_subject = counted_means(data.subject_index, prediction, request.entry.most_recordings)
    within = fold[recording] if plan.design.pairs_within_folds else None
    return data.target.concordance(replace(data.cohort, label=label[recording]), by_subject, within)
