"""The stored form that scikit-learn's linear models share."""

from typing import Any

import numpy as np

from pdbench.methods.label_scale import scale_of


def stored_linear(model: Any) -> list[Any]:
    """From the `coef_` and `intercept_` of a fitted classifier or regressor."""
    from pdbench.parts import Linear

    weights = np.atleast_2d(model.coef_).T
    intercept = np.broadcast_to(model.intercept_, weights.shape[1])
    return [Linear.of(weights, intercept, score=scale_of(model))]
