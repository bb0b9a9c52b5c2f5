"""The forests are scikit-learn's, to the last bit."""

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import _tree

from pdbench.models.forests import ExtraTrees, RandomForest

PAIRS = [(RandomForest, RandomForestClassifier), (ExtraTrees, ExtraTreesClassifier)]


@pytest.mark.parametrize(("ours", "stock"), PAIRS)
@pytest.mark.parametrize("missing", [False, True])
@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"n_estimators": 1},
        {"bootstrap": True, "criterion": "entropy", "max_features": 0.5, "min_samples_leaf": 3},
        {"bootstrap": False, "class_weight": "balanced", "max_depth": 3, "min_samples_split": 9},
        {"max_leaf_nodes": 6},
        {"min_samples_leaf": 0.05},
        {"monotonic_cst": [1, 0, 0, 0, 0, 0]},
        {"bootstrap": True, "class_weight": "balanced"},
        {"bootstrap": False, "class_weight": {"no": 3, "yes": 1}},
        {"bootstrap": True, "max_samples": 0.5, "oob_score": True},
        {"ccp_alpha": 0.01, "min_weight_fraction_leaf": 0.05, "max_depth": 4},
    ],
    ids=str,
)
def test_grows_the_trees_of_the_stock_forest(ours, stock, missing, parameters):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 6)).round(1)
    y = np.where(X[:, 0] + rng.normal(size=120) > 0.5, "yes", "no")
    X[::7, 1] = np.nan if missing and "monotonic_cst" not in parameters else 0
    settings = {"n_estimators": 15, "random_state": 4} | parameters
    found, expected = (cls(**settings).fit(X[:90], y[:90]) for cls in (ours, stock))
    assert found.get_params() == expected.get_params()
    np.testing.assert_array_equal(found.predict_proba(X[90:]), expected.predict_proba(X[90:]))
    np.testing.assert_array_equal(found.feature_importances_, expected.feature_importances_)
    np.testing.assert_array_equal(found.estimators_samples_, expected.estimators_samples_)


@pytest.mark.parametrize(("ours", "stock"), PAIRS)
def test_the_stock_code_grows_one_tree_unless_the_private_builder_has_changed(ours, stock, monkeypatch):
    rng = np.random.default_rng(0)
    X, y, grown, make = rng.normal(size=(60, 4)), rng.integers(2, size=60), [], stock._make_estimator
    expected = stock(9, random_state=0).fit(X, y).predict_proba(-X)
    monkeypatch.setattr(ours, "_make_estimator", lambda *a, **k: grown.append(1) or make(*a, **k))
    builder = _tree.DepthFirstTreeBuilder

    def stumps(splitter, *_):
        return builder(splitter, 2, 1, 0, 1, 0)

    for changed, count in ((builder, 1), (None, 10), (stumps, 10)):
        grown.clear()
        monkeypatch.setattr(_tree, "DepthFirstTreeBuilder", changed)
        np.testing.assert_array_equal(ours(9, random_state=0).fit(X, y).predict_proba(-X), expected)
        assert len(grown) == count
