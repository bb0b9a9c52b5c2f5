"""LSTM and GRU networks, and the hybrids of Rehman et al."""

from pdbench.methods.estimator import Count, Share, parameters
from pdbench.methods.papers import REHMAN
from pdbench.methods.registry import register_model
from pdbench.methods.traits import Traits
from pdbench.models.network import DROPOUT, NetworkClassifier, too_many_updates
from pdbench.neural.plan import Block, Layout

MOST_TIME_STEPS = 200


def _too_large(network: "Recurrent", rows: int, features: int | None) -> tuple[str, str] | None:
    if network.layout == "sequence" and features is not None and features > MOST_TIME_STEPS:
        return f"it takes a time step for each of {features:,} features", "select some with mrmr"
    return too_many_updates(network, rows, features)


@parameters
class Recurrent(NetworkClassifier):
    """The base of the networks that read a row of features as a sequence.

    Parameters
    ----------
    layout : {"vector", "sequence"}
        Read a row as one time step (`vector`), or as a step per feature (`sequence`).
    layers : int
        The number of recurrent layers.
    """

    layout: Layout = "vector"
    layers: Count = 1

    traits = Traits(too_large=_too_large)


@register_model("lstm", paper=REHMAN)
@parameters
class LSTM(Recurrent):
    """A long short-term memory network.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import MinMaxScaler
    >>> model = make_pipeline(MinMaxScaler(), LSTM(units=16, epochs=20))
    >>> model[-1]
    LSTM(epochs=20, units=16)
    """

    def _blocks(self) -> list[Block]:
        return [Block("lstm", self.units)] * self.layers + [DROPOUT]


@register_model("bilstm", paper=REHMAN)
@parameters
class BiLSTM(Recurrent):
    """A bidirectional LSTM, with `units` in each direction.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import MinMaxScaler
    >>> model = make_pipeline(MinMaxScaler(), BiLSTM(units=16, layers=2))
    >>> model[-1]
    BiLSTM(layers=2, units=16)
    """

    def _blocks(self) -> list[Block]:
        return [Block("bilstm", self.units)] * self.layers + [DROPOUT]


@register_model("gru", paper=REHMAN)
@parameters
class GRU(Recurrent):
    """A network of gated recurrent units.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import MinMaxScaler
    >>> model = make_pipeline(MinMaxScaler(), GRU(units=16, layout="sequence"))
    >>> model[-1]
    GRU(layout='sequence', units=16)
    """

    def _blocks(self) -> list[Block]:
        return [Block("gru", self.units)] * self.layers + [DROPOUT]


@parameters
class Hybrid(Recurrent):
    """`layers` relu layers of one kind, dropout, a layer of another kind, and two dense relu layers.

    Parameters
    ----------
    units : int
        The number of units in each recurrent layer before the dropout.
    layers : int
        The number of recurrent layers before the dropout.
    second_units : int
        The number of units in the recurrent layer after the dropout.
    dense_units : int
        The number of units in each of the two dense layers.
    """

    units: Count = 128
    layers: Count = 2
    second_units: Count = 64
    dense_units: Count = 128
    dropout: Share = 0.1
    epochs: Count = 200

    def _hybrid(self, first: Block, second: Block) -> list[Block]:
        return [first] * self.layers + [DROPOUT, second] + [Block("dense", self.dense_units, "relu")] * 2


@register_model("lstm_gru", paper=REHMAN)
@parameters
class LSTMGRU(Hybrid):
    """The hybrid at its paper's size: LSTM(1000) twice, dropout, GRU(256), Dense(128) twice.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import MinMaxScaler
    >>> model = make_pipeline(MinMaxScaler(), LSTMGRU(units=32, second_units=16))
    >>> model[-1]
    LSTMGRU(second_units=16, units=32)
    """

    units: Count = 1000
    second_units: Count = 256

    def _blocks(self) -> list[Block]:
        return self._hybrid(Block("lstm", self.units, "relu"), Block("gru", self.second_units))


@register_model("bilstm_gru", paper=REHMAN)
@parameters
class BiLSTMGRU(Hybrid):
    """A hybrid: two bidirectional LSTM layers, dropout, a GRU, two dense layers.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import MinMaxScaler
    >>> model = make_pipeline(MinMaxScaler(), BiLSTMGRU(units=32, second_units=16))
    >>> model[-1]
    BiLSTMGRU(second_units=16, units=32)
    """

    def _blocks(self) -> list[Block]:
        return self._hybrid(Block("bilstm", self.units, "relu"), Block("gru", self.second_units))


@register_model("lstm_bilstm", paper=REHMAN)
@parameters
class LSTMBiLSTM(Hybrid):
    """A hybrid: two LSTM layers, dropout, a bidirectional LSTM, two dense layers.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import MinMaxScaler
    >>> model = make_pipeline(MinMaxScaler(), LSTMBiLSTM(units=32, second_units=16))
    >>> model[-1]
    LSTMBiLSTM(second_units=16, units=32)
    """

    def _blocks(self) -> list[Block]:
        return self._hybrid(Block("lstm", self.units, "relu"), Block("bilstm", self.second_units))
