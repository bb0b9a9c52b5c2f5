"""What the statistics are computed from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from pdbench import takes

MAJORITY = "majority"
"""The name of the baseline that ignores its input."""
COVARIATES = "covariates"
"""The name of the baseline that sees the covariates alone."""

Design = Literal["folds", "loso", "external"]
"""Subject folds; leave-one-subject-out; or one fit, scored on another dataset that may hold one class."""


@dataclass(frozen=True, eq=False)
class Cohort:
    """The subjects that were scored."""

    subject: np.ndarray
    """Per recording: the position of its subject in `label`."""
    label: np.ndarray
    """Per subject: 0 or 1."""
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row per subject, with float or text columns; values may be missing."""

    @cached_property
    def most_recordings(self) -> int | None:
        """How many of a subject's recordings count, if one class was recorded more often than the other."""
        return takes.most_recordings(np.asarray(self.subject), np.asarray(self.label, dtype=int))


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
