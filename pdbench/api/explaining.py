"""Questions about one model: what it relies on, how it grows with more subjects, and how it does at other sites."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdbench.api.parameters import with_shared_parameters
from pdbench.api.results import remember, unsaved_tables
from pdbench.api.studies import Recipe, start_workers, studies
from pdbench.errors import InputError, TrainingError
from pdbench.evaluation.execution import Execution
from pdbench.ranking.groups import rankings
from pdbench.ranking.table import Ranking
from pdbench.recipe.overrides import with_dataset
from pdbench.report.explanation import Explanation
from pdbench.report.learning_curve import LearningCurve
from pdbench.report.site_matrix import SiteMatrix
from pdbench.runtime.imports import uncollected

if TYPE_CHECKING:
    from pdbench.evaluation.analysis import ScoredEntry
    from pdbench.fitting.entry import Entry
    from pdbench.recipe.study import Study
    from pdbench.store.analyses import AnyAnalysis


@with_shared_parameters
def explain(
    recipe: Recipe,
    *,
    entry: str | None = None,
    dataset: Any = None,
    overrides: Mapping[str, Any] | None = None,
    results: str | Path | None = None,
    jobs: int | None = None,
    device: str = "auto",
    client: Any = None,
    verbose: bool = True,
) -> Explanation:
    """Measure which features and feature sets a model relies on, on subjects that it was not trained on.

    A feature's importance is the fall in the AUC or concordance when its values are shuffled between the subjects
    of each test fold. Near-duplicate features are shuffled together. Reliance is not cause.

    Parameters
    ----------
    $recipe
    $entry
    $changes
    $execution
    $client

    Returns
    -------
    Explanation
        With a `table`, a `verdict` and a `plot`. If the model fails, a RuntimeError gives the cause.

    Examples
    --------
    >>> result = explain({"dataset": "oxford", "steps": ["standard"], "models": ["logistic"]}, verbose=False)
    >>> list(result.table.columns[:4]), int(result.table["size"].sum())
    (['feature', 'importance', 'low', 'high'], 22)
    """
    execution = Execution(results, jobs, device, client, verbose)
    start_workers(execution)
    with uncollected():
        from pdbench.evaluation.importance import check_explainable, importance

    scored, ranking = _scored(recipe, with_dataset(overrides, dataset), entry, execution, check_explainable)
    return Explanation(ranking, scored.entry.name, _measured(importance, scored))


@with_shared_parameters
def curve(
    recipe: Recipe,
    *,
    entry: str | None = None,
    dataset: Any = None,
    overrides: Mapping[str, Any] | None = None,
    results: str | Path | None = None,
    jobs: int | None = None,
    device: str = "auto",
    client: Any = None,
    verbose: bool = True,
) -> LearningCurve:
    """Measure a model's score on unseen subjects against the number of subjects that it is trained on.

    The test folds stay the same. The model is fitted on an eighth, a quarter, a half, three quarters and all of
    each fold's training subjects.

    Parameters
    ----------
    $recipe
    $entry
    $changes
    $execution
    $client

    Returns
    -------
    LearningCurve
        With a `table`, a `verdict` and a `plot`. If the model fails on the whole training folds, a RuntimeError
        gives the cause. A failure at a smaller size is in `failed`.

    Examples
    --------
    >>> result = curve({"dataset": "oxford", "steps": ["standard"], "models": ["logistic"]}, verbose=False)
    >>> result.table["subjects"].tolist(), list(result.left_out)
    ([7, 13, 19, 26], [3])
    """
    execution = Execution(results, jobs, device, client, verbose)
    start_workers(execution)
    with uncollected():
        from pdbench.evaluation.learning_curve import learning_curve

    scored, ranking = _scored(recipe, with_dataset(overrides, dataset), entry, execution)
    return LearningCurve(ranking, scored.entry.name, _measured(learning_curve, scored))


@with_shared_parameters
def sites(
    recipe: Recipe,
    *,
    entry: str | None = None,
    dataset: Any = None,
    overrides: Mapping[str, Any] | None = None,
    results: str | Path | None = None,
    jobs: int | None = None,
    device: str = "auto",
    client: Any = None,
    verbose: bool = True,
) -> SiteMatrix:
    """Train a model on each site alone, and test it on each site.

    The dataset needs a `site`, or must be a list of corpora. Where the two sites are the same, subject folds are used.

    Parameters
    ----------
    $recipe
    $entry
    $changes
    $execution
    $client

    Returns
    -------
    SiteMatrix
        With a `table`, a `verdict` and a `plot`. A site that is too small to train on is named in the notes.
    """
    execution = Execution(results, jobs, device, client, verbose)
    start_workers(execution)
    with uncollected():
        from pdbench.evaluation.site_matrix import check_sites, site_matrix

    scored, ranking = _scored(
        recipe, with_dataset(overrides, dataset), entry, execution, check_study=check_sites
    )
    return SiteMatrix(ranking, scored.entry.name, _measured(site_matrix, scored))


def _measured(measure: Callable[[ScoredEntry], AnyAnalysis], scored: ScoredEntry) -> AnyAnalysis:
    record = measure(scored)
    if scored.execution.results is None:
        remember([scored.table])
    return record


def _scored(
    recipe: Recipe,
    changes: Mapping[str, Any],
    name: str | None,
    execution: Execution,
    check: Callable[[Entry], None] = lambda entry: None,
    check_study: Callable[[Study], None] = lambda study: None,
) -> tuple[ScoredEntry, Ranking]:
    """Run whatever is missing, and choose the entry as `train` does. `check` refuses one that does not suit."""
    from pdbench.evaluation import choice
    from pdbench.evaluation.analysis import ScoredEntry
    from pdbench.evaluation.fold_plans import FoldPlan
    from pdbench.evaluation.preparation import prepare
    from pdbench.evaluation.run import run

    (study,) = studies([recipe], changes, execution)
    check_study(study)
    if study.test and not study.test.target.scoring.rarer(study.test.cohort):
        target = study.test.target
        raise InputError(
            f"{study.test.name} has one {'class' if target.nouns else 'score'}, so there is no "
            f"{target.concordance_name}. Use test data with {target.fold_needs}."
        )
    _refuse_imported(study, name, execution)
    plan, candidates = FoldPlan.of(study), choice.candidates_named(study, name)
    if len({candidate.inputs for candidate in candidates}) == 1:
        check(candidates[0])
    study = choice.narrowed(study, candidates)
    compute = prepare(study, execution)
    table = run(study, plan, execution, compute)
    (ranking,) = rankings([table])
    chosen = choice.best_of(candidates, ranking.scores.index, ranking.failed)
    check(chosen)
    if chosen.name in ranking.failed:
        raise TrainingError(f"{chosen.name} failed: {ranking.failed[chosen.name]}")
    if len(candidates) > 1:
        measure = ranking.target.concordance_name
        execution.say(
            f"Using {chosen.name}, which has the highest {measure}. To choose another, use --entry."
        )
    return ScoredEntry(
        study, plan, chosen, table, ranking.stored[chosen.name][1], execution, compute
    ), ranking


def _refuse_imported(study: Study, name: str | None, execution: Execution) -> None:
    if name is None or any(name in (entry.name, entry.model.name) for entry in study.entries):
        return
    stored = (entry for table in (*execution.store.tables(), *unsaved_tables) for entry in table.entries)
    if any(entry.imported and name in (entry.name, entry.model.name) for entry in stored):
        raise InputError(
            f"{name} is imported: pdbench has its predictions but not its model, so it cannot fit it again. "
            "Name one of the recipe's models with --entry."
        )
