"""A fitted entry."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pdbench.data import Dataset
from pdbench.fitting.views import Inputs, covariate_rows, per_recording, view
from pdbench.methods.traits import class_traits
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
        covariates = covariate_rows(data, self.inputs) if any(map(_needs_covariates, self.steps)) else None
        for step in self.steps:
            X = transformed(step, X, covariates)
        return X, y

    @property
    def covariates(self) -> dict[str, tuple[str, ...] | None]:
        """The covariates that a prediction needs. Text has the levels that were seen, and a number has None."""
        needed: dict[str, tuple[str, ...] | None] = {}
        for terms in self._covariate_terms():
            levels = terms.levels and {*terms.levels, *(needed.get(terms.name) or ())} - {""}
            needed[terms.name] = None if levels is None else tuple(sorted(levels))
        return needed

    def _covariate_terms(self) -> Iterator[Any]:
        for step in filter(_needs_covariates, self.steps):
            yield from getattr(step, "terms_", ())
        for fits in self.model.members if getattr(self.model, "reads_datasets", False) else ():
            for fitted in fits:
                yield from fitted._covariate_terms()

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


def transformed(step: Any, X: Any, covariates: pd.DataFrame | None) -> Any:
    """The rows after a fitted step."""
    return step.transform(X, covariates=covariates) if _needs_covariates(step) else step.transform(X)


def _needs_covariates(step: Any) -> bool:
    return class_traits(step).needs_covariates


def _keeps_columns(step: Any, count: int) -> bool:
    names = [f"x{place}" for place in range(count)]
    try:
        return list(step.get_feature_names_out(names)) == names
    except (AttributeError, ValueError):  # the step does not name its output columns
        return False
