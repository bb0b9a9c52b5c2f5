"""One entry's predictions, from which all its statistics are computed."""

from dataclasses import dataclass, field

import numpy as np

from pdbench.cohort import Cohort
from pdbench.stats.roles import Role, role_of_name


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry's out-of-fold predictions. Each array has a row per repeat and a column per recording.

    Parameters
    ----------
    repeats : tuple of int
        Which repeats these are. Entries of one table have the same folds in the same repeat.
    probability : array of float
        Of the positive class. For several classes, a third axis has one for each. For a continuous target,
        this is the predicted score.
    fold : array of int
        The test fold that held each recording.
    threshold : array of float
        A probability strictly above this is called positive. It is the same throughout a fold. Only two
        classes use it.
    permuted_aucs : array of float, optional
        The AUC of the first repeat, refitted with the labels shuffled among subjects, for each shuffle.
    role : {"candidate", "chance", "covariates"}, optional
        By default the entries named `majority` and `covariates` are baselines, and all others candidates.
    cohort : Cohort, optional
        The table's subjects with the recordings that this entry scored, if those are not the table's.
    primary : bool, default False
        Whether the entry was named before any result was seen. It is then tested first, and its tests are hardly
        corrected for the other entries. At most one entry of a table is primary.
    """

    repeats: tuple[int, ...]
    probability: np.ndarray
    fold: np.ndarray
    threshold: np.ndarray
    permuted_aucs: np.ndarray = field(default_factory=lambda: np.empty(0))
    role: Role | None = None
    cohort: Cohort | None = None
    primary: bool = False

    def role_as(self, name: str) -> Role:
        """The entry's role under this name."""
        return self.role or role_of_name(name)
