"""The network for recordings: convolutions on each frame's picture, then recurrent layers along the frames.

A batch comes from `batches.packed`: its frames end to end, so that the convolutions, which are most of the work,
spend nothing on padding. The recurrent layers run to the end of the longest, but each recording's output is
read at its last frame, which nothing later can affect.
"""

from typing import Any

import numpy as np
from keras import layers, ops

from pdbench.neural import backend
from pdbench.neural.convolution import PooledConvolution, convolve_and_pool
from pdbench.neural.losses import batch_loss
from pdbench.neural.plan import Architecture
from pdbench.neural.regularizers import Dropout
from pdbench.neural.scans import SCANS

# Frames are convolved this many at a time: what stays in a CPU's cache, or what keeps a GPU busy.
CHUNK = {"cpu": 64, "gpu": 2048}


class FrameNetwork(layers.Layer):
    """Blocks of `convolution`, then recurrent ones, `dropout`, and a `dense` one with a unit for each class."""

    left_out = 0

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.convolutions, self.scans = [], []
        side, width = architecture.inputs, 1
        for block in architecture.blocks:
            if block.kind == "convolution":
                self.convolutions.append(PooledConvolution(width, block.units))
                side, width = side // 2, block.units
            elif block.kind in SCANS:
                self.scans.append(SCANS[block.kind](side * side * width, block.units, block.activation))
                side, width = 1, block.units
        self.dropout = Dropout(0)
        self.classes = layers.Dense(architecture.blocks[-1].units, kernel_initializer="zeros")
        self.classes.build((1, width))
        self.built = True

    def call(self, x: dict[str, Any], context: dict[str, Any]) -> Any:
        """Each recording's logits; in training, their loss."""
        first, *others = self.scans
        weights = [array for layer in self.convolutions for array in (layer.matrix(), layer.bias)]
        weights = list(map(ops.convert_to_tensor, [*weights, first.kernel, first.bias]))
        lengths = ops.cast(ops.sum(x["real"], axis=0), "int32")
        longest = backend.most(ops.max(lengths))
        x = {**x, "lengths": lengths, "frames": backend.most(ops.sum(lengths))}
        outputs = first(backend.with_gradient(_project, _project_gradient, weights, x), longest)
        for scan in others:
            outputs = scan(ops.matmul(outputs, scan.kernel) + scan.bias, longest)
        last = x["real"] - ops.pad(x["real"][1:], [[0, 1], [0, 0]])
        scores = self.classes(self.dropout(ops.sum(outputs * last[:, :, None], axis=0), context=context))
        # A softmax over two classes is the sigmoid of their difference, and so is its cross-entropy.
        logits = scores[:, 1:] - scores[:, :1] if scores.shape[1] == 2 else scores
        return batch_loss(logits, context) if "rows" in context else logits

    def draw(self, rng: np.random.Generator) -> list[np.ndarray]:
        """The paper's initial weights, for n inputs: N(0, 1/n), and for convolutions uniform in ±√(3/n)."""
        weights = []
        for variable in self.trainable_variables:
            shape = tuple(variable.shape)
            if variable.name == "convolution_kernel":
                weights.append(rng.uniform(-1, 1, shape) * np.sqrt(3 / np.prod(shape[:-1])))
            elif variable.name.endswith("kernel"):
                weights.append(rng.standard_normal(shape) / np.sqrt(shape[0]))
            else:
                weights.append(ops.convert_to_numpy(variable))
        return [array.astype(np.float32) for array in weights]


def _encode(weights: list[Any], pictures: Any) -> Any:
    """The convolutions, and the first recurrent layer's W x + b."""
    x = ops.cast(pictures, "float32")[..., None] / 255
    for place in range(0, len(weights) - 2, 2):
        x = convolve_and_pool(x, *weights[place : place + 2])
    return ops.matmul(ops.reshape(x, (x.shape[0], -1)), weights[-2]) + weights[-1]


def _chunks(x: dict[str, Any]) -> tuple[Any, Any, Any, Any]:
    """The pictures in chunks, how many chunks hold any, and where each recording starts and ends among them."""
    size = CHUNK[backend.device()]
    ends = ops.cumsum(x["lengths"])
    chunks = ops.reshape(x["pictures"], (-1, size, *x["pictures"].shape[1:]))
    return chunks, (x["frames"] + size - 1) // size, ends - x["lengths"], ends


def _project(weights: list[Any], x: dict[str, Any]) -> tuple[Any, Any]:
    """`_encode` for every frame, as (time, rows, gates × units)."""
    chunks, count, starts, _ = _chunks(x)

    def encode(index: Any, done: Any) -> Any:
        return ops.slice_update(done, [index, 0, 0], _encode(weights, ops.take(chunks, index, axis=0))[None])

    width = weights[-1].shape[0]
    packed = ops.fori_loop(0, count, encode, ops.zeros((*chunks.shape[:2], width)))
    places = starts + ops.arange(x["real"].shape[0], dtype="int32")[:, None]
    return ops.take(ops.reshape(packed, (-1, width)), places % x["pictures"].shape[0], axis=0), ()


def _project_gradient(weights: list[Any], x: dict[str, Any], _kept: Any, upstream: Any) -> list[Any]:
    """Each chunk is encoded again: that is quicker than keeping its activations, and needs no memory."""
    chunks, count, starts, ends = _chunks(x)
    upstream = ops.reshape(upstream, (-1, upstream.shape[-1]))

    def add(index: Any, total: list[Any]) -> list[Any]:
        frame = index * chunks.shape[1] + ops.arange(chunks.shape[1], dtype="int32")
        row = ops.sum(ops.cast(frame[:, None] >= ends[:-1], "int32"), axis=1)
        real = frame < ends[-1]
        place = ops.where(real, (frame - ops.take(starts, row)) * ends.shape[0] + row, 0)
        by_frame = ops.take(upstream, place, axis=0) * ops.cast(real, "float32")[:, None]
        pictures = ops.take(chunks, index, axis=0)
        gradients, _ = backend.gradient(
            lambda weights: (ops.sum(_encode(weights, pictures) * by_frame), ()), weights
        )
        return [before + gradient for before, gradient in zip(total, gradients, strict=True)]

    return ops.fori_loop(0, count, add, [ops.zeros(array.shape) for array in weights])
