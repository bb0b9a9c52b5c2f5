"""Scoring a number, such as a rating of severity. A prediction is in the label's own units."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.concordance import ratio
from pdbench.stats.covariate_model import Terms, unexplained
from pdbench.stats.intervals import Interval, effective_count, jackknife
from pdbench.stats.scoring.base import Scoring

if TYPE_CHECKING:
    from pdbench.stats.panel import Panel

_NEARLY_ONE = 1 - 1e-12
_RANK_STEPS = 12


class ContinuousScoring(Scoring):
    """The concordance is Harrell's C-index. It is (1 + Somers' D) / 2."""

    dtype = float
    headline = "concordance"
    metrics = ("concordance", "mae", "rmse", "r2", "spearman")
    loss = "rmse"
    # The training mean falls when high scores are left out, so over several folds it would rank them backwards.
    undefined_for_constants = ("spearman",)
    few_partners = 8.0

    def label_fault(self, label: np.ndarray) -> str | None:
        return None if label.dtype.kind != "O" and np.isfinite(label).all() else "a finite number"

    def prediction_fault(self, prediction: np.ndarray, label: np.ndarray) -> str | None:
        if prediction.ndim != 2 or not np.isfinite(prediction).all():
            return "must predict one finite number for every recording in every repeat."
        return None

    def sizes(self, cohort: Cohort) -> tuple[float, float]:
        """Without signal, a case moves the concordance in proportion to its distance from the middle rank.

        A subject's cases on one side of the middle count as repeats of each other.
        """
        _, tied = np.unique(cohort.label, return_counts=True)
        if len(tied) < 2:
            return 0.0, 0.0
        pairs, lever = (float(tied.sum()) ** 2 - (tied**2.0).sum()) / 2, 2 * _centred_ranks(cohort.label)
        squares = (cohort.subject_sums(np.array([lever.clip(min=0), lever.clip(max=0)])) ** 2).sum()
        equal = float(2 * pairs**2 / squares)
        return equal, equal

    def rarer(self, cohort: Cohort) -> float:
        return min(self.sizes(cohort)[0], float(effective_count(np.bincount(cohort.case_subject))) / 2)

    def groups(self, cohort: Cohort) -> np.ndarray:
        return np.zeros(cohort.subject_count, dtype=int)

    def decide(self, prediction: np.ndarray, threshold: np.ndarray | float) -> np.ndarray:
        return prediction

    def row_scores(
        self, label: np.ndarray, prediction: np.ndarray, called: np.ndarray
    ) -> dict[str, np.ndarray]:
        return _figures(np.array([term.sum(-1) for term in _terms(label, prediction)]))

    def without_pairs(self, label: np.ndarray) -> str:
        return "mae"

    def adjusted(self, cohort: Cohort, model: Terms) -> tuple[Cohort, np.ndarray]:
        """What a rank regression on the covariates leaves of each score. A subject counts by the share left.

        Subjects with tied scores are first put in a random order, or the least slope would order them by a covariate.
        """
        lots = np.random.default_rng(0).random(cohort.subject_count)[cohort.case_subject]
        ranks = _centred_ranks(np.unique(cohort.label, return_inverse=True)[1] + lots / 2)
        left = unexplained(model, ranks)
        for _ in range(_RANK_STEPS):
            order = _centred_ranks(left)
            left -= (order - unexplained(model, order)) * left.std() / ranks.std() / 2
        kept = float(effective_count(np.bincount(cohort.case_subject))) * min(left.var() / ranks.var(), 1)
        return replace(cohort, label=left.round(6)), np.full(2, kept / 2)

    def imbalance(self, cohort: Cohort, values: np.ndarray) -> np.ndarray:
        """Twice the correlation with the scores' ranks, which is what this comes to for two equal classes."""
        ranks = _centred_ranks(cohort.label)
        centred = np.nan_to_num(values - np.nanmean(values, axis=0))
        return 2 * ratio(ranks @ centred, np.linalg.norm(ranks) * np.linalg.norm(centred, axis=0))

    def gain_over_constant(self, label: np.ndarray, prediction: np.ndarray) -> np.ndarray | None:
        """In squared error, for which the mean is the best constant. The mean gain is above 0 exactly if R² is."""
        return None if np.ptp(label) == 0 else (label - label.mean()) ** 2 - (prediction - label) ** 2

    def intervals(
        self, panel: "Panel", value: dict[str, np.ndarray], c: np.ndarray, c_loss: np.ndarray
    ) -> dict[str, Interval]:
        """Student's interval from leaving out subjects, on a scale on which each metric is nearly normal."""
        from scipy.special import stdtrit

        cohort = panel.cohort
        sums = np.array(
            [cohort.subject_sums(panel.mean(term)) for term in _terms(panel.label, panel.probability)]
        )
        subjects = effective_count(np.bincount(cohort.case_subject))
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            variance = jackknife(sums, lambda totals: _normalised(_figures(totals)))
            # Fisher's variance is the least that is believed, however well a small cohort happens to agree.
            variance["spearman"] = np.fmax(variance["spearman"], 1 / max(len(panel.label) - 3, 1))
            # A small cohort may not show the few large errors. R² takes the cohort's own mean, which fits too well.
            variance["mae"] += 0.3 / subjects
            variance["rmse"] += 0.5 / subjects
            variance["r2"] += (2 / subjects) ** 2
            half = {
                name: stdtrit(subjects - 1, 0.975) * np.sqrt(c_loss * spread)
                for name, spread in variance.items()
            }
            middle = _normalised(value)
            low, high = ({name: middle[name] + sign * half[name] for name in half} for sign in (-1, 1))
            # Each fit's level falls when high scores are left out, which lowers a correlation over several folds.
            levelled = self.row_scores(panel.label, _less_fold_means(panel), panel.called)["spearman"]
            high["spearman"] += np.fmax(
                np.arctanh(panel.mean(levelled) * _NEARLY_ONE) - middle["spearman"], 0
            )
            return {
                "mae": (np.exp(low["mae"]), np.exp(high["mae"])),
                "rmse": (np.exp(low["rmse"]), np.exp(high["rmse"])),
                "r2": (1 - np.exp(high["r2"]), 1 - np.exp(low["r2"])),
                "spearman": (np.tanh(low["spearman"]), np.tanh(high["spearman"])),
            }


