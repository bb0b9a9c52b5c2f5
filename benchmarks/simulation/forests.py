"""Twenty tree ensembles, grown on every training fold at once.

Each tree is grown on a bootstrap sample. At each depth it draws a few random splits, and each node takes the one
that lowers its Gini impurity most. Five methods each see four views of the features.
"""

from dataclasses import dataclass

import numpy as np

from benchmarks.simulation.cohorts import VIEWS, Population
from benchmarks.simulation.models import Models, Truth
from pdbench.stats.concordance import aucs

TREES, DEPTH, SPLITS = 12, 3, 6
METHODS = {
    "forest": (slice(None), DEPTH),
    "shallow forest": (slice(None), 2),
    "forest of stumps": (slice(None), 1),
    "small forest": (slice(4), DEPTH),
    "tree": (slice(-1, None), DEPTH),
}
"""Each method's trees, and the depth at which it cuts them."""
NEW_SUBJECTS = 1000
"""The true AUC is measured on about this many new subjects, divided among the fits."""


@dataclass(frozen=True)
class Forests(Models):
    population: Population
    method = np.repeat(np.arange(len(METHODS)), VIEWS)

    def draw(self, rng: np.random.Generator, label: np.ndarray, signal: float) -> np.ndarray:
        return self.population.draw(rng, label, signal)

    def predict(
        self, rng: np.random.Generator, x: np.ndarray, label: np.ndarray, train: np.ndarray, signal: float
    ) -> tuple[np.ndarray, Truth]:
        fits, subjects = train.shape
        new_label = np.arange(2 * (NEW_SUBJECTS // (2 * fits) + 1)) % 2
        new = self.draw(rng, np.tile(new_label, fits), signal).reshape(fits, len(new_label), -1)
        rows = np.concatenate([np.broadcast_to(x, (fits, *x.shape)), new], axis=1)
        by_depth = grow(rng, rows, label, train, self.population.views)
        probability = np.concatenate(
            [by_depth[depth][:, :, trees].mean(2) for trees, depth in METHODS.values()]
        )
        auc = aucs(new_label, probability[..., subjects:].reshape(-1, len(new_label))).reshape(-1, fits)
        return probability[..., :subjects].astype(float), {"auc": auc.mean(-1)}


def grow(
    rng: np.random.Generator, rows: np.ndarray, label: np.ndarray, train: np.ndarray, views: np.ndarray
) -> dict[int, np.ndarray]:
    """For each depth: the share of patients in each row's node, by view, fit, tree and row.

    `rows` has the features by fit and row. The cohort's subjects come first, and any further rows are only scored.
    """
    fits, subjects = train.shape
    view, fit, _ = np.indices((len(views), fits, TREES)).reshape(3, -1, 1)
    tree, columns = np.arange(len(fit))[:, None], rows.transpose(0, 2, 1).astype(np.float32)
    visible = np.nonzero(views)[1].reshape(len(views), -1)
    members, sizes = np.argsort(-train, axis=-1, kind="stable"), train.sum(-1).astype(int)
    drawn = members[fit, rng.integers(sizes[fit], size=(len(fit), sizes.min()))]
    weight = np.bincount((drawn + subjects * tree).ravel(), minlength=len(fit) * subjects).reshape(
        -1, subjects
    )
    weights = np.stack([weight, weight * label], axis=1).astype(np.float32)

    node, shares = np.zeros((len(fit), rows.shape[1]), dtype=np.int8), {}
    leaves = weights[:, 1].sum(-1, keepdims=True) / drawn.shape[1]
    for depth in range(DEPTH):
        feature = visible[view, rng.integers(visible.shape[1], size=(len(fit), SPLITS))]
        cut = columns[fit, feature, drawn[tree, rng.integers(drawn.shape[1], size=feature.shape)]]
        above = columns[fit, feature] > cut[..., None]
        in_node = node[:, None] == np.arange(2**depth, dtype=np.int8)[:, None]
        mass = (weights[:, :, None] * in_node[:, None, :, :subjects]).reshape(len(fit), -1, subjects)
        total = mass.sum(-1).reshape(len(fit), 2, -1, 1)
        right = (mass @ above[..., :subjects].astype(np.float32).transpose(0, 2, 1)).reshape(
            *total.shape[:3], -1
        )
        sides = np.stack([total - right, right], axis=-1)
        # An empty side takes its parent's share of patients.
        share = np.where(sides[:, 0] > 0, sides[:, 1] / np.maximum(sides[:, 0], 1), leaves[..., None, None])
        best = (sides[:, 1] * share).sum(-1).argmax(-1)
        node = 2 * node + (above[tree, best] & in_node).any(1).astype(np.int8)
        leaves = share[tree, np.arange(2**depth), best].reshape(len(fit), -1)
        shares[depth + 1] = leaves.ravel()[node + tree * leaves.shape[1]].reshape(len(views), fits, TREES, -1)
    return shares
