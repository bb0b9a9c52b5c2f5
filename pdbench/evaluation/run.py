"""Cross-validating a study."""

from collections.abc import Sequence

from pdbench.errors import InputError, listed
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.execution import Execution
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.evaluation.imported import Imported
from pdbench.evaluation.new_records import (
    data_record,
    entry_records,
    imported_record,
    plan_record,
    shift_records,
)
from pdbench.evaluation.origin import origin
from pdbench.evaluation.permutations import permute
from pdbench.evaluation.requests import FitRequest, fill
from pdbench.recipe.study import Study
from pdbench.store import layout
from pdbench.store.history import other_settings, settle_primary
from pdbench.store.records import TableRecord
from pdbench.store.versions import replaces

MOST_PERMUTATIONS = 10_000


def run(
    study: Study,
    plan: FoldPlan,
    execution: Execution,
    compute: Compute,
    permutations: int = 0,
    imported: Sequence[Imported] = (),
) -> TableRecord:
    """Every entry's predictions, and those imported. `permutations` adds refits on shuffled labels."""
    if not 0 <= permutations <= MOST_PERMUTATIONS:
        raise InputError(f"permutations must be between 0 and {MOST_PERMUTATIONS:,}, not {permutations}.")
    if permutations and not plan.design.cross_validated:
        raise InputError("permutations test a cross-validated AUC. Leave them out for a recipe with `test`.")
    if permutations and plan.cohort.has_cases:
        raise InputError(
            "permutations shuffle one label for each subject, and here a subject has several cases. Leave them out: "
            "the leaderboard's tests allow for cases."
        )
    store, table = execution.store, _empty_table(study, plan, execution)
    table.entries = entry_records(study.entries, study, table.plan, compute)
    made_elsewhere = [imported_record(predictions, study) for predictions in imported]
    table.entries += made_elsewhere
    with store.in_use(layout.table_folder(table)):
        settle_primary(store, table)
        store.open(table)
        for record in made_elsewhere:
            for name, result in record.folds.items():
                store.save(table, record, "folds", name, result)
        folds = plan.folds()
        requests = [
            FitRequest(entry, folds, table, record)
            for entry, record in zip(study.entries, table.entries, strict=False)
        ]
        fill(requests, study.data, execution, compute)
        for request in requests:
            request.record.folds = request.results
        if permutations:
            untested = len(other_settings(store, table)) + len(imported)
            permute(requests, study.data, plan, permutations, execution, compute, untested)
        others = store.close(table)
    _mention_other_results(table, others, execution)
    return table


def _empty_table(study: Study, plan: FoldPlan, execution: Execution) -> TableRecord:
    data = data_record(study.data, origin(study.data, execution.results))
    if study.test is None:
        return TableRecord(data=data, plan=plan_record(plan))
    test = data_record(study.test, origin(study.test, execution.results))
    record = plan_record(plan, training=data)
    record.shifts = shift_records(study.data, study.test)
    return TableRecord(data=test, plan=record)


def _mention_other_results(table: TableRecord, others: list[TableRecord], execution: Execution) -> None:
    store, data = execution.store, table.data
    if names := store.superseded_by(table):
        execution.say(
            f"Other results of {listed(names)}, from other settings, code or versions, are kept in {store.root}. "
            "`pdbench leaderboard --all` shows them."
        )
    alike = [other.data for other in others if other.plan.id == table.plan.id]
    if any(replaces(data, other) for other in alike):
        execution.say(
            f"{data.name} has changed, so its earlier results are superseded. `pdbench leaderboard --all` shows them."
        )
    elif any(other.cohort.key == data.cohort.key for other in alike):
        execution.say(
            "Other data of the same subjects has results too. `pdbench leaderboard` ranks them together."
        )
