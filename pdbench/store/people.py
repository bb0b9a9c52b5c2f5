"""Whether two datasets are of the same people. pdbench knows them by their ids, labels, sex and age."""

import re

import numpy as np
import pandas as pd

from pdbench.stats.confounds import sex_or_age
from pdbench.store.arrays import cohort
from pdbench.store.records import DataRecord

_LEAST_CORRELATION = 0.8
"""Between two files' sex or age of the same ids. It allows for a few corrections, and for a later visit."""
_ROW_ID = re.compile(r"row\d+$")
"""The ids that `subject: none` makes up."""
_LEAST_CHANGES = 8
"""Labels that change this often down the rows are in no sorted order, so another cohort would not repeat them."""


def same_people(first: DataRecord, second: DataRecord) -> bool:
    """Whether both have the same ids with the same labels, and nothing else contradicts that."""
    if first.fingerprint == second.fingerprint:
        return True
    return first.cohort.key == second.cohort.key and shared_people(first, second) > 0


def shared_people(first: DataRecord, second: DataRecord) -> int:
    """How many ids both have. It is 0 if labels, sex or age show that those ids are of different people."""
    ids, here, there = np.intersect1d(first.cohort.ids, second.cohort.ids, True, return_indices=True)
    labels = _mean_labels(first)[here]
    if not len(ids) or first.target != second.target or not np.allclose(labels, _mean_labels(second)[there]):
        return 0
    ours, theirs = _sex_and_age(first), _sex_and_age(second)
    agree = [_agree(ours[fact].iloc[here], theirs[fact].iloc[there]) for fact in ours.keys() & theirs.keys()]
    if not all(agree):
        return 0
    one_table = first.origin and second.origin and first.origin.tables == second.origin.tables
    if _ROW_ID.search(ids[0]) and not (
        one_table or agree or np.count_nonzero(np.diff(labels)) >= _LEAST_CHANGES
    ):
        return 0
    return len(ids)


def _mean_labels(data: DataRecord) -> np.ndarray:
    return data.cohort.subject_sums(data.cohort.label) / np.bincount(data.cohort.case_subject)


def _sex_and_age(data: DataRecord) -> dict[str, pd.Series]:
    """Each subject's values, from the column with the shortest name: `age` rather than `age at onset`."""
    names = sorted(filter(sex_or_age, data.covariates), key=len, reverse=True)
    covariates = cohort(data).covariates if names else pd.DataFrame()
    first_cases = np.unique(data.cohort.case_subject, return_index=True)[1]
    return {sex_or_age(name): covariates[name].iloc[first_cases] for name in names}


def _agree(ours: pd.Series, theirs: pd.Series) -> bool:
    """The codes may differ, as F and M do from 1 and 2. A column with one value must have it in both."""
    pairs = pd.DataFrame({"ours": ours.to_numpy(), "theirs": theirs.to_numpy()}).dropna()
    if (pairs.nunique() < 2).any():
        return bool(
            (pairs["ours"].astype(str).str.casefold() == pairs["theirs"].astype(str).str.casefold()).all()
        )
    numbers = pairs.apply(
        lambda values: values if values.dtype.kind == "f" else values == values.mode().min()
    )
    return bool(abs(numbers.astype(float).corr().iloc[0, 1]) >= _LEAST_CORRELATION)
