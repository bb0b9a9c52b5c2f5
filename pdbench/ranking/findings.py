"""The facts of a ranked table from which its verdict and advice are written."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from pdbench.stats import Comparison, Role
from pdbench.targets import Target

Row = dict[Any, Any]
_WEAK = 0.6
"""Covariates with a lower AUC explain little, however poor the voice's own AUC is."""


@dataclass(frozen=True, eq=False)
class Findings:
    comparison: Comparison
    target: Target

    @cached_property
    def rows(self) -> list[Row]:
        return self.comparison.table.to_dict("records")

    def with_role(self, role: Role) -> list[Row]:
        return [row for row in self.rows if row["role"] == role]

    @property
    def candidates(self) -> list[Row]:
        return self.with_role("candidate")

    @cached_property
    def voice(self) -> list[Row]:
        """The candidates that have an AUC, best first."""
        return [row for row in self.candidates if pd.notna(row["auc"])]

    @property
    def primary(self) -> Row | None:
        return next((row for row in self.voice if row["primary"]), None)

    @property
    def covariates(self) -> Row | None:
        """The strongest covariates baseline."""
        return next((row for row in self.with_role("covariates") if pd.notna(row["auc"])), None)

    @property
    def tried(self) -> int:
        return len(self.voice) + self.comparison.others

    @property
    def subjects(self) -> int:
        return sum(self.comparison.class_sizes)

    @property
    def classes(self) -> str:
        """What a model tells apart: "patients from controls"."""
        target = self.target
        return " from ".join(map(target.noun if target.classes else target.plural, (1, 0)))

    @property
    def confounded(self) -> bool:
        """Whether the covariates do as well as the voice, and not just because there are too few subjects."""
        if not (self.voice and (covariates := self.covariates)) or count(self.voice, "beats_covariates"):
            return False
        halfway = (self.voice[0]["auc"] + 0.5) / 2
        return bool(covariates["auc_low"] > 0.5 or covariates["auc"] >= max(halfway, _WEAK))


def count(rows: list[Row], mark: str) -> int:
    return sum(row[mark] is True for row in rows)


def is_clear_finding(row: Row) -> bool:
    """Whether the entry passes the test against chance, and its interval as printed lies above 0.5."""
    return row["beats_chance"] is True and round(row["auc_low"], 2) > 0.5
