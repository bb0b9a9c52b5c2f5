"""The card's scores: the entry's own from the results, and a correction if it was picked for them."""

from typing import cast

import pandas as pd

from pdbench import stats
from pdbench.deploy.card import DesignName, Estimate, Validation
from pdbench.ranking.table import Ranking
from pdbench.stats.panel import Panel
from pdbench.stats.winner import corrected_auc
from pdbench.store.attempts import for_statistics


def validation(entry: str, trained: Ranking, stored: list[Ranking]) -> Validation:
    """`trained` holds what was run for this model; `stored`, the results folder's rankings.

    To name the first entry of a leaderboard is to pick the leader, just as `train` would.
    """
    led, record = _led(entry, trained, stored), trained.record
    row = (led.scores.loc[led.voice[0]] if led else trained.scores.loc[entry]).to_dict()
    ends = {name: [row[name], row[f"{name}_low"], row[f"{name}_high"]] for name in stats.METRICS}
    return Validation(
        design=cast(DesignName, trained.design.name),
        description=record.plan.description
        + ("" if trained.design.cross_validated else f", on {trained.dataset}"),
        repeats=row["repeats"],
        scores={
            name: Estimate(value=value, low=low, high=high)
            for name, (value, low, high) in ends.items()
            if not pd.isna([value, low, high]).any()
        },
        beats_chance=None if pd.isna(row["beats_chance"]) else row["beats_chance"],
        picked_among=len(led.voice) + len(led.others) if led else None,
        corrected_auc=_corrected(led) if led and led.labels_differ else None,
        failed=trained.failed,
    )


def _led(entry: str, trained: Ranking, stored: list[Ranking]) -> Ranking | None:
    """The table from which the entry was picked, if it was: as its leader, or by trying settings under its name."""
    for ranking in stored:
        for member, leader in (ranking.stored[name] for name in ranking.voice[:1]):
            if (member.record.identity, leader.name) == (trained.record.identity, entry):
                return ranking if len(ranking.voice) + len(ranking.others) > 1 else None
    retried = any(attempt.entry == entry for attempt in trained.others)
    return trained if trained.voice[:1] == [entry] and (len(trained.voice) > 1 or retried) else None


def _corrected(table: Ranking) -> float:
    """Also where the leaderboard names no winner, since here one has been picked all the same."""
    return corrected_auc(
        Panel.of(table.cohort, table.predictions, table.design), list(map(for_statistics, table.others))
    )
