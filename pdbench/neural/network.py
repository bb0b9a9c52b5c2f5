"""An `Architecture` as a Keras layer. The layer is a template: its weights are passed in on each call."""

from functools import lru_cache
from typing import Any

import numpy as np
from keras import layers, ops

from pdbench.neural.frames import FrameNetwork
from pdbench.neural.graph_lstm import GraphLSTM
from pdbench.neural.losses import batch_loss
from pdbench.neural.one_step import OneStep, OneStepBiLSTM, OneStepGRU, OneStepLSTM
from pdbench.neural.plan import Architecture, Block
from pdbench.neural.regularizers import BatchNorm, Dropout, real_mean
from pdbench.neural.rnn_sh import SechCell

RECURRENT = ("lstm", "bilstm", "gru", "rnn_sh")


class Network(layers.Layer):
    """The blocks in order. `context` holds the graph, and in training what the loss and dropout need."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.layout, self.depth = architecture.layout, len(architecture.blocks)
        self.regression = architecture.regression
        blocks = architecture.blocks + architecture.decoder
        shape: tuple[int, ...] = (1, architecture.inputs, 1)
        if self.layout == "vector":
            shape = (1, 1, architecture.inputs)
        self.stack, self.left_out = [], 0
        for place, block in enumerate(blocks):
            more = any(later.kind in RECURRENT for later in blocks[place + 1 :])
            layer = _layer(block, place, one_step=self.layout == "vector", sequences=more)
            if block.kind == "dense":
                shape = (1, int(np.prod(shape)))
            layer.build(shape)
            if isinstance(layer, OneStep | OneStepBiLSTM):
                self.left_out += layer.count_left_out()
            shape = tuple(layer.compute_output_shape(shape))
            self.stack.append(layer)
        self.built = True

    def call(self, x: Any, context: dict[str, Any]) -> Any:
        """The output for rows `x`; in training, their loss."""
        output = self._through(self.stack[: self.depth], ops.expand_dims(x, self._time_axis), context)
        if "rows" not in context:
            return output
        if self.depth == len(self.stack):
            return batch_loss(output, context, self.regression)
        error = ops.square(self._through(self.stack[self.depth :], output, context) - x)
        return ops.mean(real_mean(error, context["rows"])) + self._penalty(output, context)

    @property
    def _time_axis(self) -> int:
        return 1 if self.layout == "vector" else 2

    def _through(self, stack: list[layers.Layer], x: Any, context: dict[str, Any]) -> Any:
        for layer in stack:
            if isinstance(layer, layers.Dense):
                x = ops.reshape(x, (x.shape[0], -1))
            x = layer(x, context=context) if isinstance(layer, Dropout | BatchNorm | GraphLSTM) else layer(x)
        return x

    def _penalty(self, code: Any, context: dict[str, Any]) -> Any:
        """α · Σ|w| + β · Σ KL(ρ ‖ mean activation)"""
        rho = context["sparsity"]
        mean = ops.clip(real_mean(code, context["rows"]), 1e-6, 1 - 1e-6)
        divergence = rho * ops.log(rho / mean) + (1 - rho) * ops.log((1 - rho) / (1 - mean))
        size = sum(ops.sum(ops.abs(layer.kernel)) for layer in self.stack)
        return context["l1"] * size + context["sparsity_weight"] * ops.sum(divergence)


def _layer(block: Block, place: int, *, one_step: bool, sequences: bool) -> layers.Layer:
    units, activation = block.units, block.activation
    # The seed only stops Keras from drawing one from Python's global generator.
    stock = {"kernel_initializer": "zeros", "recurrent_initializer": "zeros", "use_cudnn": False, "seed": 0}
    stock |= {"activation": activation, "return_sequences": sequences}
    match block.kind:
        case "dense":
            return layers.Dense(units, activation, kernel_initializer="zeros")
        case "dropout":
            return Dropout(place)
        case "batch_norm":
            return BatchNorm()
        case "lstm":
            return OneStepLSTM(units, activation) if one_step else layers.LSTM(units, **stock)
        case "bilstm" if one_step:
            return OneStepBiLSTM(units, activation)
        case "bilstm":
            return layers.Bidirectional(layers.LSTM(units, **stock))
        case "gru" if one_step:
            return OneStepGRU(units, activation)
        case "gru":
            return layers.GRU(units, reset_after=False, **stock)
        case "rnn_sh":
            return layers.RNN(SechCell(units, activation), return_sequences=sequences)
        case "graph_lstm":
            return GraphLSTM(units)
    raise ValueError(f"a table's network cannot have a {block.kind} block.")


@lru_cache(maxsize=64)
def template(architecture: Architecture) -> Network | FrameNetwork:
    """The one layer that serves every network of this architecture."""
    return FrameNetwork(architecture) if architecture.layout == "frames" else Network(architecture)


def initial_weights(architecture: Architecture, rng: np.random.Generator) -> list[np.ndarray]:
    """Weights drawn as Keras draws them, but with NumPy, so that every backend and device starts alike."""
    network = template(architecture)
    if isinstance(network, FrameNetwork):
        return network.draw(rng)
    # A one-step layer's kernel has the spread that it would have with all of its gates.
    widening = {"kernel": 1.0} | {c.kernel_name: c.gates / (c.gates - 1) for c in (OneStepLSTM, OneStepGRU)}
    weights = []
    for variable in network.trainable_variables + network.non_trainable_variables:
        shape = tuple(variable.shape)
        if variable.name in widening:
            limit = np.float32(np.sqrt(6 / (shape[0] + shape[1] * widening[variable.name])))
            weights.append((2 * rng.random(shape, dtype=np.float32) - 1) * limit)
        elif variable.name == "recurrent_kernel":
            q, r = np.linalg.qr(rng.standard_normal(shape[::-1]))
            weights.append((q * np.sign(np.diag(r))).T.astype(np.float32))
        else:
            weights.append(ops.convert_to_numpy(variable))
    return weights
