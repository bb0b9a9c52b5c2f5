"""The leaderboard in words: which columns a table shows, and what is said around it."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from pdbench.errors import counted, listed
from pdbench.output.sheet import Column, Sheet, brief, capital, metric_name
from pdbench.ranking.table import BY_RANK, Ranking
from pdbench.report.columns import (
    UNCLEAR,
    WEAK,
    answers,
    chance_column,
    failures,
    grouped,
    interval_column,
    p_column,
    score_column,
    score_name,
)
from pdbench.report.superseded import superseded_notes
from pdbench.report.within import changing_subjects

_OPTIONAL = ("balanced_accuracy", "accuracy", "spearman", "recording_mae")
_MOST_WARNINGS = 5


def standings(ranking: Ranking, further: Sequence[str] = ()) -> Sheet:
    """One table's headline figures. `further` metrics follow the target's own."""
    table = ranking.table[ranking.table["status"] == "ok"]
    ranked = len(table) > 0
    return Sheet(
        ranking.title,
        cohort_line(ranking),
        _columns(ranking, table, further) if ranked else [],
        _legend(ranking, table) if ranked else [],
        notes(ranking),
        ranking.verdict,
    )


def unit(ranking: Ranking) -> str:
    """What carries one label."""
    return "case" if ranking.cohort.has_cases else "subject"


def recording_metrics(ranking: Ranking) -> list[str]:
    """The figure per recording that papers give, unless each recording is a case of its own."""
    cases = len(ranking.cohort.label)
    if ranking.cohort.has_cases and all(len(data.rows) == cases for data in ranking.datasets):
        return []
    return [f"recording_{ranking.target.usual_metric}"]


def cohort_line(ranking: Ranking) -> str:
    classes = ", ".join(ranking.target.composition(ranking.cohort))
    *fewer, most = sorted({len(data.rows) for data in ranking.datasets})
    recordings = (f"{fewer[0]:,} to " if fewer else "") + counted(most, "recording")
    parts = [counted(len(ranking.subjects), "subject")] if ranking.cohort.has_cases else []
    parts += [f"{counted(len(ranking.cohort.label), unit(ranking))} ({classes})", recordings]
    if (
        ranking.design.pairs_within_folds
        and not ranking.design.fixed_folds
        and (repeats := set(ranking.scores["repeats"]))
    ):
        fewest = f"{min(repeats)} to " if len(repeats) > 1 else ""
        parts.append(fewest + counted(max(repeats), "repeat"))
    return ", ".join(parts)


def _columns(ranking: Ranking, table: pd.DataFrame, further: Sequence[str]) -> list[Column]:
    first = ranking.headline
    columns = [
        Column("Entry", list(table["entry"]), numeric=False),
        score_column(table, first, ranking.target),
        interval_column(table, first),
    ]
    columns += [column for column in _findings(ranking, table) if any(column.cells)]
    metrics = (*ranking.target.beside, *further) if ranking.labels_differ else ()
    beside = [*metrics, *recording_metrics(ranking), ranking.sort]
    columns += [
        replace(score_column(table, name), optional=name in _OPTIONAL and name != ranking.sort)
        for name in dict.fromkeys(beside)
        if name not in (first, *BY_RANK, "entry")
    ]
    if table["p_permutation"].notna().any():
        columns.append(p_column("Permutation p", table["p_permutation"], "Perm.\np"))
    if table["repeats"].nunique() > 1:
        columns.append(Column("Repeats", [str(count) for count in table["repeats"]], short="Rep."))
    return columns


def _findings(ranking: Ranking, table: pd.DataFrame) -> list[Column]:
    """The tests' answers in words. A cell is empty where there is no test."""
    best = []
    for row in table.to_dict("records"):
        leads = [row["entry"]] == ranking.voice[:1] and row["tied_with_best"]
        best.append("best" if leads else {True: UNCLEAR, False: "worse", None: ""}[row["tied_with_best"]])
    return [
        chance_column(table),
        Column("Against best", best, numeric=False, short="Against\nbest"),
        Column("Beats constant", answers(table["beats_constant"]), numeric=False, short="Beats\nconstant"),
    ]


