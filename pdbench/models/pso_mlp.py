"""The network of Haldar, whose weights a particle swarm finds."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from pdbench.methods.estimator import (
    Count,
    LabelledRows,
    NonNegative,
    Predictor,
    draw_seed,
    parameters,
    progress,
)
from pdbench.methods.label_scale import scale_of
from pdbench.methods.network_estimator import NETWORK_COST, train
from pdbench.methods.papers import HALDAR
from pdbench.methods.registry import register_model
from pdbench.methods.traits import OWN_REGRESSOR, Traits
from pdbench.neural.plan import Architecture, Block, Job, Settings

MOST_ACTIVATIONS = 2**20  # computed at once, which bounds the memory that a long table needs
_lock = threading.Lock()


@register_model("pso_mlp", paper=HALDAR, space={"units": {"int": [2, 16]}, "iterations": {"int": [20, 300]}})
@parameters
class SwarmMLP(Predictor):
    """A network with one tanh layer, whose weights a global-best particle swarm finds.

        v ← inertia · v + cognitive · r₁ · (own best − x) + social · r₂ · (swarm's best − x)        x ← x + v

    Particles start at rest, between −1 and 1, and minimise the cross-entropy, or the squared error of the
    standardised score. Scale the features first.

    Parameters
    ----------
    units : int
        The number of units in the hidden layer.
    particles : int
        The number of particles, each a full set of weights.
    iterations : int
        The number of times that the swarm moves.
    inertia : float
        The share of its velocity that a particle keeps.
    cognitive : float
        The pull towards the best position that a particle has found.
    social : float
        The pull towards the best position that the swarm has found.
    finetune : int
        The number of epochs of Adam that start from the swarm's best weights.
    regression : bool
        Whether the labels are a score. A recipe sets it from the target.
    random_state : int, RandomState or None
        The seed of the swarm. In a recipe, None gives each fold its own seed.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(random_state=0)
    >>> SwarmMLP(units=3, iterations=10, random_state=0).fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    units: Count = 10
    particles: Count = 50
    iterations: Count = 200
    inertia: NonNegative = 0.7298  # these three are Clerc and Kennedy's, under which a swarm converges
    cognitive: NonNegative = 1.49618
    social: NonNegative = 1.49618
    finetune: Annotated[int, Field(ge=0)] = 0
    regression: bool = False
    random_state: Any = None

    @property
    def traits(self) -> Traits:
        return Traits(
            counterpart=OWN_REGRESSOR,
            libraries=("pyswarms",),
            uses_trainer=bool(self.finetune),
            cost=NETWORK_COST if self.finetune else 1,
            stored_model=_stored,
        )

    def _fit(self, X: np.ndarray, y: np.ndarray, validation: LabelledRows | None) -> None:
        seed = draw_seed(self.random_state)
        best, self.loss_curve_ = self._search(X, y, seed)
        hidden, output = _unpack(best[None], self.units, self._output_count)
        self.weights_ = [hidden[0, :, :-1].T, hidden[0, :, -1], output[0, :, :-1].T, output[0, :, -1]]
        if self.finetune:
            blocks = Block("dense", self.units, "tanh"), Block("dense", self._output_count, "linear")
            architecture = Architecture(X.shape[1], blocks, regression=self.regression)
            job = Job(architecture, X, y, seed, weights=self.weights_)
            self.weights_ = train([job], Settings(epochs=self.finetune))[0].weights
        self.n_parameters_ = len(best)

    def _search(self, X: np.ndarray, y: np.ndarray, seed: int) -> tuple[np.ndarray, list[float]]:
        columns = np.vstack([X.T, np.ones(len(X))]).astype(np.float32)
        size = self.units * len(columns) + (self.units + 1) * self._output_count
        position = np.random.default_rng(seed).uniform(-1, 1, (self.particles, size))
        options = {"w": self.inertia, "c1": self.cognitive, "c2": self.social}
        curve = []
        with _pyswarms(seed) as backend:
            swarm = backend.Swarm(position=position, velocity=np.zeros_like(position), options=options)
            swarm.pbest_cost, star = np.full(self.particles, np.inf), backend.topology.Star()
            unclamped, unbounded = backend.VelocityHandler("unmodified"), backend.BoundaryHandler("periodic")
            for iteration in range(self.iterations):
                swarm.current_cost = swarm_loss(
                    swarm.position, columns, y, self.units, self._output_count, self.regression
                )
                swarm.pbest_pos, swarm.pbest_cost = backend.compute_pbest(swarm)
                swarm.best_pos, swarm.best_cost = star.compute_gbest(swarm)
                swarm.velocity = backend.compute_velocity(swarm, None, unclamped)
                swarm.position = backend.compute_position(swarm, None, unbounded)
                curve.append(float(swarm.best_cost))
                progress.get()((iteration + 1) / self.iterations)
        return swarm.best_pos, curve

    def _raw_prediction(self, X: np.ndarray) -> np.ndarray:
        kernel, bias, output_kernel, output_bias = self.weights_
        output = np.tanh(X @ kernel + bias) @ output_kernel + output_bias
        return output[:, 0] if self._output_count == 1 else output


def _stored(model: SwarmMLP) -> list[Any]:
    from pdbench.parts import Linear

    kernel, bias, output_kernel, output_bias = model.weights_
    return [Linear.of(output_kernel, output_bias, hidden=(kernel, bias), score=scale_of(model))]


def swarm_loss(
    position: np.ndarray,
    columns: np.ndarray,
    y: np.ndarray,
    units: int,
    outputs: int = 1,
    regression: bool = False,
) -> np.ndarray:
    """Every particle's mean loss at once. `columns` has a row per feature, then a row of ones."""
    hidden, output = _unpack(position, units, outputs)
    kernels, total = hidden.reshape(-1, len(columns)), np.zeros(len(position))
    step = max(1, MOST_ACTIVATIONS // len(kernels))
    for start in range(0, len(y), step):
        active = kernels @ columns[:, start : start + step]
        np.tanh(active, out=active)
        raw = output[:, :, :-1] @ active.reshape(len(position), units, -1) + output[:, :, -1:]
        total += _row_losses(raw, y[start : start + step], regression).sum(axis=1)
    return total / len(y)


def _row_losses(raw: np.ndarray, y: np.ndarray, regression: bool) -> np.ndarray:
    """For each particle and row. `raw` has the shape (particles, outputs, rows)."""
    if regression:
        return np.square(raw[:, 0] - y.astype(np.float32))
    if raw.shape[1] == 1:
        wrong = raw[:, 0] * (1 - 2 * y).astype(np.float32)
        return np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong)))
    raw = raw - raw.max(axis=1, keepdims=True)
    return np.log(np.exp(raw).sum(axis=1)) - raw[:, y, np.arange(len(y))]


def _unpack(position: np.ndarray, units: int, outputs: int) -> tuple[np.ndarray, np.ndarray]:
    """Per particle: each hidden unit's weights, and each output's, each with its bias last."""
    hidden, output = np.split(position, [-(units + 1) * outputs], axis=1)
    return (
        hidden.astype(np.float32).reshape(len(position), units, -1),
        output.astype(np.float32).reshape(len(position), outputs, -1),
    )


@contextmanager
def _pyswarms(seed: int) -> Iterator[Any]:
    """pyswarms' backend, kept from writing report.log, resetting logging and moving NumPy's global generator."""
    with _lock:
        state, configuration = np.random.get_state(), os.environ.get("LOG_CFG")  # noqa: NPY002
        os.environ["LOG_CFG"] = str(Path(__file__).with_name("pyswarms_logging.yaml"))
        try:
            import pyswarms.backend.topology

            np.random.seed(seed)  # noqa: NPY002
            yield pyswarms.backend
        finally:
            np.random.set_state(state)  # noqa: NPY002
            del os.environ["LOG_CFG"]
            if configuration is not None:
                os.environ["LOG_CFG"] = configuration
