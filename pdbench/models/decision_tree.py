"""scikit-learn's decision tree."""

from collections.abc import Iterable
from typing import Any

from sklearn.tree import DecisionTreeClassifier

from pdbench.methods.registry import register_model
from pdbench.methods.traits import Traits, declare_traits


def stored_trees(estimators: Iterable[DecisionTreeClassifier]) -> list[Any]:
    """The stored form of the mean of some fitted trees."""
    from pdbench.parts import Trees

    arrays = []
    for tree in (estimator.tree_ for estimator in estimators):
        positive_share = tree.value[:, 0, 1] / tree.value[:, 0].sum(axis=1)
        arrays.append((tree.children_left, tree.children_right, tree.feature, tree.threshold, positive_share))
    return [Trees.joined(arrays)]


register_model(
    "decision_tree",
    about="One classification tree.",
    space={"max_depth": {"int": [1, 8]}, "min_samples_leaf": {"int": [1, 20]}},
)(DecisionTreeClassifier)
declare_traits(
    DecisionTreeClassifier, Traits(targets=("binary",), stored_model=lambda tree: stored_trees([tree]))
)
