"""The tables behind a leaderboard: hard subjects, confounds, calibration, and every interval and test."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from pdbench import stats
from pdbench.errors import counted
from pdbench.output.sheet import MISSING, Column, Sheet, frame_columns, number
from pdbench.ranking.table import FEATURED, Ranking
from pdbench.report.analyses import analysis_tables
from pdbench.report.columns import intervals, p_column, score_column
from pdbench.report.selection import selection_counts
from pdbench.report.versus import differences

Detail = tuple[pd.DataFrame, Sheet]
"""All the figures, for CSV, and those that a reader needs."""

_CLASSES = ((1, "patient"), (0, "control"))
"""Each label, with the word for it in the columns of the statistics' tables."""
_HARD_SUBJECTS = 8
_MOST_SUBJECTS = 200


def findings(ranking: Ranking, sheets_only: bool = False) -> dict[str, Detail]:
    """What a reviewer asks next, by file name. With `sheets_only`, figures that no sheet shows may be left out."""
    makers: dict[str, Callable[[Ranking], Detail]] = {
        "differences": differences,
        "subjects": _subjects,
        "covariates": _covariates,
        "subgroups": _subgroups,
        "calibration": partial(_calibration, most=FEATURED if sheets_only else None),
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


def _names(heading: str, values: Any) -> Column:
    return Column(heading, list(values), numeric=False)


def _with_interval(table: pd.DataFrame, metric: str) -> Column:
    score = score_column(table, metric)
    pairs = zip(score.cells, intervals(table, metric), strict=True)
    return replace(score, cells=[value if value == MISSING else f"{value} ({span})" for value, span in pairs])


def _subjects(ranking: Ranking) -> Detail:
    table = stats.subject_mistakes(ranking.cohort, ranking.predictions)
    table["subject"] = [ranking.subjects[position] for position in table["subject"]]
    always = int(table["always_wrong"].sum())
    wrong = table[table["entries_wrong"] > 0]
    shown = wrong[: min(max(always, _HARD_SUBJECTS), _MOST_SUBJECTS)]
    columns = [
        _names("Subject", shown["subject"]),
        _names("Class", map(ranking.target.noun, shown["label"])),
        Column("Entries wrong", [f"{count} of {len(ranking.voice)}" for count in shown["entries_wrong"]]),
        Column("Mean probability", list(map(number, shown["probability"]))),
    ]
    subtitle = f"Called wrongly by every entry: {counted(always, 'subject')}."
    legend = ["An entry counts as wrong if it is so in most of its repeats. Baselines are left out."]
    if len(shown) < len(wrong):
        legend.append(
            f"These are the first {len(shown)} of {len(wrong):,} subjects that an entry gets wrong."
        )
    return table, Sheet("Subjects that the models get wrong", subtitle, columns if len(shown) else [], legend)


def _covariates(ranking: Ranking) -> Detail:
    table = stats.covariates_by_class(ranking.cohort)
    rows = table.to_dict("records")

    def cell(row: dict[Any, Any], who: str) -> str:
        if pd.isna(row["level"]):
            return f"{number(row[f'{who}_mean'], '.4g')} ± {number(row[f'{who}_sd'], '.3g')}"
        return f"{row[f'{who}s']:,} ({number(row[f'{who}_mean'], '.0%')})"

    columns = [
        _names(
            "Covariate",
            (row["covariate"] + ("" if pd.isna(row["level"]) else f": {row['level']}") for row in rows),
        ),
        *(Column(ranking.target.heading(label), [cell(row, who) for row in rows]) for label, who in _CLASSES),
        p_column("p", table["p"]),
    ]
    subtitle = "A model can learn anything that differs between the classes and can be heard."
    legend = [
        "Subjects and their share of the class, or mean ± sd. p is Fisher's or Mann-Whitney's, uncorrected."
    ]
    return table, Sheet("Covariates by class", subtitle, columns, legend)


def _subgroups(ranking: Ranking) -> Detail:
    table = stats.subgroup_scores(ranking.cohort, ranking.predictions, ranking.design)
    leader = (ranking.voice or list(ranking.scores.index))[0]
    shown = table[table["entry"] == leader]
    metrics = ("auc", "sensitivity", "specificity") if ranking.labels_differ else (ranking.headline,)
    columns = [
        _names(
            "Group",
            (f"{name}: {group}" for name, group in zip(shown["covariate"], shown["group"], strict=True)),
        ),
        *(
            Column(ranking.target.heading(label), [f"{count:,}" for count in shown[f"{who}s"]])
            for label, who in _CLASSES
        ),
        *(_with_interval(shown, metric) for metric in metrics),
    ]
    return table, Sheet("Scores by sex and age", f"For {leader}, with 95% intervals.", columns)


def _calibration(ranking: Ranking, most: int | None) -> Detail:
    names = ranking.voice[:most] if ranking.labels_differ else []
    rows = [
        {"entry": name, **stats.calibration_scores(ranking.cohort, ranking.predictions[name])}
        for name in names
    ]
    headings = {"observed_expected": "Observed to expected", "slope": "Slope", "ece": "Mean error"}
    table = pd.DataFrame(rows, columns=["entry", *headings])
    shown = table[:FEATURED]
    columns = [Column(heading, list(map(number, shown[name]))) for name, heading in headings.items()]
    legend = [
        "Ideally the ratio and the slope are 1; a lower slope means that the probabilities are too extreme.",
        "There is no slope if a probability is 0 or 1, or if the classes do not overlap.",
    ]
    return table, Sheet(
        "Calibration of the best entries", "", [_names("Entry", shown["entry"]), *columns], legend
    )


def _metrics(ranking: Ranking) -> Detail:
    table = ranking.scores
    metrics = [name for name in stats.METRICS if table[name].notna().any()]
    frame = table[["entry", *(f"{name}{end}" for name in metrics for end in ("", "_low", "_high"))]]
    return frame, Sheet(
        "Every metric, with its 95% interval",
        columns=[_names("Entry", table["entry"]), *(_with_interval(table, name) for name in metrics)],
    )


def _tests(ranking: Ranking) -> Detail:
    headings = {
        "p_chance": "Better than\nchance",
        "p_best": "Worse than\nthe best",
        "p_covariates": "Better than\ncovariates",
        "p_permutation": "Permutation\ntest",
    }
    tests = ranking.scores[list(headings)].dropna(how="all").dropna(how="all", axis=1)
    columns = [
        p_column(headings[name].replace("\n", " "), tests[name], headings[name]) for name in tests.columns
    ]
    legend = ["One-sided p-values for the AUC. They are corrected for the number of entries."]
    return tests.reset_index(), Sheet("Tests", "", [_names("Entry", tests.index), *columns], legend)


def _selected(ranking: Ranking) -> Detail:
    table = selection_counts(ranking, ranking.voice)
    shown = table[table["kept"] > 0]
    cells = [f"{kept} of {folds}" for kept, folds in zip(shown["kept"], shown["folds"], strict=True)]
    columns = [_names("Feature", shown["feature"]), Column("Folds that kept it", cells)]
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
