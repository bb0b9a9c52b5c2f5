"""A fitted entry."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pdbench.data import Dataset
from pdbench.fitting.views import Inputs, per_recording, view
from pdbench.targets.platt import Intercept


@dataclass(frozen=True)
class Choice:
    """What a search, or `auto`, chose on the inner folds."""

    values: dict[str, Any]
    inner_auc: float
    """Its AUC on the inner folds. It is optimistic, because the choice was made on them."""
    trials: int


@dataclass(frozen=True, eq=False)
class Pipeline:
    """The fitted model, and the fitted steps that transform new rows. Samplers are left out."""

    inputs: Inputs
    steps: tuple[Any, ...]
    model: Any
    seconds: float
    """The time of all its fits, including those it shared with other entries."""
    warnings: tuple[str, ...]
    validation_subjects: int
    calibration: tuple[float, Intercept] | None = None
    threshold: float = 0.5
    choice: Choice | None = None
    most_recordings: int | None = None
    """How many of a case's recordings a summary may combine; None for all."""

    def prediction(self, data: Dataset) -> np.ndarray:
        """For each recording, what the target's `output` gives."""
        # An ensemble's members each have their own view of the data.
        prediction = (
            self.model.prediction(data)
            if getattr(self.model, "reads_datasets", False)
            else self._predict(data)
        )
        return data.target.calibrated(prediction, *self.calibration) if self.calibration else prediction

    def transformed(self, data: Dataset) -> tuple[Any, np.ndarray]:
        """The rows as the model gets them, and their labels."""
        X, y = view(data, self.inputs, self.most_recordings)
        X = X.copy()
        for step in self.steps:
            X = step.transform(X)
        return X, y

    def _predict(self, data: Dataset) -> np.ndarray:
        X, _ = self.transformed(data)
        return per_recording(data.target.output(self.model, X), data, self.inputs)

    @property
    def parameter_counts(self) -> tuple[int | None, int | None]:
        """A network's weights as declared, and those that can affect its output."""
        if network := getattr(self.model, "network_", None):
            return network.parameters, network.active_parameters
        count = getattr(self.model, "n_parameters_", None)
        return count, count

    def selected(self, features: int) -> list[int] | None:
        """Which of the data's features the selection steps kept; None if none of them chose among those."""
        if self.inputs not in ("features", "summaries"):
            return None
        columns_per_feature = 2 if self.inputs == "summaries" else 1
        kept, chosen = np.tile(np.arange(features), columns_per_feature), None
        for step in self.steps:
            if hasattr(step, "get_support"):
                kept = kept[step.get_support()]
                chosen = np.unique(kept).tolist()
            elif not _keeps_columns(step, len(kept)):
                break
        return chosen


def _keeps_columns(step: Any, count: int) -> bool:
    names = [f"x{place}" for place in range(count)]
    try:
        return list(step.get_feature_names_out(names)) == names
    except (AttributeError, ValueError):  # the step does not name its output columns
        return False
