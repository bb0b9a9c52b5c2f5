"""Samplers, which balance the classes of the training rows and never touch a test row."""

import numpy as np
from imblearn.base import BaseSampler, FunctionSampler
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn.neighbors import NearestNeighbors

from pdbench.methods.docstrings import inherit_parameter_docs
from pdbench.methods.papers import REHMAN
from pdbench.methods.registry import register_step
from pdbench.methods.traits import CLASSES, Traits, declare_traits
from pdbench.targets import TARGETS

declare_traits(BaseSampler, Traits(targets=CLASSES))
declare_traits(FunctionSampler, Traits(targets=tuple(TARGETS)))
for sampler in (RandomOverSampler, RandomUnderSampler, SMOTE):
    declare_traits(sampler, Traits(features_out="same"))

register_step("ros", about="Random oversampling: repeat rows of the smaller class.", paper=REHMAN)(
    RandomOverSampler
)
register_step("rus", about="Random undersampling: drop rows of the larger class.", paper=REHMAN)(
    RandomUnderSampler
)


@register_step("smote", paper=REHMAN, space={"k_neighbors": {"int": [1, 10]}})
@inherit_parameter_docs
class SmallClassSMOTE(SMOTE):
    """SMOTE: add rows between neighbours of the smaller class.

    A class with no more rows than `k_neighbors` uses all the neighbours it has. A single row is repeated.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.arange(20.0).reshape(10, 2), np.array([0] * 7 + [1] * 3)
    >>> np.bincount(SmallClassSMOTE(random_state=0).fit_resample(X, y)[1])
    array([7, 7])
    """

    def _fit_resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows, k = int(np.unique(y, return_counts=True)[1].min()), self.k_neighbors
        if rows == 1:
            return RandomOverSampler(sampling_strategy=self.sampling_strategy, random_state=0).fit_resample(
                X, y
            )
        if isinstance(k, int) and rows <= k:
            search = NearestNeighbors(n_neighbors=rows)
        elif isinstance(k, int) and rows > k and _suits_brute_force(X, rows):
            search = NearestNeighbors(n_neighbors=k + 1, algorithm="brute")
        else:
            return super()._fit_resample(X, y)
        return SMOTE(**{**self.get_params(), "k_neighbors": search}).fit_resample(X, y)


def _suits_brute_force(X: np.ndarray, rows: int) -> bool:
    """scikit-learn searches a tree up to 15 features, but a tree is faster only from about 64 · 2^features rows.

    Among few rows any search is quick. Brute force subtracts squares, so large values would cost it precision.
    """
    return 2000 < rows < 64 * 2 ** X.shape[1] and abs(X).max() < 100
