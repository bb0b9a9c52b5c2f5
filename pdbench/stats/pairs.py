"""How entries' AUCs vary together, and from that the error of a difference between two of them.

An AUC has the variance u² · V(θ). V(θ) is that of one fixed model whose true AUC is θ, and u is the entry's `scale`.
"""

from dataclasses import dataclass

import numpy as np

from pdbench.stats.concordance import ratio
from pdbench.stats.estimates import concordance_allowance, dispersion, fixed_error
from pdbench.stats.intervals import auc_variance
from pdbench.stats.panel import Panel

# These, and the constants of `_scale`, were set by simulation.
_LEAST_ALLOWANCE = 1.3
_NEAR_CHANCE, _FADING = 3.0, 2.5


@dataclass(frozen=True, eq=False)
class Paired:
    """Each entry against one of them, on the repeats that the two share. NaN where they share none."""

    gain: np.ndarray
    """The entry's AUC less the other's."""
    error: np.ndarray
    """The standard error of `gain`."""
    z: np.ndarray
    """The statistic for the test that the entry is the better one. An AUC below 0.5 counts as 0.5."""
    scale: np.ndarray
    """The entry's u on those repeats."""


def paired(panel: Panel, other: int) -> Paired:
    """Compare every entry with the one at position `other`.

    A difference has the variance (u₁² + u₂² − 2ρu₁u₂ + t) · V(θ). θ is the mean of the two AUCs, ρ is the
    correlation of the subjects' influence on the two, and t falls to 0 as θ moves away from 0.5.
    """
    other_rows = np.flatnonzero(panel.entry == other)
    same_repeat = panel.repeat[:, None] == panel.repeat[other_rows]
    shared, matching_rows = same_repeat.any(-1), other_rows[same_repeat.argmax(-1)]
    c = np.maximum(concordance_allowance(panel, np.bincount(panel.entry, shared)), _LEAST_ALLOWANCE)

    def on_shared_repeats(rows: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        auc, influence = panel.mean(panel.row_auc[rows], shared), panel.mean(panel.influence[rows], shared)
        return auc, influence, _scale(panel, c, auc, influence, panel.mean(panel.row_variance[rows], shared))

    ours, our_influence, our_scale = on_shared_repeats(slice(None))
    theirs, their_influence, their_scale = on_shared_repeats(matching_rows)
    rho = _trust(panel) * np.maximum((_unit(our_influence) * _unit(their_influence)).sum(-1), 0)
    spread = our_scale**2 + their_scale**2 - 2 * rho * our_scale * their_scale

    shown = (dispersion(panel, ours, our_influence) + dispersion(panel, theirs, their_influence)) / 2

    def error(theta: np.ndarray) -> np.ndarray:
        # Training adds most variance to a pair that is near chance.
        training = _NEAR_CHANCE * (c - 1) * (1 - rho) / (1 + _evidence(theta, panel) / _FADING)
        return np.sqrt(spread + training * shown) * fixed_error(theta, panel)

    # Cross-validation often lands far below 0.5 on a model that knows nothing. Beating that shows nothing.
    our_floor, their_floor = np.maximum(ours, 0.5), np.maximum(theirs, 0.5)
    z = (our_floor - their_floor).round(14) / error((our_floor + their_floor) / 2)
    return Paired((ours - theirs).round(14), error((ours + theirs) / 2), z, our_scale)


def scales(panel: Panel) -> np.ndarray:
    """Per entry: its u, on all its repeats."""
    c = np.maximum(concordance_allowance(panel, panel.repeats), _LEAST_ALLOWANCE)
    return _scale(panel, c, panel.auc, panel.mean_influence, panel.mean(panel.row_variance))


def correlations(influence: np.ndarray, panel: Panel) -> np.ndarray:
    """The correlation matrix of AUCs, from a row of the subjects' influence for each."""
    unit = _unit(influence)
    correlation = _trust(panel) * (unit @ unit.T)
    np.fill_diagonal(correlation, 1)
    return correlation


def _scale(
    panel: Panel, c: np.ndarray, auc: np.ndarray, influence: np.ndarray, row_variance: np.ndarray
) -> np.ndarray:
    """Per entry: u. It is about √c, or less where the subjects' influence shows that the AUC varies less.

    That is so for a model with few distinct outputs, and for a random one, such as a tree, whose repeats are averaged.
    """
    if not panel.design.pairs_within_folds or panel.cohort.has_cases:
        return np.sqrt(c * dispersion(panel, auc, influence))
    fixed = fixed_error(auc, panel) ** 2
    # With few folds the fits share few subjects, and the influence shows less of the variance.
    shown = c * (influence**2).sum(-1) / fixed * max(4 / max(panel.folds - 1, 1), 1)
    # A model that ties most subjects shows little variance, but other training subjects could have untied them.
    tied = np.maximum(1 - row_variance / fixed, 0)
    shown += (0.5 + 2 / max(panel.rarer, 1)) * tied
    # A good model can land at chance because its training failed. Its fits then disagree, and their mean varies little.
    failed = 0.4 * (c - 1) * (1 - tied) ** 2 * np.exp(-2 * _evidence(np.maximum(auc, 0.5), panel))
    return np.sqrt(np.minimum(shown, c) + failed)


def _evidence(auc: np.ndarray, panel: Panel) -> np.ndarray:
    """The square of the number of a fixed model's standard errors between the AUC and 0.5."""
    return (auc - 0.5) ** 2 / auc_variance(0.5, *panel.class_sizes)


def _unit(influence: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1. A row that is 0 or undefined becomes 0."""
    return np.nan_to_num(ratio(influence, np.linalg.norm(influence, axis=-1, keepdims=True)), copy=False)


def _trust(panel: Panel) -> float:
    """The discount on a correlation, since the luck of two entries' training is less alike than their errors."""
    return panel.rarer / (panel.rarer + 1)
