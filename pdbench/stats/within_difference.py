"""The difference between two entries in how well they order one person's own cases."""

import numpy as np

from pdbench.cohort import Cohort
from pdbench.stats.designs import Design
from pdbench.stats.differences import Difference
from pdbench.stats.estimates import allowance
from pdbench.stats.intervals import Z
from pdbench.stats.maximum import upper_tail
from pdbench.stats.panel import Panel
from pdbench.stats.predictions import Predictions


def within_difference(
    cohort: Cohort, first: Predictions, second: Predictions, design: Design | str
) -> Difference | None:
    """The mean of each subject's own concordance under `first` less that under `second`, on shared repeats.

    The variance is that of the leaderboard's test within subjects: each subject's gain could have had either sign.
    None if no subject's label changes, or if the two share no repeat.
    """
    if not cohort.has_cases:
        return None
    panel = Panel.of(cohort, {"first": first, "second": second}, design)
    shared = np.isin(panel.repeat, list(set(first.repeats) & set(second.repeats)))
    own = panel.mean(panel.scoring.own_concordance(panel.cohort, panel.probability), shared)
    gain = (own[0] - own[1])[~np.isnan(own[0])]
    if not gain.size:
        return None
    mean = float(gain.mean())
    error = float(np.sqrt(allowance(panel, np.ones(1))[0] * (gain**2).sum()) / gain.size)
    p = float(2 * upper_tail(np.array([abs(mean) / error]))[0]) if error else 1.0
    return Difference(mean, max(mean - Z * error, -1), min(mean + Z * error, 1), p)
