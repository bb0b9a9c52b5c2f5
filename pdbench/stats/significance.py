"""Tests of the AUC: against chance, between entries, and against refits on shuffled labels."""

import math
from dataclasses import dataclass

import numpy as np

from pdbench.stats.concordance import ratio
from pdbench.stats.intervals import allowance, auc_variance
from pdbench.stats.subjects import Panel

ALPHA = 0.05


@dataclass(frozen=True, eq=False)
class Paired:
    """Each entry against one of them, on the repeats that the two share. NaN where they share none."""

    gain: np.ndarray
    """The entry's AUC less the other's."""
    error: np.ndarray
    """The standard error of `gain`."""
    z: np.ndarray


def upper_tail(z: np.ndarray) -> np.ndarray:
    """The chance that a standard normal exceeds z."""
    return np.array([math.erfc(value / math.sqrt(2)) / 2 for value in z])


def holm(p: np.ndarray, others: int = 0) -> np.ndarray:
    """Holm's correction for the number of p-values, and for `others` that count as 1. NaNs do not count."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    corrected = np.full(len(p), np.nan)
    corrected[order] = np.maximum.accumulate(p[order] * (np.arange(len(order), 0, -1) + others))
    return np.minimum(corrected, 1)


def chance_z(panel: Panel) -> np.ndarray:
    """Per entry: how many standard errors its AUC lies above 0.5."""
    variance = allowance(panel, panel.repeats) * auc_variance(0.5, *panel.class_sizes)
    return (panel.auc - 0.5) / np.sqrt(variance)


def paired(panel: Panel, other: int) -> Paired:
    """Compare every entry with the one at position `other`.

    The variance of a difference is 2 · c · V(θ) · (1 − ρ), where θ is the mean of the two AUCs and ρ is the
    correlation, over subjects, of their influence on the two. An AUC below 0.5 counts as 0.5.
    """
    rows = np.flatnonzero(panel.entry == other)
    same_repeat = panel.repeat[:, None] == panel.repeat[rows]
    shared, twin = same_repeat.any(-1), rows[same_repeat.argmax(-1)]
    ours, theirs = panel.mean(panel.row_auc, shared), panel.mean(panel.row_auc[twin], shared)
    a, b = panel.mean(panel.influence, shared), panel.mean(panel.influence[twin], shared)
    rho = np.nan_to_num(ratio(2 * (a * b).sum(-1), (a**2 + b**2).sum(-1)))
    c = allowance(panel, np.bincount(panel.entry, shared))
    gain = (ours - theirs).round(14)
    # Cross-validation often lands far below 0.5 on a model that knows nothing. Beating that shows nothing.
    ours, theirs = np.maximum(ours, 0.5), np.maximum(theirs, 0.5)
    variance = 2 * c * auc_variance((ours + theirs) / 2, *panel.class_sizes) * (1 - _trusted(rho, panel))
    return Paired(
        gain, np.sqrt(variance + 1e-6), np.where(ours == theirs, 0, ratio(ours - theirs, np.sqrt(variance)))
    )


def _trusted(rho: np.ndarray, panel: Panel) -> np.ndarray:
    """Discount a correlation, since the luck of two entries' training is less alike than their errors."""
    rarer = min(panel.class_sizes)
    return np.maximum(rho, 0) * rarer / (rarer + 1)


def run_factor(runs: int) -> int:
    """By how much p-values are multiplied when settings were tried in so many separate runs.

    A user can stop at the first run that gives a finding. Counting the entries is not enough then: run k may
    err at a rate of α / k, and those rates add up without limit. With this factor they add up to 2 ln 2 · α.
    """
    return 2 * runs - 1


def strongest(panel: Panel, among: np.ndarray) -> int:
    """The position of the entry with the highest AUC among those marked."""
    return int(np.where(among, np.nan_to_num(panel.auc), -1).argmax())


def p_values(panel: Panel, leader: int | None, others: int = 0, runs: int = 1) -> dict[str, np.ndarray]:
    """Per entry: one-sided p-values, each corrected for its number of tests; NaN where there is no test.

    `p_chance` and `p_covariates` ask if the entry beats those; `p_best` if it is worse than `leader`.
    Of several covariates baselines, an entry must beat the strongest.
    `others` is how many more entries were tried than the panel holds, and `runs` in how many separate runs.
    """
    factor = run_factor(runs)
    majority, covariates = panel.has_role("chance"), panel.has_role("covariates")
    p_chance = holm(factor * np.where(majority, np.nan, upper_tail(chance_z(panel))), others)
    p_covariates, p_best = np.full((2, len(panel.names)), np.nan)
    if covariates.any():
        z = paired(panel, strongest(panel, covariates)).z
        p_covariates = holm(factor * np.where(panel.candidates, upper_tail(z), np.nan), others)
    if leader is not None:
        # Any entry could have come first, so every ordered pair counts as a test, not only the leader's.
        m = int(panel.candidates.sum()) + others
        p_best = np.minimum(upper_tail(-paired(panel, leader).z) * m * (m - 1), 1)
        p_best[leader] = 1
        # The leader has already been tested against each baseline, in a family that covers its being picked.
        p_best[majority], p_best[covariates] = p_chance[leader], p_covariates[leader]
    return {"p_chance": p_chance, "p_best": p_best, "p_covariates": p_covariates}
