"""How each kind of label is scored. The other statistics work through these, and never ask which kind they have."""

from pdbench.cohort import Cohort
from pdbench.errors import InputError, unknown
from pdbench.stats.scoring.base import Scoring
from pdbench.stats.scoring.binary import BinaryScoring
from pdbench.stats.scoring.continuous import ContinuousScoring
from pdbench.stats.scoring.multiclass import MulticlassScoring

SCORINGS: dict[str, Scoring] = {
    "binary": BinaryScoring(),
    "multiclass": MulticlassScoring(),
    "continuous": ContinuousScoring(),
}
ALL_METRICS = tuple(dict.fromkeys(name for scoring in SCORINGS.values() for name in scoring.metrics))

__all__ = ["ALL_METRICS", "SCORINGS", "Scoring", "scoring_of"]


def scoring_of(cohort: Cohort) -> Scoring:
    if cohort.target not in SCORINGS:
        raise InputError(unknown("target", cohort.target, SCORINGS))
    return SCORINGS[cohort.target]
