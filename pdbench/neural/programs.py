"""The two compiled programs: many steps of Adam or RAdam, and a forward pass.

Data, weights, masks, seeds and rates are all arguments of fixed shape, so one compilation serves every fold.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from keras import ops, tree

from pdbench.neural import backend
from pdbench.neural.network import template
from pdbench.neural.plan import Architecture

EPSILON = 1e-7  # as in keras.optimizers.Adam
RADAM_EPSILON = 1e-8  # as Adam's authors recommend, whom Fujita et al. follow


def _adam(w: Any, m: Any, v: Any, size: Any) -> Any:
    return w - m * size / (ops.sqrt(v) + EPSILON)


def _radam(w: Any, m: Any, v: Any, size: Any) -> Any:
    return w - w * size[2] - m * (size[0] / (ops.sqrt(v) + RADAM_EPSILON) + size[1])


@lru_cache(maxsize=64)
def stepper(architecture: Architecture, count: int, optimizer: str = "adam") -> Callable[..., Any]:
    """`((weights, first, second), batches, graph), (steps, rates)` -> the new three, and each step's loss."""
    network = template(architecture)
    trainable = len(network.trainable_variables)

    def move(weights: list[Any], first: list[Any], second: list[Any], size: Any) -> list[Any]:
        rule = _radam if optimizer == "radam" else _adam
        return [rule(w, m, v, size) for w, m, v in zip(weights, first, second, strict=True)]

    def run(per_network: Any, shared: Any) -> Any:
        (weights, first, second), batches, graph = per_network
        steps, rates = shared

        def step(index: Any, state: Any) -> Any:
            weights, statistics, first, second, pending, losses = state
            # A step's move is made at the start of the next. At its end, the backward pass may still need
            # the old weights, and XLA would copy them all on every step.
            weights = move(weights, first, second, pending)
            batch = tree.map_structure(lambda values: ops.take(values, index, axis=0), batches)
            context = {**batch, **rates, "graph": graph}

            def loss(weights: list[Any]) -> tuple[Any, Any]:
                value, updated = network.stateless_call(weights, statistics, batch["x"], context=context)
                return value, (value, list(updated))

            gradients, (value, statistics) = backend.gradient(loss, weights)
            real = ops.max(batch["rows"])  # 0 in the steps that pad a shorter fold's epoch
            rate_1, rate_2 = real * rates["rate_1"], real * rates["rate_2"]
            first = [m + (g - m) * rate_1 for m, g in zip(first, gradients, strict=True)]
            second = [v + (g * g - v) * rate_2 for v, g in zip(second, gradients, strict=True)]
            losses = ops.slice_update(losses, [index], value[None])
            return weights, statistics, first, second, batch["size"], losses

        losses, pending = ops.zeros(batches["seed"].shape), ops.zeros(batches["size"].shape[1:])
        state = (weights[:trainable], weights[trainable:], first, second, pending, losses)
        weights, statistics, first, second, pending, losses = ops.fori_loop(0, steps, step, state)
        return (move(weights, first, second, pending) + statistics, first, second), losses

    return backend.compile_stacked(run, count)


@lru_cache(maxsize=64)
def forward(architecture: Architecture, count: int) -> Callable[..., Any]:
    """`(weights, x, graph), ()` -> the network's output."""
    network = template(architecture)
    trainable = len(network.trainable_variables)

    def run(per_network: Any, _: Any) -> Any:
        weights, x, graph = per_network
        return network.stateless_call(weights[:trainable], weights[trainable:], x, context={"graph": graph})[
            0
        ]

    return backend.compile_stacked(run, count)
