"""Any number of equally good entries. Every finding that one is worse is false, which is the hardest case."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr

from benchmarks.simulation.models import Models, Truth

FEATURES = 4


@dataclass(frozen=True)
class Equal(Models):
    """Each entry has its own four Gaussian features, and weighs them by the difference between the class means."""

    entries: int
    correlation: float = 0.0
    """Between the same feature of two entries."""
    stumps: bool = False
    """Whether each entry uses only its best feature, and answers 0 or 1. Half the features are then noise."""

    @property
    def method(self) -> np.ndarray:
        return np.zeros(self.entries, dtype=int)

    @property
    def direction(self) -> np.ndarray:
        return np.resize([1.0, 0.0] if self.stumps else [1.0], FEATURES)

    def draw(self, rng: np.random.Generator, label: np.ndarray, signal: float) -> np.ndarray:
        shared = np.sqrt(self.correlation) * rng.standard_normal((len(label), 1, FEATURES))
        separate = np.sqrt(1 - self.correlation) * rng.standard_normal((len(label), self.entries, FEATURES))
        return shared + separate + signal * label[:, None, None] * self.direction

    def predict(
        self, rng: np.random.Generator, x: np.ndarray, label: np.ndarray, train: np.ndarray, signal: float
    ) -> tuple[np.ndarray, Truth]:
        x = x.transpose(1, 0, 2)
        patients, controls = train * label, train * (1 - label)
        mean1, mean0 = (group / group.sum(-1, keepdims=True) @ x for group in (patients, controls))
        weight = mean1 - mean0
        if self.stumps:
            weight *= np.abs(weight) == np.abs(weight).max(-1, keepdims=True)
        bias = np.log(patients.sum(-1) / controls.sum(-1)) - (weight * (mean1 + mean0)).sum(-1) / 2
        odds = weight @ x.transpose(0, 2, 1) + bias[..., None]
        shift, spread = signal * weight @ self.direction, np.linalg.norm(weight, axis=-1)
        if self.stumps:
            balanced_accuracy = (ndtr(-bias / spread) + ndtr((bias + shift) / spread)) / 2
            return (odds > 0).astype(float), {"auc": balanced_accuracy.mean(-1)}
        return expit(odds), {"auc": ndtr(shift / spread / np.sqrt(2)).mean(-1)}
