"""The scores among people who are alike in their covariates, and how alike they were made."""

import pandas as pd

from pdbench.errors import listed
from pdbench.output.sheet import Sheet, capital
from pdbench.ranking.table import Ranking
from pdbench.report.columns import (
    Detail,
    chance_column,
    covariate_column,
    figure_column,
    interval_column,
    names_column,
)
from pdbench.stats.adjustment import LARGEST_IMBALANCE

_ADJUSTED = "adjusted_concordance"


def comparable(ranking: Ranking) -> Detail:
    """Each entry's adjusted score, the highest first. No rows without covariates, or if the cohort cannot answer."""
    table = ranking.scores[["entry", "role", "concordance", *ranking.scores.filter(regex="adjusted|^added")]]
    table = table.dropna(subset=_ADJUSTED).sort_values(_ADJUSTED, ascending=False, kind="stable")
    if table.empty or not (adjustment := ranking.comparison.adjustment):
        return table, Sheet()
    name = ranking.target.concordance_name
    columns = [
        names_column("Entry", table["entry"]),
        figure_column(f"Adjusted {name}", table[_ADJUSTED], short=f"Adjusted\n{name}"),
        interval_column(table, _ADJUSTED),
        chance_column(table, adjusted=True),
        figure_column(f"Plain {name}", table["concordance"], short=f"Plain\n{name}"),
    ]
    subtitle = (
        f"Alike in {listed(adjustment.covariates)}; worth {adjustment.subjects:,.0f} of the "
        f"{len(ranking.subjects):,} subjects"
    )
    legend = [
        f"Adjusted {name}: {ranking.target.adjustment}, so the covariates alone score about 0.5.",
        "What was not named as a covariate, or is missing, is not adjusted for.",
    ]
    return table, Sheet("Among comparable people", subtitle, columns, legend)


def comparable_sheets(ranking: Ranking) -> list[Sheet]:
    """One sheet, or none."""
    table, sheet = comparable(ranking)
    return [sheet] if len(table) else []


def balance(ranking: Ranking) -> Detail:
    """How far each covariate goes with the label, before and after the adjustment."""
    if not (adjustment := ranking.comparison.adjustment):
        return pd.DataFrame(), Sheet()
    table = adjustment.balance.assign(level=lambda rows: rows["level"].mask(rows["level"] == ""))
    columns = [
        covariate_column(table),
        *(figure_column(capital(when), table[when]) for when in ("before", "after")),
    ]
    legend = [
        f"{ranking.target.imbalance} A cohort cannot answer if any stays beyond ±{LARGEST_IMBALANCE}.",
    ]
    outcome = (
        ""
        if adjustment.answers
        else " That is too few, or they are not alike enough, so no score is adjusted."
    )
    subtitle = f"The comparable people are worth {adjustment.subjects:,.0f} subjects.{outcome}"
    return table, Sheet("Balance before and after the adjustment", subtitle, columns, legend)
