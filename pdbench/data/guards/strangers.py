"""One id for different people, as where each class numbers its own from 1."""

import numpy as np
import pandas as pd

from pdbench.data.cells import texts
from pdbench.data.guards.names import is_age, is_sex
from pdbench.data.table import Table

_YEARS = 2


def sign_of_strangers(table: Table, subjects: np.ndarray, labels: np.ndarray) -> str | None:
    """A column of sex or age which shows that an id stands for different people under different labels."""
    order = np.argsort(labels, kind="stable")
    changes = pd.Series(labels).groupby(subjects).nunique() > 1
    least = max(2, changes.sum() / 8)
    for column in table.frame.columns:
        if is_sex(column):
            cells = pd.Series([cell[:1].casefold() or None for cell in texts(table.frame[column])])
            if (cells.groupby(subjects).nunique()[changes] > 1).sum() >= least:
                return column
        elif is_age(column) and len(np.unique(labels)) == 2:
            # People age between visits, so only differences in both directions count.
            ages = pd.Series(table.read(column).values[order]).groupby(subjects[order])
            older = (ages.last() - ages.first())[changes]
            if min((older > _YEARS).sum(), (older < -_YEARS).sum()) >= least:
                return column
    return None
