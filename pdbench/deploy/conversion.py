"""From a fitted pipeline to a bundle's parts. Each estimator's traits give its stored form."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

import numpy as np

from pdbench.data import Dataset
from pdbench.deploy.stored import Blend, ByTask, Scorer, Step, StoredPipeline, TaskFit
from pdbench.errors import InputError
from pdbench.fitting.ensemble import Ensemble
from pdbench.fitting.pipeline import Pipeline
from pdbench.fitting.task_models import TaskModels
from pdbench.methods.registry import Kind
from pdbench.methods.traits import traits_of
from pdbench.parts.plugin import Plugin

TOLERANCE = 1e-5
"""As a share of the largest label. XGBoost adds up its trees in float32."""
_FIX = (
    "A bundle holds no pickle: use a built-in method, give yours a stored form in its traits, or register one "
    "whose fitted attributes are arrays."
)


def convert(pipeline: Pipeline, checks: Sequence[Dataset], names: Mapping[type, str]) -> StoredPipeline:
    """The pipeline's stored form, once that has predicted the same on each of `checks`.

    `names` holds the registered name of each class that has one.
    """
    stored = _stored(pipeline, names)
    tolerance = TOLERANCE * (max(np.abs(data.y).max() for data in checks) or 1)
    for data in checks:
        expected = pipeline.prediction(data)
        try:
            same = np.abs(stored.pipeline.prediction(data) - expected).max() <= tolerance
        except (ValueError, TypeError, LookupError, AttributeError):
            same = False
        if not same:
            raise InputError(
                "once stored, it would not predict as it does now: it has a parameter or a method "
                f"that its stored form leaves out. {_FIX}"
            )
    return stored


def _stored(pipeline: Pipeline, names: Mapping[type, str]) -> StoredPipeline:
    fitted = pipeline.model
    parts = [part for step in pipeline.steps for part in _parts(step, "step", names)]
    if isinstance(fitted, Ensemble):
        members = [[_stored(inner, names) for inner in member] for member in fitted.members]
        parts.append(
            Blend(members=members, weights=fitted.weights, slope=fitted.slope, intercept=fitted.intercept)
        )
    elif isinstance(fitted, TaskModels):
        tasks = [
            TaskFit(
                name=task.name,
                features=list(task.features),
                most_recordings=task.most_recordings,
                pipeline=_stored(inner, names),
            )
            for task, inner in zip(fitted.tasks, fitted.pipelines, strict=True)
        ]
        parts.append(ByTask(tasks=tasks, typical=fitted.typical.tolist()))
    else:
        parts += _parts(fitted, "model", names)
    return StoredPipeline.model_validate(
        {
            "inputs": pipeline.inputs,
            "steps": parts[:-1],
            "model": parts[-1],
            "calibration": pipeline.calibration,
            "most_recordings": pipeline.most_recordings,
        }
    )


def _parts(estimator: Any, kind: Kind, names: Mapping[type, str]) -> list[Any]:
    """The estimator's stored form, or else its plain attributes under its registered name."""
    traits = traits_of(estimator)
    stored_form = traits.stored_step if kind == "step" else traits.stored_model
    cause = f"it has no stored form, and it is not registered with @register_{kind}"
    try:
        if stored_form:
            return _checked(stored_form(estimator), kind)
        if type(estimator) in names:
            return [Plugin.of(estimator, kind, names[type(estimator)])]
    except TypeError as error:
        cause = str(error)
    except (ValueError, LookupError, AttributeError) as error:
        detail = " ".join(str(error).split())[:200]
        cause = f"a bundle cannot hold it with these parameters ({type(error).__name__}: {detail})"
    raise InputError(f"the {kind} {type(estimator).__name__} cannot be stored: {cause}. {_FIX}")


def _checked(parts: Any, kind: Kind) -> list[Any]:
    """The parts of a stored form, if their classes are exactly those that a bundle is read into."""
    if isinstance(parts, list | tuple) and parts:
        *leading, last = map(type, parts)
        if set(leading) <= set(get_args(Step)) and last in get_args(Step if kind == "step" else Scorer):
            return list(parts)
    wanted = "steps" if kind == "step" else "any steps, then one model"
    raise TypeError(f"its trait stored_{kind} should return a list of pdbench.parts: {wanted}")
