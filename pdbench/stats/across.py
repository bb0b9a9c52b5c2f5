"""Entries across datasets: mean ranks, and Friedman's test."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pdbench.stats.permutations import permutation_p
from pdbench.stats.roles import role_of_name

_SHUFFLES = 9999


@dataclass(frozen=True, eq=False)
class AcrossDatasets:
    """The entries that have an AUC on every dataset."""

    table: pd.DataFrame
    """A row per entry, best first: `entry`, `mean_rank`, `mean_auc`, and `auc_NAME` for each dataset."""
    datasets: int
    tested: int
    """How many of the entries are no baselines."""
    statistic: float
    """Friedman's chi-squared, without the baselines. NaN with fewer than two other entries."""
    p: float

    @property
    def verdict(self) -> str:
        """What the ranks show, in plain sentences."""
        from pdbench.ranking.across_verdict import across_verdict

        return across_verdict(self)


def across_datasets(tables: Mapping[str, pd.DataFrame]) -> AcrossDatasets | None:
    """Rank the entries that all tables share. Tables without any AUC are left out.

    None unless two tables share two entries, of which one is no baseline.
    """
    columns = {name: tables[name].set_index("entry")["auc"].dropna() for name in sorted(tables)}
    auc = pd.DataFrame({name: column for name, column in columns.items() if len(column)}).dropna()
    auc = auc.sort_index().astype(float).round(12)
    voice = np.array([role_of_name(name) == "candidate" for name in auc.index], dtype=bool)
    if min(auc.shape) < 2 or not voice.any():
        return None
    means = {"mean_rank": auc.rank(ascending=False).mean(axis=1), "mean_auc": auc.mean(axis=1)}
    table = pd.DataFrame(means).join(auc.add_prefix("auc_")).rename_axis("entry").reset_index()
    table = table.sort_values(["mean_rank", "mean_auc", "entry"], ascending=[True, False, True])
    # With the baselines in, the test would only find that models differ from a constant.
    statistic, p = friedman(auc[voice].rank().to_numpy().T) if voice.sum() > 1 else (math.nan, math.nan)
    return AcrossDatasets(table.reset_index(drop=True), auc.shape[1], int(voice.sum()), statistic, p)


def friedman(ranks: np.ndarray) -> tuple[float, float]:
    """Friedman's statistic and p-value, from ranks with a row per dataset.

    The chi-squared approximation needs more datasets than this field has, so the p-value comes from shuffling
    the ranks within each dataset.
    """
    centred = ranks - ranks.mean()
    if not centred.any():
        return 0.0, 1.0
    rng = np.random.default_rng(0)
    shuffled = np.sum([rng.permuted(np.tile(row, (_SHUFFLES, 1)), axis=1) for row in centred], axis=0)
    spread = np.sum(centred.sum(0) ** 2)
    p = permutation_p(spread, np.sum(shuffled**2, axis=1))
    return float((ranks.shape[1] - 1) * spread / np.sum(centred**2)), p
