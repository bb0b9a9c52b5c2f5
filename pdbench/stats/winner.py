"""The first-ranked entry, and what is left of its AUC once its luck in being picked is taken out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from pdbench.stats.concordance import ratio
from pdbench.stats.pairs import paired
from pdbench.stats.panel import Panel

RESAMPLES = 1000
SMALL = 50
"""A cohort is small if its rarer class has fewer subjects than this."""

# These, and the constants of `attempts` and `_training_luck`, were set by simulation.
_STEP = 0.5

Objection = Literal["one repeat", "one pass", "unequal repeats"]


@dataclass(frozen=True)
class Winner:
    """The entry with the highest AUC, baselines aside. It may still be tied with others, or with chance."""

    name: str
    auc: float
    corrected_auc: float


@dataclass(frozen=True, eq=False)
class Attempt:
    """What the winner's correction needs to know of an entry. It does not depend on the entry's folds."""

    auc: float
    influence: np.ndarray
    """Per subject: how far the AUC would move if the subject counted twice."""
    instability: float
    """How much a subject's probability changes with the training set. NaN if one repeat cannot show that."""


def objection(panel: Panel, leader: int) -> Objection | None:
    """Why the leader may not be named the winner; None if it may.

    One repeat, or the one pass of a design that has no repeats, is too noisy on a small cohort. With unequal
    repeats, another entry may lead on those that the two share.
    """
    if panel.repeats[leader] == 1 and panel.rarer < SMALL:
        return (
            "one repeat" if panel.design.pairs_within_folds and not panel.design.fixed_folds else "one pass"
        )
    if np.any(paired(panel, leader).gain[panel.candidates] > 0):
        return "unequal repeats"
    return None


def attempts(panel: Panel) -> list[Attempt]:
    """The panel's entries that have an AUC, baselines aside."""
    # Resampling overstates the noise where each subject is in few pairs.
    controls, patients = panel.class_sizes
    pairs = np.bincount(panel.entry, panel.placements[1].sum(-1) / 2)
    sparsity = ratio(ratio(controls * patients, controls + patients), pairs)
    influence = panel.mean_influence / np.sqrt(1 + 4 * sparsity)[:, None]

    prediction = np.atleast_3d(panel.probability)
    between = panel.mean((prediction - panel.mean(prediction)[panel.entry]) ** 2).mean((1, 2))
    disagreement = ratio(between * panel.repeats, (panel.repeats - 1) * panel.mean(prediction.var(1).mean(1)))
    # With more folds, two repeats' training sets overlap more, and show less of what a new one would change.
    instability = (panel.folds - 1) * disagreement
    return [
        Attempt(float(panel.auc[entry]), influence[entry], float(instability[entry]))
        for entry in np.flatnonzero(panel.candidates)
    ]


def corrected_auc(panel: Panel, others: Sequence[Attempt] = ()) -> float:
    """The AUC to expect on new subjects of the first-ranked candidate, if the `others` were tried as well.

    Another attempt may have scored higher than this leader. A truly better one must not raise the leader's
    figure, so the correction is also made without those, and the lower result is given.
    """
    shown = attempts(panel)
    leading, tried = max(attempt.auc for attempt in shown), [*shown, *others]
    corrected = _corrected(tried, panel)
    if len(beaten := [attempt for attempt in tried if attempt.auc <= leading]) < len(tried):
        corrected = min(corrected, _corrected(beaten, panel))
    return float(np.clip(corrected, 0, leading))


def _corrected(tried: Sequence[Attempt], panel: Panel) -> float:
    """The AUC to expect of the best attempt.

    Bootstrap bias correction (Tsamardinos, Greasidou and Borboudakis, 2018) picks the best entry on each
    resample of the subjects, and scores it on those left out. To first order, a resample moves the AUCs by
    some d, and the subjects left out move them by −d. Here the pick is made at AUC + step · d and scored at
    AUC − d / step. Those two are uncorrelated for any step, and a small one keeps the pick near the real one.
    """
    auc = np.array([attempt.auc for attempt in tried])
    influence = np.array([attempt.influence for attempt in tried]) * np.sqrt(_training_luck(tried, panel))
    groups = panel.scoring.groups(panel.cohort)
    moves = (
        _resamples(*np.unique(groups, return_counts=True)[1].tolist())
        @ influence.T[np.argsort(groups, kind="stable")]
    )
    picked = (auc + _STEP * moves).argmax(-1)
    return float((auc - moves / _STEP)[np.arange(RESAMPLES), picked].mean())


def _training_luck(tried: Sequence[Attempt], panel: Panel) -> float:
    """The factor by which training raises the variance that resampling stored predictions shows."""
    known = [attempt.instability for attempt in tried if not np.isnan(attempt.instability)]
    if not panel.design.pairs_within_folds or not known:
        return panel.design.luck_of_one_repeat
    return min(1.2 + 0.6 * float(np.mean(known)), 2.5)


@lru_cache(maxsize=1)
def _resamples(*sizes: int) -> np.ndarray:
    """How much more often than usual each subject is drawn, within groups of these sizes, one after another."""
    rng = np.random.default_rng(0)
    drawn = np.hstack([rng.multinomial(n, np.full(n, 1 / n), RESAMPLES) for n in sizes])
    return drawn - drawn.mean(0)
