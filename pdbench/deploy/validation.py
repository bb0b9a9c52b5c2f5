"""The card's scores: the entry's own from the results, and a correction if it was picked for them."""

import pandas as pd

from pdbench import stats
from pdbench.deploy.card import Estimate, Validation
from pdbench.ranking.table import Ranking
from pdbench.stats.subjects import Panel
from pdbench.stats.winner import corrected_auc
from pdbench.store.attempts import for_statistics


def validation(entry: str, own: Ranking, stored: list[Ranking]) -> Validation:
    """`own` holds what was run for this model; `stored`, the results folder's tables.

    Whoever names the first entry of a leaderboard has picked the leader as surely as `train` would have.
    """
    led = _led(entry, own, stored)
    row = (led or own).scores.loc[entry].to_dict()
    ends = {name: [row[name], row[f"{name}_low"], row[f"{name}_high"]] for name in stats.METRICS}
    return Validation(
        design=own.design,
        description=own.record.plan.description
        + (f", on {own.data.name}" if own.design == "external" else ""),
        repeats=row["repeats"],
        scores={
            name: Estimate(value=value, low=low, high=high)
            for name, (value, low, high) in ends.items()
            if not pd.isna([value, low, high]).any()
        },
        beats_chance=None if pd.isna(row["beats_chance"]) else row["beats_chance"],
        picked_among=len(led.voice) + len(led.others) if led else None,
        corrected_auc=_corrected(led) if led and led.has_both_classes else None,
        failed=own.failed,
    )


def _led(entry: str, own: Ranking, stored: list[Ranking]) -> Ranking | None:
    """The table from which the entry was picked, if it was: as its leader, or by trying settings under its name."""
    for table in stored:
        if table.record.identity == own.record.identity and table.voice[:1] == [entry]:
            return table if len(table.voice) + len(table.others) > 1 else None
    retried = any(attempt.entry == entry for attempt in own.others)
    return own if own.voice[:1] == [entry] and (len(own.voice) > 1 or retried) else None


def _corrected(table: Ranking) -> float:
    """Also where the leaderboard names no winner, since here one has been picked all the same."""
    return corrected_auc(
        Panel.of(table.cohort, table.predictions, table.design), list(map(for_statistics, table.others))
    )
