"""The model card: what a model learned from, what it takes, and how well it tested. Part of the bundle."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, JsonValue, model_validator

from pdbench.audio import length
from pdbench.audio.extraction import licences_in, tasks_in
from pdbench.audio.tasks import KINDS, VOWEL
from pdbench.data import extracted
from pdbench.deploy.tested import CardSection, Estimate, Validation
from pdbench.errors import InputError, counted, joined, listed
from pdbench.output.sheet import capital, metric_name
from pdbench.runtime.messages import NOTICE
from pdbench.targets import TARGETS, Target

MARGIN = 0.5
"""A value is far outside the training range once it is past an end by this share of the range."""
FACTOR = 10
"""Or this many times below the least, for a positive feature: a fraction where a percentage was meant."""


class Feature(CardSection):
    """A column that the model needs, with its range in training."""

    name: str
    low: float
    high: float


class Task(CardSection):
    """What was spoken. Each task has its own fit."""

    name: str
    features: list[str]
    recordings_per_case: float
    """The median, among the cases that have any."""


class Covariate(CardSection):
    """What the model needs to know of each recording beside the voice."""

    name: str
    levels: list[str] | None
    """For text, the values in training. None for a number."""
    accepts_other_levels: bool
    range: tuple[float, float] | None
    """For a number, its range in training."""
    accepts_missing: bool
    role: Literal["time", "site", "file"] | None
    """`file` is for what a recording's file gives, such as its length. Only a table must state that."""

    @property
    def allowed(self) -> str:
        if self.levels is not None:
            return f"one of {listed(self.levels, 12)}{', or another' if self.accepts_other_levels else ''}"
        if self.role == "time" or not self.range:
            return "a number or a date, as in training" if self.role == "time" else "a number"
        return f"a number, {self.range[0]:g} to {self.range[1]:g} in training"

    def __str__(self) -> str:
        return f"{self.name} ({self.allowed})"


class Cases(CardSection):
    """What carried one label in training, where a subject could have several."""

    count: int
    columns: list[str]
    """The columns that tell a subject's cases apart. Empty if each row was a case, or if they are not known."""
    patterns: list[str | None]
    """For each column, the part of its value that counts, if not all of it."""
    recordings_per_case: float
    """The median."""

    @property
    def setting(self) -> list[Any]:
        """As `case` is written in a recipe."""
        parts = zip(self.columns, self.patterns, strict=False)
        return [{"column": column, "pattern": pattern} if pattern else column for column, pattern in parts]

    def __str__(self) -> str:
        return f"a subject's rows with the same {joined(self.columns)}" if self.columns else "each row alone"


class TrainingData(CardSection):
    name: str
    fingerprint: str
    subjects: int
    patients: int | None
    """The cases of the positive class, if there is one."""
    recordings: int
    recordings_per_subject: float
    """The median."""
    credit: dict[str, str]
    subject_column: str | None
    subject_pattern: str | None
    missing: list[str]
    """The data's own spellings of a missing value, such as -999."""
    least_voiced_seconds: float | None
    """A take with less voice is far shorter than those in training. None if their lengths are not known."""
    target: str
    classes: list[str]
    """The user's name for each label, from 0. Empty for controls and patients, and for a score."""
    quantity: str
    """The user's name for a score."""
    composition: list[str]
    """The labels, in words."""
    label_range: tuple[float, float]
    cases: Cases | None
    task_column: str | None = None
    task_pattern: str | None = None
    subset: str = ""
    """The rows that were used, in words, if not all."""

    @property
    def title(self) -> str:
        return f"{self.name} ({self.subset})" if self.subset else self.name

    @property
    def size(self) -> str:
        subjects, labels = counted(self.subjects, "subject"), ", ".join(self.composition)
        if self.cases:
            subjects += f", in {counted(self.cases.count, 'case')}"
        return f"{counted(self.recordings, 'recording')} of {subjects} ({labels})"


class MethodSettings(CardSection):
    """A step or the model, by its name in recipes."""

    name: str
    parameters: dict[str, JsonValue]


