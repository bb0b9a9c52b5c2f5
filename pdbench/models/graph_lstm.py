"""The graph LSTM of Almasoud et al., on a graph of the features."""

from typing import Literal

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from pdbench.methods.estimator import Count, Positive, Share, parameters
from pdbench.methods.papers import ALMASOUD
from pdbench.methods.registry import register_model
from pdbench.models.network import DROPOUT
from pdbench.models.recurrent import Recurrent
from pdbench.neural.graph import walks
from pdbench.neural.plan import Block, Layout


@register_model("graph_lstm", paper=ALMASOUD)
@parameters
class GraphLSTM(Recurrent):
    """A bidirectional LSTM over a graph with a node per feature, with batch normalisation.

    The edges come from the training rows, and the output layer reads every node. With `layout: vector` there
    is one node, which holds all features.

    Parameters
    ----------
    graph : {"tree", "chain", "knn"}
        How the features are joined. `tree` is the maximum spanning tree of absolute correlation, `knn` joins
        each feature to its most correlated ones, and `chain` joins each to the next.
    neighbors : int
        The number of features that `knn` joins each feature to.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import MinMaxScaler
    >>> model = make_pipeline(MinMaxScaler(), GraphLSTM(graph="knn", neighbors=3))
    >>> model[-1]
    GraphLSTM(graph='knn', neighbors=3)
    """

    graph: Literal["tree", "chain", "knn"] = "tree"
    neighbors: Count = 2
    layout: Layout = "sequence"
    layers: Count = 3
    units: Count = 16
    epochs: Count = 50
    learning_rate: Positive = 0.01
    beta_1: Share = 0.8
    beta_2: Share = 0.88

    def _blocks(self) -> list[Block]:
        return [Block("graph_lstm", self.units), Block("batch_norm")] * self.layers + [DROPOUT]

    def _graph(self, X: np.ndarray) -> np.ndarray:
        nodes = X.shape[1] if self.layout == "sequence" else 1
        if nodes == 1 or self.graph == "chain":
            self.edges_ = np.column_stack([np.arange(nodes - 1), np.arange(1, nodes)])
        elif self.graph == "tree":
            self.edges_ = np.column_stack(minimum_spanning_tree(_distances(X)).nonzero())
        else:
            nearest = np.argsort(_distances(X), axis=1, kind="stable")[:, 1 : self.neighbors + 1]
            self.edges_ = np.column_stack([np.repeat(np.arange(nodes), nearest.shape[1]), nearest.ravel()])
        return walks(self.edges_, nodes, most_edges=len(self.edges_))


def _distances(X: np.ndarray) -> np.ndarray:
    """2 − |correlation| between features: it is 0, which SciPy reads as no edge, only on the diagonal."""
    with np.errstate(invalid="ignore", divide="ignore"):
        distances = 2 - np.abs(np.nan_to_num(np.corrcoef(X, rowvar=False)))
    np.fill_diagonal(distances, 0)
    return distances
