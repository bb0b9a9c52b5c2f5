"""The loss of a network that predicts classes or a score."""

from typing import Any

import numpy as np
from keras import ops

from pdbench.neural.regularizers import real_mean


def batch_loss(output: Any, context: dict[str, Any], regression: bool = False) -> Any:
    """The mean squared error or cross-entropy of a batch, without the padding rows."""
    y = context["y"][:, None]
    if regression:
        loss = ops.square(output - y)
    elif output.shape[1] == 1:
        loss = ops.softplus(output) - y * output
    else:
        is_label = ops.cast(ops.equal(y, ops.arange(output.shape[1], dtype="float32")), "float32")
        loss = -is_label * ops.log_softmax(output)
    return ops.sum(real_mean(loss, context["rows"]))


def held_out_loss(output: np.ndarray, y: np.ndarray, regression: bool) -> float:
    """The same in NumPy, which needs no compilation for each number of rows."""
    first = output[:, 0]
    if regression:
        return float(np.mean((first - y) ** 2))
    if output.shape[1] == 1:
        return float(np.mean(np.logaddexp(0, first) - y * first))
    return float(np.mean(np.logaddexp.reduce(output, axis=1) - output[np.arange(len(y)), y]))
