"""One entry's ROC and precision-recall curves and its confusion matrix, by subject."""

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.designs import Design, as_design
from pdbench.stats.means import per_case
from pdbench.stats.panel import comparable
from pdbench.stats.predictions import Predictions


def roc_curve(cohort: Cohort, predictions: Predictions, design: Design | str) -> pd.DataFrame:
    """Points `fpr`, `tpr`, to be joined by straight lines; none if there is no AUC.

    This is the mean of the folds' curves, each weighted by its pairs, so its area is the table's AUC.
    """
    probability, fold, _ = per_case(cohort, predictions)
    score, within = comparable(as_design(design), probability, fold)
    curves, weights = [], []
    for row, folds in zip(score, np.zeros_like(fold) if within is None else within, strict=True):
        steps = [_steps(cohort.label[folds == k], row[folds == k]) for k in np.unique(folds)]
        pairs = sum(fp[-1] * tp[-1] for fp, tp in steps)
        for fp, tp in steps:
            if fp[-1] and tp[-1]:
                curves.append((fp / fp[-1], tp / tp[-1]))
                weights.append(fp[-1] * tp[-1] / pairs)
    if not curves:
        return pd.DataFrame(columns=["fpr", "tpr"], dtype=float)
    grid = np.unique(np.concatenate([fpr for fpr, _ in curves]))
    # A curve can rise vertically, so each false-positive rate has a foot and a top.
    foot = [np.interp(-grid, -fpr[::-1], tpr[::-1]) for fpr, tpr in curves]
    top = [np.interp(grid, fpr, tpr) for fpr, tpr in curves]
    tpr = np.average(np.stack([foot, top], axis=-1), axis=0, weights=weights).ravel()
    return pd.DataFrame({"fpr": grid.repeat(2), "tpr": tpr}).drop_duplicates(ignore_index=True)


def precision_recall_curve(cohort: Cohort, predictions: Predictions, design: Design | str) -> pd.DataFrame:
    """Points `recall`, `precision`: those of `roc_curve`, at the cohort's share of patients."""
    roc, prevalence = roc_curve(cohort, predictions, design), cohort.label.mean()
    found = prevalence * roc["tpr"]
    # Where nobody is called positive there is no precision, so the curve starts level.
    precision = (found / (found + (1 - prevalence) * roc["fpr"])).bfill()
    return pd.DataFrame({"recall": roc["tpr"], "precision": precision})


def confusion(cohort: Cohort, predictions: Predictions) -> np.ndarray:
    """Cases, with a row per true class and a column per class called: for two, [[TN, FP], [FN, TP]].

    They are averaged over repeats, so not always whole.
    """
    probability, _, called = per_case(cohort, predictions)
    classes = probability.shape[2] if probability.ndim > 2 else 2
    cells = np.bincount(
        (np.asarray(cohort.label, dtype=int) * classes + called).ravel(), minlength=classes**2
    )
    return cells.reshape(classes, classes) / len(called)


def _steps(label: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False and true positives as the threshold falls past each distinct score."""
    _, level = np.unique(-score, return_inverse=True)
    return np.cumsum(np.bincount(level + 1, label == 0)), np.cumsum(np.bincount(level + 1, label == 1))
