"""scikit-learn's decision tree."""

from typing import Any

from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from pdbench.methods.docstrings import inherit_parameter_docs
from pdbench.methods.label_scale import StandardLabel, scale_of
from pdbench.methods.registry import register_model
from pdbench.methods.traits import Counterpart, Traits, declare_traits


def stored_trees(model: Any) -> list[Any]:
    """The stored form of a fitted tree or forest."""
    from pdbench.parts import Trees

    arrays, scale = [], scale_of(model)
    for tree in (estimator.tree_ for estimator in getattr(model, "estimators_", [model])):
        value = tree.value[:, 0] if scale else tree.value[:, 0] / tree.value[:, 0].sum(axis=1, keepdims=True)
        if value.shape[1] <= 2:  # the score, or the positive class's share
            value = value[:, -1]
        arrays.append((tree.children_left, tree.children_right, tree.feature, tree.threshold, value))
    return [Trees.joined(arrays, score=scale)]


@inherit_parameter_docs
class RegressionTree(StandardLabel, DecisionTreeRegressor):
    """One tree, fitted to the standardised score."""


register_model(
    "decision_tree",
    about="One decision tree.",
    space={"max_depth": {"int": [1, 8]}, "min_samples_leaf": {"int": [1, 20]}},
)(DecisionTreeClassifier)
declare_traits(
    DecisionTreeClassifier, Traits(counterpart=Counterpart(RegressionTree), stored_model=stored_trees)
)
declare_traits(DecisionTreeRegressor, Traits(stored_model=stored_trees))
