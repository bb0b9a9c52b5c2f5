"""Steps and a model together, which predict through the same `Pipeline` as in cross-validation."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from pdbench.fitting.ensemble import Ensemble
from pdbench.fitting.pipeline import Pipeline
from pdbench.fitting.task_models import TaskModels
from pdbench.fitting.views import TaskInput
from pdbench.parts.covariates import Covariates
from pdbench.parts.fields import Part, Vector
from pdbench.parts.models import Constant, Kernel, Linear, Neighbours, Trees
from pdbench.parts.network import Network
from pdbench.parts.plugin import Plugin
from pdbench.parts.steps import Fill, Project, Rescale, Select, Standardize
from pdbench.targets.platt import Intercept

Step = Fill | Rescale | Standardize | Select | Project | Covariates | Network | Plugin


class Blend(Part):
    """An ensemble: each member's pipelines averaged, the members weighted, and the result calibrated."""

    kind: Literal["blend"] = "blend"
    members: list[list["StoredPipeline"]]
    weights: Vector
    slope: float
    intercept: Intercept


class TaskFit(Part):
    name: str
    features: list[str]
    most_recordings: Annotated[int, Field(ge=1)] | None
    pipeline: "StoredPipeline"


class ByTask(Part):
    """A pipeline for each task. A case gets the mean over its tasks, or `typical` if it has none."""

    kind: Literal["by_task"] = "by_task"
    tasks: Annotated[list[TaskFit], Field(min_length=1)]
    typical: float | list[float]


Scorer = Constant | Linear | Kernel | Neighbours | Trees | Network | Plugin | Blend | ByTask


class StoredPipeline(Part):
    inputs: Literal["features", "summaries", "recordings"]
    steps: list[Annotated[Step, Field(discriminator="kind")]]
    model: Annotated[Scorer, Field(discriminator="kind")]
    calibration: tuple[float, Intercept] | None
    most_recordings: Annotated[int, Field(ge=1)] | None = None
    """How many of a case's recordings a summary may combine; None for all."""

    def parts(self) -> Iterator[Part]:
        """Every step and model, an ensemble's too."""
        yield from (*self.steps, self.model)
        if isinstance(self.model, Blend):
            yield from (part for member in self.model.members for inner in member for part in inner.parts())
        if isinstance(self.model, ByTask):
            yield from (part for task in self.model.tasks for part in task.pipeline.parts())

    @cached_property
    def pipeline(self) -> Pipeline:
        model: Any = self.model
        if isinstance(model, Blend):
            members = tuple(tuple(inner.pipeline for inner in member) for member in model.members)
            model = Ensemble(members, model.weights, model.slope, model.intercept)
        elif isinstance(model, ByTask):
            inputs = tuple(
                TaskInput(task.name, tuple(task.features), task.most_recordings) for task in model.tasks
            )
            model = TaskModels(
                inputs, tuple(task.pipeline.pipeline for task in model.tasks), np.array(model.typical)
            )
        return Pipeline(
            self.inputs,
            tuple(self.steps),
            model,
            seconds=0,
            warnings=(),
            validation_subjects=0,
            calibration=self.calibration,
            most_recordings=self.most_recordings,
        )
