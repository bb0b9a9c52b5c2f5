"""Eight linear entries for any kind of label, cross-validated on the product's own strata."""

import numpy as np
from scipy.special import softmax

from pdbench.cohort import Cohort
from pdbench.stats.designs import FOLDS, Design
from pdbench.stats.panel import Panel
from pdbench.targets import Target

FEATURES = 12
_VIEWS = np.arange(FEATURES) // 3 != np.arange(4)[:, None]
"""Each hides another quarter of the features, so all four are equally good."""
_PENALTIES = (0.05, 3.0)
METHOD = np.repeat(np.arange(len(_PENALTIES)), len(_VIEWS))
SIGNAL = (np.arange(FEATURES) % 3 == np.arange(3)[:, None]).astype(float)
"""Three directions, of which each view holds equally much."""


def fit(target: Target, X: np.ndarray, label: np.ndarray, train: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ridge regressions of the label, or of each class, on each row of the mask. Axes: entry, fit, feature, output."""
    Y = label[:, None] if label.dtype.kind == "f" else np.eye(len(target.nouns))[label]
    share = train / train.sum(1, keepdims=True)
    mean_x, mean_y = share @ X, share @ Y
    weighted = share[:, None] * X.T
    xx = weighted @ X - mean_x[:, :, None] * mean_x[:, None]
    xy = weighted @ Y - mean_x[:, :, None] * mean_y[:, None]
    seen = np.tile(_VIEWS, (len(_PENALTIES), 1))[:, None, :, None]
    penalty = np.take(_PENALTIES, METHOD)[:, None, None, None] * np.eye(FEATURES)
    weight = np.linalg.solve(xx * seen * seen.swapaxes(2, 3) + penalty, xy * seen)
    return weight, mean_y[:, None] - mean_x[:, None] @ weight


def as_prediction(target: Target, output: np.ndarray) -> np.ndarray:
    if output.shape[-1] == 1:
        return output[..., 0]
    probability = softmax(2.5 * output, axis=-1)
    return probability[..., 1] if target.has_threshold else probability


def subject_folds(
    rng: np.random.Generator, target: Target, cohort: Cohort, folds: int, repeats: int
) -> np.ndarray:
    """Per repeat and case."""
    keys = target.strata(cohort, folds) + rng.random((repeats, cohort.subject_count))
    return (keys.argsort().argsort() % folds)[:, cohort.case_subject]


def cross_validate(
    target: Target, cohort: Cohort, X: np.ndarray, fold: np.ndarray, design: Design = FOLDS
) -> tuple[Panel, tuple[np.ndarray, np.ndarray]]:
    """The entries' panel, and their fits on the first training fold."""
    count = fold.max() + 1
    train = (fold[:, None] != np.arange(count)[:, None]).reshape(-1, len(X))
    weight, bias = fit(target, X, cohort.label, train)
    testing_fit = fold + count * np.arange(len(fold))[:, None]
    output = (X @ weight + bias)[:, testing_fit, np.arange(len(X))]
    return panel_of(target, cohort, as_prediction(target, output), fold, design), (weight[:, 0], bias[:, 0])


def panel_of(
    target: Target,
    cohort: Cohort,
    prediction: np.ndarray,
    fold: np.ndarray,
    design: Design,
    baselines: int = 0,
) -> Panel:
    """`prediction` has the axes entry, repeat and case. The last entries may be covariates baselines."""
    entries, rows = len(prediction), np.concatenate(prediction)
    entry, repeat = np.divmod(np.arange(len(rows)), len(fold))
    roles = ("candidate",) * (entries - baselines) + ("covariates",) * baselines
    called = target.scoring.decide(rows, 0.5)
    return Panel(
        cohort, design, tuple(map(str, range(entries))), entry, repeat, rows, fold[repeat], called, roles
    )


def by_method(values: np.ndarray) -> np.ndarray:
    """Per entry: the mean over cohorts (the first axis) and over the entries of its method."""
    return (np.bincount(METHOD, np.nanmean(values, 0)) / np.bincount(METHOD))[METHOD]


def coverage(low: np.ndarray, high: np.ndarray, true: np.ndarray) -> float:
    """The worse of the two methods' shares of intervals that hold the truth."""
    held = np.where(np.isnan(low + high), np.nan, (low <= true) & (true <= high))
    return float(by_method(held).min())