class ModelCard(CardSection):
    entry: str
    feature_sets: list[str] = Field(default_factory=list)
    steps: list[MethodSettings]
    model: MethodSettings
    chosen: dict[str, JsonValue]
    """What a search, or `auto`, chose in the final fit."""
    seed: int
    threshold: float | None
    """Only two classes have one."""
    data: TrainingData
    features: Annotated[list[Feature], Field(min_length=1)]
    tasks: list[Task] = Field(default_factory=list)
    """Empty for one fit on all recordings."""
    accepts_missing: bool
    covariates: list[Covariate]
    extraction: dict[str, JsonValue] | None
    """The settings that measured the training recordings. Without them the model takes no audio."""
    reads: Literal["features", "recordings"]
    contains_training_rows: bool | None
    """None where another package's method makes that unknown."""
    validation: Validation
    warnings: list[str]
    versions: dict[str, str]
    notice: str = NOTICE

    @model_validator(mode="after")
    def _fits_its_target(self) -> Self:
        if self.data.target not in TARGETS or len(self.data.classes) == 1:
            raise ValueError("it names an unknown target, or only one class")
        self.target.check(np.zeros(1, int))
        if self.target.has_threshold == (self.threshold is None):
            raise ValueError("its threshold does not suit its target")
        return self

    @model_validator(mode="after")
    def _knows_its_tasks(self) -> Self:
        try:
            fits = not self.extraction or (self.measures is not None and self.licences is not None)
            fits &= set(self.kinds.values()) <= KINDS.keys()
        except (TypeError, ValueError, LookupError, AttributeError):
            fits = False
        if not fits or not all(set(task.features) <= set(self.names) for task in self.tasks):
            raise ValueError("its tasks and extractors do not fit together")
        return self

    @cached_property
    def task_names(self) -> tuple[str, ...]:
        return tuple(task.name for task in self.tasks)

    @cached_property
    def kinds(self) -> dict[str, str]:
        """For a model of recordings, each task's kind. Without tasks there is one, whose name is empty."""
        if not self.extraction:
            return {}
        kinds = tasks_in(self.extraction)
        return {task: kinds[task] for task in self.task_names or ("",)}

    @cached_property
    def measures(self) -> set[str]:
        """The features that a recording gives."""
        sets = extracted.feature_sets(self.names, self.extraction) if self.extraction else {}
        return {name for members in sets.values() for name in members}

    @property
    def licences(self) -> list[str]:
        return licences_in(self.extraction) if self.extraction else []

    def read_of(self, tasks: np.ndarray | None, count: int) -> np.ndarray:
        """For each of so many rows, and each feature: whether the fit for the row's task reads it."""
        read = np.full((count, len(self.names)), tasks is None)
        for task in () if tasks is None else self.tasks:
            read[tasks == task.name] = np.isin(self.names, task.features)
        return read

    @cached_property
    def target(self) -> Target:
        return TARGETS[self.data.target](tuple(self.data.classes), self.data.quantity)

    @cached_property
    def meanings(self) -> dict[str, str]:
        """For each metric that is shown beside a prediction, the words that follow its value."""
        return self.target.tested_by("cases" if self.data.cases else "subjects")

    @property
    def tested(self) -> dict[str, Estimate]:
        """The figures that are shown beside a prediction."""
        scores = self.validation.scores
        return {name: scores[name] for name in self.meanings if name in scores}

    @property
    def asked(self) -> list[Covariate]:
        """The covariates that must be given with a recording."""
        return [covariate for covariate in self.covariates if covariate.role != "file"]

    @property
    def decimals(self) -> int:
        """How many show a prediction to about a thousandth of the labels' range."""
        low, high = self.data.label_range
        return int(np.clip(3 - np.floor(np.log10(high - low)), 0, 15)) if high > low else 3

    @property
    def input_in_words(self) -> str:
        forms = {"table": f"a table of {counted(len(self.names), 'feature')}", "audio": "audio"}
        return ", or ".join(forms[form] for form in self.takes)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @cached_property
    def takes(self) -> list[str]:
        """The kinds of input that the model accepts."""
        measurable = self.extraction is not None and set(self.names) <= self.measures
        accepted = {"table": self.reads == "features", "audio": measurable}
        return [form for form, is_accepted in accepted.items() if is_accepted]

    def require_table(self) -> None:
        if "table" not in self.takes:
            raise InputError(
                f"{self.entry} reads the recordings themselves, not their measures. Give it audio."
            )

    def require_audio(self) -> dict[str, Any]:
        """The settings with which to measure a recording."""
        if self.extraction is None:
            raise InputError(
                f"this model takes a table, not audio: {self.data.name} was not measured by pdbench, and measures "
                "from other software differ even where their names are alike. For audio, train on a folder of "
                "recordings, or on what pdbench extract wrote."
            )
        if "audio" not in self.takes:
            others = listed(repr(name) for name in self.names if name not in self.measures)
            raise InputError(
                f"this model takes a table, not audio: a recording does not give {others}. "
                "For audio, train without those features."
            )
        return self.extraction

    def too_short(self, voiced_seconds: float, file_seconds: float, task: str | None = None) -> str | None:
        """Why a take has too little voice to be scored, if it has. Either length may be NaN, for unknown."""
        if self.kinds.get(task or "", VOWEL) != VOWEL:
            return None
        voiced_seconds = float(np.fmin(voiced_seconds, file_seconds))
        least, compared_with = self.data.least_voiced_seconds, "the takes that the model learned from"
        if least is None:  # the file's length then shows how long a take was meant to be
            least = length.least_from_files(np.array([file_seconds])) if np.isfinite(file_seconds) else 0.0
            compared_with = f"a take that fills its {file_seconds:.1f} s"
        return length.too_short(voiced_seconds, least, compared_with) if voiced_seconds < least else None

    def far_outside(self, X: np.ndarray, covariates: pd.DataFrame) -> pd.DataFrame:
        """For each value of a feature or a numeric covariate: whether it lies far outside its training range."""
        further = [
            Feature(name=covariate.name, low=covariate.range[0], high=covariate.range[1])
            for covariate in self.covariates
            if covariate.range
            and covariate.range[0] < covariate.range[1]
            and covariate.name not in self.names
        ]
        X = np.column_stack([X, *(covariates[covariate.name] for covariate in further)])
        ranges = [*self.features, *further]
        low, high = np.array([(feature.low, feature.high) for feature in ranges]).T
        margin = MARGIN * (high - low)
        # A feature that spans many decades comes near 0 by its nature.
        shrunk = (low * FACTOR**2 > high) & (low / FACTOR > X)
        far = (low - margin > X) | (high + margin < X) | shrunk
        return pd.DataFrame(far, columns=[feature.name for feature in ranges])

    def cautions(self) -> list[str]:
        """What whoever reads a prediction should know about the tests."""
        return self.validation.cautions(self.target) + self.licences

    def summary(self) -> str:
        """The card in a few lines."""
        read = [covariate.name for covariate in self.covariates if covariate not in self.asked]
        lines = [
            f"{self.entry}, trained on {self.data.title}: {self.data.size}.",
            f"It takes {self.input_in_words}.",
            *(
                [
                    f"It was fitted on the {'tasks' if len(self.tasks) > 1 else 'task'} {joined(self.task_names)}."
                ]
                if self.tasks
                else []
            ),
            *([f"It also needs {joined(map(str, self.asked))}."] if self.asked else []),
            *(
                [f"From a recording's file, or a table's columns, it also reads {joined(read)}."]
                if read
                else []
            ),
            *([f"It predicts for each case: {self.data.cases}."] if self.data.cases else []),
            ("" if self.threshold is None else f"Threshold {self.threshold:.3g}. ")
            + f"Tested by subject ({self.validation.description}), with 95% intervals:",
        ]
        titles = {name: capital(metric_name(name)) for name in self.tested}
        width = max(map(len, titles.values()), default=0)
        lines += [f"  {titles[name]:{width}} {estimate}" for name, estimate in self.tested.items()]
        lines += self.cautions() + [f"Warning from {warning}" for warning in self.warnings]
        if self.contains_training_rows is not False:
            verb = "contains" if self.contains_training_rows else "may contain"
            lines.append(f"The model {verb} training rows, without ids: share it only as you would the data.")
        return "\n".join([*lines, self.notice])

    def __str__(self) -> str:
        return self.summary()

    def plain(self) -> dict[str, Any]:
        """As JSON data."""
        return self.model_dump(mode="json")
