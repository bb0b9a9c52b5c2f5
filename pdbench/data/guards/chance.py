"""How easily chance alone gives the patterns that the guards look for."""

import math

import numpy as np

_GRID, _STEP = np.linspace(-8, 8, 321, retstep=True)
_normal_cdf = np.vectorize(lambda x: 0.5 * math.erfc(-x / math.sqrt(2)))


def of_overlap(marked: np.ndarray, members: np.ndarray) -> np.ndarray:
    """That this many marked subjects, or more, are members: Fisher's one-sided exact test.

    `marked` may have a row for each of several tests.
    """
    from scipy.stats import hypergeom  # slow to import, and most tables need no test

    overlap = (marked & members).sum(axis=-1)
    return hypergeom.sf(overlap - 1, len(members), marked.sum(axis=-1), members.sum())


def of_separation(n0: int, n1: int, shift: float) -> float:
    """That all n1 draws of N(shift, 1) lie above all n0 draws of N(0, 1).

    The largest of the n0 has density n0·φ(x)·Φ(x)^(n0−1), and the others clear it with Φ(shift − x)^n1.
    """
    largest = n0 * np.exp(-(_GRID**2) / 2) / math.sqrt(2 * math.pi) * _normal_cdf(_GRID) ** (n0 - 1)
    return float((largest * _normal_cdf(shift - _GRID) ** n1).sum() * _STEP)


def of_no_repeat(values: np.ndarray) -> float:
    """That this many whole numbers, drawn evenly from their range, all differ: the birthday problem."""
    n, span = len(values), float(values.max() - values.min() + 1)
    return math.exp(np.log1p(-np.arange(n) / span).sum()) if n <= span else 0.0


def of_pure_groups(groups: np.ndarray, y: np.ndarray) -> float:
    """That no group (numbered from 0) mixes the classes; 1 if one does."""
    sizes, positives = np.bincount(groups), np.bincount(groups, y)
    if ((positives > 0) & (positives < sizes)).any():
        return 1.0
    share = y.mean()
    return float(np.prod((share**sizes + (1 - share) ** sizes)[sizes > 0]))
