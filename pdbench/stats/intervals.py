"""95% intervals that count subjects, and allow for the variance that training adds.

All are score intervals: they hold each value that a test would not reject, with the variance taken at that
value. Unlike a bootstrap, they do not shrink to nothing when a small cohort happens to be scored perfectly.
"""

from collections.abc import Callable

import numpy as np

from pdbench.stats.concordance import ratio

Z = 1.96
Interval = tuple[np.ndarray, np.ndarray]


def fold_allowance(subjects: int, folds: int, repeats: np.ndarray | int) -> np.ndarray:
    """The factor by which training raises a variance in subject folds. Many small folds hold few pairs."""
    few_pairs = np.minimum(ratio(3 * max(folds - 8, 0), max(subjects, folds) * repeats), 0.3)
    return 2 - 3.125 / max(folds, 5) * (1 - ratio(1, repeats)) + few_pairs


def auc_variance(theta: np.ndarray | float, controls: float, patients: float) -> np.ndarray:
    """The variance of a fixed model's AUC, if its true AUC is theta (Hanley and McNeil, made symmetric)."""
    spread = (1 - theta) / (2 - theta) + theta / (1 + theta)
    return ratio(
        theta * (1 - theta) * (1 + ((controls + patients) / 2 - 1) * spread), float(controls * patients)
    )


def auc_interval(auc: np.ndarray, controls: float, patients: float, c: np.ndarray | float) -> Interval:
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


def share_interval(share: np.ndarray, variance: np.ndarray, n: float, c: np.ndarray | float) -> Interval:
    """For a mean of n values between 0 and 1: Wilson's interval, narrowed as they vary less than 0s and 1s.

    `variance` is that of one value. The added 1 stands for the few extremes that a small cohort may not show.
    """
    dispersion = (n * variance + 1) / (n * share * (1 - share) + 1)
    return wilson(share, n / (c * dispersion))


def effective_count(weight: np.ndarray) -> np.ndarray:
    """Kish's effective number of subjects, from each one's weight on the last axis. It is 0 without any."""
    return np.nan_to_num(ratio(weight.sum(-1) ** 2, (weight**2).sum(-1)))


def jackknife(
    sums: np.ndarray, figures: Callable[[np.ndarray], dict[str, np.ndarray]]
) -> dict[str, np.ndarray]:
    """The variance of each figure, from leaving out each subject in turn.

    `sums` has a subject on its last axis, and `figures` computes from totals over that axis.
    """
    left_out = figures(sums.sum(-1, keepdims=True) - sums)
    return {name: (sums.shape[-1] - 1) * values.var(-1) for name, values in left_out.items()}
