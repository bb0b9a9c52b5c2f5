"""The card's scores: the entry's own from the results, and a correction if it was picked for them."""

from collections.abc import Mapping
from typing import Any, cast

import numpy as np
import pandas as pd

from pdbench.deploy.tested import DesignName, Estimate, Validation, Within
from pdbench.ranking.table import Ranking
from pdbench.stats import Role
from pdbench.stats.panel import Panel
from pdbench.stats.winner import corrected_auc
from pdbench.store.attempts import for_statistics


def validation(entry: str, trained: Ranking, stored: list[Ranking]) -> Validation:
    """`trained` holds what was run for this model; `stored`, the results folder's rankings.

    To name the first entry of a leaderboard is to pick the leader, just as `train` would.
    """
    # An entry that also reads the covariates is picked only among others that do.
    role: Role = "combined" if trained.entries[entry].role == "combined" else "candidate"
    led, record = _led(entry, role, trained, stored), trained.record
    row = (led.scores.loc[led.with_role(role)[0]] if led else trained.scores.loc[entry]).to_dict()
    return Validation(
        design=cast(DesignName, trained.design.name),
        description=record.plan.description
        + ("" if trained.design.cross_validated else f", on {trained.dataset}"),
        repeats=row["repeats"],
        scores={name: score for name in trained.target.scoring.metrics if (score := _estimate(row, name))},
        beats_chance=_mark(row, "beats_chance"),
        beats_constant=_mark(row, "beats_constant"),
        beats_covariates=_mark(row, "beats_covariates"),
        adjusted=_estimate(row, "adjusted_concordance"),
        adjusted_beats_chance=_mark(row, "adjusted_beats_chance"),
        within=_within(row),
        picked_among=_tried(led, role) if led else None,
        corrected_auc=_corrected(led) if led and led.labels_differ and role == "candidate" else None,
        failed=trained.failed,
    )


def _estimate(row: Mapping[Any, Any], metric: str) -> Estimate | None:
    value, low, high = ends = [row[metric], row[f"{metric}_low"], row[f"{metric}_high"]]
    return Estimate(value=value, low=low, high=high) if np.isfinite(ends).all() else None


def _mark(row: Mapping[Any, Any], test: str) -> bool | None:
    return None if pd.isna(row[test]) else bool(row[test])


def _within(row: Mapping[Any, Any]) -> Within | None:
    if not (concordance := _estimate(row, "within")):
        return None
    return Within(
        concordance=concordance,
        subjects=row["within_subjects"],
        beats_chance=bool(_mark(row, "within_beats_chance")),
        tracks=bool(_mark(row, "tracks")),
    )


def _led(entry: str, role: Role, trained: Ranking, stored: list[Ranking]) -> Ranking | None:
    """The table from which the entry was picked, if it was: as its leader, or by trying settings under its name."""
    for ranking in stored:
        for member, leader in (ranking.stored[name] for name in ranking.with_role(role)[:1]):
            if (member.record.identity, leader.name) == (trained.record.identity, entry):
                return ranking if _tried(ranking, role) > 1 else None
    retried, rivals = any(attempt.entry == entry for attempt in trained.others), trained.with_role(role)
    return trained if rivals[:1] == [entry] and (len(rivals) > 1 or retried) else None


def _tried(ranking: Ranking, role: Role) -> int:
    return len(ranking.with_role(role)) + len(ranking.others)


def _corrected(table: Ranking) -> float:
    """Also where the leaderboard names no winner, since here one has been picked all the same."""
    return corrected_auc(
        Panel.of(table.cohort, table.predictions, table.design), list(map(for_statistics, table.others))
    )
