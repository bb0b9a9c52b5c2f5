"""A Keras network or autoencoder: its weights as arrays, and the layers to rebuild around them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from pdbench.audio.recurrence import SIDE
from pdbench.neural.plan import Architecture, Block, Kind, Trained
from pdbench.parts.fields import Outputs, Part, Walks, Weights
from pdbench.runtime.backends import cpu_backend
from pdbench.runtime.imports import without_extras

MOST_LAYERS = 200
ROWS = 16
"""Scored at once. The trainer's 128 would make a single row wait for 127 of padding."""


class Layer(Part):
    kind: Kind
    units: Annotated[int, Field(ge=0)]
    activation: Literal["linear", "relu", "tanh", "sigmoid"]


Layers = Annotated[list[Layer], Field(max_length=MOST_LAYERS)]


class Network(Outputs):
    """As a step it gives its last layer's output. As a model, that holds its logits or its score."""

    kind: Literal["network"] = "network"
    inputs: Annotated[int, Field(ge=1, le=2**17)]
    layout: Literal["vector", "sequence", "frames"]
    layers: Layers
    decoder: Layers
    weights: list[Weights]
    graph: Walks | None

    @classmethod
    def of(cls, trained: Trained, score: tuple[float, float] | None = None) -> Self:
        plan = asdict(trained.architecture)
        del plan["regression"]  # which only training needs
        return cls(
            layers=plan.pop("blocks"), **plan, weights=trained.weights, graph=trained.graph, score=score
        )

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        """Keras would reserve the memory for any layer that the file declares, and read any node."""
        width, needed = self.inputs if self.layout == "vector" else 1, 0
        steps = self.inputs if self.layout == "sequence" else 1
        for layer in (layer for layer in self.layers + self.decoder if layer.units):
            recurrent = layer.kind == "graph_lstm" or (layer.kind != "dense" and self.layout != "vector")
            recurrent &= layer.kind not in ("rnn_sh", "convolution")
            needed += layer.units * width * (steps if layer.kind == "dense" else 1)
            if recurrent:
                needed += layer.units**2
            width, steps = layer.units, steps if layer.kind == "graph_lstm" else 1
        if needed > sum(array.size for array in self.weights):
            raise ValueError("a network declares more weights than it holds")
        if self.layout == "frames" and self.inputs != SIDE:
            raise ValueError("a network reads plots of another size than pdbench makes")
        if self.graph is not None and not ((self.graph >= 0) & (self.graph <= self.inputs)).all():
            raise ValueError("a network's graph names a node that is not there")
        return self

    @cached_property
    def _trained(self) -> Trained:
        blocks, decoder = (
            tuple(Block(**dict(layer)) for layer in layers) for layers in (self.layers, self.decoder)
        )
        architecture = Architecture(self.inputs, blocks, self.layout, decoder)
        return Trained(architecture, self.weights, parameters=0, active_parameters=0, graph=self.graph)

    @cached_property
    def _tensors(self) -> tuple[list[Any], np.ndarray]:
        """Made once: to copy a large network's weights takes longer than to apply them."""
        from keras import ops

        graph = np.zeros(1, np.int32) if self.graph is None else self.graph
        return [ops.convert_to_tensor(array[None]) for array in self.weights], graph[None]

    def transform(self, X: Any) -> np.ndarray:
        """Uses the trainer's program, because a tree after this step may split exactly on a training row's code."""
        from pdbench.neural import trainer

        return trainer.output(self._trained, X)

    def _outputs(self, X: Any) -> np.ndarray:
        outputs = self.transform(X) if self.layout == "frames" else self._last_layer(X)
        return outputs[:, 0] if outputs.shape[1] == 1 else outputs

    def _last_layer(self, X: np.ndarray) -> np.ndarray:
        from pdbench.neural import batches, programs

        run, (weights, graph) = programs.forward(self._trained.architecture, 1), self._tensors
        pieces = (batches.padded(X[start : start + ROWS], ROWS)[None] for start in range(0, len(X), ROWS))
        outputs = [np.asarray(run((weights, piece.astype(np.float32), graph), ()))[0] for piece in pieces]
        return np.concatenate(outputs)[: len(X)].astype(np.float64)


@contextmanager
def quiet_keras() -> Iterator[None]:
    """For a network's first use, when Keras would write to ~/.keras and TensorFlow log from C++."""

    backend = cpu_backend()
    settings = {"KERAS_BACKEND": backend, "KERAS_HOME": os.devnull, "TF_CPP_MIN_LOG_LEVEL": "3"}
    settings = {name: value for name, value in settings.items() if name not in os.environ}
    sys.stderr.flush()
    errors = os.dup(2)
    try:
        os.environ.update(settings)
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        with without_extras():
            yield
    finally:
        os.dup2(errors, 2)
        os.close(errors)
        for name in settings:
            os.environ.pop(name, None)
