"""From what the caller asked for to a study, and the machine to run it on."""

from dataclasses import replace

from pdbench.data.download import cache_folder
from pdbench.errors import InputError, counted
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.execution import Execution
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.evaluation.size import cautions
from pdbench.recipe.study import Study


def plans(studies: list[Study]) -> list[tuple[Study, FoldPlan]]:
    """Each study with its folds. A fault in the last must not wait for the first to finish."""
    planned = [(study, FoldPlan.of(study)) for study in studies]
    named: dict[tuple[str, ...], tuple[str, int]] = {}
    for study, plan in planned:
        scored = study.test or study.data
        for entry in study.entries:
            settings = (entry.digest, study.recipe.seed)
            if named.setdefault((scored.fingerprint, plan.id, entry.name), settings) != settings:
                raise InputError(
                    f"{study.name}: its {entry.name} differs from the one of that name in an earlier recipe, and "
                    "a table shows one entry of each name. Give one of them a `name`, or the recipes the same seed."
                )
    return planned


def prepare(study: Study, execution: Execution) -> Compute:
    """Settle where the study runs, and tell the user what they should know before it does."""
    networks = any(entry.uses_trainer for entry in study.entries)
    compute, data = Compute.choose(execution, networks), study.data
    where = f"; networks on {compute.backend}, {compute.device}" if networks else ""
    size = f"{len(data.y):,} recordings of {len(data.subject_ids):,} subjects"
    execution.say(f"{counted(len(study.entries), 'entry', 'entries')} on {data.name}: {size}{where}.")
    for note in (*data.notes, *(study.test.notes if study.test else ())):
        execution.say(note)
    for name, caution in cautions(study.entries, data).items():
        if caution:
            execution.say(f"{name}: {caution}")
    # Not beside the results: those are passed on, and a compiled program is code.
    compiled = None if execution.results is None else cache_folder() / "compiled"
    return replace(compute, timeout=study.recipe.timeout, compiled=compiled)
