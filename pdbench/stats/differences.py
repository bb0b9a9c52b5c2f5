"""The difference between two entries' AUCs, with its interval and an uncorrected test."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.errors import InputError, unknown
from pdbench.stats.checks import check
from pdbench.stats.designs import Design, as_design
from pdbench.stats.maximum import upper_tail
from pdbench.stats.pairs import paired
from pdbench.stats.panel import Panel
from pdbench.stats.predictions import Predictions

_Z = 1.959963984540054
"""Unrounded, so that the interval and the p-value agree."""


@dataclass(frozen=True)
class Difference:
    """One entry's AUC less another's. All four figures are NaN if the two share no repeat that has an AUC."""

    difference: float
    low: float
    high: float
    """`low` and `high` are the 95% interval. It leaves out 0 exactly when `p` is below 0.05."""
    p: float
    """Two-sided, and not corrected for the number of entries."""


def difference(cohort: Cohort, first: Predictions, second: Predictions, design: Design | str) -> Difference:
    """The AUC of `first` less that of `second`, on the repeats that they share.

    Parameters
    ----------
    cohort : Cohort
        The subjects that were scored.
    first, second : Predictions
        The two entries. They have no names here, so the majority baseline needs `role="chance"`.
    design : str or Design
        As for `compare`.

    Returns
    -------
    Difference
    """
    row = differences(cohort, {"first": first, "second": second}, "second", design).iloc[0]
    return Difference(*(float(row[column]) for column in ("difference", "low", "high", "p")))


def differences(
    cohort: Cohort, entries: Mapping[str, Predictions], other_name: str, design: Design | str
) -> pd.DataFrame:
    """Each entry's AUC less that of the entry `other_name`, as `difference` gives it.

    Parameters
    ----------
    cohort : Cohort
        The subjects that were scored.
    entries : mapping of str to Predictions
        Each entry's out-of-fold predictions, by its name.
    other_name : str
        The entry to compare with. It gets no row.
    design : str or Design
        As for `compare`.

    Returns
    -------
    DataFrame
        The columns `entry`, `difference`, `low`, `high` and `p`, in the order of `entries`.
    """
    if other_name not in entries:
        raise InputError(unknown("entry", other_name, entries))
    design = as_design(design)
    check(cohort, entries, design)
    panel = Panel.of(cohort, entries, design)
    table = pd.DataFrame(difference_columns(panel, panel.names.index(other_name)), index=list(panel.names))
    return table.loc[[name for name in entries if name != other_name]].rename_axis("entry").reset_index()


def difference_columns(panel: Panel, other: int) -> dict[str, np.ndarray]:
    """Per entry: the fields of its `Difference` from the entry at position `other`."""
    pairs = paired(panel, other)
    return {
        "difference": pairs.gain,
        "low": np.maximum(pairs.gain - _Z * pairs.error, -1),
        "high": np.minimum(pairs.gain + _Z * pairs.error, 1),
        "p": 2 * upper_tail(np.abs(pairs.gain / pairs.error)),
    }
