"""The base of everything in a bundle, and its checked array types."""

from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict


class Part(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True, extra="forbid", frozen=True, allow_inf_nan=False)


def _array(value: Any, dtype: type, dimensions: int | None = None) -> np.ndarray:
    if not isinstance(value, np.ndarray) or not np.can_cast(value.dtype, dtype, "same_kind"):
        raise ValueError(f"this should be an array of {np.dtype(dtype)}")
    if dimensions not in (None, value.ndim):
        raise ValueError(f"this array should have {dimensions} dimensions")
    return np.asarray(value, dtype, order="C")


Vector = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.float64, dimensions=1))]
Matrix = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.float64, dimensions=2))]
Indices = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.int32, dimensions=1))]
Walks = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.int32, dimensions=3))]
Pictures = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.uint8, dimensions=3))]
Weights = Annotated[np.ndarray, BeforeValidator(partial(_array, dtype=np.float32))]


def both_classes(positive: np.ndarray) -> np.ndarray:
    """The two columns of `predict_proba`."""
    return np.column_stack([1 - positive, positive])
