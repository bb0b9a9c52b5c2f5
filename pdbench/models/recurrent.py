"""LSTM and GRU networks, and the hybrids of Rehman et al."""

from pdbench.methods.estimator import Count, Share, parameters
from pdbench.methods.papers import REHMAN
from pdbench.methods.registry import register_model
from pdbench.models.network import DROPOUT, NetworkClassifier
from pdbench.neural.plan import Block, Layout


@parameters
class Recurrent(NetworkClassifier):
    """`layout: vector` reads a row as one step that holds all features; `sequence`, as a step per feature."""

    layout: Layout = "vector"
    layers: Count = 1


@register_model("lstm", paper=REHMAN)
class LSTM(Recurrent):
    """A long short-term memory network."""

    def _blocks(self) -> list[Block]:
        return [Block("lstm", self.units)] * self.layers + [DROPOUT]


@register_model("bilstm", paper=REHMAN)
class BiLSTM(Recurrent):
    """A bidirectional LSTM, with `units` in each direction."""

    def _blocks(self) -> list[Block]:
        return [Block("bilstm", self.units)] * self.layers + [DROPOUT]


@register_model("gru", paper=REHMAN)
class GRU(Recurrent):
    """A network of gated recurrent units."""

    def _blocks(self) -> list[Block]:
        return [Block("gru", self.units)] * self.layers + [DROPOUT]


@parameters
class Hybrid(Recurrent):
    """`layers` relu layers of one kind, dropout, a layer of another kind, and two dense relu layers."""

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
    """The hybrid at its paper's size: LSTM(1000) twice, dropout, GRU(256), Dense(128) twice."""

    units: Count = 1000
    second_units: Count = 256

    def _blocks(self) -> list[Block]:
        return self._hybrid(Block("lstm", self.units, "relu"), Block("gru", self.second_units))


@register_model("bilstm_gru", paper=REHMAN)
class BiLSTMGRU(Hybrid):
    """A hybrid: two bidirectional LSTM layers, dropout, a GRU, two dense layers."""

    def _blocks(self) -> list[Block]:
        return self._hybrid(Block("bilstm", self.units, "relu"), Block("gru", self.second_units))


@register_model("lstm_bilstm", paper=REHMAN)
class LSTMBiLSTM(Hybrid):
    """A hybrid: two LSTM layers, dropout, a bidirectional LSTM, two dense layers."""

    def _blocks(self) -> list[Block]:
        return self._hybrid(Block("lstm", self.units, "relu"), Block("bilstm", self.second_units))
