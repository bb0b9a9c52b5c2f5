"""The model card: what a model learned from, what it takes, and how well it tested. Part of the bundle."""

from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, JsonValue

from pdbench.audio import MEASURES, length
from pdbench.errors import InputError, counted, listed
from pdbench.runtime.messages import NOTICE
from pdbench.targets import Binary

DesignName = Literal["folds", "loso", "external"]
MARGIN = 0.5
"""A value is far outside the training range once it is past an end by this share of the range."""
FACTOR = 10
"""Or this many times below the least, for a positive feature: a fraction where a percentage was meant."""


class CardSection(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Feature(CardSection):
    """A column that the model needs, with its range in training."""

    name: str
    low: float
    high: float


class TrainingData(CardSection):
    name: str
    fingerprint: str
    subjects: int
    patients: int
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
    classes: list[str] = []
    """The user's name for each label, from 0. Empty for controls and patients."""
    subset: str = ""
    """The rows that were used, in words, if not all."""

    @property
    def title(self) -> str:
        return f"{self.name} ({self.subset})" if self.subset else self.name


class MethodSettings(CardSection):
    """A step or the model, by its name in recipes."""

    name: str
    parameters: dict[str, JsonValue]


class Estimate(CardSection):
    """A score by subject, with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"


class Validation(CardSection):
    """How the entry did on subjects that it was not fitted on."""

    design: DesignName
    description: str
    repeats: int
    scores: dict[str, Estimate]
    beats_chance: bool | None
    picked_among: int | None
    """How many entries it led, if it was the leader. Its scores then include the luck of being picked."""
    corrected_auc: float | None
    """The leader's AUC without that luck."""
    failed: dict[str, str]
    """The entries that could not be compared with it, and why."""


class ModelCard(CardSection):
    entry: str
    feature_sets: list[str] = []
    steps: list[MethodSettings]
    model: MethodSettings
    chosen: dict[str, JsonValue]
    """What a search, or `auto`, chose in the final fit."""
    seed: int
    threshold: float
    data: TrainingData
    features: Annotated[list[Feature], Field(min_length=1)]
    accepts_missing: bool
    extraction: dict[str, JsonValue] | None
    """The settings that measured the training recordings. Without them the model takes no audio."""
    reads: Literal["features", "recordings"]
    contains_training_rows: bool | None
    """None where another package's method makes that unknown."""
    validation: Validation
    warnings: list[str]
    versions: dict[str, str]
    notice: str = NOTICE

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @cached_property
    def takes(self) -> list[str]:
        """The kinds of input that the model accepts."""
        measurable = self.extraction is not None and set(self.names) <= set(MEASURES)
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
            others = listed(repr(name) for name in self.names if name not in MEASURES)
            raise InputError(
                f"this model takes a table, not audio: a recording does not give {others}. "
                "For audio, train without those features."
            )
        return self.extraction

    def too_short(self, voiced_seconds: float, file_seconds: float) -> str | None:
        """Why a take has too little voice to be scored, if it has. Either length may be NaN, for unknown."""
        voiced_seconds = float(np.fmin(voiced_seconds, file_seconds))
        least, compared_with = self.data.least_voiced_seconds, "the takes that the model learned from"
        if least is None:  # the file's length then shows how long a take was meant to be
            least = length.least_from_files(np.array([file_seconds])) if np.isfinite(file_seconds) else 0.0
            compared_with = f"a take that fills its {file_seconds:.1f} s"
        return length.too_short(voiced_seconds, least, compared_with) if voiced_seconds < least else None

    def far_outside(self, X: np.ndarray) -> np.ndarray:
        """Per value: whether it lies far outside its feature's training range."""
        low, high = np.array([(feature.low, feature.high) for feature in self.features]).T
        margin = MARGIN * (high - low)
        # A feature that spans many decades comes near 0 by its nature.
        shrunk = (low * FACTOR**2 > high) & (low / FACTOR > X)
        return (low - margin > X) | (high + margin < X) | shrunk

    def cautions(self) -> list[str]:
        """What whoever reads a prediction should know about the scores."""
        tested, lines = self.validation, []
        if tested.beats_chance is False:
            lines.append("In testing, this model could not be told from chance.")
        if tested.picked_among:
            fair = "" if tested.corrected_auc is None else f": its AUC corrects to {tested.corrected_auc:.2f}"
            lines.append(
                f"It was picked among {tested.picked_among} settings, which flatters its scores{fair}."
            )
        return lines

    def summary(self) -> str:
        """The card in a few lines."""
        data, tested = self.data, self.validation
        size = f"{counted(data.subjects, 'subject')} ({Binary(tuple(data.classes)).count(data.patients, 1)})"
        forms = {"table": f"a table of {counted(len(self.names), 'feature')}", "audio": "audio"}
        lines = [
            f"{self.entry}, trained on {data.title}: {counted(data.recordings, 'recording')} of {size}.",
            f"It takes {', or '.join(forms[form] for form in self.takes)}.",
            f"Threshold {self.threshold:.3g}. Tested by subject ({tested.description}), with 95% intervals:",
        ]
        shown = {"auc": "AUC", "sensitivity": "Sensitivity", "specificity": "Specificity"}
        lines += [
            f"  {title:12}{tested.scores[name]}" for name, title in shown.items() if name in tested.scores
        ]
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
