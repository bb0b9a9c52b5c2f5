"""The populations that cohorts are drawn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

VIEWS = 4


@dataclass(frozen=True)
class Population:
    """Features on a ring. Turning it by a quarter changes nothing, so its four views are equally good."""

    features: int
    correlation: float
    """Between neighbours; it decays geometrically round the ring."""
    spacing: int
    """Every so-manyth feature carries the signal."""
    heavy_tails: bool = False
    """Whether the noise follows a multivariate t with 3 degrees of freedom. Otherwise it is Gaussian."""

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
        if self.heavy_tails:
            noise /= np.sqrt(rng.chisquare(3, (len(label), 1)) / 3)
        return noise + signal * np.outer(label, self.direction)


NARROW = Population(features=12, correlation=0.0, spacing=3)
WIDE = Population(features=280, correlation=0.8, spacing=14)
HEAVY = Population(features=12, correlation=0.3, spacing=3, heavy_tails=True)
