"""The only code that differs between TensorFlow and JAX: compiling, differentiating and looping."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import keras

NAME = keras.backend.backend()

if NAME == "jax":
    import jax
elif NAME == "tensorflow":
    import tensorflow as tf
else:
    raise RuntimeError(f"pdbench trains on tensorflow or jax, not {NAME}: set KERAS_BACKEND to one of them.")

STACKS = NAME == "jax"
"""Whether several networks can train as one program."""
_NETWORKS = "networks"


def compile_stacked(function: Callable[..., Any], count: int) -> Callable[..., Any]:
    """Compile `function(per_network, shared)` with XLA for `count` networks at once.

    Each array in `per_network`, and in the result, gains a leading axis with a place per network.
    """
    # A partial, since TensorFlow takes closures that share their code for one function traced too often.
    alone = partial(_alone, function)
    if NAME == "tensorflow":
        return tf.function(alone, jit_compile=True, autograph=False)
    compiled = jax.jit(alone if count == 1 else jax.vmap(function, in_axes=(0, None), axis_name=_NETWORKS))

    def in_float32(per_network: Any, shared: Any) -> Any:
        # On a GPU, JAX would otherwise multiply matrices with a 10-bit mantissa.
        with jax.default_matmul_precision("highest"):
            return compiled(per_network, shared)

    return in_float32


def _alone(function: Callable[..., Any], per_network: Any, shared: Any) -> Any:
    result = function(
        keras.tree.map_structure(lambda array: keras.ops.squeeze(array, 0), per_network), shared
    )
    return keras.tree.map_structure(lambda array: keras.ops.expand_dims(array, 0), result)


def gradient(function: Callable[[Any], tuple[Any, Any]], weights: Any) -> tuple[Any, Any]:
    """The gradient of `function`'s first result, and its second, which `keras.ops.grad` cannot return."""
    if NAME == "jax":
        return jax.grad(function, has_aux=True)(weights)
    with tf.GradientTape(watch_accessed_variables=False) as tape:
        tape.watch(weights)
        value, rest = function(weights)
    return tape.gradient(value, weights, unconnected_gradients=tf.UnconnectedGradients.ZERO), rest


def with_gradient(
    forward: Callable[..., tuple[Any, Any]], backward: Callable[..., list[Any]], inputs: list[Any], data: Any
) -> Any:
    """The first result of `forward(inputs, data)`, with a custom gradient by the inputs.

    That is `backward(inputs, data, kept, upstream)`, where `kept` is the second result.
    """

    def keeping(inputs: list[Any], data: Any) -> tuple[Any, tuple[Any, ...]]:
        result, kept = forward(inputs, data)
        return result, (inputs, data, kept)

    if NAME == "jax":
        wrapped = jax.custom_vjp(lambda inputs, data: forward(inputs, data)[0])
        wrapped.defvjp(keeping, lambda given, upstream: (backward(*given, upstream), None))
        return wrapped(inputs, data)

    def both(*inputs: Any) -> tuple[Any, Callable[[Any], Any]]:
        result, given = keeping(list(inputs), data)
        return result, lambda upstream: backward(*given, upstream)

    return tf.custom_gradient(both)(*inputs)


def most(count: Any) -> Any:
    """The largest count among the networks that train together, as the length of a loop that they share.

    Given a length for each, JAX would copy all of the loop's state on every pass.
    """
    if NAME == "jax":
        with suppress(NameError):  # a network that is alone has no such axis
            return jax.lax.pmax(count, _NETWORKS)
    return count


def device() -> str:
    """Where networks train: "cpu" or "gpu"."""
    return "gpu" if NAME == "jax" and jax.default_backend() != "cpu" else "cpu"


def loop(count: int, body: Callable[[Any, Any], Any], state: Any) -> Any:
    """A `fori_loop` that XLA can differentiate, for which TensorFlow must be told its length."""
    if NAME == "jax":
        return jax.lax.fori_loop(0, count, body, state)
    return tf.while_loop(
        lambda step, _: step < count,
        lambda step, state: (step + 1, body(step, state)),
        (0, state),
        maximum_iterations=count,
    )[1]
