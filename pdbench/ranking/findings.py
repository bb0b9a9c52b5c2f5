"""The facts of a ranked table from which its verdict and advice are written."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from pdbench.ranking.setting import Setting
from pdbench.stats import Comparison, Role
from pdbench.targets import Target

Row = dict[Any, Any]
_WEAK = 0.6
"""Covariates with a lower AUC explain little, however poor the voice's own AUC is."""


@dataclass(frozen=True, eq=False)
class Findings:
    comparison: Comparison
    target: Target
    setting: Setting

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
        return [row for row in self.candidates if pd.notna(row["concordance"])]

    @property
    def primary(self) -> Row | None:
        return next((row for row in self.voice if row["primary"]), None)

    @property
    def covariates(self) -> Row | None:
        """The strongest covariates baseline."""
        return next((row for row in self.with_role("covariates") if pd.notna(row["concordance"])), None)

    @property
    def tried(self) -> int:
        return len(self.voice) + self.comparison.others

    @property
    def subjects(self) -> int:
        return self.comparison.cohort.subject_count

    @property
    def unit(self) -> str:
        """What carries a label."""
        return "cases" if self.comparison.cohort.has_cases else "subjects"

    def ability(self, plural: bool = False) -> str:
        return self.target.as_tested(self.comparison.cohort).ability(plural)

    @property
    def labels_differ(self) -> bool:
        return bool(self.rows[0]["metric"] == self.target.scoring.headline)

    @property
    def confounded(self) -> bool:
        """Whether the covariates do as well as the voice, and not just because there are too few subjects."""
        if not (self.voice and (covariates := self.covariates)) or count(self.voice, "beats_covariates"):
            return False
        halfway = (self.voice[0]["concordance"] + 0.5) / 2
        return bool(covariates["concordance_low"] > 0.5 or covariates["concordance"] >= max(halfway, _WEAK))


def count(rows: list[Row], mark: str) -> int:
    return sum(row[mark] is True for row in rows)


def is_clear_finding(row: Row, adjusted: bool = False) -> bool:
    """Whether the entry passes the test against chance, and its interval as printed lies above 0.5."""
    prefix = "adjusted_" if adjusted else ""
    return row[f"{prefix}beats_chance"] is True and round(row[f"{prefix}concordance_low"], 2) > 0.5
