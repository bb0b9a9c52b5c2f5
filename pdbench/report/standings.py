"""The leaderboard in words: which columns a table shows, and what is said around it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from pdbench.errors import counted, listed
from pdbench.output.sheet import MISSING, Column, Sheet, brief, capital, metric_name, number
from pdbench.ranking.table import BASELINES, Ranking
from pdbench.store.differences import superseded_names
from pdbench.store.records import TableRecord

_MARKS = {"=": "cannot be told from the best", "?": "cannot be told from chance"}
_SHORT = {
    "balanced_accuracy": "Bal.\nacc.",
    "accuracy": "Acc.",
    "sensitivity": "Sens.",
    "specificity": "Spec.",
    "recording_accuracy": "Rec.\nacc.",
    "brier": "Brier",
    "fit_seconds": "Fit\n(s)",
}
_MOST_WARNINGS = 5


def standings(ranking: Ranking, metrics: Sequence[str] = ("balanced_accuracy", "accuracy")) -> Sheet:
    """One table's headline figures, with `metrics` beside the AUC."""
    table = ranking.table[ranking.table["status"] == "ok"]
    ranked = len(table) > 0
    return Sheet(
        ranking.title,
        cohort_line(ranking),
        _columns(ranking, table, metrics) if ranked else [],
        _legend(ranking, table) if ranked else [],
        notes(ranking),
        ranking.comparison.verdict,
    )


def cohort_line(ranking: Ranking) -> str:
    label = ranking.cohort.label
    patients = int(label.sum())
    classes = f"{counted(patients, 'patient')}, {counted(len(label) - patients, 'control')}"
    parts = [f"{counted(len(label), 'subject')} ({classes})", counted(len(ranking.data.rows), "recording")]
    if ranking.design == "folds" and (repeats := set(ranking.scores["repeats"])):
        fewest = f"{min(repeats)} to " if len(repeats) > 1 else ""
        parts.append(fewest + counted(max(repeats), "repeat"))
    return ", ".join(parts)


def headline(ranking: Ranking) -> str:
    """The metric that ranks the entries. One class has no AUC."""
    if ranking.has_both_classes:
        return "auc"
    return "sensitivity" if ranking.cohort.label.any() else "specificity"


def score_column(table: pd.DataFrame, metric: str) -> Column:
    spec = ",.0f" if metric.endswith("parameters") else ".3f" if metric.endswith("seconds") else ".2f"
    heading = capital(metric_name(metric))
    short = _SHORT.get(metric, heading.replace(" ", "\n", 1))
    return Column(heading, [number(value, spec) for value in table[metric]], short=short)


def intervals(table: pd.DataFrame, metric: str) -> list[str]:
    ends = zip(table[f"{metric}_low"], table[f"{metric}_high"], strict=True)
    return [
        MISSING if pd.isna(low) else f"{low:.2f}{' to ' if low < 0 else '–'}{high:.2f}" for low, high in ends
    ]


def p_column(heading: str, values: Iterable[float], short: str = "") -> Column:
    return Column(heading, ["<0.001" if p < 0.001 else number(p, ".3f") for p in values], short=short)


def _columns(ranking: Ranking, table: pd.DataFrame, metrics: Sequence[str]) -> list[Column]:
    first = headline(ranking)
    columns = [
        Column("Entry", list(table["entry"]), numeric=False),
        score_column(table, first),
        Column("95% interval", intervals(table, first), short="95%\ninterval"),
    ]
    if any(marks := _marks(table)):
        columns.append(Column("Ties", marks, numeric=False))
    beside = [*(metrics if ranking.has_both_classes else ()), "recording_accuracy", ranking.sort]
    columns += [
        score_column(table, name) for name in dict.fromkeys(beside) if name not in (first, "auc", "entry")
    ]
    if table["p_permutation"].notna().any():
        columns.append(p_column("Permutation p", table["p_permutation"], "Perm.\np"))
    if table["repeats"].nunique() > 1:
        columns.append(Column("Repeats", [str(count) for count in table["repeats"]], short="Rep."))
    return columns


def _marks(table: pd.DataFrame) -> list[str]:
    tied, better = table["tied_with_best"].fillna(False), table["beats_chance"].fillna(True)
    return [
        f"{'=' if is_tied else ' '} {' ' if is_better else '?'}".rstrip()
        for is_tied, is_better in zip(tied, better, strict=True)
    ]


def _legend(ranking: Ranking, table: pd.DataFrame) -> list[str]:
    used = "".join(_marks(table))
    marks = "; ".join(f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in used)
    lines = [f"Ties: {marks}."] if marks else []
    if marks and len(ranking.voice) + len(ranking.others) > 1:
        lines.append("Ties allow for the number of entries tried; an interval is for one entry alone.")
    lines.append("Figures are per subject, except accuracy per recording (rec. acc.) as in papers.")
    if ranking.sort != "auc":
        lines.append(
            f"Sorted by {metric_name(ranking.sort)}; ties and the verdict go by "
            f"{metric_name(headline(ranking))}."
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
    if superseded := superseded_note(ranking.record):
        lines.append(superseded)
    if unfinished := list(table["entry"][table["status"] == "unfinished"]):
        lines.append(f"Unfinished, so not ranked: {listed(unfinished)}. Run the recipe again to resume.")
    if most := ranking.cohort.most_recordings:
        lines.append(
            f"One class has more recordings, so each subject's figure counts at most {most}, drawn at random."
        )
    if missing := ranking.data.missing:
        lines.append(f"Missing: {counted(missing, 'feature value')}, {imputation(ranking)}.")
    if len(versions := grouped(ranking.scores["version"].fillna("unknown").items())) > 1:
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


def imputation(ranking: Ranking) -> str:
    """What was done about missing values. pdbench adds no `impute` step where an estimator claims to have one."""
    left = any(
        part.user_code
        for entry in map(ranking.entries.__getitem__, ranking.voice)
        if not any(step.name == "impute" and not step.user_code for step in entry.steps)
        for part in (*entry.steps, entry.model)
    )
    return "imputed from the training subjects alone" + (", or left to the user's own code" if left else "")


def superseded_note(table: TableRecord) -> str:
    """That the table hides results, and above all those with more fits than the ones shown."""
    current = {entry.name: entry.fits for entry in table.entries}
    pairs = zip(superseded_names(table), table.superseded, strict=True)
    hidden = sorted(
        ((name, entry) for name, entry in pairs if entry.fits),
        key=lambda pair: (pair[1].name in BASELINES, current[pair[1].name] - pair[1].fits),
    )
    if not hidden:
        return ""
    names = [
        f"{name} with {entry.fits} fits against {current[entry.name]} here"
        if entry.fits > current[entry.name]
        else name
        for name, entry in hidden
    ]
    return f"SupersededResult, so not ranked: {listed(names, most=4)}. `pdbench leaderboard --all` shows their scores."


def failures(causes: Iterable[tuple[str, str]]) -> list[str]:
    """A line per cause, naming every entry that it stopped."""
    stopped = grouped((name, brief(cause, 600)) for name, cause in causes)
    return [f"Failed: {', '.join(names)}: {cause}" for cause, names in stopped.items()]


def grouped(pairs: Iterable[tuple[object, str]]) -> dict[str, list[str]]:
    """From pairs of an entry and a text, the entries that have each text."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for name, text in pairs:
        names[text][str(name)] = None
    return {text: list(found) for text, found in names.items()}
