"""Each site's scores, and how far the sites differ."""

import numpy as np
import pandas as pd

from pdbench.stats.estimates import estimates, fixed_error
from pdbench.stats.panel import Panel

FEWEST_SUBJECTS = 3
"""A site counts in the spread if its smallest class has so many subjects."""


def site_scores(panel: Panel, site: np.ndarray) -> pd.DataFrame:
    """A row per site and entry. `site` has a name for each case.

    `metric` is the concordance, or another where all of a site's cases have one label. `score` is its value.
    `error` is the standard error of a fixed model's concordance there, and NaN for a site that is too small.
    """
    tables = []
    for name in np.unique(site):
        there = panel.among(site == name)
        figures, metric = estimates(there), there.scoring.ranked_by(there.cohort)
        facts = {
            "site": name,
            "entry": list(panel.names),
            "subjects": there.cohort.subject_count,
            "metric": metric,
        }
        scores = {f"score{end}": figures[metric + end] for end in ("", "_low", "_high")}
        error = fixed_error(panel.auc, there) if there.rarer >= FEWEST_SUBJECTS else np.nan
        tables.append(pd.DataFrame(facts | scores | {"error": error} | figures))
    return pd.concat(tables, ignore_index=True)


def spread(score: np.ndarray, error: np.ndarray) -> float:
    """The standard deviation of the sites' true scores, without what chance adds (DerSimonian and Laird, 1986)."""
    weight = error**-2
    excess = weight @ (score - np.average(score, weights=weight)) ** 2 - (len(score) - 1)
    return float(np.sqrt(max(excess, 0) / (weight.sum() - (weight**2).sum() / weight.sum())))
