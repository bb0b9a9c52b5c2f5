"""The functions that fit models."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdbench.api.parameters import with_shared_parameters
from pdbench.api.results import remember, unsaved_audits
from pdbench.api.studies import Recipe, cross_validate, start_workers, studies
from pdbench.evaluation.execution import Execution
from pdbench.recipe.overrides import with_dataset
from pdbench.report import Audit, Leaderboard
from pdbench.runtime.imports import uncollected

if TYPE_CHECKING:
    from pdbench.deploy.model import Model


@with_shared_parameters
def compare(
    data: Any,
    models: Sequence[Any],
    steps: Sequence[Any] = (),
    *,
    features: Any = None,
    tasks: Any = None,
    primary: str | None = None,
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
    """Cross-validate each model after the steps, by subject, and rank them beside the baselines.

    Parameters
    ----------
    $data
    models : list
        Each is a name such as "svm", a name with parameters such as `{"knn": {"n_neighbors": 3}}`, a
        scikit-learn classifier, or `{"my name": classifier}`. `pdbench list models` gives the names.
    steps : list, optional
        What is done before every model, in order, and fitted on training subjects only. They are written like
        models. `{"one_of": ["none", "smote"]}` tries each choice.
    features : str, list or dict, optional
        The feature sets to use: a name, a list of sets to use together, or choices, as in
        `{"one_of": ["jitter", "mfcc", ["jitter", "mfcc"]]}`. By default, all columns. The setting
        `feature_sets` names the sets. For a folder of recordings they are the extractors.
    tasks : str, list or dict, optional
        The tasks to use, written as `features` is. Each gets its own fit. By default, all. The setting `task`
        names their column.
    primary : str, optional
        The one entry that you name before seeing any result, or its model's name. It is tested first, and pays
        little for the number of other entries.
    cv : int, "loso" or dict, optional
        The number of subject folds, "loso" for the smallest folds that hold both classes, or a dict with
        `folds`, `repeats` or `file`.
        By default 5 folds, repeated 5 times.
    test : str, Path, DataFrame, Dataset or dict, optional
        Other people to test on. Each entry is then fitted once, on all of `data`.
    tune : bool, int or dict, optional
        Search each method's parameters on inner subject folds: True, the number of trials, or a dict with
        `trials`, `timeout` and `defaults`.
    summarize : bool, default False
        Model each subject's mean and spread instead of their single recordings.
    threshold : "balanced" or dict, optional
        Choose the decision threshold on inner folds: for balanced accuracy, or as in `{"sensitivity": 0.9}`.
        By default it is 0.5.
    calibrate : bool, default False
        Pass the probabilities through a sigmoid that is fitted on inner folds.
    timeout : float, optional
        The seconds that one fit may take before its entry fails.
    seed : int, default 0
        Decides the folds and all else that is random.
    $permutations
    $execution
    $client
    $settings

    Returns
    -------
    Leaderboard
        A model that fails raises no error: it is in the leaderboard's `failed`.

    Examples
    --------
    >>> board = compare("oxford", ["logistic", {"knn": {"n_neighbors": 3}}], ["minmax"], verbose=False)
    >>> sorted(board.table["entry"])
    ['majority', 'minmax+knn(n_neighbors=3)', 'minmax+logistic']
    """
    recipe = {
        "dataset": {"path": data, **settings} if settings else data,
        "test": test,
        "features": features,
        "tasks": tasks,
        "primary": primary,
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
    return Leaderboard(
        cross_validate([recipe], {}, Execution(results, jobs, device, client, verbose), permutations)
    )


@with_shared_parameters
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
    """Cross-validate every entry of the recipes by subject, and rank them beside the baselines.

    Parameters
    ----------
    $recipes
    $changes
    $permutations
    $execution
    $client

    Returns
    -------
    Leaderboard
        An entry that fails raises no error: it is in the leaderboard's `failed`.

    Examples
    --------
    >>> board = run({"dataset": "oxford", "models": ["knn"]}, overrides={"cv.repeats": 2}, verbose=False)
    >>> board.table["repeats"].tolist()
    [2, 2]
    """
    tables = cross_validate(
        recipes,
        with_dataset(overrides, dataset),
        Execution(results, jobs, device, client, verbose),
        permutations,
    )
    if results is None:
        remember(tables)
    return Leaderboard(tables)


@with_shared_parameters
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
    """Compare the baselines, the classical families and the model `auto`, with no recipe.

    Parameters
    ----------
    $data
    deep : bool, default False
        Also train networks.
    $execution
    $client
    $settings

    Returns
    -------
    Leaderboard
    """
    from pdbench.recipe.automatic import automatic

    return run(
        automatic(data, settings, deep, cache=results is not None, jobs=jobs),
        results=results,
        jobs=jobs,
        device=device,
        client=client,
        verbose=verbose,
    )


@with_shared_parameters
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
    """Set a paper's claims beside its protocol rerun, and beside the same entries on unseen subjects.

    The paper's protocols let a model hear its test speakers. Their scores never reach a leaderboard.

    Parameters
    ----------
    $recipe
    $changes
    $execution
    $client

    Returns
    -------
    Audit

    Examples
    --------
    >>> outcome = audit({"dataset": "oxford", "steps": ["minmax"], "models": ["knn"]}, verbose=False)
    >>> auc = outcome.table.query("entry == 'minmax+knn'").set_index("protocol")["auc"]
    >>> bool(auc["rows"] > auc["subjects"])
    True
    """
    execution = Execution(results, jobs, device, client, verbose)
    start_workers(execution)
    with uncollected():
        from pdbench.evaluation import audit as auditing
        from pdbench.evaluation.preparation import prepare

    (study,) = studies([recipe], with_dataset(overrides, dataset), execution)
    record = auditing.audit(study, execution, prepare(study, execution))
    if results is None:
        unsaved_audits.append(record)
    return Audit(record)


@with_shared_parameters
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
    """Fit one entry on all subjects, and describe it with its scores on unseen subjects.

    The scores come from `results`, where whatever is missing is run first.

    Parameters
    ----------
    $recipe
    output : str or Path, optional
        Where to write the model. By default it is only returned.
    entry : str, optional
        The entry's name, or its model's. By default, the recipe's only entry, or else its best.
    $changes
    $execution

    Returns
    -------
    Model
        With `predict`, `save` and a `card`. It is for research, not diagnosis.

    Examples
    --------
    >>> model = train({"dataset": "oxford", "steps": ["standard"], "models": ["logistic"]}, verbose=False)
    >>> len(model.predict("oxford").subjects)
    32
    """
    execution = Execution(results, jobs, device, verbose=verbose)
    start_workers(execution)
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
