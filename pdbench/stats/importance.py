"""The fall in the AUC when features are shuffled: its size, its interval and its test. All count subjects."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pdbench.cohort import Cohort
from pdbench.stats.concordance import ratio
from pdbench.stats.designs import Design
from pdbench.stats.intervals import allowance
from pdbench.stats.predictions import Predictions
from pdbench.stats.subjects import Panel


@dataclass(frozen=True, eq=False)
class ShuffledFold:
    """What shuffling did in one test fold. A group is some features that are shuffled together."""

    repeat: int
    number: int
    subjects: np.ndarray
    """Their positions in the cohort."""
    probability: np.ndarray
    """Per subject, with nothing shuffled."""
    lost: np.ndarray
    """Per group and subject: how many fewer of their pairs are in the right order, on average over shuffles."""
    moved: np.ndarray
    """Per group: the sum of the absolute changes in subjects' probabilities."""
    followed: np.ndarray
    """The same sum, with a minus where a probability and the group's first feature moved in opposite ways."""


def falls(label: np.ndarray, design: Design, folds: Sequence[ShuffledFold]) -> dict[str, np.ndarray]:
    """Per group: `importance`, `standard_error`, `stability` and `trend`. NaN where one is not defined.

    The variance is the sum of the subjects' squared influences on the fall, times the leaderboard's allowance
    for training.
    """
    panel = _unshuffled(label, design, folds)
    _, pairs = panel.placements
    # Each repeat counts alike, and each pair is counted once for each of its two subjects.
    weight = dict(zip(panel.repeat.tolist(), 1 / (pairs.sum(-1) * len(pairs)), strict=True))
    lost = np.zeros((len(folds[0].lost), len(label)))
    for fold in folds:
        lost[:, fold.subjects] += weight[fold.repeat] * fold.lost
    importance = lost.sum(-1).round(14)
    share_of_pairs = (pairs / pairs.sum(-1, keepdims=True)).mean(0)
    influence = 2 * (lost - importance[:, None] * share_of_pairs)
    # The second term stands for one more subject of the smaller class for whom shuffling changes nothing.
    # Without it, the interval would shrink to nothing where a small cohort happens to agree.
    variance = (influence**2).sum(-1) + (importance / min(panel.class_sizes)) ** 2
    fell = np.mean([fold.lost.sum(-1) > 1e-9 for fold in folds], axis=0)
    return {
        "importance": importance,
        "standard_error": np.sqrt(allowance(panel, panel.repeats) * variance),
        "stability": fell if len(folds) > 1 else np.full(len(fell), np.nan),
        "trend": ratio(sum(fold.followed for fold in folds), sum(fold.moved for fold in folds)),
    }


def fall_tests(
    importance: np.ndarray, standard_error: np.ndarray, label: np.ndarray
) -> dict[str, np.ndarray]:
    """The 95% interval, `low` and `high`, and the one-sided `p`, with Holm's correction for all these groups."""
    from scipy.special import stdtr, stdtrit

    degrees = _degrees_of_freedom(label)
    half = stdtrit(degrees, 0.975) * standard_error
    p = np.nan_to_num(stdtr(degrees, -ratio(importance, standard_error)), nan=1)
    return {"low": np.maximum(importance - half, -1), "high": np.minimum(importance + half, 1), "p": _holm(p)}


def _holm(p: np.ndarray) -> np.ndarray:
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)


def _degrees_of_freedom(label: np.ndarray) -> float:
    """Welch's, for two classes whose subjects vary alike."""
    sizes = np.bincount(label)
    return float((1 / sizes).sum() ** 2 / (1 / sizes**2 / np.maximum(sizes - 1, 1)).sum())


def _unshuffled(label: np.ndarray, design: Design, folds: Sequence[ShuffledFold]) -> Panel:
    repeats = tuple(dict.fromkeys(fold.repeat for fold in folds))
    probability = np.zeros((len(repeats), len(label)))
    number = np.zeros(probability.shape, dtype=int)
    for fold in folds:
        cells = repeats.index(fold.repeat), fold.subjects
        probability[cells], number[cells] = fold.probability, fold.number
    predictions = Predictions(repeats, probability, number, np.full(probability.shape, 0.5))
    return Panel.of(Cohort(np.arange(len(label)), label), {"model": predictions}, design)
