"""Tests of the AUC: against chance, against the covariates and against the best entry."""

from collections.abc import Sequence

import numpy as np

from pdbench.stats.best import against_best
from pdbench.stats.concordance import ratio
from pdbench.stats.estimates import concordance_allowance, dispersion
from pdbench.stats.intervals import auc_variance
from pdbench.stats.maximum import maximum_test, upper_tail
from pdbench.stats.pairs import correlations, paired, scales
from pdbench.stats.panel import Panel
from pdbench.stats.winner import Attempt

ALPHA = 0.05
PRIMARY_SHARE = 0.8
"""The primary entry is tested at this share of `ALPHA`. The other entries share the rest until it passes."""


def chance_z(panel: Panel) -> np.ndarray:
    """Per entry: its AUC as a standard normal statistic for the test against chance."""
    c = concordance_allowance(panel, panel.repeats)
    most = c * dispersion(panel, panel.auc, panel.mean_influence)
    # An entry that varies much less than c allows, as a forest does, gets part of that back. Set by simulation.
    factor = np.clip(1.5 * scales(panel) ** 2, 0.75 * most, most)
    z = (panel.auc - 0.5) / np.sqrt(factor * auc_variance(0.5, *panel.class_sizes))
    return tail_corrected(z, *panel.class_sizes, c) if panel.design.cross_validated else z


def tail_corrected(z: np.ndarray, controls: float, patients: float, c: np.ndarray) -> np.ndarray:
    """Allow for an AUC being at most 1, which makes a very high z rarer than the normal distribution says.

    This is the Cornish-Fisher term for the kurtosis of the Mann-Whitney statistic, with 1/c of the subjects.
    """
    n, pairs = float(controls + patients), float(controls * patients)
    kurtosis = -1.2 * c * ratio(n**2 - pairs + n, pairs * (n + 1))
    return z - kurtosis / 24 * np.where(z > 0, np.maximum(z**3 - 3 * z, 0), 0)


def run_factor(runs: int) -> int:
    """By how much p-values are multiplied when settings were tried in so many separate runs.

    A user can stop at the first run that gives a finding. Counting the entries is not enough then: run k may
    err at a rate of α / k, and those rates add up without limit. With this factor they add up to 2 ln 2 · α.
    """
    return 2 * runs - 1


def strongest(panel: Panel, among: np.ndarray) -> int:
    """The position of the entry with the highest AUC among those marked."""
    return int(np.where(among, np.nan_to_num(panel.auc), -1).argmax())


def p_values(
    panel: Panel, leader: int | None, others: Sequence[Attempt] = (), runs: int = 1
) -> dict[str, np.ndarray]:
    """Per entry: one-sided p-values, each corrected for all the tests of its column; NaN where there is no test.

    `p_chance` and `p_covariates` ask if the entry beats those; `p_best` if it is worse than the best entry.
    Of several covariates baselines, an entry must beat the strongest. Combined entries are a family of their own.
    `others` are the settings that were tried besides the panel's, and `runs` says in how many separate runs.
    """
    correlation = entry_correlations(panel, others)
    majority, covariates = panel.has_role("chance"), panel.has_role("covariates")
    p_chance = corrected_p(np.where(majority, np.nan, chance_z(panel)), correlation, panel.primary, runs)
    p_covariates, p_best = np.full((2, len(panel.names)), np.nan)
    if covariates.any():
        baseline = strongest(panel, covariates)
        p_covariates = against_baseline(panel, baseline, correlation, runs)
        if (combined := panel.has_role("combined")).any() and panel.known_facts.any():
            baseline = strongest(panel, panel.known_facts)
            tested = correlation[: len(combined), : len(combined)]
            p_covariates[combined] = against_baseline(panel, baseline, tested, runs, combined)[combined]
    if leader is not None:
        p_best = against_best(panel, leader, correlation)
        # The leader has already been tested against each baseline, in a family that covers its being picked.
        p_best[majority], p_best[covariates] = p_chance[leader], p_covariates[leader]
    return {"p_chance": p_chance, "p_best": p_best, "p_covariates": p_covariates}


def entry_correlations(panel: Panel, others: Sequence[Attempt] = ()) -> np.ndarray:
    """The correlation matrix of the AUCs: a row for each entry, and then one for each of the `others`."""
    # Sorted, so that the draws do not depend on the order in which the settings were tried.
    others = sorted(others, key=lambda attempt: (attempt.auc, attempt.influence.tobytes()))
    return correlations(np.vstack([panel.mean_influence, *(attempt.influence for attempt in others)]), panel)


def against_baseline(
    panel: Panel, baseline: int, correlation: np.ndarray, runs: int = 1, among: np.ndarray | None = None
) -> np.ndarray:
    """Per candidate, or per entry `among` those marked: the corrected p-value for beating the one at `baseline`."""
    z = np.where(panel.candidates if among is None else among, paired(panel, baseline).z, np.nan)
    z[baseline] = np.nan
    # The differences share the baseline's AUC, so they are more alike than the entries' AUCs are.
    covariance = correlation - correlation[baseline] - correlation[:, [baseline]] + 1
    covariance[baseline, baseline] = 1
    error = np.sqrt(covariance.diagonal())
    return corrected_p(z, covariance / np.outer(error, error), panel.primary, runs)


def corrected_p(
    z: np.ndarray, correlation: np.ndarray, primary: int | None = None, runs: int = 1
) -> np.ndarray:
    """The maximum test. A primary entry is tested before it, by the fallback procedure (Wiens, 2003)."""
    if primary is None or np.isnan(z[primary]):
        return np.minimum(run_factor(runs) * maximum_test(z, correlation), 1)
    p = corrected_p(np.where(np.arange(len(z)) == primary, np.nan, z), correlation, None, runs)
    is_only_test = np.isnan(p).all() and len(correlation) == len(z)
    p_primary = upper_tail(z[[primary]])[0] / (1 if is_only_test else PRIMARY_SHARE)
    p = np.minimum(p / (1 - PRIMARY_SHARE), np.maximum(p, p_primary))
    p[primary] = p_primary
    return np.minimum(p, 1)
