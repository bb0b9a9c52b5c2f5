"""What a recipe would do, without fitting anything."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pdbench.api.parameters import with_shared_parameters
from pdbench.api.studies import Recipe, studies
from pdbench.evaluation.execution import Execution
from pdbench.recipe.overrides import with_dataset
from pdbench.report.long_tables import case_table


@with_shared_parameters
def entries(
    *recipes: Recipe, dataset: Any = None, overrides: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """List what `run` would fit, after every check that it makes before fitting.

    Parameters
    ----------
    $recipes
    $changes

    Returns
    -------
    DataFrame
        A row for each entry: `entry`, `recipe`, `dataset`, `plan`, the number of `fits`, and a `caution` if it
        would be slow.

    Examples
    --------
    >>> entries({"dataset": "oxford", "steps": ["standard"], "models": ["svm"]})[["entry", "fits"]].values.tolist()
    [['standard+svm', 25], ['majority', 25]]
    """
    from pdbench.evaluation.fold_plans import FoldPlan
    from pdbench.evaluation.size import cautions

    rows = []
    for study in studies(recipes, with_dataset(overrides, dataset), Execution()):
        plan = FoldPlan.of(study)
        shared = {
            "recipe": study.name,
            "dataset": study.data.name,
            "plan": plan.description,
            "fits": len(plan.folds()),
        }
        rows += [
            {"entry": name, **shared, "caution": caution}
            for name, caution in cautions(study.entries, study.data).items()
        ]
    return pd.DataFrame(rows)


@with_shared_parameters
def folds(
    recipe: Recipe, *, rows: bool = False, dataset: Any = None, overrides: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """Give a recipe's folds, so that a model outside pdbench can be trained on them and ranked by `score`.

    For each repeat and fold, train on the subjects of the other folds and predict those of that fold. With
    `test` in the recipe there is one fold: all of the test data. The recipe needs no models.

    Parameters
    ----------
    $recipe
    rows : bool, default False
        Give a line for each recording instead of each subject. It adds `row`, which counts the table's data rows
        from 0, `case` if a subject has several, and `label`: 1 for the positive class, or one of several classes
        by its name, or a score.
    $changes

    Returns
    -------
    DataFrame
        The columns `subject`, `repeat` and `fold`. Repeats and folds count from 0.

    Examples
    --------
    >>> plan = folds({"dataset": "oxford", "cv": {"folds": 4, "repeats": 2}})
    >>> len(plan), sorted(set(plan["fold"]))
    (64, [0, 1, 2, 3])
    """
    from pdbench.evaluation.fold_plans import FoldPlan

    (study,) = studies([recipe], with_dataset(overrides, dataset), Execution(), needs_models=False)
    table = FoldPlan.of(study).table()
    if not rows:
        return table
    data = study.test or study.data
    recordings = case_table(data.target, data.cohort).iloc[data.cohort.case].assign(row=data.source_rows)
    table = recordings.merge(table, on="subject").sort_values(["repeat", "row"], ignore_index=True)
    return table[[name for name in ("row", "subject", "case", "repeat", "fold", "label") if name in table]]
