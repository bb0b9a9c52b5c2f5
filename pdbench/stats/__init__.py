"""Statistics, as pure functions of predictions. Everything counts subjects, never recordings or folds."""

from pdbench.cohort import Cohort
from pdbench.stats.across import AcrossDatasets, across_datasets
from pdbench.stats.calibration import calibration_curve, calibration_scores
from pdbench.stats.comparison import COLUMNS, Comparison, compare
from pdbench.stats.concordance import auc
from pdbench.stats.confounds import covariates_by_class, subgroup_scores
from pdbench.stats.curves import confusion, precision_recall_curve, roc_curve
from pdbench.stats.designs import Design
from pdbench.stats.differences import Difference, difference, differences
from pdbench.stats.means import subject_means
from pdbench.stats.metrics import METRICS, scores
from pdbench.stats.mistakes import subject_mistakes
from pdbench.stats.predictions import Predictions
from pdbench.stats.roles import COVARIATES, MAJORITY, TIME, Role
from pdbench.stats.scoring import ALL_METRICS
from pdbench.stats.winner import Attempt, Winner

__all__ = [
    "ALL_METRICS",
    "COLUMNS",
    "COVARIATES",
    "MAJORITY",
    "METRICS",
    "TIME",
    "AcrossDatasets",
    "Attempt",
    "Cohort",
    "Comparison",
    "Design",
    "Difference",
    "Predictions",
    "Role",
    "Winner",
    "across_datasets",
    "auc",
    "calibration_curve",
    "calibration_scores",
    "compare",
    "confusion",
    "covariates_by_class",
    "difference",
    "differences",
    "precision_recall_curve",
    "roc_curve",
    "scores",
    "subgroup_scores",
    "subject_means",
    "subject_mistakes",
]