def _legend(ranking: Ranking, table: pd.DataFrame) -> list[str]:
    used = {cell for column in _findings(ranking, table) for cell in column.cells}
    lines = []
    if changing_subjects(ranking):
        name = ranking.target.concordance_name
        lines.append(
            f"The {name} is for telling different people apart: it compares no two cases of one subject."
        )
    if ranking.labels_differ and ranking.target.concordance_meaning:
        lines.append(ranking.target.concordance_meaning)
    if table["beats_constant"].notna().any():
        lines.append("Beats constant: its squared error is lower than that of giving everyone the mean.")
    if ranking.target.quantity:
        lines.append(f"MAE and RMSE are in the units of {ranking.target.quantity}.")
    if UNCLEAR in used:
        lines.append("Unclear: these subjects do not show a difference. That is no proof that there is none.")
    if WEAK in used:
        lines.append("Weakly: it passes the one-sided test, but its two-sided interval still includes 0.5.")
    if used != {""} and len(ranking.voice) + len(ranking.others) > 1:
        lines.append("The tests allow for the number of models tried; an interval is for one model alone.")
        if ranking.primary:
            lines.append(f"{ranking.primary} is the primary model, so it is tested first.")
    if ranking.with_role("combined"):
        lines.append(
            "An entry with covariates+ sees the covariates too, so it is not ranked as a model of the voice."
        )
    if sizes := feature_set_sizes(ranking):
        lines.append(f"Features: {listed((f'{name} ({size:,})' for name, size in sizes.items()), most=12)}.")
    figures = f"Figures are per {unit(ranking)}"
    for metric in recording_metrics(ranking):
        short = " ".join(score_column(table, metric).heading_lines)
        figures += f", except {metric_name(metric)} ({short[0].lower()}{short[1:]}) as in papers"
    lines.append(f"{figures}.")
    if ranking.sort not in BY_RANK:
        lines.append(
            f"Sorted by {metric_name(ranking.sort)}; the tests and the verdict go by "
            f"{score_name(ranking.headline, ranking.target)}."
        )
    return lines


def notes(ranking: Ranking) -> list[str]:
    """Failures, unfinished work, missing values, mixed versions and warnings."""
    lines = failures(ranking.failed.items())
    table = ranking.table
    ranked = [name for name in ranking.failed if name in ranking.folds]
    if partly := [name for name in ranked if ranking.entries[name].error]:
        lines.append(f"Ranked on their complete repeats: {listed(partly)}.")
    if earlier := [name for name in ranked if name not in partly]:
        lines.append(f"Ranked on earlier results, from other settings or versions: {listed(earlier)}.")
    lines += superseded_notes(ranking) + _cohort_notes(ranking)
    if unfinished := list(table["entry"][table["status"] == "unfinished"]):
        lines.append(f"Unfinished, so not ranked: {listed(unfinished)}. Run the recipe again to resume.")
    if late := [name for name in ranking.voice if ranking.entries[name].named_primary == "after"]:
        lines.append(
            f"Named primary only after results were stored, so tested like the others: {listed(late)}."
        )
    if most := most_recordings(ranking):
        lines.append(
            f"{capital(ranking.target.more_recordings)}, so each {unit(ranking)}'s figure counts at most {most}, "
            "drawn at random."
        )
    if missing := sum(data.missing for data in ranking.datasets):
        lines.append(f"Missing: {counted(missing, 'feature value')}, {imputation(ranking)}.")
    if (
        len(versions := grouped(ranking.scores["version"].drop(ranking.imported).fillna("unknown").items()))
        > 1
    ):
        each = "; ".join(
            f"{version} ({listed(names, most=3)})" for version, names in sorted(versions.items())
        )
        lines.append(f"Versions of pdbench differ: {each}.")
    warned = grouped(
        (name, brief(text, 200))
        for name, folds in ranking.folds.items()
        for text in dict.fromkeys(text for fold in folds for text in fold.warnings)
    )
    lines += [f"Warning from {listed(names, most=2)}: {text}" for text, names in warned.items()][
        :_MOST_WARNINGS
    ]
    if len(warned) > _MOST_WARNINGS:
        lines.append(f"Not shown: {counted(len(warned) - _MOST_WARNINGS, 'more warning')}.")
    return lines


def _cohort_notes(ranking: Ranking) -> list[str]:
    lines = []
    if ranking.voice and not set(ranking.cohort.covariates) - {ranking.record.data.time}:
        lines.append(
            "Age and sex went unchecked, as no covariate holds them. A model can score by those alone, since "
            "both can be heard."
        )
    if len(ranking.members) > 1:
        lines.append(
            "These datasets have the same subject ids and labels, so they are ranked as one cohort. "
            "If they are of different people, give one a `subject_prefix`."
        )
    for dataset, shared in ranking.nearly_the_same:
        lines.append(
            f"{dataset} has {shared:,} of these subjects, and is ranked apart because the two cohorts differ. "
            "To rank them together, keep the same subjects in both."
        )
    return lines


def feature_set_sizes(ranking: Ranking) -> dict[str, int]:
    """How many features each choice of the ranked entries has. Empty if all read the whole of one dataset."""
    choices = ranking.scores["features"].dropna()
    # An entry of one task may read only some of a choice's features, so the largest count is the one that stays.
    sizes = dict(sorted((choice, len(ranking.features(str(name)))) for name, choice in choices.items()))
    return {} if sizes.keys() <= {"all"} else sizes


def most_recordings(ranking: Ranking) -> int | None:
    """How many of a subject's recordings count at most, if any dataset has such a limit."""
    return max(filter(None, (member.cohort.most_recordings for member in ranking.members)), default=None)


def imputation(ranking: Ranking) -> str:
    """What was done about missing values. pdbench adds no `impute` step where an estimator claims to have one."""
    left = any(
        component.user_code
        for entry in map(ranking.entries.__getitem__, ranking.voice)
        if not entry.imported
        and not any(step.name == "impute" and not step.user_code for step in entry.steps)
        for component in (*entry.steps, entry.model)
    )
    return "imputed from the training subjects alone" + (", or left to the user's own code" if left else "")
