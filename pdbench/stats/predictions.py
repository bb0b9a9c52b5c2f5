"""What the statistics are computed from."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

MAJORITY = "majority"
"""The name of the baseline that ignores its input."""
COVARIATES = "covariates"
"""The name of the baseline that sees the covariates alone."""

Design = Literal["folds", "loso", "external"]
"""Subject folds; leave-one-subject-out; or one fit, scored on another dataset that may hold one class."""


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry's out-of-fold predictions. Each array has a row per repeat and a column per recording."""

    repeats: tuple[int, ...]
    """Which repeats these are. Entries of one table have the same folds in the same repeat."""
    probability: np.ndarray
    fold: np.ndarray
    threshold: np.ndarray
    """A probability strictly above this is called positive. It is the same throughout a fold."""
    permuted_aucs: np.ndarray = field(default_factory=lambda: np.empty(0))
    """The AUC of the first repeat, refitted with the labels shuffled among subjects, for each shuffle."""
