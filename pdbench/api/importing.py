"""Ranking predictions that were made outside pdbench."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from pdbench.api.parameters import with_shared_parameters
from pdbench.api.results import remember
from pdbench.api.studies import Recipe, start_workers, studies
from pdbench.evaluation.execution import Execution
from pdbench.recipe.overrides import with_dataset
from pdbench.report import Leaderboard
from pdbench.runtime.imports import uncollected


@with_shared_parameters
def score(
    recipe: Recipe,
    predictions: str | Path | pd.DataFrame,
    name: str,
    *,
    dataset: Any = None,
    overrides: Mapping[str, Any] | None = None,
    results: str | Path | None = None,
    jobs: int | None = None,
    device: str = "auto",
    client: Any = None,
    verbose: bool = True,
) -> Leaderboard:
    """Rank predictions that were made outside pdbench, beside the recipe's entries and the baselines.

    They must come from the folds that `pdbench.folds` gives for the recipe. pdbench checks that they cover every
    subject in every repeat and are valid numbers. It cannot see how they were trained, so they are marked as
    imported. The recipe needs no models; those that it has are run, or reused from `results`.

    Parameters
    ----------
    $recipe
    predictions : str, Path or DataFrame
        A table with the columns `repeat`, `subject` or `row`, and `probability` (of the positive class). Several
        classes need `probability_CLASS` for each, and a score `prediction`. With cases, `row` is needed. The
        columns `fold` and `label` are checked if they are there.
    name : str
        What to call them. The entry is shown as "NAME (imported)".
    $changes
    $execution
    $client

    Returns
    -------
    Leaderboard

    Examples
    --------
    >>> recipe = {"dataset": "oxford", "cv": {"repeats": 1}}
    >>> guesses = pdbench.folds(recipe).assign(probability=0.7)
    >>> score(recipe, guesses, "constant", verbose=False).table[["entry", "auc"]].values.tolist()
    [['majority', 0.5], ['constant (imported)', 0.5]]
    """
    execution = Execution(results, jobs, device, client, verbose)
    start_workers(execution)
    with uncollected():
        from pdbench.evaluation.fold_plans import FoldPlan
        from pdbench.evaluation.imported import read_imported
        from pdbench.evaluation.preparation import prepare
        from pdbench.evaluation.run import run

    (study,) = studies([recipe], with_dataset(overrides, dataset), execution, needs_models=False)
    plan = FoldPlan.of(study)
    imported = read_imported(predictions, name, study.test or study.data, plan)
    tables = [run(study, plan, execution, prepare(study, execution), imported=[imported])]
    if results is None:
        remember(tables)
    return Leaderboard(tables)
