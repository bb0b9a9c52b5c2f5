"""A stored importance as a table, with intervals and findings."""

import numpy as np
import pandas as pd

from pdbench.ranking.table import Ranking
from pdbench.runtime.frames import with_types
from pdbench.stats.importance import fall_tests
from pdbench.stats.significance import ALPHA
from pdbench.store.analyses import ImportanceRecord
from pdbench.targets import Target

MIXED = "mixed"
CLEAR_TREND = 0.5
"""At this trend, three quarters of the change in the predictions goes one way."""
_COLUMNS = "feature importance low high p finding direction stability level size members entry"


def beats_chance(ranking: Ranking, name: str) -> bool:
    """Whether the leaderboard marks the entry as better than chance."""
    return bool(ranking.scores["beats_chance"].fillna(False)[name])


def importance_table(ranking: Ranking, name: str, record: ImportanceRecord) -> pd.DataFrame:
    """The groups of features and then the feature sets, each with the most important first."""
    stored = pd.DataFrame([row.model_dump() for row in record.rows]).rename(columns={"name": "feature"})
    table = pd.concat(
        rows.assign(
            **fall_tests(rows["importance"].to_numpy(), rows["standard_error"].to_numpy(), ranking.cohort)
        ).sort_values("importance", ascending=False, kind="stable")
        for _, rows in stored.groupby("level")
    )
    table = table.assign(
        # The leaderboard's test allows for the model having been chosen among others. This test alone does not.
        finding=(table["p"] <= ALPHA) & beats_chance(ranking, name),
        direction=np.array(
            [_direction(*pair, ranking.target) for pair in zip(table["trend"], table["output"], strict=True)],
            dtype=object,
        ),
        size=table["members"].map(len),
        members=table["members"].map("; ".join),
        entry=name,
    )
    return with_types(table[_COLUMNS.split()], {"stability": float, "direction": "str"}).reset_index(
        drop=True
    )


def leading_rows(table: pd.DataFrame, most: int) -> pd.DataFrame:
    """The first `most` groups and the first `most` sets, with any later finding."""
    return table[(table.groupby("level").cumcount() < most) | table["finding"]]


def row_names(table: pd.DataFrame) -> list[str]:
    """What a reader calls each row."""
    return [
        f"{name} (set of {size})"
        if level == "set"
        else f"{name} (and {size - 1} like it)"
        if size > 1
        else name
        for name, level, size in zip(table["feature"], table["level"], table["size"], strict=True)
    ]


def _direction(trend: float, output: int, target: Target) -> str | None:
    """What higher values push the prediction towards."""
    if pd.isna(trend):
        return None
    return target.direction(output, trend > 0) if abs(trend) >= CLEAR_TREND else MIXED
