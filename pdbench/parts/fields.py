"""The base of everything in a bundle, and its checked array types."""

from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict

from pdbench.targets.platt import from_logits


class Part(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True, extra="forbid", frozen=True, allow_inf_nan=False)


def _array(value: Any, dtype: type, dimensions: tuple[int, ...] = ()) -> np.ndarray:
    if not isinstance(value, np.ndarray) or not np.can_cast(value.dtype, dtype, "same_kind"):
        raise ValueError(f"this should be an array of {np.dtype(dtype)}")
    if dimensions and value.ndim not in dimensions:
        raise ValueError(f"this array should have {' or '.join(map(str, dimensions))} dimensions")
    return np.asarray(value, dtype, order="C")


Vector = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.float64, dimensions=(1,)))]
Matrix = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.float64, dimensions=(2,)))]
Columns = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.float64, dimensions=(1, 2)))]
"""A vector for one output, or a matrix with a column for each class."""
Indices = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.int32, dimensions=(1,)))]
Walks = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.int32, dimensions=(3,)))]
Pictures = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.uint8, dimensions=(3,)))]
Weights = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.float32))]


def all_classes(probability: np.ndarray) -> np.ndarray:
    """The columns of `predict_proba`, from those or from the positive class's probability."""
    return np.column_stack([1 - probability, probability]) if probability.ndim == 1 else probability


class Outputs(Part):
    """A model whose raw outputs are a logit, a logit for each of three or more classes, or a score."""

    score: tuple[float, float] | None = None
    """For a regressor, (centre, spread): it predicts centre + spread · output."""

    def predict_proba(self, X: Any) -> np.ndarray:
        if self.score:
            raise ValueError("this model gives a score, and no probabilities")
        return all_classes(self._probabilities(self._outputs(X)))

    def predict(self, X: Any) -> np.ndarray:
        if not self.score:
            raise ValueError("this model gives probabilities, and no score")
        return self._outputs(X) * self.score[1] + self.score[0]

    def _outputs(self, X: Any) -> np.ndarray:
        raise NotImplementedError

    def _probabilities(self, outputs: np.ndarray) -> np.ndarray:
        return from_logits(outputs)
