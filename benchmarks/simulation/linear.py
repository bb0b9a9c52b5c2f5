"""Twenty linear entries, fitted on every training fold at once, and their exact scores on new subjects.

Five methods each see four views of the features. On Gaussian features their true scores follow from their weights.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr, ndtri

from benchmarks.simulation.cohorts import VIEWS, Population
from benchmarks.simulation.models import Models, Truth
from pdbench.stats.metrics import count_scores

METHODS = ("pls1", "pls2", "pls6", "best3", "stump")
METHOD = np.repeat(np.arange(len(METHODS)), VIEWS)
HARD = np.equal(METHOD, METHODS.index("stump"))
"""Per entry: whether it answers 0 or 1, as a full-grown tree does."""

_QUANTILES = ndtri((np.arange(48) + 0.5) / 48)


@dataclass(frozen=True, eq=False)
class Fits:
    """The log odds are `weight · x + bias`. The first two axes are entry and training set."""

    weight: np.ndarray
    bias: np.ndarray


def fit(x: np.ndarray, label: np.ndarray, train: np.ndarray, views: np.ndarray) -> Fits:
    """Fit every entry on each row of the mask `train`."""
    patients, controls = train * label, train * (1 - label)
    prevalence = patients.sum(-1) / train.sum(-1)
    mean1, mean0 = (group @ x / group.sum(-1, keepdims=True) for group in (patients, controls))
    gap = (mean1 - mean0) * views[:, None]

    pls = _partial_least_squares(x, train, gap, views, components=6)
    size = np.abs(gap)
    cutoffs = np.sort(size, axis=-1)
    best3, best1 = (gap * (size >= cutoffs[..., -k, None]) for k in (3, 1))
    weight = np.concatenate([pls[0], pls[1], pls[5], best3, best1])

    # Linear discriminant analysis of the training scores turns a direction into log odds.
    high, low = (weight * mean1).sum(-1), (weight * mean0).sum(-1)
    square = (_times(weight, x.T) ** 2 * train).sum(-1) / train.sum(-1)
    within = square - prevalence * high**2 - (1 - prevalence) * low**2
    # The floor keeps an overfitted model's probabilities from rounding to 1, where they would tie.
    slope = (high - low) / np.maximum(within, 0.06 * (high - low) ** 2)
    return Fits(weight * slope[..., None], np.log(prevalence / (1 - prevalence)) - slope * (high + low) / 2)


def _times(stack: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """`stack @ matrix` as one product, which is much quicker than one per entry."""
    return (stack.reshape(-1, stack.shape[-1]) @ matrix).reshape(*stack.shape[:-1], -1)


def _partial_least_squares(
    x: np.ndarray, train: np.ndarray, gap: np.ndarray, views: np.ndarray, components: int
) -> list[np.ndarray]:
    """PLS with 1, 2, … components, up to scale: the steps of conjugate gradients towards least squares."""
    weights, weight, residual, step = [], np.zeros_like(gap), gap, gap
    for _ in range(components):
        score = _times(step, x.T) * train
        score -= train * (score.sum(-1) / train.sum(-1))[..., None]
        before = (residual**2).sum(-1, keepdims=True)
        length = before / (score**2).sum(-1, keepdims=True)
        weight = weight + length * step
        residual = residual - length * _times(score, x) * views[:, None]
        step = residual + (residual**2).sum(-1, keepdims=True) / before * step
        weights.append(weight)
    return weights


def true_scores(fits: Fits, population: Population, prevalence: float, signal: float) -> Truth:
    """Per entry: what its fits would score, on average, on endless new subjects."""
    spread = np.linalg.norm(_times(fits.weight, population.root.T), axis=-1)
    shift = signal * fits.weight @ population.direction
    # The mean log odds of the wrong answer, for controls and for patients.
    wrong = np.stack([fits.bias, -fits.bias - shift])
    specificity, sensitivity = ndtr(-wrong / spread).mean(-1)
    share = np.array([1 - prevalence, prevalence])
    tn, tp = share[0] * specificity, share[1] * sensitivity
    scores = count_scores(tn, share[0] - tn, share[1] - tp, tp)

    error = expit(wrong[..., None] + spread[..., None] * _QUANTILES)
    mae, brier = (np.where(HARD, 1 - tn - tp, share @ loss.mean((-2, -1))) for loss in (error, error**2))
    auc = np.where(HARD, scores["balanced_accuracy"], ndtr(shift / spread / np.sqrt(2)).mean(-1))
    return {"auc": auc, **scores, "brier": brier, "rmse": np.sqrt(brier), "mae": mae}


@dataclass(frozen=True)
class Linear(Models):
    population: Population
    method = METHOD

    def draw(self, rng: np.random.Generator, label: np.ndarray, signal: float) -> np.ndarray:
        return self.population.draw(rng, label, signal)

    def predict(
        self, rng: np.random.Generator, x: np.ndarray, label: np.ndarray, train: np.ndarray, signal: float
    ) -> tuple[np.ndarray, Truth]:
        fits = fit(x, label, train, self.population.views)
        odds = _times(fits.weight, x.T) + fits.bias[..., None]
        truth = true_scores(fits, self.population, label.mean(), signal)
        return np.where(HARD[:, None, None], odds > 0, expit(odds)), truth
