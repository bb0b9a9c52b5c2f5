"""Any dataset as a few datasets of two classes with one label a subject, which is what the guards compare."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset
from pdbench.targets import Binary

_LABEL = " label"
"""The name of a covariate. No column has it, since their names are stripped."""


def _is_plain(dataset: Dataset) -> bool:
    return dataset.target.has_threshold and not dataset.cohort.has_cases


def two_groups(dataset: Dataset) -> list[Dataset]:
    """A view for each of the cohort's contrasts. A person with cases on both sides is a subject on each."""
    cohort, views = dataset.cohort, []
    if _is_plain(dataset):
        return [dataset] if cohort.contrasts else []
    for mask in cohort.contrasts:
        side = mask[cohort.case].astype(int)
        target = Binary(dataset.target.sides(cohort.label, mask))
        views.append(replace(dataset, y=side, subjects=2 * cohort.subject + side, cases=None, target=target))
    return views


def plural(view: Dataset, side: int) -> str:
    """One side of a view, in a sentence."""
    return Binary(view.target.classes).plural(side)


def as_people(dataset: Dataset) -> list[Dataset]:
    """Views with the dataset's own subjects, each on the side of most of their cases. The label is a covariate.

    Where one person may well have several labels, the first view has all subjects on one side.
    """
    if _is_plain(dataset):
        return [dataset]
    cohort, is_score = dataset.cohort, dataset.y.dtype.kind == "f"
    counts = np.bincount(cohort.case_subject)
    sides = [2 * cohort.subject_sums(mask) > counts for mask in cohort.contrasts]
    sides = [side for side in sides if 0 < side.sum() < len(side)]
    if is_score or cohort.has_cases or not sides:
        sides.insert(0, np.zeros(len(counts), dtype=bool))
    label = pd.Series(dataset.y if is_score else dataset.y.astype(str), name=_LABEL)
    covariates = pd.concat([dataset.covariates.reset_index(drop=True), label], axis=1)
    return [
        replace(dataset, y=side[cohort.subject], cases=None, covariates=covariates, target=Binary())
        for side in sides
    ]


def label_groups(dataset: Dataset) -> np.ndarray:
    """Per recording, a number from 0: its class, or the band that its score is in."""
    if dataset.y.dtype.kind != "f":
        return dataset.y
    return np.sum([np.zeros(len(dataset.cohort.label), int), *dataset.cohort.contrasts], axis=0)[
        dataset.cohort.case
    ]
