"""From a call's recipes to studies, and to their results. scikit-learn is imported only when it is needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdbench.errors import InputError
from pdbench.evaluation import pool
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.execution import Execution
from pdbench.runtime.imports import uncollected
from pdbench.store.current import merged
from pdbench.store.records import TableRecord

if TYPE_CHECKING:
    from pdbench.recipe.study import Study

Recipe = str | Path | Mapping[str, Any]


def studies(
    recipes: Sequence[Recipe], changes: Mapping[str, Any], execution: Execution, needs_models: bool = True
) -> list[Study]:
    """Each recipe, checked, with its data loaded."""
    with uncollected():
        from pdbench.recipe.study import study

    if len(recipes) == 1 and isinstance(recipes[0], list | tuple):
        recipes = recipes[0]
    if not recipes:
        raise InputError("name a recipe to run, such as hybrid_lstm_gru.")
    return [study(recipe, changes, needs_models, **execution.reading) for recipe in recipes]


def cross_validate(
    recipes: Sequence[Recipe], changes: Mapping[str, Any], execution: Execution, permutations: int
) -> list[TableRecord]:
    start_workers(execution)
    with uncollected():
        from pdbench.evaluation.preparation import plans, prepare
        from pdbench.evaluation.run import run

    return merged(
        [
            run(study, plan, execution, prepare(study, execution), permutations)
            for study, plan in plans(studies(recipes, changes, execution))
        ]
    )


def start_workers(execution: Execution) -> None:
    """Before this process imports scikit-learn, so that the workers import theirs meanwhile."""
    if execution.client is None:
        pool.start_early(Compute.choose(replace(execution, device="cpu"), networks=False))
