"""Models other than the Keras networks, as arithmetic on rows."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from pydantic import model_validator
from scipy.special import expit

from pdbench.parts.fields import Indices, Matrix, Part, Vector, both_classes

MOST_CELLS = 2**21  # of rows × trees or rows × support vectors, computed at once


def _pieces(X: np.ndarray, width: int) -> list[np.ndarray]:
    return np.array_split(X, min(len(X), 1 + len(X) * width // MOST_CELLS))


class Constant(Part):
    kind: Literal["constant"] = "constant"
    probability: float

    def predict_proba(self, X: Any) -> np.ndarray:
        return both_classes(np.full(len(X), self.probability))


class Linear(Part):
    """σ(x · weights + intercept). With a `hidden` layer, tanh(x · kernel + bias) takes the place of x."""

    kind: Literal["linear"] = "linear"
    weights: Vector
    intercept: float
    hidden: tuple[Matrix, Vector] | None = None

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        if self.hidden:
            X = np.tanh(X @ self.hidden[0] + self.hidden[1])
        return both_classes(expit(X @ self.weights + self.intercept))


class Kernel(Part):
    """σ(Σ weightᵢ · k(x, rowᵢ) + intercept), with LIBSVM's kernels. The rows are training rows."""

    kind: Literal["kernel"] = "kernel"
    kernel: Literal["rbf", "poly", "sigmoid"]
    gamma: float
    degree: int
    coef0: float
    rows: Matrix
    weights: Vector
    intercept: float

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        sums = [self._similarity(piece) @ self.weights for piece in _pieces(X, len(self.rows))]
        return both_classes(expit(np.concatenate(sums) + self.intercept))

    def _similarity(self, X: np.ndarray) -> np.ndarray:
        if self.kernel == "rbf":
            from scipy.spatial.distance import cdist

            return np.exp(-self.gamma * cdist(X, self.rows, "sqeuclidean"))
        inner = self.gamma * (X @ self.rows.T) + self.coef0
        return inner**self.degree if self.kernel == "poly" else np.tanh(inner)


class Neighbours(Part):
    """The vote of the nearest training rows. The index of the rows is rebuilt when first used."""

    kind: Literal["neighbours"] = "neighbours"
    rows: Matrix
    labels: Indices
    n_neighbors: int
    weights: Literal["uniform", "distance"] | None
    metric: str
    p: float | None
    algorithm: str
    leaf_size: int

    @cached_property
    def _index(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        settings = self.model_dump(exclude={"kind", "rows", "labels"})
        return KNeighborsClassifier(**settings).fit(self.rows, self.labels)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self._index.predict_proba(X)


class Trees(Part):
    """The mean of the leaves that a row reaches; with an `intercept`, σ(their sum + intercept).

    The nodes of all trees are numbered together. A row goes left if its feature, as a float32, is at most the
    threshold. A leaf is its own left and right child.
    """

    kind: Literal["trees"] = "trees"
    roots: Indices
    left: Indices
    right: Indices
    feature: Indices
    threshold: Vector
    value: Vector
    intercept: float | None = None

    @classmethod
    def joined(cls, trees: Sequence[tuple[np.ndarray, ...]], intercept: float | None = None) -> Self:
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
            value=np.where(leaf, value, 0),
            intercept=intercept,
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

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        if self.feature.max() >= X.shape[1]:
            raise ValueError("a tree splits on a feature that is not there")
        sums = np.concatenate([self._sums(piece) for piece in _pieces(X.astype(np.float32), len(self.roots))])
        return both_classes(
            sums / len(self.roots) if self.intercept is None else expit(sums + self.intercept)
        )

    def _sums(self, X: np.ndarray) -> np.ndarray:
        """Every row descends every tree at once, a level at a time."""
        rows, nodes = np.arange(len(X))[:, None], np.tile(self.roots, (len(X), 1))
        while True:
            goes_left = X[rows, self.feature[nodes]] <= self.threshold[nodes]
            below = np.where(goes_left, self.left[nodes], self.right[nodes])
            if (below == nodes).all():
                return self.value[nodes].sum(axis=1)
            nodes = below
