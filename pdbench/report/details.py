"""The tables behind a leaderboard: those that its target asks for, subgroups, and every interval and test."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from pdbench import stats
from pdbench.output.sheet import Column, Sheet, frame_columns
from pdbench.ranking.table import FEATURED, Ranking
from pdbench.report import class_details, score_details, site_details
from pdbench.report.analyses import analysis_tables
from pdbench.report.columns import Detail, names_column, p_column, with_interval
from pdbench.report.comparable import balance, comparable
from pdbench.report.selection import selection_counts
from pdbench.report.versus import differences
from pdbench.stats.confounds import class_columns
from pdbench.stats.metrics import with_ends


def findings(ranking: Ranking, sheets_only: bool = False) -> dict[str, Detail]:
    """What a reviewer asks next, by file name. With `sheets_only`, figures that no sheet shows may be left out."""
    # For each name in a target's `tables`: the file, and what makes it.
    known: dict[str, tuple[str, Callable[[Ranking], Detail]]] = {
        "classes": ("classes", class_details.classes),
        "class_pairs": ("class_pairs", class_details.class_pairs),
        "mistakes": ("subjects", class_details.mistakes),
        "covariates_by_class": ("covariates", class_details.covariates),
        "calibration": (
            "calibration",
            partial(class_details.calibration, most=FEATURED if sheets_only else None),
        ),
        "errors": ("errors", score_details.errors),
        "largest_errors": ("subjects", score_details.largest),
        "covariates_by_score": ("covariates", score_details.covariates),
        "subgroups": ("subgroups", _subgroups),
    }
    makers: dict[str, Callable[[Ranking], Detail]] = {
        **({} if sheets_only else {"comparable": comparable}),  # a page shows it beside the leaderboard
        "balance": balance,
        "sites": partial(site_details.sites, sheets_only=sheets_only),
        "shifts": site_details.shifts,
        "differences": differences,
        **dict(known[name] for name in ranking.target.tables),
    }
    return _made(ranking, makers) | analysis_tables(ranking)


def appendix(ranking: Ranking) -> dict[str, Detail]:
    """The long tables, by file name."""
    return _made(
        ranking, {"metrics": _metrics, "tests": _tests, "selected_features": _selected, "choices": _choices}
    )


def _made(ranking: Ranking, makers: Mapping[str, Callable[[Ranking], Detail]]) -> dict[str, Detail]:
    made = {name: make(ranking) for name, make in makers.items()} if ranking.folds else {}
    return {name: (frame, sheet) for name, (frame, sheet) in made.items() if len(frame)}


def _subgroups(ranking: Ranking) -> Detail:
    target = ranking.target
    table = stats.subgroup_scores(ranking.cohort, ranking.predictions, ranking.design, target.column_classes)
    if table.empty:
        return table, Sheet()
    leader = (ranking.voice or list(ranking.scores.index))[0]
    shown = table[table["entry"] == leader]
    metrics = (ranking.headline, *(target.beside[:2] if ranking.labels_differ else ()))
    names = class_columns(target.column_classes)
    counts = {heading: names[label][0] for label, heading in target.headings.items()}
    if ranking.cohort.has_cases or not counts:
        counts = {"Subjects": "subjects"}
    columns = [
        names_column("Group", shown["covariate"] + ": " + shown["group"]),
        *(Column(heading, [f"{count:,}" for count in shown[name]]) for heading, name in counts.items()),
        *(with_interval(shown, metric, target) for metric in metrics),
    ]
    return table, Sheet("Scores by sex and age", f"For {leader}, with 95% intervals.", columns)


def _metrics(ranking: Ranking) -> Detail:
    table = ranking.scores
    metrics = tuple(name for name in (*ranking.target.scoring.metrics, "within") if table[name].notna().any())
    columns = [
        names_column("Entry", table["entry"]),
        *(with_interval(table, name, ranking.target) for name in metrics),
    ]
    return table[["entry", *with_ends(metrics)]], Sheet(
        "Every metric, with its 95% interval", columns=columns
    )


def _tests(ranking: Ranking) -> Detail:
    headings = {
        "p_chance": "Better than\nchance",
        "p_best": "Worse than\nthe best",
        "p_covariates": "Better than\ncovariates",
        "p_adjusted": "Better than\nchance, adjusted",
        "p_permutation": "Permutation\ntest",
        "p_constant": "Better than\na constant",
        "p_within": "Better than\nchance within",
        "p_tracks": "Tracks",
    }
    tests = ranking.scores[list(headings)].dropna(how="all").dropna(how="all", axis=1)
    columns = [
        p_column(headings[name].replace("\n", " "), tests[name], headings[name]) for name in tests.columns
    ]
    legend = [
        f"One-sided p-values for the {ranking.target.concordance_name}. They are corrected for the number of entries."
    ]
    if "p_constant" in tests:
        legend.append("The test against a constant is of the squared error.")
    if "p_within" in tests:
        legend.append("The last two are of the order of one person's own cases.")
    return tests.reset_index(), Sheet("Tests", "", [names_column("Entry", tests.index), *columns], legend)


def _selected(ranking: Ranking) -> Detail:
    table = selection_counts(ranking, ranking.voice)
    shown = table[table["kept"] > 0]
    cells = [f"{kept} of {folds}" for kept, folds in zip(shown["kept"], shown["folds"], strict=True)]
    columns = [names_column("Feature", shown["feature"]), Column("Folds that kept it", cells)]
    legend = [f"For {entry}. Features that no fold kept are left out." for entry in table["entry"][:1]]
    return table, Sheet("Every feature that was selected", "", columns, legend)


def _choices(ranking: Ranking) -> Detail:
    rows = [
        (name, fold.repeat, fold.fold, fold.trials, fold.inner_auc, choice, value)
        for name in ranking.voice
        for fold in ranking.folds[name]
        for choice, value in fold.chosen.items()
    ]
    names = ["entry", "repeat", "fold", "trials", "inner_auc", "choice", "value"]
    table = pd.DataFrame(rows, columns=names, dtype=object)
    summary = [
        (*key, _spread(list(values)))
        for key, values in table.groupby(["entry", "choice"], sort=False)["value"]
    ]
    columns = frame_columns(pd.DataFrame(summary, columns=["Entry", "Choice", "Over the folds"]))
    return table, Sheet("What was chosen on inner folds", "", columns)


def _spread(values: list[Any]) -> str:
    """The range of numbers, or how often each other value came up."""
    if all(type(value) in (int, float) for value in values):
        return " to ".join(dict.fromkeys(f"{end:.4g}" for end in (min(values), max(values))))
    return ", ".join(f"{value} ({count})" for value, count in Counter(map(str, values)).most_common())
