"""The model of Fujita et al. 2021, which reads recordings and not a table."""

from typing import Any, Literal

import numpy as np
from sklearn.utils.validation import check_is_fitted

from pdbench.audio import recurrence
from pdbench.methods.estimator import Count, LabelledRows, NonNegative, Share, parameters
from pdbench.methods.papers import FUJITA
from pdbench.methods.registry import register_model
from pdbench.methods.traits import CLASSES, Traits
from pdbench.models.network import DROPOUT, NetworkClassifier
from pdbench.neural.plan import Architecture, Block, Job

CONVOLUTIONS = (Block("convolution", 8, "relu"), Block("convolution", 16, "relu"))
SHIFT = 2 * recurrence.RATE // recurrence.FRAME  # 2 s, in frames


@register_model("cnn_rnn", paper=FUJITA)
@parameters
class CNNRNN(NetworkClassifier):
    """Convolutions on the recurrence plot of every 10 ms of a recording, then RNN-SH, an LSTM or a GRU.

    It needs a dataset of recordings, and so the `audio` extra. X holds an item per recording, as
    `pdbench.audio.plots` gives it. It trains by RAdam and keeps the epoch with the lowest loss on held-out
    subjects.

    Parameters
    ----------
    cell : {"rnn_sh", "lstm", "gru"}
        The type of the recurrent layers.
    activation : {"tanh", "relu"}
        The output function of `rnn_sh`. The other cells always use tanh.
    layers : int
        The number of recurrent layers.
    units : int
        The number of units in each recurrent layer.
    batch_size : int
        The number of recordings in each step of the optimizer.
    epochs : int
        The number of passes over the training recordings.
    weight_decay : float
        Each step takes `learning_rate` times this share off every weight.
    oversample : bool
        Whether to balance the classes with copies of recordings, shifted by 2 s.

    Examples
    --------
    >>> CNNRNN(cell="gru", epochs=10)
    CNNRNN(cell='gru', epochs=10)
    """

    cell: Literal["rnn_sh", "lstm", "gru"] = "rnn_sh"
    activation: Literal["tanh", "relu"] = "tanh"
    layers: Count = 1
    epochs: Count = 50
    batch_size: Count = 27
    dropout: Share = 0.5
    patience: Count | None = 50
    weight_decay: NonNegative = 0.01
    oversample: bool = True

    traits = Traits(targets=CLASSES, inputs="recordings")
    optimizer = "radam"

    def _rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return _items(X)

    def _validate_params(self) -> None:
        super()._validate_params()
        if self.cell != "rnn_sh" and self.activation != "tanh":
            raise ValueError(f"activation is for the cell rnn_sh; {self.cell} always uses tanh.")

    def _blocks(self) -> list[Block]:
        return [*CONVOLUTIONS, *[Block(self.cell, self.units, self.activation)] * self.layers, DROPOUT]

    def _job(self, X: Any, y: Any, validation: LabelledRows | None) -> Job:
        if self.regression:
            raise ValueError("cnn_rnn predicts classes, and no score.")
        # The base class checks the labels and counts the rows, so give it a table with one column of zeros.
        stand_in = validation and (np.zeros((len(validation[0]), 1)), validation[1])
        X, job = _items(X), super()._job(np.zeros((len(X), 1)), y, stand_in)
        del self.n_features_in_
        X, y = oversampled(X, job.y, np.random.default_rng([job.seed, 2])) if self.oversample else (X, job.y)
        if validation and job.validation:
            validation = _items(validation[0]), job.validation[1]
        blocks = (*self._blocks(), Block("dense", len(self.classes_), "linear"))
        return Job(Architecture(recurrence.SIDE, blocks, "frames"), X, y, job.seed, validation)


def oversampled(X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> LabelledRows:
    """The recordings, then copies of the smaller classes' until the classes are equal.

    A copy starts 2 s in and wraps round. Once every recording has a copy, further copies start 4 s in, and so on.
    """
    counts, items, labels = np.bincount(y), list(X), list(y)
    for label in np.flatnonzero(counts < counts.max()):
        rows = np.resize(rng.permutation(np.flatnonzero(y == label)), counts.max() - counts[label])
        items += [np.roll(X[row], -SHIFT * (1 + n // counts[label]), axis=0) for n, row in enumerate(rows)]
        labels += [label] * len(rows)
    return _items(items), np.array(labels)


def _items(X: Any) -> np.ndarray:
    items = np.fromiter(map(np.asarray, X), dtype=object)
    shape = (recurrence.SIDE, recurrence.SIDE)
    if not len(items) or any(x.dtype != np.uint8 or x.shape[1:] != shape or not len(x) for x in items):
        raise ValueError(
            "cnn_rnn reads recordings, not a table: give it a dataset's `recordings`, or for each recording "
            "what pdbench.audio.plots returns."
        )
    return items
