"""The bidirectional graph LSTM of Peng et al. 2017."""

from typing import Any

import keras
from keras import ops

from pdbench.neural import backend


class GraphPass(keras.layers.Layer):
    """One direction. With h̃ = Σ hⱼ over a node's predecessors j:

    i, o = σ(W x + U h̃ + b)        u = tanh(W x + U h̃ + b)        fⱼ = σ(W x + U hⱼ + b)
    c = i ⊙ u + Σ fⱼ ⊙ cⱼ          h = o ⊙ tanh(c)

    The weights are laid out as in a Keras LSTM: i, f, u, o.
    """

    def __init__(self, units: int) -> None:
        super().__init__()
        self.units = units

    def build(self, x_shape: tuple[int, ...]) -> None:
        self.kernel = self.add_weight((x_shape[-1], 4 * self.units), "zeros", name="kernel")
        self.recurrent = self.add_weight((self.units, 4 * self.units), "zeros", name="recurrent_kernel")
        self.bias = self.add_weight((4 * self.units,), "zeros", name="bias")

    def call(self, x: Any, walk: Any) -> Any:
        batch, nodes, _ = x.shape
        units, recurrent = self.units, ops.convert_to_tensor(self.recurrent)
        # Each step's input is gathered up front, so that the loop reads them in order.
        inputs = ops.take(ops.transpose(x, (1, 0, 2)), walk[:, 0], axis=0)
        kernel, bias = ops.convert_to_tensor(self.kernel), ops.convert_to_tensor(self.bias)

        def visit(step: Any, state: tuple[Any, Any, Any]) -> tuple[Any, Any, Any]:
            states, recurrent_sum, kept_sum = state
            node, predecessor, first = ops.unstack(ops.take(walk, step, axis=0))
            h, c = ops.split(ops.take(states, predecessor, axis=0), 2, axis=-1)
            projected = ops.matmul(ops.take(inputs, step, axis=0), kernel) + bias
            incoming = ops.matmul(h, recurrent)
            forget = ops.sigmoid((projected + incoming)[:, units : 2 * units])
            carried = 1 - ops.cast(first, "float32")
            recurrent_sum = carried * recurrent_sum + incoming
            kept_sum = carried * kept_sum + forget * c
            i, _, u, o = ops.split(projected + recurrent_sum, 4, axis=-1)
            c = ops.sigmoid(i) * ops.tanh(u) + kept_sum
            # Only a node's last step has seen all its predecessors; it overwrites the earlier ones.
            new = ops.concatenate([ops.sigmoid(o) * ops.tanh(c), c], axis=-1)
            return ops.scatter_update(states, ops.reshape(node, (1, 1)), new[None]), recurrent_sum, kept_sum

        start = (
            ops.zeros((nodes + 1, batch, 2 * units)),
            ops.zeros((batch, 4 * units)),
            ops.zeros((batch, units)),
        )
        states, _, _ = backend.loop(walk.shape[0], visit, start)
        return ops.transpose(states[:nodes, :, :units], (1, 0, 2))


class GraphLSTM(keras.layers.Layer):
    """A pass over earlier neighbours and one over later ones, concatenated for each node."""

    def __init__(self, units: int) -> None:
        super().__init__()
        self.passes = [GraphPass(units), GraphPass(units)]

    def build(self, x_shape: tuple[int, ...]) -> None:
        for layer in self.passes:
            layer.build(x_shape)

    def compute_output_shape(self, x_shape: tuple[int, ...]) -> tuple[int, ...]:
        return (*x_shape[:-1], 2 * self.passes[0].units)

    def call(self, x: Any, context: dict[str, Any]) -> Any:
        return ops.concatenate([layer(x, context["graph"][i]) for i, layer in enumerate(self.passes)], -1)
