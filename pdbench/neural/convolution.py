"""A 3 × 3 convolution with 2 × 2 max pooling, as one product of matrices.

XLA's own convolution and pooling, and their gradients above all, are slow on a CPU for pictures this small.
"""

from typing import Any

import keras
from keras import ops

_CORNERS = [(0, 0), (0, 1), (1, 0), (1, 1)]


class PooledConvolution(keras.layers.Layer):
    """The weights of `Conv2D(filters, 3, padding="same", activation="relu")` before `MaxPooling2D(2)`."""

    def __init__(self, channels: int, filters: int) -> None:
        super().__init__()
        self.kernel = self.add_weight((3, 3, channels, filters), "zeros", name="convolution_kernel")
        self.bias = self.add_weight((filters,), "zeros", name="bias")
        self.built = True

    def matrix(self) -> Any:
        """The kernel at each of the four places that it takes in a 4 × 4 patch, side by side."""
        placed = [ops.pad(self.kernel, [[i, 1 - i], [j, 1 - j], [0, 0], [0, 0]]) for i, j in _CORNERS]
        return ops.reshape(ops.concatenate(placed, axis=-1), (-1, 4 * self.kernel.shape[-1]))


def convolve_and_pool(x: Any, matrix: Any, bias: Any) -> Any:
    """From (pictures, side, side, channels) to (pictures, side / 2, side / 2, filters).

    Each pooled value depends on one 4 × 4 patch, and the patches lie 2 apart.
    """
    count, side, _, channels = x.shape
    half = side // 2
    pairs = ops.reshape(ops.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]]), (count, half + 1, 2, half + 1, -1))
    slices = [pairs[:, i : i + half, row, j : j + half] for i in (0, 1) for row in (0, 1) for j in (0, 1)]
    patches = ops.reshape(ops.concatenate(slices, axis=-1), (-1, 16 * channels))
    a, b, c, d = ops.split(ops.matmul(patches, matrix), 4, axis=1)
    pooled = ops.maximum(ops.maximum(a, b), ops.maximum(c, d))
    return ops.reshape(ops.relu(pooled + bias), (count, half, half, -1))
