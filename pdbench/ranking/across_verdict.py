"""What the mean ranks over several datasets show, in plain sentences."""

import math

from pdbench.errors import joined, listed
from pdbench.stats import AcrossDatasets
from pdbench.stats.significance import ALPHA


def across_verdict(summary: AcrossDatasets) -> str:
    """Describe the mean ranks over several datasets."""
    table, p = summary.table, summary.p
    rank = table["mean_rank"].min()
    best = table["entry"][table["mean_rank"] == rank]
    who = joined(best) if len(best) <= 3 else listed(best, most=3)
    verb = "has" if len(best) == 1 else "share"
    first = f"Across {summary.datasets} datasets, {who} {verb} the best mean rank ({rank:.1f})."
    if math.isnan(p):
        return f"{first} Friedman's test needs two models besides the baselines."
    shown = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    if p <= ALPHA:
        found = f"finds that the {summary.tested} models differ ({shown}), though not which of them"
    else:
        found = f"cannot tell the {summary.tested} models apart ({shown}), so the order may be luck"
    return f"{first} Leaving baselines aside, Friedman's test {found}."
