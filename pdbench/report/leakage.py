"""What an audit shows, in plain sentences.

Leakage is measured between the row split and unseen subjects, whose test sets have the same mix of classes.
Resampling first also balances the test rows, which moves accuracy with no leak at all; so that protocol is
compared by balanced accuracy.
"""

from typing import Any

import pandas as pd

from pdbench.output.sheet import metric_name
from pdbench.ranking.table import lower_is_better
from pdbench.report.claims import PROTOCOLS, as_claimed, headline_claims
from pdbench.stats import COVARIATES, MAJORITY
from pdbench.store.records import AuditRecord

_VISIBLE = 0.005
"""A smaller gap would be printed as 0.00."""


def side_by_side(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """One column of an audit's table, with a row per entry and a column per protocol."""
    wide = table.pivot(index="entry", columns="protocol", values=column)
    return wide.reindex(index=table["entry"].unique(), columns=list(PROTOCOLS))


def by_prominence(table: pd.DataFrame, metric: str) -> list[str]:
    """The entries whose leakage can be measured, by their claim, then by their best leaky score."""
    score = side_by_side(table, metric).drop(index=[MAJORITY, COVARIATES], errors="ignore")
    score = score.dropna(subset=["rows", "subjects"]) * _sign(metric)
    score["leaky"] = score[["resampled_first", "rows"]].max(axis=1)
    return list(score.sort_values(["claimed", "leaky"], ascending=False).index)


def verdict(record: AuditRecord, table: pd.DataFrame) -> str:
    """Follow one entry from its claim to unseen subjects, and end on how much of its score is leakage."""
    sentences = []
    if record.claims and not record.same_data:
        sentences.append(
            f"The paper's claims are about other data than {record.dataset}, so this rerun cannot confirm or "
            "refute them."
        )
    if not (entries := by_prominence(table, record.metric)):
        why = "No entry but the baselines was scored on both rows and unseen subjects"
        return " ".join([*sentences, f"{why}, so leakage cannot be measured."])
    sentences += [_journey(record, table, entries[0]), _resampling(table, entries[0])]
    return " ".join(filter(None, [*sentences, _leakage(table, record.metric, entries)]))


def _sign(metric: str) -> int:
    return -1 if lower_is_better(metric) else 1


def _printed_gap(first: Any, second: Any) -> float:
    """The difference that a reader gets from the printed figures. NumPy's rounding can differ from theirs."""
    return float(f"{first:.2f}") - float(f"{second:.2f}")


def _journey(record: AuditRecord, table: pd.DataFrame, entry: str) -> str:
    scores, name = side_by_side(table, record.metric), metric_name(record.metric)
    score = scores.T[entry]
    text = f"For {entry}, {name} is"
    if pd.notna(score["claimed"]):
        text = f"For {entry}, the paper claims {as_claimed(score['claimed'])} {name}; here it is"
        if headline_claims(record)[entry].protocol == "resampled_first" and _resamples(table, entry):
            text += f" {score['resampled_first']:.2f} when resampled first,"
    text += f" {score['rows']:.2f} with rows split and {score['subjects']:.2f} on unseen subjects"
    if pd.notna(majority := scores["subjects"].get(MAJORITY)):
        text += f", where the majority baseline scores {majority:.2f}"
    return f"{text}."


def _resamples(table: pd.DataFrame, entry: str) -> bool:
    """An entry without a sampler scores the same whether or not it is resampled first."""
    figures = table[table["entry"] == entry].set_index("protocol").select_dtypes("float")
    if "resampled_first" not in figures.index or figures.loc["resampled_first"].isna().all():
        return False
    return not figures.T["resampled_first"].equals(figures.T["rows"])


def _resampling(table: pd.DataFrame, entry: str) -> str:
    score = side_by_side(table, "balanced_accuracy").loc[entry]
    if not _resamples(table, entry) or not _printed_gap(score["resampled_first"], score["rows"]) >= _VISIBLE:
        return ""
    return (
        f"Resampling before the row split lifts its balanced accuracy from {score['rows']:.2f} to "
        f"{score['resampled_first']:.2f}."
    )


def _leakage(table: pd.DataFrame, metric: str, entries: list[str]) -> str:
    entry, name = entries[0], metric_name(metric)
    score = side_by_side(table, metric).loc[entries]
    gap = _sign(metric) * _printed_gap(score["rows"][entry], score["subjects"][entry])
    mean = _sign(metric) * (score["rows"] - score["subjects"]).mean()
    if gap < _VISIBLE:
        text = f"The row split shows no leakage in its {name}, which is no worse on unseen subjects"
    elif lower_is_better(metric):
        text = f"Leakage hides about {gap:.2f} of its {name} with rows split"
    else:
        text = f"About {gap:.2f} of its {score['rows'][entry]:.2f} with rows split is leakage"
    spread = side_by_side(table, f"{metric}_sd")["subjects"][entry]
    if _VISIBLE <= gap <= spread:
        text += f", though that is within the spread between splits (sd {spread:.2f})"
    if len(entries) > 1:
        average = f"the gap is {mean:.2f}" if mean >= _VISIBLE else "there is no gap"
        text += f"; on average over the {len(entries)} entries, {average}"
    return f"{text}."
