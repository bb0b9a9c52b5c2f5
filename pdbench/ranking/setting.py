"""What a verdict knows beside the table of scores: the time, the sites, and the features that moved."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import pandas as pd

from pdbench.store.records import Shift


@dataclass(frozen=True, eq=False)
class Setting:
    imported: Collection[str] = ()
    """The entries that were fitted elsewhere."""
    time: str = ""
    """The name of the covariate that holds the time."""
    sites: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Each site's scores for one entry, as `stats.sites.site_scores` gives them."""
    shifts: Sequence[Shift] = ()
    """In an external test: the entries' features that moved."""
    features: int = 0
    """How many features the entries read."""
