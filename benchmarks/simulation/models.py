"""What the simulation needs from a family of entries."""

from abc import ABC, abstractmethod

import numpy as np

Truth = dict[str, np.ndarray]
"""For the AUC and any other metrics: what each entry's fits would score on new subjects."""


class Models(ABC):
    """Entries that are fitted together, with the population that they are fitted on."""

    @property
    @abstractmethod
    def method(self) -> np.ndarray:
        """Per entry: its method's number. By symmetry, the entries of one method are equally good."""

    @abstractmethod
    def draw(self, rng: np.random.Generator, label: np.ndarray, signal: float) -> np.ndarray:
        """A row of features per subject."""

    @abstractmethod
    def predict(
        self, rng: np.random.Generator, x: np.ndarray, label: np.ndarray, train: np.ndarray, signal: float
    ) -> tuple[np.ndarray, Truth]:
        """Fit on each row of the mask `train`, and give the probabilities by entry, fit and subject."""

    def by_method(self, values: np.ndarray) -> np.ndarray:
        """Per entry: the mean over cohorts (the first axis) and over the entries of its method."""
        return (np.bincount(self.method, values.mean(0)) / np.bincount(self.method))[self.method]
