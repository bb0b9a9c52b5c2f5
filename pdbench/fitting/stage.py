"""Fitting one step, or the model, on the rows that the steps before it gave."""

import random
import time
import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from pdbench.fitting.component import Component
from pdbench.fitting.pipeline import transformed
from pdbench.methods.traits import class_traits


@dataclass(frozen=True, eq=False)
class Stage:
    """The training rows after some steps."""

    X: Any
    y: np.ndarray
    seed: int
    validation: tuple[Any, np.ndarray] | None = None
    """The rows of held-out subjects: transformed, and never resampled."""
    covariates: tuple[pd.DataFrame | None, pd.DataFrame | None] = (None, None)
    """Those of the training rows and of the held-out rows, if a step needs them and no sampler came before."""
    steps: tuple[Any, ...] = ()
    seconds: float = 0.0
    warnings: tuple[str, ...] = ()
    prepared: dict[str, Any] = field(default_factory=dict)
    """Work on these rows that steps share although a parameter differs, such as one ranking for every k."""


def advance(component: Component, stages: list[Stage], last: bool = False) -> list[Stage]:
    """Each stage after the step, or after the model if `last`."""
    estimators = [component.seeded(stage.seed) for stage in stages]
    start = time.perf_counter()
    with warnings.catch_warnings(record=True, action="always") as caught:
        if fitted := hasattr(component.estimator, "fit_together"):
            component.estimator.fit_together(
                estimators, [(stage.X, stage.y, stage.validation) for stage in stages]
            )
        advanced = [_advance(*pair, fitted, last) for pair in zip(estimators, stages, strict=True)]
    seconds = (time.perf_counter() - start) / len(stages)
    notes = [
        f"{component.name}: {warning.message}".splitlines()[0] for warning in caught if _is_about_fit(warning)
    ]
    return [
        replace(
            stage, seconds=stage.seconds + seconds, warnings=tuple(dict.fromkeys([*stage.warnings, *notes]))
        )
        for stage in advanced
    ]


def _advance(estimator: Any, stage: Stage, fitted: bool, last: bool) -> Stage:
    # For a user's estimator that draws from the global generators. Fits run in worker processes.
    random.seed(stage.seed)
    np.random.seed(stage.seed)  # noqa: NPY002
    # Copies, since later entries share the stage and an estimator may write to its input.
    X, y, extras = stage.X.copy(), stage.y.copy(), _extras(estimator, stage)
    result = replace(stage, steps=(*stage.steps, estimator), prepared={})
    if last:
        if not fitted:
            estimator.fit(X, y, **extras)
        return result
    if hasattr(estimator, "fit_resample"):
        X, y = estimator.fit_resample(X, y)
        return replace(result, X=X, y=y, steps=stage.steps, covariates=(None, None))
    X = estimator.transform(X) if fitted else estimator.fit_transform(X, y, **extras)
    validation = stage.validation and (
        transformed(estimator, stage.validation[0].copy(), stage.covariates[1]),
        stage.validation[1],
    )
    return replace(result, X=X, validation=validation)


def _extras(estimator: Any, stage: Stage) -> dict[str, Any]:
    """What an estimator asks for beside its training rows."""
    if class_traits(estimator).needs_covariates:
        return {"covariates": stage.covariates[0]}
    if stage.validation and class_traits(estimator).needs_validation:
        return {"validation_data": tuple(array.copy() for array in stage.validation)}
    if hasattr(estimator, "preparation_ignores"):
        ignored = estimator.preparation_ignores
        key = repr(
            [type(estimator), [pair for pair in estimator.get_params().items() if pair[0] not in ignored]]
        )
        if key not in stage.prepared:
            stage.prepared[key] = estimator.prepare(np.asarray(stage.X), stage.y)
        return {"prepared": stage.prepared[key]}
    return {}


def _is_about_fit(warning: warnings.WarningMessage) -> bool:
    """Whether a warning is about the fit, and not about a deprecation or an open file."""
    return not issubclass(warning.category, DeprecationWarning | PendingDeprecationWarning | ResourceWarning)
