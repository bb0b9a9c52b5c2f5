"""Dropout and batch normalisation for padded batches, driven by the trainer's arguments.

A training step's `context` holds `seed`, `dropout`, and `rows`: 1 for a real row and 0 for padding.
"""

import math
from typing import Any

import keras
from keras import ops


def uniform(seed: Any, shape: tuple[int, ...]) -> Any:
    """Numbers in [0, 1) from MurmurHash3's finaliser: unlike `keras.random`, the same on every backend."""
    x = ops.arange(math.prod(shape), dtype="int32") * -0x61C88647 + seed
    for shift, factor in ((16, -0x7A143595), (13, -0x3D4D51CB), (16, 1)):
        unsigned_shift = ops.bitwise_and(ops.right_shift(x, shift), (1 << (32 - shift)) - 1)
        x = ops.bitwise_xor(x, unsigned_shift) * factor
    return ops.reshape(ops.cast(ops.bitwise_and(x, 0xFFFFFF), "float32") / 0x1000000, shape)


class Dropout(keras.layers.Layer):
    """Inverted dropout. `place` gives each such layer of a network its own mask."""

    def __init__(self, place: int) -> None:
        super().__init__()
        self.place = place

    def compute_output_shape(self, x_shape: tuple[int, ...]) -> tuple[int, ...]:
        return x_shape

    def call(self, x: Any, context: dict[str, Any]) -> Any:
        if "rows" not in context:
            return x
        kept = uniform(context["seed"] + self.place, tuple(x.shape)) >= context["dropout"]
        return x * ops.cast(kept, "float32") / (1 - context["dropout"])


class BatchNorm(keras.layers.Layer):
    """Batch normalisation over the real rows only."""

    # Keras's 0.99 would leave the averages far behind after the few hundred steps of a small table.
    momentum = 0.9
    epsilon = 1e-3

    def build(self, x_shape: tuple[int, ...]) -> None:
        shape = (x_shape[-1],)
        self.gamma = self.add_weight(shape, "ones", name="gamma")
        self.beta = self.add_weight(shape, "zeros", name="beta")
        self.mean = self.add_weight(shape, "zeros", name="mean", trainable=False)
        self.variance = self.add_weight(shape, "ones", name="variance", trainable=False)

    def compute_output_shape(self, x_shape: tuple[int, ...]) -> tuple[int, ...]:
        return x_shape

    def call(self, x: Any, context: dict[str, Any]) -> Any:
        mean, variance = self.mean, self.variance
        if "rows" in context:
            rows = context["rows"]
            mean = real_mean(x, rows)
            variance = real_mean(ops.square(x - mean), rows)
            rate = (1 - self.momentum) * ops.max(rows)
            self.mean.assign(self.mean + rate * (mean - self.mean))
            self.variance.assign(self.variance + rate * (variance - self.variance))
        return (x - mean) * ops.rsqrt(variance + self.epsilon) * self.gamma + self.beta


def real_mean(x: Any, rows: Any) -> Any:
    """For each place on the last axis, the mean over all other axes, without the padding rows."""
    per_row = ops.mean(ops.reshape(x, (x.shape[0], -1, x.shape[-1])), axis=1)
    return ops.sum(per_row * rows[:, None], axis=0) / ops.maximum(ops.sum(rows), 1)
