"""Feature selection by minimum redundancy and maximum relevance."""

import warnings
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.special import xlogy
from sklearn.feature_selection import SelectorMixin, f_classif, f_regression
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from pdbench.methods.estimator import Count, Estimator, parameters
from pdbench.methods.papers import NASSER
from pdbench.methods.registry import register_step
from pdbench.methods.traits import Traits


def _is_score(y: np.ndarray) -> bool:
    return y.dtype.kind == "f"


def _binned(values: np.ndarray, bins: int) -> np.ndarray:
    """Each value's bin in its column. Equal values share one; a minimum that many rows have gets one to itself."""
    edges = np.quantile(values, np.arange(1, bins) / bins, axis=0)
    above = (np.where(edge > values.min(axis=0), edge <= values, edge < values) for edge in edges)
    return sum(above, np.zeros(values.shape, np.uint8))


class DifferenceRanking:
    """Each next feature maximises I(x; y) − mean of I(x; s) over the features s already chosen."""

    def __init__(self, X: np.ndarray, y: np.ndarray, bins: int) -> None:
        self.codes = np.ascontiguousarray(_binned(X, bins).T)  # a row per feature
        self.bins, self.order = bins, list[int]()
        values, labels = np.unique(y, return_inverse=True)
        self.relevance = self.information(_binned(y, bins) if _is_score(y) and len(values) > bins else labels)
        # A constant feature would score 0, and so beat every feature that is more redundant than relevant.
        self.relevance[np.ptp(X, axis=0) == 0] = -np.log(bins) - 1
        self.redundancy = np.zeros(X.shape[1])

    def information(self, target: np.ndarray) -> np.ndarray:
        """The mutual information, in nats, of each feature's bins with the target's codes."""
        levels, rows = int(target.max()) + 1, len(target)
        cells, tables = levels * self.bins, []
        for codes in np.array_split(self.codes, -(-self.codes.size // 100_000)):  # pieces that fit the cache
            cell = codes + (np.arange(len(codes))[:, None] * cells + target.astype(np.intp) * self.bins)
            tables.append(np.bincount(cell.ravel(), minlength=len(codes) * cells))
        joint = np.concatenate(tables).reshape(-1, levels, self.bins) / rows
        by_bin, by_level = joint.sum(axis=1), joint.sum(axis=2)
        return (
            xlogy(joint, joint).sum(axis=(1, 2))
            - xlogy(by_bin, by_bin).sum(1)
            - xlogy(by_level, by_level).sum(1)
        )

    def top(self, k: int) -> list[int]:
        while len(self.order) < k:
            score = self.relevance - self.redundancy / max(len(self.order), 1)
            score[self.order] = -np.inf
            self.order.append(int(np.argmax(score.round(12))))  # rounding must not break a tie
            self.redundancy += self.information(self.codes[self.order[-1]])
        return self.order[:k]


class QuotientRanking:
    """mrmr-selection's criterion: the F statistic over the mean absolute correlation with those chosen."""

    def __init__(self, X: np.ndarray, y: np.ndarray) -> None:
        with warnings.catch_warnings(action="ignore"):  # a constant feature has neither, and ranks last
            self.relevance = pd.Series((f_regression if _is_score(y) else f_classif)(X, y)[0]).fillna(0.0)
            centred = X - X.mean(axis=0)
            self.unit = np.ascontiguousarray((centred / np.linalg.norm(centred, axis=0)).T)
        self.order: list[int] = []

    def top(self, k: int) -> list[int]:
        if len(self.order) < k:
            with warnings.catch_warnings():  # importing the library silences every warning
                from mrmr import mrmr_base

                chosen = mrmr_base(
                    k, lambda: self.relevance, self._correlation, denominator_func="mean", show_progress=False
                )
            # The library leaves out features of no relevance, even when it then has fewer than k.
            self.order = list(dict.fromkeys([*chosen, *range(len(self.unit))]))[:k]
        return self.order[:k]

    def _correlation(self, target_column: int, features: list[int]) -> pd.Series:
        return pd.Series((self.unit @ self.unit[target_column])[features], index=features)


@register_step("mrmr", paper=NASSER, space={"k": {"log": [0.05, 1]}})
@parameters
class MRMR(SelectorMixin, Estimator):
    """Keep the k features of highest relevance and lowest redundancy (mRMR).

    After a fit, `order_` holds the chosen columns, best first. Labels that are floats count as a score.

    Parameters
    ----------
    k : int or float
        How many features to keep, as a count or a fraction: 1 is one feature, and 1.0 is all.
    criterion : {"mid", "fcq"}
        How relevance and redundancy are combined. `mid` is the paper's difference of mutual informations, and
        `fcq` is the quotient of the mrmr-selection package.
    bins : int
        The number of equally filled bins in which `mid` counts each feature, and a score.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(random_state=0)
    >>> MRMR(k=5).fit_transform(X, y).shape
    (100, 5)
    """

    k: Count | Annotated[float, Field(gt=0, le=1)] = 0.25
    criterion: Literal["mid", "fcq"] = "mid"
    bins: Annotated[int, Field(ge=2, le=64)] = 4

    traits = Traits(libraries=("mrmr-selection",), features_out="fewer", features_parameter="k")
    preparation_ignores = ("k",)

    def prepare(self, X: np.ndarray, y: np.ndarray) -> DifferenceRanking | QuotientRanking:
        """The ranking, which serves every k."""
        return DifferenceRanking(X, y, self.bins) if self.criterion == "mid" else QuotientRanking(X, y)

    def fit(self, X: Any, y: Any, prepared: DifferenceRanking | QuotientRanking | None = None) -> Self:
        self._validate_params()
        X, y = validate_data(self, X, y, dtype=np.float64)
        k = max(1, int(self.k * X.shape[1] + 1e-9)) if isinstance(self.k, float) else self.k
        if k > X.shape[1]:
            raise ValueError(f"k is {k}, but there are only {X.shape[1]} features.")
        self.order_ = np.array((prepared or self.prepare(X, y)).top(k))
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.order_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
