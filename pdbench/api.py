"""The Python API. Nothing here writes a file unless it is given a `results` folder."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from pdbench.errors import InputError, unknown
from pdbench.imports import uncollected
from pdbench.messages import say
from pdbench.recipe.overrides import with_dataset
from pdbench.report import Audit, Leaderboard
from pdbench.store import RESULTS
from pdbench.store.folder import Store
from pdbench.store.records import AuditRecord, TableRecord

if TYPE_CHECKING:
    from pdbench.deploy.model import Model
    from pdbench.recipe.study import Study

Recipe = str | Path | Mapping[str, Any]

# What `run` and `audit` made without a folder, so that `leaderboard` can show it.
_unsaved_tables: list[TableRecord] = []
_unsaved_audits: list[AuditRecord] = []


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
    return Leaderboard(_run([recipe], {}, results, jobs, device, client, permutations, verbose))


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
        recipes, with_dataset(overrides, dataset), results, jobs, device, client, permutations, verbose
    )
    if results is None:
        _unsaved_tables[:] = _merged([*_unsaved_tables, *tables])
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
    _start_workers(jobs, client)
    with uncollected():
        from pdbench.evaluation import audit as auditing
        from pdbench.evaluation.preparation import prepare

    (study,) = _studies([recipe], with_dataset(overrides, dataset), results, jobs)
    record = auditing.audit(
        study, Store(results), prepare(study, results, jobs, device, client, verbose), verbose
    )
    if results is None:
        _unsaved_audits.append(record)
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
    _start_workers(jobs, None)
    with uncollected():
        from pdbench.deploy import training
        from pdbench.deploy.model import destination

    if output is not None:
        destination(output)
    (study,) = _studies([recipe], with_dataset(overrides, dataset), results, jobs)
    model = training.train(study, entry, results, jobs, device, verbose)
    if output is not None:
        model.save(output)
    return model


def leaderboard(
    results: str | Path | None = None, *, dataset: str | None = None, sort: str = "auc"
) -> Leaderboard:
    """Rank the results in a folder. By default: those in results/runs, and what `run` has not stored."""
    store = Store(RESULTS if results is None else results)
    tables, audits = store.tables(), store.audits()
    if results is None:
        tables = _merged([*tables, *_unsaved_tables])
        audits = list({(one.fingerprint, one.recipe): one for one in [*audits, *_unsaved_audits]}.values())
    for path in store.damaged:
        say(f"{path} is damaged, and is left out. Run its recipe again to replace it.")
    names = sorted({table.data.name for table in tables} | {one.dataset for one in audits})
    if dataset is not None:
        if names and dataset not in names:
            raise InputError(f"among these results, {unknown('dataset', dataset, names)}")
        tables = [table for table in tables if table.data.name == dataset]
        audits = [one for one in audits if one.dataset == dataset]
    return Leaderboard(tables, audits, sort=sort)


def entries(
    *recipes: Recipe, dataset: Any = None, overrides: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """What `run` would fit, with every check that it makes before fitting: a row per entry."""
    from pdbench.evaluation.folds import plan
    from pdbench.evaluation.size import too_large

    rows = []
    for study in _studies(recipes, with_dataset(overrides, dataset)):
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


def _studies(
    recipes: Sequence[Recipe],
    changes: Mapping[str, Any],
    results: str | Path | None = None,
    jobs: int | None = None,
) -> list[Study]:
    # Imported here, since it brings in scikit-learn, which reading results does not need.
    from pdbench.evaluation.preparation import load_study

    if len(recipes) == 1 and isinstance(recipes[0], list | tuple):
        recipes = recipes[0]
    if not recipes:
        raise InputError("name a recipe to run, such as hybrid_lstm_gru.")
    return [load_study(recipe, changes, results, jobs) for recipe in recipes]


def _run(
    recipes: Sequence[Recipe],
    changes: Mapping[str, Any],
    results: str | Path | None,
    jobs: int | None,
    device: str,
    client: Any,
    permutations: int,
    verbose: bool,
) -> list[TableRecord]:
    _start_workers(jobs, client)
    with uncollected():
        from pdbench.evaluation import run as running
        from pdbench.evaluation.preparation import plans, prepare

    tables = []
    for study, planned in plans(_studies(recipes, changes, results, jobs)):
        compute = prepare(study, results, jobs, device, client, verbose)
        tables.append(running.run(study, planned, Store(results), compute, permutations, verbose))
    return _merged(tables)


def _start_workers(jobs: int | None, client: Any) -> None:
    from pdbench.evaluation import pool
    from pdbench.evaluation.compute import Compute

    if client is None:
        pool.start_early(Compute.choose(jobs, "cpu", networks=False))


def _merged(tables: list[TableRecord]) -> list[TableRecord]:
    """One table for each data and plan. Of entries with the same name, the later stays."""
    merged: dict[tuple[str, ...], TableRecord] = {}
    for table in tables:
        key = (table.data.name, table.data.fingerprint, table.plan.id)
        both = [*merged[key].entries, *table.entries] if key in merged else table.entries
        merged[key] = table.model_copy(
            update={"entries": list({entry.name: entry for entry in both}.values())}
        )
    return list(merged.values())
