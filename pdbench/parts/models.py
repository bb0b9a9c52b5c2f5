"""Models other than the Keras networks, as arithmetic on rows."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from pydantic import model_validator

from pdbench.parts.fields import Columns, Indices, Matrix, Outputs, Part, Vector, all_classes

MOST_CELLS = 2**21  # of rows × trees or rows × support vectors, computed at once


def _pieces(X: np.ndarray, width: int) -> list[np.ndarray]:
    return np.array_split(X, min(len(X), 1 + len(X) * width // MOST_CELLS))


class Constant(Part):
    """The positive class's `probability`, or each class's; or for a score, the `prediction`."""

    kind: Literal["constant"] = "constant"
    probability: float | Vector | None = None
    prediction: float | None = None

    def predict_proba(self, X: Any) -> np.ndarray:
        return all_classes(_repeated(self.probability, len(X)))

    def predict(self, X: Any) -> np.ndarray:
        return _repeated(self.prediction, len(X))


def _repeated(value: float | np.ndarray | None, rows: int) -> np.ndarray:
    if value is None:
        raise ValueError("this constant is for another kind of label")
    return np.full((rows, *np.shape(value)), value)


class WeightedSum(Outputs):
    weights: Columns
    intercept: float | Vector

    @classmethod
    def of(cls, weights: np.ndarray, intercept: np.ndarray, **others: Any) -> Self:
        """From a column of weights and an intercept for each output, even if there is only one."""
        if weights.shape[1] == 1:
            return cls(weights=weights[:, 0], intercept=intercept[0], **others)
        return cls(weights=weights, intercept=intercept, **others)


class Linear(WeightedSum):
    """x · weights + intercept. With a `hidden` layer, tanh(x · kernel + bias) takes the place of x."""

    kind: Literal["linear"] = "linear"
    hidden: tuple[Matrix, Vector] | None = None

    def _outputs(self, X: np.ndarray) -> np.ndarray:
        if self.hidden:
            X = np.tanh(X @ self.hidden[0] + self.hidden[1])
        return X @ self.weights + self.intercept


class Kernel(WeightedSum):
    """Σ weightᵢ · k(x, rowᵢ) + intercept, with LIBSVM's kernels. The rows are training rows."""

    kind: Literal["kernel"] = "kernel"
    kernel: Literal["rbf", "poly", "sigmoid"]
    gamma: float
    degree: int
    coef0: float
    rows: Matrix

    def _outputs(self, X: np.ndarray) -> np.ndarray:
        sums = [self._similarity(piece) @ self.weights for piece in _pieces(X, len(self.rows))]
        return np.concatenate(sums) + self.intercept

    def _similarity(self, X: np.ndarray) -> np.ndarray:
        if self.kernel == "rbf":
            from scipy.spatial.distance import cdist

            return np.exp(-self.gamma * cdist(X, self.rows, "sqeuclidean"))
        inner = self.gamma * (X @ self.rows.T) + self.coef0
        return inner**self.degree if self.kernel == "poly" else np.tanh(inner)


class Neighbours(Part):
    """The vote of the nearest training rows' `labels`, or the mean of their `scores`."""

    kind: Literal["neighbours"] = "neighbours"
    rows: Matrix
    labels: Indices | None = None
    scores: Vector | None = None
    n_neighbors: int
    weights: Literal["uniform", "distance"] | None
    metric: str
    p: float | None
    algorithm: str
    leaf_size: int

    @cached_property
    def _index(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

        settings = self.model_dump(exclude={"kind", "rows", "labels", "scores"})
        if self.labels is None:
            return KNeighborsRegressor(**settings).fit(self.rows, self.scores)
        return KNeighborsClassifier(**settings).fit(self.rows, self.labels)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self._index.predict_proba(X)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._index.predict(X)


class Trees(Outputs):
    """The mean of the leaves that a row reaches, which hold probabilities or scores.

    With an `intercept`, the output is their sum + intercept, and they hold logits or scores.

    The nodes of all trees are numbered together. A row goes left if its feature, as a float32, is at most the
    threshold. A leaf is its own left and right child.
    """

    kind: Literal["trees"] = "trees"
    roots: Indices
    left: Indices
    right: Indices
    feature: Indices
    threshold: Vector
    value: Columns
    intercept: float | Vector | None = None

    @classmethod
    def joined(
        cls,
        trees: Sequence[tuple[np.ndarray, ...]],
        intercept: float | np.ndarray | None = None,
        score: tuple[float, float] | None = None,
    ) -> Self:
        """From each tree's left and right children (−1 at a leaf), features, thresholds and values."""
        sizes = np.array([len(tree[0]) for tree in trees])
        roots = np.cumsum(sizes) - sizes
        left, right, feature, threshold, value = map(np.concatenate, zip(*trees, strict=True))
        leaf, nodes, start = left < 0, np.arange(len(left)), np.repeat(roots, sizes)
        return cls(
            roots=roots,
            left=np.where(leaf, nodes, left + start),
            right=np.where(leaf, nodes, right + start),
            feature=np.where(leaf, 0, feature),
            threshold=np.where(leaf, 0, threshold),
            value=np.where(leaf, value.T, 0).T,
            intercept=intercept,
            score=score,
        )

    @model_validator(mode="after")
    def _every_path_ends(self) -> Self:
        nodes = np.arange(len(self.value))
        if any(len(array) != len(nodes) for array in (self.left, self.right, self.feature, self.threshold)):
            raise ValueError("the trees' arrays differ in length")
        leaf = (self.left == nodes) & (self.right == nodes)
        onward = (np.minimum(self.left, self.right) > nodes) & (
            np.maximum(self.left, self.right) < len(nodes)
        )
        if not (leaf | onward).all() or not len(self.roots) or not np.isin(self.roots, nodes).all():
            raise ValueError("a tree points to a node that is not below it")
        if self.feature.min() < 0:
            raise ValueError("a tree splits on a negative feature")
        return self

    def _outputs(self, X: np.ndarray) -> np.ndarray:
        if self.feature.max() >= X.shape[1]:
            raise ValueError("a tree splits on a feature that is not there")
        pieces = _pieces(X.astype(np.float32), len(self.roots) * self.value[0].size)
        sums = np.concatenate([self._sums(piece) for piece in pieces])
        return sums / len(self.roots) if self.intercept is None else sums + self.intercept

    def _probabilities(self, outputs: np.ndarray) -> np.ndarray:
        return outputs if self.intercept is None else super()._probabilities(outputs)

    def _sums(self, X: np.ndarray) -> np.ndarray:
        """Every row descends every tree at once, a level at a time."""
        rows, nodes = np.arange(len(X))[:, None], np.tile(self.roots, (len(X), 1))
        while True:
            goes_left = X[rows, self.feature[nodes]] <= self.threshold[nodes]
            below = np.where(goes_left, self.left[nodes], self.right[nodes])
            if (below == nodes).all():
                return self.value[nodes].sum(axis=1)
            nodes = below
