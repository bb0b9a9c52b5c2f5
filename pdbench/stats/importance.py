"""The fall in the AUC when features are shuffled: its size, its interval and its test. All count subjects."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pdbench.cohort import Cohort
from pdbench.stats.concordance import ratio
from pdbench.stats.designs import Design
from pdbench.stats.intervals import fold_allowance
from pdbench.stats.scoring import scoring_of


@dataclass(frozen=True, eq=False)
class ShuffledFold:
    """What shuffling did in one test fold. A group is some features that are shuffled together."""

    repeat: int
    number: int
    subjects: np.ndarray
    """Their positions in the cohort."""
    pairs: np.ndarray
    """Per subject: the pairs that they are in."""
    lost: np.ndarray
    """Per group and subject: how many fewer of their pairs are in the right order, on average over shuffles."""
    moved: np.ndarray
    """Per group and value of a prediction: the sum of its absolute changes over the cases."""
    followed: np.ndarray
    """The same sum, with a minus where the prediction and the group's first feature moved in opposite ways."""


def falls(cohort: Cohort, design: Design, folds: Sequence[ShuffledFold]) -> dict[str, np.ndarray]:
    """Per group: `importance`, `standard_error`, `stability`, `trend` and its `output`. NaN where one is not defined.

    The variance is the sum of the subjects' squared influences on the fall, times the leaderboard's allowance
    for training.
    """
    repeats = list(dict.fromkeys(fold.repeat for fold in folds))
    pairs = np.zeros((len(repeats), cohort.subject_count))
    for fold in folds:
        pairs[repeats.index(fold.repeat), fold.subjects] = fold.pairs
    # Each repeat counts alike, and each pair is counted once for each of its two subjects.
    weight = dict(zip(repeats, 1 / (pairs.sum(-1) * len(pairs)), strict=True))
    lost = np.zeros((len(folds[0].lost), cohort.subject_count))
    for fold in folds:
        lost[:, fold.subjects] += weight[fold.repeat] * fold.lost
    importance = lost.sum(-1).round(14)
    share_of_pairs = (pairs / pairs.sum(-1, keepdims=True)).mean(0)
    influence = 2 * (lost - importance[:, None] * share_of_pairs)
    # The second term stands for one more subject of the smaller class for whom shuffling changes nothing.
    # Without it, the interval would shrink to nothing where a small cohort happens to agree.
    variance = (influence**2).sum(-1) + (importance / scoring_of(cohort).rarer(cohort)) ** 2
    c = design.allowance or fold_allowance(cohort.subject_count, len(folds) // len(repeats), len(repeats))
    fell = np.mean([fold.lost.sum(-1) > 1e-9 for fold in folds], axis=0)
    followed, moved = np.sum([(fold.followed, fold.moved) for fold in folds], axis=0)
    output = followed.argmax(-1)
    return {
        "importance": importance,
        "standard_error": np.sqrt(c * variance),
        "stability": fell if len(folds) > 1 else np.full(len(fell), np.nan),
        "trend": ratio(followed, moved)[np.arange(len(output)), output],
        "output": output,
    }


def fall_tests(importance: np.ndarray, standard_error: np.ndarray, cohort: Cohort) -> dict[str, np.ndarray]:
    """The 95% interval, `low` and `high`, and the one-sided `p`, with Holm's correction for all these groups."""
    from scipy.special import stdtr, stdtrit

    degrees = _degrees_of_freedom(cohort)
    half = stdtrit(degrees, 0.975) * standard_error
    p = np.nan_to_num(stdtr(degrees, -ratio(importance, standard_error)), nan=1)
    return {"low": np.maximum(importance - half, -1), "high": np.minimum(importance + half, 1), "p": _holm(p)}


def _holm(p: np.ndarray) -> np.ndarray:
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)


def _degrees_of_freedom(cohort: Cohort) -> float:
    """Welch's, for groups whose subjects vary alike."""
    _, sizes = np.unique(scoring_of(cohort).groups(cohort), return_counts=True)
    return float((1 / sizes).sum() ** 2 / (1 / sizes**2 / np.maximum(sizes - 1, 1)).sum())
