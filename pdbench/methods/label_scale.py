"""Fitting a score in units of its own spread, so that results do not depend on the units it was given in."""

from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.utils import check_array

_GRID = 2.0**20


class LabelScale(NamedTuple):
    centre: Any
    spread: Any

    @classmethod
    def of(cls, y: np.ndarray) -> Self:
        return cls(y.mean(axis=0), np.where(np.ptp(y, axis=0) > 0, y.std(axis=0), 1.0)[()])

    def standard(self, y: np.ndarray) -> np.ndarray:
        """On a binary grid, where sums are exact. Otherwise rounding would choose between a tree's equal splits."""
        return np.round((y - self.centre) / self.spread * _GRID) / _GRID

    def original(self, standard: np.ndarray) -> np.ndarray:
        return np.asarray(standard, dtype=np.float64) * self.spread + self.centre


class StandardLabel:
    """A mixin for a library's regressor, which then learns the standardised label."""

    def fit(self: Any, X: Any, y: Any, sample_weight: Any = None) -> Any:
        stock = super().fit  # type: ignore[misc]
        if y is None:  # the library words the error
            return stock(X, y)
        y = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        scale = LabelScale.of(y)
        stock(X, scale.standard(y), sample_weight=sample_weight)
        self.label_scale_ = LabelScale(*(np.squeeze(value)[()] for value in scale))
        return self

    def predict(self: Any, X: Any) -> np.ndarray:
        standard = super().predict(X)  # type: ignore[misc]
        return self.label_scale_.original(standard)


def scale_of(model: Any) -> LabelScale | None:
    """What turns a fitted regressor's raw output into the score. None for a classifier."""
    return None if hasattr(model, "classes_") else getattr(model, "label_scale_", LabelScale(0.0, 1.0))
