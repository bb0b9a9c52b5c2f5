"""Step-down maximum tests (Westfall and Young, 1993), with normal draws in place of resampling."""

import math
from functools import lru_cache

import numpy as np

DRAWS = 4000


def upper_tail(z: np.ndarray) -> np.ndarray:
    """The chance that a standard normal exceeds z."""
    return np.array([math.erfc(value / math.sqrt(2)) / 2 for value in z])


def normal_draws(covariance: np.ndarray) -> np.ndarray:
    """Rows of normal values with mean 0 and this covariance. The same input always gives the same rows."""
    jitter = 1e-9 * np.eye(len(covariance))
    return _standard_normals(len(covariance)) @ np.linalg.cholesky(covariance + jitter).T.astype(np.float32)


@lru_cache(maxsize=4)
def _standard_normals(columns: int) -> np.ndarray:
    """Each column holds the normal quantiles in a new order, which gives steadier p-values than plain draws."""
    rng = np.random.default_rng(0)
    return rng.permuted(np.tile(_quantiles(), (columns, 1)), axis=1).T


@lru_cache(maxsize=1)
def _quantiles() -> np.ndarray:
    grid = np.linspace(-4, 4, 801)
    return np.interp((np.arange(DRAWS) + 0.5) / DRAWS, upper_tail(-grid), grid).astype(np.float32)


def step_down(z: np.ndarray, null: np.ndarray, comparisons: int = 1) -> np.ndarray:
    """One-sided p-values, corrected so that the chance of any false finding is the stated one.

    Each z is compared with the maximum of its own column of `null` and all later columns.

    Parameters
    ----------
    z : array
        The statistics, from the highest to the lowest.
    null : array
        Draws of the same statistics when nothing is there to find, with a row per draw. Further columns stand for
        tests that count in the correction but get no p-value.
    comparisons : int, default 1
        Of how many comparisons each statistic is the best.
    """
    maxima = np.maximum.accumulate(null.T[::-1])[::-1][: len(z)]
    estimate = (1 + np.count_nonzero(maxima >= z[:, None], axis=1)) / (1 + len(null))
    # Bonferroni's bound gives the p-values that are too small for the draws to show.
    alone, tests = upper_tail(z), comparisons * (null.shape[1] - np.arange(len(z)))
    return np.maximum.accumulate(np.clip(estimate, alone, tests * alone))


def maximum_test(z: np.ndarray, correlation: np.ndarray) -> np.ndarray:
    """`step_down` for standard normal statistics in any order. A NaN is no test, and gives NaN.

    Rows of `correlation` beyond those of `z` stand for tests that only count in the correction.
    """
    order, p = descending(z), np.full(len(z), np.nan)
    if order.size:
        counted = np.concatenate([order, np.arange(len(z), len(correlation))])
        p[order] = step_down(z[order], normal_draws(correlation[np.ix_(counted, counted)]))
    return p


def descending(z: np.ndarray) -> np.ndarray:
    """The positions of the values that are not NaN, from the highest value to the lowest."""
    return np.argsort(-z, kind="stable")[: np.count_nonzero(~np.isnan(z))]
