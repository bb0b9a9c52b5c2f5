"""Samplers, which balance the classes of the training rows and never touch a test row."""

import numpy as np
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn.neighbors import NearestNeighbors

from pdbench.papers import REHMAN
from pdbench.registry import register_step

QUICK_ROWS = 2000  # any search for neighbours among so few is quick

register_step("ros", about="Random oversampling: repeat rows of the smaller class.", paper=REHMAN)(
    RandomOverSampler
)
register_step("rus", about="Random undersampling: drop rows of the larger class.", paper=REHMAN)(
    RandomUnderSampler
)


@register_step("smote", paper=REHMAN, space={"k_neighbors": {"int": [1, 10]}})
class SmallClassSMOTE(SMOTE):
    """SMOTE: add rows between neighbours of the smaller class.

    A class with no more rows than `k_neighbors` uses all the neighbours it has.
    """

    def _fit_resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows, k = int(np.unique(y, return_counts=True)[1].min()), self.k_neighbors
        if isinstance(k, int) and 1 < rows <= k:
            search = NearestNeighbors(n_neighbors=rows)
        elif isinstance(k, int) and rows > max(k, QUICK_ROWS) and rows.bit_length() <= X.shape[1] + 6:
            # scikit-learn takes a tree up to 15 features, but one pays only from about 100 · 2^features rows.
            search = NearestNeighbors(n_neighbors=k + 1, algorithm="brute")
        else:
            return super()._fit_resample(X, y)
        return SMOTE(**{**self.get_params(), "k_neighbors": search}).fit_resample(X, y)
