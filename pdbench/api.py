"""The Python API. Nothing here writes a file unless it is given a `results` folder."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from pdbench.errors import InputError, unknown
from pdbench.files import expanded
from pdbench.imports import uncollected
from pdbench.messages import say
from pdbench.recipe.overrides import with_dataset
from pdbench.report import Audit, Leaderboard
from pdbench.report.cleaning import confirm_deletion, deletion_table
from pdbench.store import RESULTS
from pdbench.store.cleaning import sweep
from pdbench.store.current import choose_audits, merged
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
        _unsaved_tables[:] = merged([*_unsaved_tables, *tables])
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
    results: str | Path | None = None, *, dataset: str | None = None, sort: str = "auc", all: bool = False
) -> Leaderboard:
    """Rank the results in a folder. By default: those in results/runs, and what `run` has not stored.

    `dataset` keeps one dataset's results, and `sort` names the column that orders the rows. `all` adds the
    superseded results, with the status "superseded" and a name that says how each differs from the current one.
    """
    store = _existing(results)
    tables, audits = (
        store.tables(superseded=all or (results is None and bool(_unsaved_tables))),
        store.audits(),
    )
    if results is None:
        tables, audits = merged([*tables, *_unsaved_tables]), choose_audits([*audits, *_unsaved_audits])
    for path in store.damaged:
        say(f"{path} is damaged, and is left out. Run its recipe again to replace it.")
    names = sorted({table.data.name for table in tables} | {one.dataset for one in audits})
    if dataset is not None:
        if names and dataset not in names:
            raise InputError(f"among these results, {unknown('dataset', dataset, names)}")
        tables = [table for table in tables if table.data.name == dataset]
        audits = [one for one in audits if one.dataset == dataset]
    return Leaderboard(tables, audits, sort=sort, all=all)


def clean(results: str | Path | None = None, *, yes: bool = False) -> pd.DataFrame:
    """Delete the superseded results in a folder, by default results/runs, after listing them and asking.

    `yes` deletes without asking. With no terminal to ask on, and no `yes`, nothing is deleted.

    Current results are never deleted, nor any in a table that a run is using. The settings of deleted results
    still count in the corrections, so no figure changes.

    Returns a row per superseded result: `dataset`, `plan`, `entry`, its `fits`, the `current_fits` of the entry
    that replaced it, and whether it was `deleted`.
    """
    store = _existing(results)
    found, busy = sweep(store)
    for folder in busy:
        say(f"{folder} is left alone: a run is using it, or it cannot be locked.")
    deleted = set()
    if found and (yes or confirm_deletion(deletion_table(found))):
        deleted = {item.paths[0] for item in sweep(store, found)[0]}
    return deletion_table(found).assign(
        deleted=pd.array([item.paths[0] in deleted for item in found], "bool")
    )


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


def _existing(results: str | Path | None) -> Store:
    """The store to read. Only the default folder may be missing, as it is before the first run."""
    folder = expanded(RESULTS if results is None else results)
    if not os.path.isdir(folder) and (folder != RESULTS or folder.exists()):  # noqa: PTH112 (it never raises)
        raise InputError(
            f"{folder}: there is no such folder. Name the folder that a run stored its results in."
        )
    return Store(folder)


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
    return merged(tables)


def _start_workers(jobs: int | None, client: Any) -> None:
    from pdbench.evaluation import pool
    from pdbench.evaluation.compute import Compute

    if client is None:
        pool.start_early(Compute.choose(jobs, "cpu", networks=False))
