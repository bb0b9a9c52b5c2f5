"""The sparse autoencoder of Almasoud et al."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from pdbench.methods.estimator import Count, LabelledRows, NonNegative, Positive, draw_seed, parameters
from pdbench.methods.network_estimator import NetworkEstimator
from pdbench.methods.papers import ALMASOUD
from pdbench.methods.registry import register_step
from pdbench.methods.traits import Traits
from pdbench.neural.plan import Architecture, Block, Job


@register_step(
    "sparse_autoencoder",
    paper=ALMASOUD,
    space={"sparsity": {"float": [0.02, 0.4]}, "sparsity_weight": {"log": [0.0001, 1]}},
)
@parameters
class SparseAutoencoder(TransformerMixin, NetworkEstimator):
    """Replace the features with the code of a sparse autoencoder with sigmoid units.

        loss = MSE + l1 · Σ|w| + sparsity_weight · Σⱼ KL(sparsity ‖ mean activation of code unit j)

    The output layer is linear, since what LDA gives is not within 0 to 1.

    Parameters
    ----------
    units : int
        The number of units in the code, and so of the features that the step returns.
    layers : {1, 3}
        The number of hidden layers. With 3, the code has a layer twice as wide on each side.
    sparsity : float
        The mean activation that each code unit should have.
    sparsity_weight : float
        The weight of the sparsity penalty in the loss.
    l1 : float
        The weight of the L1 penalty in the loss.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import MinMaxScaler
    >>> model = make_pipeline(MinMaxScaler(), SparseAutoencoder(units=4, sparsity=0.05))
    >>> model[-1]
    SparseAutoencoder(sparsity=0.05, units=4)
    """

    units: Count = 8
    layers: Literal[1, 3] = 1
    sparsity: Annotated[float, Field(gt=0, lt=1)] = 0.1
    sparsity_weight: NonNegative = 0.01
    l1: NonNegative = 0.0
    learning_rate: Positive = 0.01

    @property
    def traits(self) -> Traits:  # type: ignore[override]
        return Traits(features_out=int(self.units), stored_step=_stored)

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._output(validate_data(self, X, reset=False, dtype=np.float64))

    def _job(self, X: Any, y: Any, validation: LabelledRows | None) -> Job:
        self._validate_params()
        X = validate_data(self, X, dtype=np.float64)
        outer = (Block("dense", 2 * self.units, "sigmoid"),) if self.layers == 3 else ()
        architecture = Architecture(
            X.shape[1],
            blocks=(*outer, Block("dense", self.units, "sigmoid")),
            decoder=(*outer, Block("dense", X.shape[1], "linear")),
        )
        return Job(architecture, X, np.zeros(len(X)), draw_seed(self.random_state))


def _stored(step: SparseAutoencoder) -> list[Any]:
    from pdbench.parts import Network

    return [Network.of(step.network_)]
