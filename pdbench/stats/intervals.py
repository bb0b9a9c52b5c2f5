"""95% intervals that count subjects, and allow for the variance that training adds.

All are score intervals: they hold each value that a test would not reject, with the variance taken at that
value. Unlike a bootstrap, they do not shrink to nothing when a small cohort happens to be scored perfectly.
"""

import numpy as np

from pdbench.stats.concordance import ratio
from pdbench.stats.metrics import count_scores, row_scores
from pdbench.stats.subjects import Panel

Z = 1.96
Interval = tuple[np.ndarray, np.ndarray]


def allowance(panel: Panel, repeats: np.ndarray) -> np.ndarray:
    """How many times larger a score's variance is than that of one fixed model on as many subjects.

    In cross-validation each subject also trains the models that score the others, so errors are correlated.
    Repeats average out only the luck of the folds, and there is less of that the more folds there are: with
    up to 5 folds this is 2 for one repeat and 1.5 for five. Leave-one-subject-out adds the bias of pooling.
    """
    if panel.design.allowance is not None:
        return np.full(len(repeats), panel.design.allowance)
    return fold_allowance(len(panel.label), panel.folds, repeats)


def fold_allowance(subjects: int, folds: int, repeats: np.ndarray | int) -> np.ndarray:
    """The `allowance` of subject folds. Many small folds hold few pairs, which adds variance."""
    few_pairs = np.minimum(ratio(3 * max(folds - 8, 0), max(subjects, folds) * repeats), 0.3)
    return 2 - 3.125 / max(folds, 5) * (1 - ratio(1, repeats)) + few_pairs


def auc_variance(theta: np.ndarray | float, controls: int, patients: int) -> np.ndarray:
    """The variance of a fixed model's AUC, if its true AUC is theta (Hanley and McNeil, made symmetric)."""
    spread = (1 - theta) / (2 - theta) + theta / (1 + theta)
    return ratio(
        theta * (1 - theta) * (1 + ((controls + patients) / 2 - 1) * spread), float(controls * patients)
    )


def auc_interval(auc: np.ndarray, controls: int, patients: int, c: np.ndarray | float) -> Interval:
    """Every θ with (AUC − θ)² ≤ 1.96² · c · V(θ), found by bisection."""
    inside = np.stack([auc, auc])
    outside = np.stack([np.zeros_like(auc), np.ones_like(auc)])
    for _ in range(30):
        theta = (inside + outside) / 2
        held = (auc - theta) ** 2 <= Z**2 * c * auc_variance(theta, controls, patients)
        inside, outside = np.where(held, theta, inside), np.where(held, outside, theta)
    return outside[0], outside[1]


def wilson(share: np.ndarray, n: np.ndarray | float) -> Interval:
    """Wilson's interval for a share of n."""
    centre = ratio(n * share + Z**2 / 2, n + Z**2)
    half = Z * np.sqrt(n * share * (1 - share) + Z**2 / 4) / (n + Z**2)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


def estimates(panel: Panel) -> dict[str, np.ndarray]:
    """Per entry: each metric X by subject, averaged over repeats, with X_low and X_high."""
    rows = row_scores(panel.label, panel.probability, panel.called)
    value = {"auc": panel.auc} | {name: panel.mean(row) for name, row in rows.items()}
    c = allowance(panel, panel.repeats)
    error = np.abs(panel.probability - panel.label)
    # Repeats do not steady a loss as they do a count, so it keeps the allowance of one.
    c_loss = allowance(panel, np.ones_like(c))
    brier = _loss_interval(panel.mean(error**2), c_loss)
    bounds = {
        "auc": auc_interval(panel.auc, *panel.class_sizes, c),
        **_count_intervals(value["sensitivity"], value["specificity"], *panel.class_sizes, c),
        "brier": brier,
        "rmse": (np.sqrt(brier[0]), np.sqrt(brier[1])),
        "mae": _loss_interval(panel.mean(error), c_loss),
    }
    columns = {}
    for name, middle in value.items():
        low, high = bounds[name]
        columns[name] = middle
        columns[f"{name}_low"], columns[f"{name}_high"] = np.minimum(low, middle), np.maximum(high, middle)
    return columns


def _count_intervals(
    sensitivity: np.ndarray, specificity: np.ndarray, controls: int, patients: int, c: np.ndarray
) -> dict[str, Interval]:
    """Each metric's range over the oval whose axes are Wilson's intervals for sensitivity and specificity.

    For balanced accuracy this is Newcombe's square-and-add interval. The class sizes count as fixed.
    """
    angle = np.linspace(0, 2 * np.pi, 64, endpoint=False)[:, None]

    def hits(share: np.ndarray, n: int, step: np.ndarray) -> np.ndarray:
        share = np.nan_to_num(share)  # undefined only where n is 0
        low, high = wilson(share, n / c)
        return n * np.clip(share + step * np.where(step > 0, high - share, share - low), 0, 1)

    tp, tn = hits(sensitivity, patients, np.cos(angle)), hits(specificity, controls, np.sin(angle))
    around = count_scores(tn, controls - tn, patients - tp, tp)
    return {name: (np.fmin.reduce(values), np.fmax.reduce(values)) for name, values in around.items()}


def _loss_interval(loss: np.ndarray, c: np.ndarray) -> Interval:
    """For the mean of losses between 0 and 1: Wilson's interval, narrowed as they vary less than 0s and 1s.

    The added 1 stands for the few large losses that a small cohort may happen not to show.
    """
    n, mean = loss.shape[-1], loss.mean(-1)
    dispersion = (n * loss.var(-1) + 1) / (n * mean * (1 - mean) + 1)
    return wilson(mean, n / (c * dispersion))
