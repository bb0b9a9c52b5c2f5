"""A fitted model that combines several fitted pipelines."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pdbench.data import Dataset
from pdbench.fitting.pipeline import Pipeline
from pdbench.targets.platt import Intercept


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Averages each member's pipelines, takes the weighted mean of the members, and calibrates it."""

    members: tuple[tuple[Pipeline, ...], ...]
    weights: np.ndarray
    slope: float
    intercept: Intercept

    reads_datasets = True

    def prediction(self, data: Dataset) -> np.ndarray:
        averages = [np.mean([fitted.prediction(data) for fitted in fits], axis=0) for fits in self.members]
        return data.target.calibrated(blended(self.weights, averages), self.slope, self.intercept)


def blended(weights: np.ndarray, predictions: ArrayLike) -> np.ndarray:
    """The weighted mean of the members' predictions."""
    stacked = np.asarray(predictions)
    return (weights @ stacked.reshape(len(weights), -1)).reshape(stacked.shape[1:])
