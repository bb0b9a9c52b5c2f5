"""The keys of a recipe and the values they take."""

import math
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from pdbench.errors import unknown
from pdbench.fitting.entry import TRIALS
from pdbench.recipe.document import Document
from pdbench.stats import ALL_METRICS

_RANGES = {"mae": (0, math.inf), "rmse": (0, math.inf), "r2": (-math.inf, 1), "brier": (0, 2)}
"""Of the metrics that can lie outside -1 to 1."""


def _listed(value: Any) -> Any:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _metric(name: str) -> str:
    if name not in ALL_METRICS:
        raise ValueError(unknown("metric", name, ALL_METRICS))
    return name


def _possible(scores: dict[str, float | None]) -> dict[str, float | None]:
    for metric, value in scores.items():
        least, most = _RANGES.get(metric, (-1, 1))
        if value is not None and not (math.isfinite(value) and least <= value <= most):
            advice = "Give it in the label's own units" if most == math.inf else "Give 95% as 0.95"
            raise ValueError(f"{metric} cannot be {value:g}, as it runs from {least} to {most}. {advice}.")
    return scores


def _budget(value: Any) -> Any:
    """`tune: true` takes the default budget, and `tune: 20` that many trials."""
    return (
        ({} if value else None)
        if isinstance(value, bool)
        else {"trials": value}
        if isinstance(value, int)
        else value
    )


def _threshold(value: Any) -> Any:
    if value in (0.5, "0.5"):
        return None
    if isinstance(value, int | float | str) and value != "balanced":
        raise ValueError(
            f"threshold is 0.5, balanced, or a wanted sensitivity, as in {{sensitivity: 0.9}}; not {value!r:.60}."
        )
    return value


def _fold_plan(value: Any) -> Any:
    return {} if value is None else {"folds": value} if isinstance(value, int | str) else value


Components = Annotated[list[Any], BeforeValidator(_listed)]
Metric = Annotated[str, AfterValidator(_metric)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class CrossValidation(Section):
    folds: Annotated[int, Field(ge=2)] | Literal["loso", "site"] | None = None
    """By default 5, or as many as the file has."""
    repeats: Annotated[int, Field(ge=1, le=1000)] | None = None
    """By default 5, or as many as the file has. With `loso`, the class sizes set the default."""
    file: str | None = None


class Tune(Section):
    trials: Annotated[int, Field(ge=1, le=10_000)] = TRIALS
    timeout: Annotated[float, Field(gt=0)] | None = None
    defaults: bool = True
    """Whether steps and models with no range in the recipe search their default ones."""


class Sensitivity(Section):
    sensitivity: Annotated[float, Field(gt=0, le=1)]


class PipelineSection(Section):
    """Features, steps, and the models that follow them."""

    features: Any = None
    tasks: Any = None
    steps: Components = []
    models: Components = []
    summarize: bool | None = None
    with_covariates: bool | None = None


class Claim(Section):
    """A figure from the paper. It belongs to each entry with these steps and this model."""

    steps: Components = []
    model: str | dict[str, dict[str, Any]]
    scores: Annotated[dict[Metric, float | None], Field(min_length=1), AfterValidator(_possible)]
    protocol: Literal["resampled_first", "rows", "subjects"] = "rows"
    source: str = ""
    same_model: bool = True
    """False if the entry only stands in for the paper's model."""


class Paper(Section):
    """What `audit` reruns."""

    citation: str = ""
    dataset: str | None = None
    """The data that the claims are about; by default the recipe's."""
    test_share: Annotated[float, Field(gt=0, lt=1)] = 0.2
    splits: Annotated[int, Field(ge=2, le=1000)] = 5
    metric: Metric | None = None
    """By default accuracy, or for a score the MAE."""
    claims: list[Claim] = []


class Recipe(PipelineSection):
    description: str | None = None
    dataset: Any
    test: Any = None
    pipelines: list[PipelineSection] = []
    primary: str | None = None
    cv: Annotated[CrossValidation, BeforeValidator(_fold_plan)] = CrossValidation()
    threshold: Annotated[Literal["balanced"] | Sensitivity | None, BeforeValidator(_threshold)] = None
    calibrate: bool = False
    tune: Annotated[Tune | None, BeforeValidator(_budget)] = None
    timeout: Annotated[float, Field(gt=0, le=1e6)] | None = None
    seed: Annotated[int, Field(ge=0)] = 0
    paper: Paper = Paper()

    @model_validator(mode="after")
    def _has_models(self) -> Self:
        if not (self.models or self.pipelines) or not all(pipeline.models for pipeline in self.pipelines):
            raise ValueError("there is no model to run. Add one, as in models: [svm].")
        return self


def validate(document: Document) -> Recipe:
    """The document as a recipe, or an error that names its first fault."""
    try:
        return Recipe.model_validate(document.data)
    except ValidationError as error:
        # A misspelt key also makes a required one missing: name the cause.
        problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    first = problems[0]
    place, section = _locate(first["loc"])
    key = ".".join(map(str, place))
    if first["type"] == "extra_forbidden":
        raise document.error(place, unknown("key", place[-1], section.model_fields))
    if first["type"] == "missing":
        raise document.error(
            place, f"{key} is missing." + (" Add dataset: oxford, or your file." if key == "dataset" else "")
        )
    if first["type"] == "value_error":
        raise document.error(place, first["msg"].removeprefix("Value error, "))
    wanted = [
        "should be a mapping" if problem["type"] == "model_type" else problem["msg"].removeprefix("Input ")
        for problem in problems
        if _locate(problem["loc"])[0] == place
    ]
    raise document.error(place, f"{key} {', or '.join(wanted)}, not {str(first['input'])[:60]!r}.")


def _locate(location: tuple[str | int, ...]) -> tuple[tuple[str | int, ...], type[Section]]:
    """pydantic's location without its names for a union's members, and the section that holds its end."""
    place: list[str | int] = []
    holder: type[Section] = Recipe
    inner: type[Section] | None = Recipe
    for key in location:
        if isinstance(key, int):
            place.append(key)
        elif inner and key != inner.__name__ and "[" not in key:
            place.append(key)
            holder, field = inner, inner.model_fields.get(key)
            annotations = (field.annotation, *get_args(field.annotation)) if field else ()
            inner = next(
                (
                    annotation
                    for annotation in annotations
                    if isinstance(annotation, type) and issubclass(annotation, Section)
                ),
                None,
            )
    return tuple(place), holder
