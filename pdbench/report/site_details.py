"""Where the recordings come from: each site's scores, and the features that moved in an external test."""

import pandas as pd

from pdbench.output.sheet import Column, Sheet
from pdbench.ranking.table import Ranking
from pdbench.report.columns import Detail, figure_column, names_column, with_interval

NEW_SITES = "An interval counts subjects. It does not speak for new sites."
_MOST_SHIFTS = 20


def sites(ranking: Ranking, sheets_only: bool = False) -> Detail:
    """A row per site and entry. The sheet shows the primary entry, or else the leader."""
    shown_entry = ranking.featured
    table = ranking.site_scores(shown_entry if sheets_only else list(ranking.scores.index))
    if not shown_entry or table.empty or table["site"].nunique() < 2:
        return pd.DataFrame(), Sheet()
    target, shown = ranking.target, table[table["entry"] == shown_entry[0]]
    labels = [
        ", ".join(target.composition(ranking.cohort.among(ranking.sites == site))) for site in shown["site"]
    ]
    columns = [
        names_column("Site", shown["site"]),
        Column("Subjects", [f"{count:,}" for count in shown["subjects"]]),
        *(with_interval(shown, metric, target) for metric in (target.scoring.headline, *target.beside[:2])),
        names_column("Labels", labels),
    ]
    legend = [
        f"The {target.concordance_name} compares people of the same site. A site with one label has none.",
        NEW_SITES,
    ]
    return table.drop(columns="error"), Sheet(
        "Scores by site", f"For {shown_entry[0]}, with 95% intervals", columns, legend
    )


def site_sheets(ranking: Ranking) -> list[Sheet]:
    """One sheet if the sites are the folds, or else none."""
    table, sheet = sites(ranking, sheets_only=True) if ranking.design.fixed_folds else ((), None)
    return [sheet] if sheet and len(table) else []


def shifts(ranking: Ranking) -> Detail:
    table = pd.DataFrame([shift.model_dump() for shift in ranking.shifts])
    if table.empty:
        return table, Sheet()
    shown = table[:_MOST_SHIFTS]
    columns = [
        names_column("Feature", shown["feature"]),
        figure_column("Training median", shown["training_median"], ".4g"),
        figure_column("Test median", shown["test_median"], ".4g"),
        figure_column("Separation", shown["separation"], ".2f"),
        names_column(
            "Same measurement", ["no" if unlike else "perhaps" for unlike in shown["another_measurement"]]
        ),
    ]
    legend = [
        "Separation: the AUC with which the feature tells the two cohorts apart, among people of the same class."
    ]
    if len(shown) < len(table):
        legend.append(f"These are the first {len(shown)} of {len(table):,}.")
    return table, Sheet("Features that moved between training and test", "", columns, legend)