def _less_fold_means(panel: "Panel") -> np.ndarray:
    folds = pd.factorize(panel.fold.ravel())[0].reshape(panel.fold.shape)
    group = folds + (folds.max() + 1) * np.arange(len(folds))[:, None]
    return (
        panel.probability
        - ratio(np.bincount(group.ravel(), panel.probability.ravel()), np.bincount(group.ravel()))[group]
    )


def _centred_ranks(values: np.ndarray) -> np.ndarray:
    """Along the last axis, with ties sharing their mean rank."""
    ranks = pd.DataFrame(np.atleast_2d(values).T).rank().to_numpy().T.reshape(values.shape)
    return ranks - (values.shape[-1] + 1) / 2


def _terms(label: np.ndarray, prediction: np.ndarray) -> list[np.ndarray]:
    """Per row and case: what the metrics sum."""
    error, centred = prediction - label, label - label.mean()
    true, given = _centred_ranks(label), _centred_ranks(prediction)
    terms = (
        np.ones(1),
        np.abs(error),
        error**2,
        centred,
        centred**2,
        true,
        true**2,
        given,
        given**2,
        true * given,
    )
    return [np.broadcast_to(term, prediction.shape) for term in terms]


def _figures(totals: np.ndarray) -> dict[str, np.ndarray]:
    """The metrics, from totals of `_terms`."""
    _, absolute, squared, label, label_squared, true, true_squared, given, given_squared, both = ratio(
        totals, totals[0]
    )
    rank_spread = np.maximum(true_squared - true**2, 0) * np.maximum(given_squared - given**2, 0)
    varies = true_squared > 0
    return {
        "mae": absolute,
        "rmse": np.sqrt(np.maximum(squared, 0)),
        "r2": 1 - ratio(squared, varies * (label_squared - label**2)),
        "spearman": ratio(both - true * given, np.sqrt(rank_spread)),
    }


def _normalised(figures: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {
        "mae": np.log(figures["mae"]),
        "rmse": np.log(figures["rmse"]),
        "r2": np.log(1 - figures["r2"]),
        "spearman": np.arctanh(np.clip(figures["spearman"], -_NEARLY_ONE, _NEARLY_ONE)),
    }
