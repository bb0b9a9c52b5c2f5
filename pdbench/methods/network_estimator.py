"""The base class of estimators that use the trainer: the networks and the autoencoder."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any, Self

import numpy as np

from pdbench.methods.estimator import Count, Estimator, LabelledRows, Positive, Share, parameters, progress
from pdbench.methods.traits import Traits
from pdbench.neural.plan import Job, Settings, Trained

NETWORK_COST = 30


@parameters
class NetworkEstimator(Estimator):
    """A subclass fills `_job`. Keras is imported only when a network is trained or applied.

    Parameters
    ----------
    epochs : int
        The number of passes over the training rows.
    batch_size : int
        The number of rows in each step of the optimizer.
    learning_rate : float
        The optimizer's step size.
    beta_1 : float
        The decay rate of the optimizer's mean of the gradients.
    beta_2 : float
        The decay rate of the optimizer's mean of the squared gradients.
    random_state : int, RandomState or None
        The seed of the initial weights, the batches and any dropout. In a recipe, None gives each fold its
        own seed.
    """

    epochs: Count = 100
    batch_size: Count = 32
    learning_rate: Positive = 0.001
    beta_1: Share = 0.9
    beta_2: Share = 0.999
    random_state: Any = None

    traits = Traits(uses_trainer=True, cost=NETWORK_COST)

    def fit(self, X: Any, y: Any = None, validation_data: LabelledRows | None = None) -> Self:
        self.fit_together([self], [(X, y, validation_data)])
        return self

    @staticmethod
    def fit_together(
        estimators: Sequence["NetworkEstimator"], data: Sequence[tuple[Any, Any, LabelledRows | None]]
    ) -> None:
        """Fit estimators that differ only in their seed, each on its own (X, y, validation data)."""
        jobs = [estimator._job(*rows) for estimator, rows in zip(estimators, data, strict=True)]
        given = [item.name for item in fields(Settings) if hasattr(estimators[0], item.name)]
        settings = Settings(**{name: getattr(estimators[0], name) for name in given})
        for estimator, trained in zip(estimators, train(jobs, settings), strict=True):
            estimator.network_ = trained

    def _job(self, X: Any, y: Any, validation: LabelledRows | None) -> Job:
        raise NotImplementedError

    def _output(self, X: np.ndarray) -> np.ndarray:
        from pdbench.neural import trainer

        return trainer.output(self.network_, X)


def train(jobs: Sequence[Job], settings: Settings) -> list[Trained]:
    """Run the trainer, with its progress reported."""
    from pdbench.neural import trainer

    return trainer.train(jobs, settings, progress.get())
