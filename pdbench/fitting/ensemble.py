"""A fitted model that combines several fitted pipelines."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from pdbench.data import Dataset
from pdbench.fitting.pipeline import Pipeline, as_score


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Averages each member's pipelines, takes the weighted mean of the members, and calibrates it."""

    members: tuple[tuple[Pipeline, ...], ...]
    weights: np.ndarray
    slope: float
    intercept: float

    reads_datasets = True

    def prediction(self, data: Dataset) -> np.ndarray:
        averages = [np.mean([fitted.prediction(data) for fitted in fits], axis=0) for fits in self.members]
        return expit(self.slope * as_score(self.weights @ np.array(averages)) + self.intercept)
