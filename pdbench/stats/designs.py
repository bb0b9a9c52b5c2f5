"""What the statistics must know of a fold plan: which pairs compare, and what variance training adds."""

from dataclasses import dataclass

from pdbench.errors import InputError, unknown


@dataclass(frozen=True)
class Design:
    name: str
    cross_validated: bool
    """Whether the scored subjects also train the models that score the others."""
    pairs_within_folds: bool
    """Whether a fold holds enough subjects to be ranked among themselves. Otherwise all are ranked together."""
    allowance: float | None
    """The factor by which training raises a score's variance. None where it depends on the folds and repeats."""
    luck_of_one_repeat: float
    """The same for the winner's correction. It was set by simulation."""
    fixed_folds: bool = False
    """Whether the study itself sets the folds. They may then be very unequal, and cannot be drawn again."""

    @property
    def pools_fits(self) -> bool:
        """Whether predictions of different fits are ranked together, which biases the AUC down."""
        return self.cross_validated and not self.pairs_within_folds


FOLDS = Design("folds", cross_validated=True, pairs_within_folds=True, allowance=None, luck_of_one_repeat=2.0)
# One subject in each fold, from a fold file or from stored results. `cv.folds: loso` gives `FOLDS`.
# It needs less correction than folds do, as pooling has already lowered its AUCs.
LOSO = Design("loso", cross_validated=True, pairs_within_folds=False, allowance=3.0, luck_of_one_repeat=1.6)
EXTERNAL = Design(
    "external", cross_validated=False, pairs_within_folds=False, allowance=1.0, luck_of_one_repeat=1.2
)
SITES = Design(
    "sites",
    cross_validated=True,
    pairs_within_folds=True,
    allowance=2.0,
    luck_of_one_repeat=2.0,
    fixed_folds=True,
)
_BY_NAME = {design.name: design for design in (FOLDS, LOSO, EXTERNAL, SITES)}


def as_design(design: Design | str) -> Design:
    """The design, given as it is or by its name."""
    if isinstance(design, Design):
        return design
    if design not in _BY_NAME:
        raise InputError(unknown("design", design, _BY_NAME))
    return _BY_NAME[design]
