"""Platt's scaling, which turns a classifier's scores into probabilities.

SciPy is imported on use, so that loading a table stays quick.
"""

import numpy as np

Intercept = float | tuple[float, ...]
"""One number, or for several classes, one for each."""


def platt(
    scores: np.ndarray, y: np.ndarray, weights: np.ndarray | float = 1.0, fit_intercept: bool = True
) -> tuple[float, Intercept]:
    """The slope and intercept that turn scores into logits, with Platt's smoothed targets.

    `scores` has a value for each row, or with several classes, a column for each class.

    The few held-out subjects of a small cohort can rank backwards by chance. So the slope stays positive, under
    a standard normal prior on its logarithm, and the model's own ranking is never reversed or flattened.
    """
    from scipy.optimize import minimize

    loss, intercepts = (_sigmoid_loss, 1) if scores.ndim == 1 else (_softmax_loss, scores.shape[1])
    bounds = [(-30, 30), *[(None, None) if fit_intercept else (0, 0)] * intercepts]
    start = np.zeros(1 + intercepts)
    best = minimize(loss, start, (scores, y, weights), jac=True, method="L-BFGS-B", bounds=bounds).x
    return float(np.exp(best[0])), float(best[1]) if scores.ndim == 1 else tuple(best[1:].tolist())


def from_logits(logits: np.ndarray) -> np.ndarray:
    """The sigmoid of a value for each row, or the softmax of a column for each class."""
    from scipy.special import expit, softmax

    return expit(logits) if logits.ndim == 1 else softmax(logits, axis=1)


def _sigmoid_loss(
    point: np.ndarray, scores: np.ndarray, y: np.ndarray, weights: np.ndarray | float
) -> tuple[float, np.ndarray]:
    from scipy.special import expit

    positives = y.sum()
    target = np.where(y == 1, (positives + 1) / (positives + 2), 1 / (len(y) - positives + 2))
    scaled = np.exp(point[0]) * scores
    z = scaled + point[1]
    error = weights * (expit(z) - target)
    value = np.sum(weights * (np.logaddexp(0, z) - target * z)) + point[0] ** 2 / 2
    return value, np.array([error @ scaled + point[0], error.sum()])


def _softmax_loss(
    point: np.ndarray, scores: np.ndarray, y: np.ndarray, weights: np.ndarray | float
) -> tuple[float, np.ndarray]:
    from scipy.special import log_softmax

    classes = scores.shape[1]
    sizes, weights = np.bincount(y)[y, None], np.reshape(weights, (-1, 1))
    target = (np.eye(classes)[y] * sizes + 1) / (sizes + classes)
    scaled = np.exp(point[0]) * scores
    logs = log_softmax(scaled + point[1:], axis=1)
    error = weights * (np.exp(logs) - target)
    value = point[0] ** 2 / 2 - np.sum(weights * target * logs)
    return value, np.append(np.sum(error * scaled) + point[0], error.sum(axis=0))
