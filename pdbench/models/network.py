"""The base of every network that predicts, and the simplest of them."""

from types import MappingProxyType
from typing import Any, Literal

import numpy as np

from pdbench.methods.estimator import Count, LabelledRows, Predictor, Share, draw_seed, parameters
from pdbench.methods.label_scale import scale_of
from pdbench.methods.network_estimator import NetworkEstimator
from pdbench.methods.papers import REHMAN
from pdbench.methods.registry import register_model
from pdbench.methods.traits import OWN_REGRESSOR, Traits
from pdbench.neural.plan import Architecture, Block, Job

DROPOUT = Block("dropout")
MOST_WEIGHT_UPDATES = 1e12  # rows × epochs × units², which is hours of one core


def too_many_updates(network: "NetworkClassifier", rows: int, features: int | None) -> tuple[str, str] | None:
    if rows * float(network.epochs) * float(network.units) ** 2 > MOST_WEIGHT_UPDATES:
        return f"{network.epochs} epochs of {rows:,} rows at this size", "use fewer epochs or units"
    return None


def _stored(network: "NetworkClassifier") -> list[Any]:
    from pdbench.parts import Network

    return [Network.of(network.network_, scale_of(network))]


@parameters
class NetworkClassifier(NetworkEstimator, Predictor):
    """Hidden layers, which a subclass gives in `_blocks`, then an output layer that suits the labels.

    Classes get a sigmoid or a softmax, trained by cross-entropy. A score is standardised, and gets a linear
    output, trained by squared error.

    Parameters
    ----------
    units : int
        The number of units in each hidden layer.
    dropout : float
        The share of units that dropout sets to zero in training.
    patience : int or None
        Stop after this many epochs without a lower loss on held-out subjects. The best epoch's weights are
        kept, and `fit` needs `validation_data=(X, y)`. None trains for all epochs, on all subjects.
    regression : bool
        Whether the labels are a score. A recipe sets it from the target.
    """

    units: Count = 64
    dropout: Share = 0.0
    patience: Count | None = None
    regression: bool = False

    # Both are arguments of the compiled program, so no trial compiles anything.
    search_space = MappingProxyType(
        {"learning_rate": {"log": [0.0001, 0.03]}, "dropout": {"float": [0, 0.5]}}
    )

    @property
    def traits(self) -> Traits:  # type: ignore[override]
        return Traits(
            counterpart=OWN_REGRESSOR,
            needs_validation=self.patience is not None,
            too_large=too_many_updates,
            stored_model=_stored,
        )

    def _blocks(self) -> list[Block]:
        raise NotImplementedError

    def _graph(self, X: np.ndarray) -> np.ndarray | None:
        return None

    def _job(self, X: Any, y: Any, validation: LabelledRows | None) -> Job:
        X, y, validation = self._checked(X, y, validation)
        if self.patience is not None and validation is None:
            raise ValueError(
                "patience needs validation_data=(X, y): the rows of subjects held out of training."
            )
        blocks = (*self._blocks(), Block("dense", self._output_count, "linear"))
        layout: Any = getattr(self, "layout", "vector")
        architecture = Architecture(X.shape[1], blocks, layout, regression=self.regression)
        return Job(architecture, X, y, draw_seed(self.random_state), validation, self._graph(X))

    def _raw_prediction(self, X: np.ndarray) -> np.ndarray:
        output = self._output(X)
        return output[:, 0] if self._output_count == 1 else output


@register_model("mlp", paper=REHMAN)
@parameters
class MLP(NetworkClassifier):
    """A feed-forward network, trained by Adam.

    Parameters
    ----------
    layers : int
        The number of hidden layers.
    activation : {"relu", "tanh", "sigmoid"}
        The activation of the hidden layers.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import MinMaxScaler
    >>> model = make_pipeline(MinMaxScaler(), MLP(units=16, layers=3))
    >>> model[-1]
    MLP(layers=3, units=16)
    """

    layers: Count = 2
    activation: Literal["relu", "tanh", "sigmoid"] = "relu"

    def _blocks(self) -> list[Block]:
        return [Block("dense", self.units, self.activation), DROPOUT] * self.layers
