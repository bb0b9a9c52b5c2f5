"""Steps, as arithmetic on rows."""

from typing import Literal

import numpy as np

from pdbench.parts.fields import Indices, Matrix, Part, Vector


class Fill(Part):
    """A missing value becomes its column's in `values`. Each of the `flagged` columns adds a 1 where it did."""

    kind: Literal["fill"] = "fill"
    values: Vector
    flagged: Indices

    def transform(self, X: np.ndarray) -> np.ndarray:
        return np.hstack([np.where(np.isnan(X), self.values, X), np.isnan(X[:, self.flagged])])


class Rescale(Part):
    """x · factor + offset, kept within `clip`."""

    kind: Literal["rescale"] = "rescale"
    factor: Vector
    offset: Vector
    clip: tuple[float, float] | None = None

    def transform(self, X: np.ndarray) -> np.ndarray:
        scaled = X * self.factor + self.offset
        return scaled if self.clip is None else np.clip(scaled, *self.clip)


class Standardize(Part):
    """(x − centre) / spread; with `asinh`, that function of it."""

    kind: Literal["standardize"] = "standardize"
    centre: Vector
    spread: Vector
    asinh: bool = False

    def transform(self, X: np.ndarray) -> np.ndarray:
        scaled = (X - self.centre) / self.spread
        return np.arcsinh(scaled) if self.asinh else scaled


class Select(Part):
    """Some of the columns."""

    kind: Literal["select"] = "select"
    columns: Indices

    def transform(self, X: np.ndarray) -> np.ndarray:
        return X[:, self.columns]


class Project(Part):
    """(x − centre) · matrix"""

    kind: Literal["project"] = "project"
    centre: Vector
    matrix: Matrix

    def transform(self, X: np.ndarray) -> np.ndarray:
        return (X - self.centre) @ self.matrix
