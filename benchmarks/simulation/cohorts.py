"""Gaussian cohorts, and the folds that they are split into."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

SIZES = (32, 80, 250)
VIEWS = 4


@dataclass(frozen=True)
class Population:
    """Features on a ring. Turning it by a quarter changes nothing, so its four views are equally good."""

    features: int
    correlation: float
    """Between neighbours; it decays geometrically round the ring."""
    spacing: int
    """Every so-manyth feature carries the signal."""

    @cached_property
    def covariance(self) -> np.ndarray:
        apart = np.abs(np.subtract.outer(np.arange(self.features), np.arange(self.features)))
        return self.correlation ** np.minimum(apart, self.features - apart)

    @cached_property
    def root(self) -> np.ndarray:
        return np.linalg.cholesky(self.covariance).T

    @cached_property
    def direction(self) -> np.ndarray:
        return (np.arange(self.features) % self.spacing == 0).astype(float)

    @cached_property
    def views(self) -> np.ndarray:
        """A mask per view, each hiding another quarter of the features."""
        return np.arange(self.features) * VIEWS // self.features != np.arange(VIEWS)[:, None]

    def draw(self, rng: np.random.Generator, label: np.ndarray, signal: float) -> np.ndarray:
        """A row of features per subject."""
        noise = rng.standard_normal((len(label), self.features)) @ self.root
        return noise + signal * np.outer(label, self.direction)


NARROW = Population(features=12, correlation=0.0, spacing=3)
WIDE = Population(features=280, correlation=0.8, spacing=14)


@dataclass(frozen=True)
class Plan:
    """How cohorts are drawn and split."""

    name: str
    population: Population = NARROW
    prevalence: float = 0.75
    design: str = "folds"
    folds: int = 5
    repeats: int = 5
    sizes: tuple[int, ...] = SIZES

    def labels(self, subjects: int) -> np.ndarray:
        return (np.arange(subjects) >= round(subjects * (1 - self.prevalence))).astype(int)

    def split(self, rng: np.random.Generator, label: np.ndarray) -> np.ndarray:
        """Each subject's fold, stratified, with a row per repeat."""
        if self.design == "loso":
            return np.arange(len(label))[None]
        shuffled = np.argsort(label + rng.random((self.repeats, len(label))), axis=-1)
        return np.argsort(shuffled, axis=-1) % self.folds


PLANS = (
    Plan("5 folds × 5"),
    Plan("5 folds × 1", repeats=1),
    Plan("5 folds × 5, wide", WIDE, prevalence=0.5),
    Plan("2 folds × 10", folds=2, repeats=10),
    Plan("10 folds × 2", prevalence=0.5, folds=10, repeats=2),
    Plan("8 folds × 5, wide", WIDE, folds=8),
    Plan("leave one out", design="loso", repeats=1),
    # 250 wide fits per cohort would take as long as all the rest.
    Plan("leave one out, wide", WIDE, prevalence=0.5, design="loso", repeats=1, sizes=SIZES[:2]),
    Plan("external", design="external", repeats=1),
)
