"""scikit-learn's forests: the same trees, with less overhead in Python.

On a small table, nine tenths of a stock forest's time goes to cloning, seeding and checking the input of each tree.
"""

import copy
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from pdbench.methods.docstrings import inherit_parameter_docs
from pdbench.methods.label_scale import StandardLabel
from pdbench.methods.papers import NASSER
from pdbench.methods.registry import Space, register_model
from pdbench.methods.traits import Counterpart, Traits, declare_traits
from pdbench.models.decision_tree import stored_trees

SPACE: Space = {"min_samples_leaf": {"int": [1, 20]}, "max_features": {"choice": ["sqrt", "log2", 0.3]}}
# With any other parameter off its default, the stock code does all the work.
_COVERED = {"bootstrap", "class_weight", "criterion", "max_depth", "max_features", "min_samples_leaf"}
_COVERED |= {"min_samples_split", "n_estimators", "random_state"}

for stock in (RandomForestClassifier, RandomForestRegressor, ExtraTreesClassifier, ExtraTreesRegressor):
    declare_traits(stock, Traits(stored_model=stored_trees))


class _OneLoop:
    """The stock `fit` checks the input and grows one tree. A loop then grows them all, from the stock seeds."""

    def fit(self: Any, X: Any, y: Any, sample_weight: Any = None) -> Any:
        stock = super().fit  # type: ignore[misc]
        self._validate_params()
        if sample_weight is None and _is_covered(self, X, y):
            count, self.n_estimators = self.n_estimators, 1
            try:
                stock(X, y)
            finally:
                self.n_estimators = count
            # scikit-learn's tree builder is private, so it is trusted only if it repeats the stock tree.
            with suppress(ImportError, AttributeError, TypeError, KeyError):
                (first,), trees = self.estimators_, _trees(self, X.astype(np.float32), y)
                again = next(trees).tree_
                if all(
                    np.array_equal(getattr(again, n), getattr(first.tree_, n)) for n in ("threshold", "value")
                ):
                    self.estimators_ = [first, *trees]
                    return self
        return stock(X, y, sample_weight)

    def _mean_leaves(self: Any, X: Any) -> Any:
        """The mean of the leaves that each row reaches. None where the stock code must do that."""
        check_is_fitted(self)
        if self.n_outputs_ > 1 or self.n_jobs or not _is_finite(X):
            return None
        X = validate_data(self, X, dtype=np.float32, reset=False)
        trees = [estimator.tree_ for estimator in self.estimators_]
        return sum(tree.value[tree.apply(X), 0] for tree in trees) / len(trees)


class _Classifier(_OneLoop):
    def predict_proba(self, X: Any) -> Any:
        leaves = self._mean_leaves(X)
        return super().predict_proba(X) if leaves is None else leaves  # type: ignore[misc]


class _Regressor(_OneLoop):
    def predict(self, X: Any) -> Any:
        leaves = self._mean_leaves(X)
        return super().predict(X) if leaves is None else leaves[:, 0]  # type: ignore[misc]


def _is_finite(X: Any) -> bool:
    return type(X) is np.ndarray and X.dtype.kind == "f" and bool(np.isfinite(X).all())


def _is_covered(forest: Any, X: Any, y: Any) -> bool:
    defaults = vars(type(forest)())
    changed = {
        name for name, value in forest.get_params().items() if not np.array_equal(value, defaults[name])
    }
    counts = (forest.random_state, forest.min_samples_leaf, forest.min_samples_split)
    return (
        changed <= _COVERED
        and all(isinstance(count, Integral) for count in counts)
        and (forest.class_weight is None or (forest.class_weight == "balanced" and not forest.bootstrap))
        and _is_finite(X)
        and type(y) is np.ndarray
        and y.ndim == 1
    )


def _trees(forest: Any, X: np.ndarray, y: np.ndarray) -> Iterator[Any]:
    """Each tree of a forest that has been fitted with one."""
    from sklearn.tree._classes import CRITERIA_CLF, CRITERIA_REG, DENSE_SPLITTERS
    from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

    first, most, leaf = forest.estimators_[0], np.iinfo(np.int32).max, forest.min_samples_leaf
    limits = max(forest.min_samples_split, 2 * leaf), leaf, 0.0, forest.max_depth or most, 0.0
    if hasattr(forest, "classes_"):
        classes, y = np.array([forest.n_classes_], np.intp), np.searchsorted(forest.classes_, y)
        new_criterion = partial(CRITERIA_CLF[forest.criterion], 1, classes)
    else:
        classes, new_criterion = np.ones(1, np.intp), partial(CRITERIA_REG[forest.criterion], 1, len(y))
    codes = y.astype(np.float64)[:, None]
    weights = forest.class_weight and compute_sample_weight(forest.class_weight, y)
    rng = np.random.RandomState(forest.random_state)  # seeding it again is far quicker than making another
    for seed in rng.randint(most, size=forest.n_estimators).tolist():
        if forest.bootstrap:
            rng.seed(seed)
            weights = np.bincount(rng.randint(0, len(y), len(y)), minlength=len(y)).astype(np.float64)
        rng.seed(seed)
        criterion, tree = new_criterion(), copy.copy(first)
        splitter = DENSE_SPLITTERS[first.splitter](criterion, first.max_features_, leaf, 0.0, rng, None)
        tree.tree_, tree.random_state = Tree(X.shape[1], classes, 1), seed
        DepthFirstTreeBuilder(splitter, *limits).build(tree.tree_, X, codes, weights, None)
        yield tree


@inherit_parameter_docs
class RandomRegressionForest(StandardLabel, _Regressor, RandomForestRegressor):
    """A random forest, fitted to the standardised score."""


@inherit_parameter_docs
class ExtraRegressionTrees(StandardLabel, _Regressor, ExtraTreesRegressor):
    """Extremely randomised trees, fitted to the standardised score."""


def _counterpart(regressor: type) -> Traits:
    """Each split tries 30% of the features. With scikit-learn's default, all of them, a wide table is slow."""
    return Traits(counterpart=Counterpart(regressor, {"max_features": 0.3}))


@register_model("random_forest", paper=NASSER, space=SPACE)
@inherit_parameter_docs
class RandomForest(_Classifier, RandomForestClassifier):
    """A random forest.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(random_state=0)
    >>> RandomForest(n_estimators=10, random_state=0).fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    traits = _counterpart(RandomRegressionForest)


@register_model("extra_trees", space=SPACE)
@inherit_parameter_docs
class ExtraTrees(_Classifier, ExtraTreesClassifier):
    """Extremely randomised trees.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(random_state=0)
    >>> ExtraTrees(n_estimators=10, random_state=0).fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    traits = _counterpart(ExtraRegressionTrees)
