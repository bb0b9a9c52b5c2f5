"""Recurrent layers for long sequences, with the weights and outputs of the stock ones.

The caller takes the product with the input, W x + b, for all steps at once, and only the rest is in the loop.
The loop stops at a length that it is given when it runs, which automatic differentiation cannot follow. So the
way back is a second loop, which differentiates one step at a time from the states that the first one kept.
"""

from typing import Any, ClassVar

import keras
from keras import ops

from pdbench.neural import backend
from pdbench.neural.rnn_sh import carried


class Scan(keras.layers.Layer):
    """From W x + b, as (time, rows, gates × units), to the outputs of the first `length` steps."""

    gates: ClassVar[int]
    states: ClassVar[int] = 1

    def __init__(self, inputs: int, units: int, activation: str) -> None:
        super().__init__()
        self.units, self.activation = units, keras.activations.get(activation)
        self.kernel = self.add_weight((inputs, self.gates * units), "zeros", name="kernel")
        self.recurrent = self.add_recurrent_weight()
        self.bias = self.add_weight((self.gates * units,), "zeros", name="bias")
        self.built = True

    def add_recurrent_weight(self) -> keras.Variable:
        return self.add_weight((self.units, self.gates * self.units), "zeros", name="recurrent_kernel")

    def step(self, recurrent: Any, projected: Any, *state: Any) -> list[Any]:
        """The next state. Its first part is the output."""
        raise NotImplementedError

    def call(self, projected: Any, length: Any) -> Any:
        given = [ops.convert_to_tensor(self.recurrent), projected]
        return backend.with_gradient(self._forward, self._backward, given, length)

    def _forward(self, given: list[Any], length: Any) -> tuple[Any, list[Any]]:
        recurrent, projected = given
        time, rows, _ = projected.shape

        def advance(t: Any, carry: Any) -> Any:
            state, kept = carry
            state = self.step(recurrent, ops.take(projected, t, axis=0), *state)
            return state, [
                ops.slice_update(k, [t + 1, 0, 0], s[None]) for k, s in zip(kept, state, strict=True)
            ]

        start = [[ops.zeros((*steps, rows, self.units))] * self.states for steps in ([], [time + 1])]
        _, kept = ops.fori_loop(0, length, advance, tuple(start))
        return kept[0][1:], kept

    def _backward(self, given: list[Any], length: Any, kept: list[Any], upstream: Any) -> list[Any]:
        recurrent, projected = given

        def step_back(done: Any, carry: Any) -> Any:
            by_recurrent, by_projected, by_state = carry
            t = length - 1 - done
            by_state = [by_state[0] + ops.take(upstream, t, axis=0), *by_state[1:]]

            def weighted(inputs: list[Any]) -> tuple[Any, Any]:
                return sum(ops.sum(s * by) for s, by in zip(self.step(*inputs), by_state, strict=True)), ()

            inputs = [recurrent, *(ops.take(array, t, axis=0) for array in (projected, *kept))]
            (by_kernel, by_input, *by_earlier), _ = backend.gradient(weighted, inputs)
            return (
                by_recurrent + by_kernel,
                ops.slice_update(by_projected, [t, 0, 0], by_input[None]),
                by_earlier,
            )

        start = ops.zeros(recurrent.shape), ops.zeros(projected.shape), [ops.zeros(k.shape[1:]) for k in kept]
        return list(ops.fori_loop(0, length, step_back, start)[:2])


class LSTMScan(Scan):
    gates = 4
    states = 2

    def step(self, recurrent: Any, projected: Any, *state: Any) -> list[Any]:
        i, f, u, o = ops.split(projected + ops.matmul(state[0], recurrent), 4, axis=-1)
        cell = ops.sigmoid(f) * state[1] + ops.sigmoid(i) * self.activation(u)
        return [ops.sigmoid(o) * self.activation(cell), cell]


class GRUScan(Scan):
    """With the reset gate before the product, as in the paper and with `reset_after=False`."""

    gates = 3

    def step(self, recurrent: Any, projected: Any, *state: Any) -> list[Any]:
        (h,), edge = state, [2 * self.units]
        (x_gates, x_new), (w_gates, w_new) = (
            ops.split(whole, edge, axis=-1) for whole in (projected, recurrent)
        )
        z, r = ops.split(ops.sigmoid(x_gates + ops.matmul(h, w_gates)), 2, axis=-1)
        return [z * h + (1 - z) * self.activation(x_new + ops.matmul(r * h, w_new))]


class SechScan(Scan):
    """RNN-SH. Its state is taken before the activation, which can therefore stay outside the loop."""

    gates = 1

    def add_recurrent_weight(self) -> keras.Variable:
        return self.add_weight((), "ones", name="a")

    def step(self, recurrent: Any, projected: Any, *state: Any) -> list[Any]:
        return [projected + carried(recurrent, state[0])]

    def call(self, projected: Any, length: Any) -> Any:
        return self.activation(super().call(projected, length))


SCANS: dict[str, type[Scan]] = {"lstm": LSTMScan, "gru": GRUScan, "rnn_sh": SechScan}
