"""Whether two datasets are of the same people. pdbench knows them by their ids, labels, sex and age."""

import numpy as np
import pandas as pd

from pdbench.stats.confounds import is_sex_or_age
from pdbench.store.arrays import cohort
from pdbench.store.records import DataRecord

_LEAST_CORRELATION = 0.8
"""Between two files' sex or age of the same ids. It allows for a few corrections, and for a later visit."""


def same_people(first: DataRecord, second: DataRecord) -> bool:
    """Whether both have the same ids with the same labels, and nothing else contradicts that."""
    if first.fingerprint == second.fingerprint:
        return True
    return first.cohort.key == second.cohort.key and shared_people(first, second) > 0


def shared_people(first: DataRecord, second: DataRecord) -> int:
    """How many ids both have. It is 0 if labels, sex or age show that those ids are of different people."""
    _, here, there = np.intersect1d(first.cohort.ids, second.cohort.ids, True, return_indices=True)
    if not len(here) or (first.cohort.label[here] != second.cohort.label[there]).any():
        return 0
    ours, theirs = _sex_and_age(first), _sex_and_age(second)
    for name in ours.keys() & theirs.keys():
        pairs = pd.DataFrame({"ours": ours[name][here], "theirs": theirs[name][there]}).dropna()
        if (pairs.nunique() > 1).all() and abs(pairs["ours"].corr(pairs["theirs"])) < _LEAST_CORRELATION:
            return 0
    return len(here)


def _sex_and_age(data: DataRecord) -> dict[str, np.ndarray]:
    """Each subject's values as numbers, so that F and M in one file match 1 and 2 in the other."""
    if not any(map(is_sex_or_age, data.covariates)):
        return {}
    columns = {}
    for name, values in cohort(data).covariates.items():
        if is_sex_or_age(name):
            numbers = (
                values if values.dtype.kind == "f" else (values == values.mode().min()).where(values.notna())
            )
            columns[str(name).casefold()] = numbers.to_numpy(float)
    return columns
