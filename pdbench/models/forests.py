"""scikit-learn's forests, tree for tree, in under half the time on a small table.

There, most of a stock forest's time goes to cloning, seeding and dispatching each tree, and little to growing it.
"""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.utils.class_weight import compute_sample_weight

from pdbench.papers import NASSER
from pdbench.registry import Space, register_model

SPACE: Space = {"min_samples_leaf": {"int": [1, 20]}, "max_features": {"choice": ["sqrt", "log2", 0.3]}}


class _OneLoop:
    """The stock `fit` checks the input and grows the first tree. One loop grows the others from the same seeds."""

    def fit(self: Any, X: Any, y: Any, sample_weight: Any = None) -> Any:
        stock = super().fit  # type: ignore[misc]
        self._validate_params()
        if sample_weight is not None or not _is_plain(self, X, y):
            return stock(X, y, sample_weight)
        count, self.n_estimators = self.n_estimators, 1
        try:
            stock(X, y)
        finally:
            self.n_estimators = count
        self.estimators_ += _other_trees(self, X.astype(np.float32), y)
        return self


def _is_plain(forest: Any, X: Any, y: Any) -> bool:
    """Whether the loop covers these parameters and rows."""
    special = forest.oob_score or forest.warm_start or forest.max_samples or forest.n_jobs or forest.verbose
    weighted = forest.class_weight is not None and (forest.bootstrap or forest.class_weight != "balanced")
    arrays = type(X) is type(y) is np.ndarray and X.dtype.kind == "f" and y.ndim == 1
    seeded = isinstance(forest.random_state, Integral)
    return bool(not special and not weighted and seeded and arrays and np.isfinite(X).all())


def _other_trees(forest: Any, X: np.ndarray, y: np.ndarray) -> list[Any]:
    (first,), trees = forest.estimators_, []
    rng = np.random.RandomState(forest.random_state)  # seeding it again is far quicker than making another
    parameters = first.get_params() | {"random_state": rng}
    weights = forest.class_weight and compute_sample_weight(forest.class_weight, y)
    codes = np.searchsorted(forest.classes_, y).astype(np.float64)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for seed in rng.randint(np.iinfo(np.int32).max, size=forest.n_estimators).tolist()[1:]:
            if forest.bootstrap:
                rng.seed(seed)
                weights = np.bincount(rng.randint(0, len(y), len(y)), minlength=len(y))
            rng.seed(seed)
            trees.append(type(first)(**parameters).fit(X, codes, weights, check_input=False))
            trees[-1].random_state = seed
    return trees


@register_model("random_forest", paper=NASSER, space=SPACE)
class RandomForest(_OneLoop, RandomForestClassifier):
    """A random forest."""


@register_model("extra_trees", space=SPACE)
class ExtraTrees(_OneLoop, ExtraTreesClassifier):
    """Extremely randomised trees."""
