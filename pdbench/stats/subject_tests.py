"""Tests of a mean over subjects: of each one's own concordance, and of each one's gain over a constant."""

import numpy as np

from pdbench.stats.concordance import ratio
from pdbench.stats.estimates import allowance
from pdbench.stats.intervals import share_interval
from pdbench.stats.pairs import correlations
from pdbench.stats.panel import Panel
from pdbench.stats.significance import corrected_p


def within_subjects(panel: Panel, others: int = 0, runs: int = 1) -> dict[str, np.ndarray]:
    """Per entry: how well it orders one person's own cases. Empty if no subject's label changes.

    `within` is the mean of the subjects' own concordances. `p_within` tests it against chance, and `p_tracks`
    against chance and against every covariates baseline, of which one may know only the time.
    """
    if not panel.cohort.has_cases:
        return {}
    own = panel.mean(panel.scoring.own_concordance(panel.cohort, panel.probability))
    own = own[:, ~np.isnan(own[0])]
    if not (subjects := own.shape[1]):
        return {}
    within = own.mean(-1)
    low, high = share_interval(within, own.var(-1), subjects, allowance(panel, np.ones_like(within)))
    z = tracking = _z(own - 0.5, panel)
    for baseline in own[panel.has_role("covariates") & (within > 0.5)]:
        tracking = np.minimum(tracking, _z(own - baseline, panel))
    return {
        "within": within,
        "within_low": low,
        "within_high": high,
        "within_subjects": np.full(len(own), subjects),
        "p_within": _corrected(np.where(panel.has_role("chance"), np.nan, z), own, panel, others, runs),
        "p_tracks": _corrected(
            np.where(panel.has_role("candidate"), tracking, np.nan), own, panel, others, runs
        ),
    }


def against_constant(panel: Panel, others: int = 0, runs: int = 1) -> dict[str, np.ndarray]:
    """Per entry: `p_constant`, for its error being below that of the best constant. Empty for classes."""
    if (gain := panel.scoring.gain_over_constant(panel.label, panel.probability)) is None:
        return {}
    gain = panel.cohort.subject_sums(panel.mean(gain))
    z = np.where(panel.has_role("chance"), np.nan, _z(gain, panel))
    return {"p_constant": _corrected(z, gain, panel, others, runs)}


def _z(gain: np.ndarray, panel: Panel) -> np.ndarray:
    """Student's test for a mean gain above 0, as a standard normal statistic.

    One more subject who gains nothing is added, so that a few who happen to agree cannot prove anything.
    """
    from scipy.special import ndtri, stdtr

    gain = np.pad(gain, ((0, 0), (0, 1)))
    error = np.sqrt(allowance(panel, panel.repeats) * gain.var(-1, ddof=1) / gain.shape[1])
    t = np.nan_to_num(ratio(gain.mean(-1).round(12), error))
    return -ndtri(stdtr(gain.shape[1] - 1, -t)).clip(-30, 30)


def _corrected(z: np.ndarray, values: np.ndarray, panel: Panel, others: int, runs: int) -> np.ndarray:
    """The settings that were tried before count as unrelated tests."""
    influence = np.vstack([values - values.mean(-1, keepdims=True), np.zeros((others, values.shape[1]))])
    return corrected_p(z, correlations(influence, panel), panel.primary, runs)
