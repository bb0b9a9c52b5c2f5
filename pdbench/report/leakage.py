"""What an audit shows, in plain sentences.

Leakage is measured between the row split and unseen subjects, whose test sets have the same mix of classes.
Resampling first also balances the test rows, which moves accuracy with no leak at all; so that protocol is
compared by balanced accuracy.
"""

from typing import Any

import pandas as pd

from pdbench.errors import joined, listed
from pdbench.output.sheet import metric_name
from pdbench.ranking.table import lower_is_better
from pdbench.report.claims import PROTOCOLS, as_claimed, audit_decimals, headline_claims
from pdbench.stats import MAJORITY
from pdbench.store.records import AuditRecord
from pdbench.targets import TARGETS


def side_by_side(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """One column of an audit's table, with a row per entry and a column per protocol."""
    wide = table.pivot(index="entry", columns="protocol", values=column)
    return wide.reindex(index=table["entry"].unique(), columns=list(PROTOCOLS))


def by_prominence(table: pd.DataFrame, record: AuditRecord) -> list[str]:
    """The entries whose leakage can be measured, by their claim, then by their best leaky score."""
    score = side_by_side(table, record.metric).drop(index=[MAJORITY, *record.no_voice], errors="ignore")
    score = score.dropna(subset=["rows", "subjects"]) * _sign(record.metric)
    score["leaky"] = score[["resampled_first", "rows"]].max(axis=1)
    return list(score.sort_values(["claimed", "leaky"], ascending=False).index)


def verdict(record: AuditRecord, table: pd.DataFrame) -> str:
    return " ".join(verdict_sentences(record, table))


def verdict_sentences(record: AuditRecord, table: pd.DataFrame) -> list[str]:
    """Follow one entry from its claim to unseen subjects: how much is leakage, and whether it needs a voice."""
    sentences = []
    if record.claims and not record.same_data:
        sentences.append(
            f"The paper's claims are about other data than {record.dataset}, so this rerun cannot confirm or "
            "refute them."
        )
    if not (entries := by_prominence(table, record)):
        why = "No entry but the baselines was scored on both rows and unseen subjects"
        return [*sentences, f"{why}, so leakage cannot be measured."]
    sentences += [_journey(record, table, entries[0]), _resampling(table, entries[0])]
    sentences.append(_leakage(table, record.metric, entries))
    sentences += [_without_voice(record, table, name, entries[0]) for name in record.no_voice]
    return list(filter(None, sentences))


def _sign(metric: str) -> int:
    return -1 if lower_is_better(metric) else 1


def _printed_gap(first: Any, second: Any, digits: int = 2) -> float:
    """The difference that a reader gets from the printed figures. NumPy's rounding can differ from theirs."""
    return float(f"{first:.{digits}f}") - float(f"{second:.{digits}f}")


def _journey(record: AuditRecord, table: pd.DataFrame, entry: str) -> str:
    scores, name = side_by_side(table, record.metric), metric_name(record.metric)
    score, digits = scores.T[entry], audit_decimals(table, record.metric)
    text = f"For {entry}, {name} is"
    if pd.notna(score["claimed"]):
        claim, claims = headline_claims(record)[entry], f"paper claims {as_claimed(score['claimed'])} {name}"
        text = f"For {entry}, the {claims}; here it is"
        if not claim.same_model:
            text = f"The {claims} for a model of its own. Here {entry} scores"
        if claim.protocol == "resampled_first" and _resamples(table, entry):
            text += f" {score['resampled_first']:.{digits}f} when resampled first,"
    text += f" {_both(score, digits)}"
    if pd.notna(majority := scores["subjects"].get(MAJORITY)):
        text += f", where {TARGETS[record.target].chance_name} scores {majority:.{digits}f}"
    return f"{text}."


def _both(score: Any, digits: int) -> str:
    return f"{score['rows']:.{digits}f} with rows split and {score['subjects']:.{digits}f} on unseen subjects"


def _without_voice(record: AuditRecord, table: pd.DataFrame, name: str, entry: str) -> str:
    """What the entry that hears no voice shows. Each conclusion needs a gap beyond the spread between splits."""
    metric, covariates = record.metric, record.no_voice[name]
    scores, spread = side_by_side(table, metric), side_by_side(table, f"{metric}_sd").T[name].fillna(0)
    if scores.T[name][["rows", "subjects"]].isna().any():
        return ""
    seen = joined(covariates) if len(covariates) <= 4 else listed(covariates, most=4)
    figures = _both(scores.T[name], audit_decimals(table, metric))
    text = f"A model that hears no voice, and sees only {seen}, scores {figures}."
    merit = scores.reindex([name, entry, MAJORITY]).T * _sign(metric)
    above_constant = merit[name] - merit[MAJORITY] > spread
    if not above_constant["rows"]:
        return text
    if merit[name]["rows"] >= merit[entry]["rows"]:
        text += f" So a score as good as that of {entry} with rows split needs no voice."
    if merit[name]["rows"] - merit[name]["subjects"] > spread["subjects"] and not above_constant["subjects"]:
        text += " What that model learns holds only for the people that it was trained on."
    return text


def _resamples(table: pd.DataFrame, entry: str) -> bool:
    """An entry without a sampler scores the same whether or not it is resampled first."""
    figures = table[table["entry"] == entry].set_index("protocol").select_dtypes("float")
    if "resampled_first" not in figures.index or figures.loc["resampled_first"].isna().all():
        return False
    return not figures.T["resampled_first"].equals(figures.T["rows"])


def _resampling(table: pd.DataFrame, entry: str) -> str:
    if not _resamples(table, entry):
        return ""
    score = side_by_side(table, "balanced_accuracy").loc[entry]
    if not _printed_gap(score["resampled_first"], score["rows"]) > 0:
        return ""
    return (
        f"Resampling before the row split lifts its balanced accuracy from {score['rows']:.2f} to "
        f"{score['resampled_first']:.2f}."
    )


def _leakage(table: pd.DataFrame, metric: str, entries: list[str]) -> str:
    entry, name = entries[0], metric_name(metric)
    score, digits = side_by_side(table, metric).loc[entries], audit_decimals(table, metric)
    visible = 0.5 * 10.0**-digits
    gap = _sign(metric) * _printed_gap(score["rows"][entry], score["subjects"][entry], digits)
    mean = _sign(metric) * (score["rows"] - score["subjects"]).mean()
    if gap < visible:
        text = f"The row split shows no leakage in its {name}, which is no worse on unseen subjects"
    elif lower_is_better(metric):
        text = f"Leakage hides about {gap:.{digits}f} of its {name} with rows split"
    else:
        text = f"About {gap:.{digits}f} of its {score['rows'][entry]:.{digits}f} with rows split is leakage"
    spread = side_by_side(table, f"{metric}_sd")["subjects"][entry]
    if visible <= gap <= spread:
        text += f", though that is within the spread between splits (sd {spread:.{digits}f})"
    if len(entries) > 1:
        average = f"the gap is {mean:.{digits}f}" if mean >= visible else "there is no gap"
        text += f"; on average over the {len(entries)} entries, {average}"
    return f"{text}."
