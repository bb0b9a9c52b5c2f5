"""What to build and how to train it, as plain data that needs no Keras."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

Layout = Literal["vector", "sequence"]
Kind = Literal[
    "dense", "dropout", "batch_norm", "lstm", "bilstm", "gru", "rnn_sh", "graph_lstm", "convolution"
]


@dataclass(frozen=True)
class Block:
    """One layer of a network."""

    kind: Kind
    units: int = 0
    activation: str = "tanh"


@dataclass(frozen=True)
class Architecture:
    """All that a compiled program depends on: equal architectures share one compilation."""

    inputs: int
    blocks: tuple[Block, ...]
    """They end in the output: one logit, a logit for each of more classes, a score, or an autoencoder's code."""
    layout: Layout | Literal["frames"] = "vector"
    """With `frames`, a row is a recording: any number of uint8 pictures, each `inputs` wide and high."""
    decoder: tuple[Block, ...] = ()
    """An autoencoder's layers from the code to the reconstructed input."""
    regression: bool = False
    """Whether the output is a score, learned by squared error. Logits are learned by cross-entropy."""


@dataclass(frozen=True)
class Settings:
    """How to train. Changing a rate or a penalty needs no new compilation."""

    epochs: int
    batch_size: int = 32
    learning_rate: float = 0.001
    beta_1: float = 0.9
    beta_2: float = 0.999
    dropout: float = 0.0
    patience: int | None = None
    """Stop after this many epochs without a lower validation loss, and keep the best epoch."""
    l1: float = 0.0
    sparsity: float = 0.05
    sparsity_weight: float = 0.0
    optimizer: Literal["adam", "radam"] = "adam"
    weight_decay: float = 0.0
    """RAdam's: each step also takes `learning_rate` times this share off every weight."""


@dataclass(frozen=True, eq=False)
class Job:
    """One network to train: a fold's rows, and the seed of its weights, batches and dropout."""

    architecture: Architecture
    X: np.ndarray
    y: np.ndarray
    seed: int
    validation: tuple[np.ndarray, np.ndarray] | None = None
    graph: np.ndarray | None = None
    """For a graph LSTM: its two walks, from `pdbench.neural.graph.walks`."""
    weights: list[np.ndarray] | None = None
    """Where to start, instead of weights drawn from the seed."""


@dataclass(frozen=True, eq=False)
class Trained:
    """A trained network, as arrays."""

    architecture: Architecture
    weights: list[np.ndarray]
    parameters: int
    """The weights that stock Keras layers would declare."""
    active_parameters: int
    """Those of them that can affect the output."""
    graph: np.ndarray | None = None
    loss: list[float] = field(default_factory=list)
    """The mean training loss of each epoch."""
    validation_loss: list[float] = field(default_factory=list)
