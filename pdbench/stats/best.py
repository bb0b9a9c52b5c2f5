"""Which entries are not the best: multiple comparisons with the best, as a step-down maximum test.

Each entry is compared with a weighted mean of all the AUCs, in which the highest count most. The best entry's true
AUC is at least any such mean, so an entry that is clearly below it is not the best. The mean is the leader's AUC if
that is far ahead. If several entries are close to the top it is their average, which varies less than any of them.
"""

import numpy as np

from pdbench.stats.estimates import fixed_error
from pdbench.stats.maximum import descending, normal_draws, step_down, upper_tail
from pdbench.stats.pairs import paired
from pdbench.stats.panel import Panel

_WIDTH = 1.1
"""An entry's weight falls by the factor e for every so many standard errors of a difference. Set by simulation."""


def against_best(panel: Panel, leader: int, correlation: np.ndarray) -> np.ndarray:
    """Per candidate: the corrected p-value for being worse than the best; NaN without a repeat of the leader's.

    `correlation` has a row for each entry, and then one for each setting that was tried before.
    """
    pairs, p = paired(panel, leader), np.full(len(panel.names), np.nan)
    gain = np.where(panel.candidates, pairs.gain, np.nan)
    tested = descending(-gain)
    if len(tested) > 1:
        untested = np.flatnonzero(panel.candidates & np.isnan(gain))
        counted = np.concatenate([tested, untested, np.arange(len(p), len(correlation))])
        scale = np.full(len(counted), pairs.scale[tested].mean())
        scale[: len(tested)] = pairs.scale[tested]
        covariance = correlation[np.ix_(counted, counted)] * np.outer(scale, scale)
        p[tested] = _below_the_top(np.maximum(panel.auc[leader] + gain[tested], 0.5), covariance, panel)
        # No entry is marked worse than the leader while the interval of their difference holds 0.
        p = np.clip(p, 2 * upper_tail(-pairs.gain / pairs.error), None).clip(max=1)
    p[leader] = 1
    return p


def _below_the_top(auc: np.ndarray, covariance: np.ndarray, panel: Panel) -> np.ndarray:
    """The p-values of the AUCs. Their covariance is in units of V(θ), and its further rows only count as tests."""
    count = len(auc)
    shown = covariance[:count, :count]
    difference_variance = 2 * (count * shown.trace() - shown.sum()) / (count * (count - 1))
    width = _WIDTH * float(np.sqrt(difference_variance))

    top, error = _top(auc[None], shown, width * float(fixed_error(auc.mean(), panel)))
    z = ((top - auc) / (error * fixed_error((top + auc) / 2, panel)))[0].round(10)

    # False findings are most likely when all entries are equally good, so that is what is drawn.
    draws = normal_draws(covariance)
    top, error = _top(draws, covariance.astype(draws.dtype), width)
    order, p = descending(z), np.empty(count)
    null = ((top - draws) / error)[:, np.concatenate([order, np.arange(count, len(covariance))])]
    p[order] = step_down(z[order], null, comparisons=len(covariance) - 1)
    return p


def _top(scores: np.ndarray, covariance: np.ndarray, width: float) -> tuple[np.ndarray, np.ndarray]:
    """Per row of scores: their weighted mean, and the standard error of its difference from each score."""
    weight = np.exp(np.maximum((scores - scores.max(-1, keepdims=True)) / width, -30))
    weight /= weight.sum(-1, keepdims=True)
    with_mean = weight @ covariance
    variance = (with_mean * weight).sum(-1, keepdims=True) - 2 * with_mean + covariance.diagonal()
    return (weight * scores).sum(-1, keepdims=True), np.sqrt(np.maximum(variance, 1e-6))
