"""The base of every network classifier, and the simplest of them."""

from types import MappingProxyType
from typing import Any, Literal

import numpy as np

from pdbench.methods.estimator import BinaryClassifier, Count, LabelledRows, Share, draw_seed, parameters
from pdbench.methods.network_estimator import NetworkEstimator
from pdbench.methods.papers import REHMAN
from pdbench.methods.registry import register_model
from pdbench.neural.plan import Architecture, Block, Job

DROPOUT = Block("dropout")
OUTPUT = Block("dense", 1, "linear")


@parameters
class NetworkClassifier(NetworkEstimator, BinaryClassifier):
    """Hidden layers, which a subclass gives in `_blocks`, then a sigmoid; trained by cross-entropy."""

    units: Count = 64
    dropout: Share = 0.0
    patience: Count | None = None

    # Both are arguments of the compiled program, so no trial compiles anything.
    search_space = MappingProxyType(
        {"learning_rate": {"log": [0.0001, 0.03]}, "dropout": {"float": [0, 0.5]}}
    )

    @property
    def needs_validation(self) -> bool:  # type: ignore[override]
        return self.patience is not None

    def _blocks(self) -> list[Block]:
        raise NotImplementedError

    def _graph(self, X: np.ndarray) -> np.ndarray | None:
        return None

    def _job(self, X: Any, y: Any, validation: LabelledRows | None) -> Job:
        X, y, validation = self._checked(X, y, validation)
        if self.needs_validation and validation is None:
            raise ValueError(
                "patience needs validation_data=(X, y): the rows of subjects held out of training."
            )
        architecture = Architecture(X.shape[1], (*self._blocks(), OUTPUT), getattr(self, "layout", "vector"))
        return Job(architecture, X, y, draw_seed(self.random_state), validation, self._graph(X))

    def _logit(self, X: np.ndarray) -> np.ndarray:
        return self._output(X)[:, 0]


@register_model("mlp", paper=REHMAN)
@parameters
class MLP(NetworkClassifier):
    """A feed-forward network, trained by Adam."""

    layers: Count = 2
    activation: Literal["relu", "tanh", "sigmoid"] = "relu"

    def _blocks(self) -> list[Block]:
        return [Block("dense", self.units, self.activation), DROPOUT] * self.layers
