"""The tables that only a score has: the size of the errors, the largest ones, and the covariates."""

from functools import partial

import pandas as pd

from pdbench.output.sheet import Column, Sheet
from pdbench.ranking.table import FEATURED, Ranking
from pdbench.report.columns import (
    Detail,
    covariate_column,
    figure_column,
    fixed,
    names_column,
    p_column,
    unit_decimals,
    with_interval,
)
from pdbench.report.long_tables import case_columns, with_case_ids
from pdbench.stats.confounds import covariates_by_score
from pdbench.stats.metrics import with_ends
from pdbench.stats.mistakes import largest_errors

_LARGEST = 10


def errors(ranking: Ranking) -> Detail:
    metrics = ranking.target.beside
    table = ranking.scores[["entry", *with_ends(metrics)]]
    shown = table.drop(ranking.voice[FEATURED:])
    columns = [names_column("Entry", shown["entry"]), *(with_interval(shown, metric) for metric in metrics)]
    legend = [
        "R² is 0 for giving everyone the mean of the test scores, and below 0 for a larger error than that. "
        "The majority baseline gives everyone the mean of the training scores."
    ]
    subtitle = "The best entries and the baselines, with 95% intervals."
    return table, Sheet("The size of the errors", subtitle, columns, legend)


def largest(ranking: Ranking) -> Detail:
    table = with_case_ids(largest_errors(ranking.cohort, ranking.predictions), ranking)
    # One line for each subject, or one person's many visits would fill the table.
    shown = table.drop_duplicates("subject")[:_LARGEST]
    decimals = unit_decimals(table["absolute_error"])
    headings = {
        "label": ranking.target.quantity or "Score",
        "prediction": "Mean prediction",
        "absolute_error": "Mean absolute error",
    }
    columns = [
        *case_columns(shown),
        *(
            figure_column(heading, shown[name], partial(fixed, decimals=decimals))
            for name, heading in headings.items()
        ),
    ]
    legend = ["Means over repeats and entries. Baselines are left out."]
    if ranking.cohort.has_cases:
        legend.append("Only each subject's worst case is shown.")
    return table, Sheet("The largest errors", "", columns, legend)


def covariates(ranking: Ranking) -> Detail:
    table = covariates_by_score(ranking.cohort)
    decimals = unit_decimals([ranking.cohort.label.std()])
    spans = [
        "" if pd.isna(mean) else f"{fixed(mean, decimals)} ± {fixed(sd, decimals)}"
        for mean, sd in zip(table["score_mean"], table["score_sd"], strict=True)
    ]
    columns = [
        covariate_column(table),
        Column("Subjects", [f"{count:,}" for count in table["subjects"]]),
        Column(ranking.target.quantity or "Score", spans, values=list(table["score_mean"])),
        figure_column(
            "Spearman's ρ", table["spearman"], lambda value: "" if pd.isna(value) else fixed(value)
        ),
        p_column("p", table["p"]),
    ]
    subtitle = "A model can learn anything that goes with the score and can be heard."
    legend = [
        "A level's mean ± sd, or a number's rank correlation with the score. Each subject counts once, by their "
        "mean. p is Mann-Whitney's against the other levels, or Spearman's, uncorrected."
    ]
    return table, Sheet("Covariates and the score", subtitle, columns, legend)
