"""The tables that only classes have: each class, each pair, the wrong calls, the covariates and calibration."""

from dataclasses import replace
from typing import Any

import pandas as pd

from pdbench import stats
from pdbench.errors import counted
from pdbench.output.sheet import Column, Sheet, number
from pdbench.ranking.table import FEATURED, Ranking
from pdbench.report.columns import (
    Detail,
    covariate_column,
    figure_column,
    names_column,
    p_column,
    with_interval,
)
from pdbench.report.long_tables import case_columns, with_case_ids
from pdbench.report.standings import unit
from pdbench.stats.confounds import class_columns
from pdbench.stats.per_class import CLASS_METRICS, class_pair_aucs, class_scores

_HARD_SUBJECTS = 100
_MOST_SUBJECTS = 200


def classes(ranking: Ranking) -> Detail:
    if not (ranking.voice and ranking.labels_differ):
        return pd.DataFrame(), Sheet()
    table = class_scores(ranking.cohort, ranking.predictions, ranking.design)
    table["label"] = ranking.target.shown_labels(table["label"])
    shown = table[table["entry"] == ranking.voice[0]]
    columns = [
        names_column("Class", shown["label"]),
        Column("Subjects", [f"{count:,}" for count in shown["subjects"]]),
        *(with_interval(shown, metric) for metric in CLASS_METRICS),
    ]
    legend = [
        f"Recall: the share of the class's {unit(ranking)}s that are called so. Precision: the share of those "
        "called so that are of the class. The intervals do not allow for the number of classes."
    ]
    subtitle = f"For {ranking.voice[0]}, with 95% intervals."
    return table, Sheet("Each class against the rest", subtitle, columns, legend)


def class_pairs(ranking: Ranking) -> Detail:
    if not (ranking.voice and ranking.labels_differ):
        return pd.DataFrame(), Sheet()
    table = class_pair_aucs(ranking.cohort, ranking.predictions, ranking.design)
    for side in ("first", "second"):
        table[side] = ranking.target.shown_labels(table[side])
    names = [*ranking.voice[: FEATURED - 1], *ranking.with_role("covariates")[:1]]
    pairs = table[table["entry"] == names[0]]
    columns = [
        names_column("Classes", pairs["first"] + " and " + pairs["second"]),
        *(
            replace(with_interval(table[table["entry"] == name], "auc"), heading=name, short="")
            for name in names
        ),
    ]
    legend = [
        "The mean over the pairs is the leaderboard's. The intervals do not allow for the number of pairs."
    ]
    return table, Sheet(
        "Each pair of classes", "The AUC of the best entries, with 95% intervals.", columns, legend
    )


def mistakes(ranking: Ranking) -> Detail:
    table = stats.subject_mistakes(ranking.cohort, ranking.predictions)
    nouns, who = [ranking.target.nouns[label] for label in table["label"]], unit(ranking)
    table = with_case_ids(table, ranking)
    always = int(table["always_wrong"].sum())
    wrong = table[table["wrong_share"] > 0]
    shown = wrong[: min(max(always, _HARD_SUBJECTS), _MOST_SUBJECTS)]
    whose = "" if len(ranking.target.output_columns) == 1 else " of that class"
    columns = [
        *case_columns(shown),
        names_column("Class", nouns[: len(shown)]),
        figure_column("Wrong calls", shown["wrong_share"], ".0%"),
        Column("Entries wrong", [f"{count} of {len(ranking.voice)}" for count in shown["entries_wrong"]]),
        figure_column(f"Mean probability{whose}", shown["probability"]),
    ]
    subtitle = f"Called wrongly by every entry: {counted(always, who)}."
    legend = [
        "Wrong calls are over all repeats and entries. An entry counts as wrong if it is so in most of its repeats. "
        "Baselines are left out."
    ]
    if len(shown) < len(wrong):
        legend.append(f"These are the first {len(shown)} of {len(wrong):,} {who}s with a wrong call.")
    title = f"{who.capitalize()}s that the models get wrong"
    return table, Sheet(title, subtitle, columns if len(shown) else [], legend)


def covariates(ranking: Ranking) -> Detail:
    target = ranking.target
    table = stats.covariates_by_class(ranking.cohort, target.column_classes)
    rows, names = table.to_dict("records"), class_columns(target.column_classes)

    def cell(row: dict[Any, Any], label: int) -> str:
        count, mean, sd = (row[name] for name in names[label])
        if pd.isna(row["level"]):
            return f"{number(mean, '.4g')} ± {number(sd, '.3g')}"
        return f"{count:,} ({number(mean, '.0%')})"

    columns = [
        covariate_column(table),
        *(Column(heading, [cell(row, label) for row in rows]) for label, heading in target.headings.items()),
    ]
    if ranking.cohort.has_cases:
        tests = "There is no test, as one subject's cases are not independent."
    else:
        columns.append(p_column("p", table["p"]))
        which = (
            "Fisher's or Mann-Whitney's" if len(names) == 2 else "Pearson's chi-squared or Kruskal-Wallis's"
        )
        tests = f"p is {which}, uncorrected."
    subtitle = "A model can learn anything that differs between the classes and can be heard."
    legend = [f"{unit(ranking).capitalize()}s and their share of the class, or mean ± sd. {tests}"]
    return table, Sheet("Covariates by class", subtitle, columns, legend)


def calibration(ranking: Ranking, most: int | None = None) -> Detail:
    names = ranking.voice[:most] if ranking.labels_differ else []
    rows = [
        {"entry": name, **stats.calibration_scores(ranking.cohort, ranking.predictions[name])}
        for name in names
    ]
    headings = {"observed_expected": "Observed to expected", "slope": "Slope", "ece": "Mean error"}
    table = pd.DataFrame(rows, columns=["entry", *headings])
    shown = table[:FEATURED]
    columns = [
        figure_column(heading, shown[name], lowest_first=name == "ece") for name, heading in headings.items()
    ]
    legend = [
        "Ideally the ratio and the slope are 1; a lower slope means that the probabilities are too extreme.",
        "There is no slope if a probability is 0 or 1, or if the classes do not overlap.",
    ]
    return table, Sheet(
        "Calibration of the best entries", "", [names_column("Entry", shown["entry"]), *columns], legend
    )
