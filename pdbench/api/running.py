"""The functions that fit models."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from pdbench.api.results import unsaved_audits, unsaved_tables
from pdbench.errors import InputError
from pdbench.evaluation import pool
from pdbench.evaluation.compute import Compute
from pdbench.evaluation.execution import Execution
from pdbench.recipe.overrides import with_dataset
from pdbench.report import Audit, Leaderboard
from pdbench.runtime.imports import uncollected
from pdbench.store.current import merged
from pdbench.store.records import TableRecord

if TYPE_CHECKING:
    from pdbench.deploy.model import Model
    from pdbench.recipe.study import Study

Recipe = str | Path | Mapping[str, Any]


def compare(
    data: Any,
    models: Sequence[Any],
    steps: Sequence[Any] = (),
    *,
    cv: int | str | Mapping[str, Any] | None = None,
    test: Any = None,
    tune: bool | int | Mapping[str, Any] | None = None,
    summarize: bool = False,
    threshold: str | Mapping[str, float] | None = None,
    calibrate: bool = False,
    timeout: float | None = None,
    seed: int = 0,
    permutations: int = 0,
    results: str | Path | None = None,
    jobs: int | None = None,
    device: str = "auto",
    client: Any = None,
    verbose: bool = True,
    **settings: Any,
) -> Leaderboard:
    """Cross-validate each model after the steps, by subject.

    `data` is anything that `load` takes, with its `settings`. Steps and models are written as in a recipe, or
    are estimators; `{"my name": estimator}` names one. The other arguments are those of a recipe and of `run`.

    >>> board = compare("oxford", ["logistic", {"knn": {"n_neighbors": 3}}], ["minmax"], verbose=False)
    >>> sorted(board.table["entry"])
    ['majority', 'minmax+knn(n_neighbors=3)', 'minmax+logistic']
    """
    recipe = {
        "dataset": {"path": data, **settings} if settings else data,
        "test": test,
        "steps": steps,
        "models": models,
        "cv": cv,
    }
    recipe |= {
        "threshold": threshold,
        "calibrate": calibrate,
        "tune": tune,
        "summarize": summarize,
        "timeout": timeout,
        "seed": seed,
    }
    return Leaderboard(_run([recipe], {}, Execution(results, jobs, device, client, verbose), permutations))


def run(
    *recipes: Recipe,
    dataset: Any = None,
    overrides: Mapping[str, Any] | None = None,
    permutations: int = 0,
    results: str | Path | None = None,
    jobs: int | None = None,
    device: str = "auto",
    client: Any = None,
    verbose: bool = True,
) -> Leaderboard:
    """Cross-validate every entry of the recipes: files, shipped names or mappings.

    `overrides` changes values, as in `{"cv.repeats": 2}`. With `results`, each finished fold is stored in that
    folder and reused. `client` is a Dask client, or a scheduler's address, to run on.
    A failed entry does not raise: it is in the leaderboard's `failed`.
    """
    tables = _run(
        recipes,
        with_dataset(overrides, dataset),
        Execution(results, jobs, device, client, verbose),
        permutations,
    )
    if results is None:
        unsaved_tables[:] = merged([*unsaved_tables, *tables])
    return Leaderboard(tables)


def auto(
    data: Any,
    *,
    deep: bool = False,
    results: str | Path | None = None,
    jobs: int | None = None,
    device: str = "auto",
    client: Any = None,
    verbose: bool = True,
    **settings: Any,
) -> Leaderboard:
    """Compare the baselines, the classical families and the model `auto`, and with `deep` the networks."""
    from pdbench.recipe.automatic import automatic

    return run(
        automatic(data, settings, deep),
        results=results,
        jobs=jobs,
        device=device,
        client=client,
        verbose=verbose,
    )


def audit(
    recipe: Recipe,
    *,
    dataset: Any = None,
    overrides: Mapping[str, Any] | None = None,
    results: str | Path | None = None,
    jobs: int | None = None,
    device: str = "auto",
    client: Any = None,
    verbose: bool = True,
) -> Audit:
    """Set a paper's claims beside its protocol rerun, and beside the same entries on unseen subjects."""
    execution = Execution(results, jobs, device, client, verbose)
    _start_workers(execution)
    with uncollected():
        from pdbench.evaluation import audit as auditing
        from pdbench.evaluation.preparation import prepare

    (study,) = studies([recipe], with_dataset(overrides, dataset), execution)
    record = auditing.audit(study, execution, prepare(study, execution))
    if results is None:
        unsaved_audits.append(record)
    return Audit(record)


def train(
    recipe: Recipe,
    output: str | os.PathLike[str] | None = None,
    *,
    entry: str | None = None,
    dataset: Any = None,
    overrides: Mapping[str, Any] | None = None,
    results: str | Path | None = None,
    jobs: int | None = None,
    device: str = "auto",
    verbose: bool = True,
) -> Model:
    """Fit one entry on all subjects: the one named, else the recipe's only one, else its leader.

    The card's scores come from `results`, where whatever is missing is run first; without a folder, all is run
    and nothing stored. The model is written only if `output` is given. The other arguments are those of `run`.
    """
    execution = Execution(results, jobs, device, verbose=verbose)
    _start_workers(execution)
    with uncollected():
        from pdbench.deploy import training
        from pdbench.deploy.model import destination

    if output is not None:
        destination(output)
    (study,) = studies([recipe], with_dataset(overrides, dataset), execution)
    model = training.train(study, entry, execution)
    if output is not None:
        model.save(output)
    return model


def entries(
    *recipes: Recipe, dataset: Any = None, overrides: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """What `run` would fit, with every check that it makes before fitting: a row per entry."""
    from pdbench.evaluation.folds import plan
    from pdbench.evaluation.size import too_large

    rows = []
    for study in studies(recipes, with_dataset(overrides, dataset), Execution()):
        record, folds = plan(study)
        where = {
            "recipe": study.name,
            "dataset": study.data.name,
            "plan": record.description,
            "fits": len(folds),
        }
        rows += [
            {"entry": entry.name, **where, "caution": too_large(entry, study.data)} for entry in study.entries
        ]
    return pd.DataFrame(rows)


def studies(recipes: Sequence[Recipe], changes: Mapping[str, Any], execution: Execution) -> list[Study]:
    """Each recipe, checked, with its data loaded."""
    with uncollected():
        from pdbench.recipe.study import study

    if len(recipes) == 1 and isinstance(recipes[0], list | tuple):
        recipes = recipes[0]
    if not recipes:
        raise InputError("name a recipe to run, such as hybrid_lstm_gru.")
    return [study(recipe, changes, **execution.reading) for recipe in recipes]


def _run(
    recipes: Sequence[Recipe], changes: Mapping[str, Any], execution: Execution, permutations: int
) -> list[TableRecord]:
    _start_workers(execution)
    with uncollected():
        from pdbench.evaluation import run as running
        from pdbench.evaluation.preparation import plans, prepare

    return merged(
        [
            running.run(study, plan, execution, prepare(study, execution), permutations)
            for study, plan in plans(studies(recipes, changes, execution))
        ]
    )


def _start_workers(execution: Execution) -> None:
    """Before this process imports scikit-learn, so that the workers import theirs meanwhile."""
    if execution.client is None:
        pool.start_early(Compute.choose(replace(execution, device="cpu"), networks=False))
