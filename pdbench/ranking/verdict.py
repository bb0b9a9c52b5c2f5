"""What a table shows, in two or three plain sentences."""

import math
from collections.abc import Collection
from typing import Any

import pandas as pd

from pdbench.errors import counted, joined, listed
from pdbench.stats import AcrossDatasets, Comparison, Winner
from pdbench.stats.significance import ALPHA
from pdbench.targets import Binary, Target

Row = dict[Any, Any]
_POOLED = "the AUC is pooled over leave-one-subject-out fits, which biases it down"
_OBJECTIONS = {
    "one repeat": "one repeat on so few subjects is too noisy to name a winner (raise cv.repeats)",
    "one pass": "one pass over so few subjects is too noisy to name a winner",
    "unequal repeats": (
        "another leads on the repeats they share, so no winner is named (give all the same cv.repeats)"
    ),
}
_WEAK = 0.6
"""Covariates with a lower AUC explain little, however poor the voice's own AUC is."""


def verdict(comparison: Comparison, target: Target | None = None, imported: Collection[str] = ()) -> str:
    """Describe a ranked table. `target` names the classes, and `imported` the entries that were fitted elsewhere."""
    if comparison.table.empty:
        return "No entry has finished. There is nothing to rank."
    text = _findings(comparison, target or Binary())
    if not imported:
        return text
    whose = listed(sorted(imported), most=3)
    return f"{text} For {whose}, this holds only if no test subject took part in training, which pdbench did not see."


def across_verdict(summary: AcrossDatasets) -> str:
    """Describe the mean ranks over several datasets."""
    table, p = summary.table, summary.p
    rank = table["mean_rank"].min()
    best = table["entry"][table["mean_rank"] == rank]
    who = joined(best) if len(best) <= 3 else listed(best, most=3)
    verb = "has" if len(best) == 1 else "share"
    first = f"Across {summary.datasets} datasets, {who} {verb} the best mean rank ({rank:.1f})."
    if math.isnan(p):
        return f"{first} Friedman's test needs two entries besides the baselines."
    shown = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    if p <= ALPHA:
        found = f"finds that the {summary.tested} entries differ ({shown}), though not which of them"
    else:
        found = f"cannot tell the {summary.tested} entries apart ({shown}), so the order may be luck"
    return f"{first} Leaving baselines aside, Friedman's test {found}."


def _findings(comparison: Comparison, target: Target) -> str:
    rows, others, design = comparison.table.to_dict("records"), comparison.others, comparison.design
    candidates = [row for row in rows if row["role"] == "candidate"]
    if candidates and not min(comparison.class_sizes):
        majority = next((row for row in rows if row["role"] == "chance"), None)
        return _one_class(candidates[0], len(candidates), majority, comparison.class_sizes, target)
    voice = [row for row in candidates if pd.notna(row["auc"])]
    covariates = next((row for row in rows if row["role"] == "covariates" and pd.notna(row["auc"])), None)
    if covariates:
        names = comparison.covariates
        covariates["who"] = "the covariates alone" + (f" ({listed(names, most=4)})" if names else "")
    pooled = [_POOLED] if design.pools_fits else []
    if not voice:
        why = "no test fold holds both classes" if candidates else "only baselines have been scored"
        alone = [f"{covariates['who']} score {_auc(covariates)}", *pooled] if covariates else []
        return _sentences([why], alone, ["there is nothing to rank"])

    subjects = f"{sum(comparison.class_sizes):,} {'' if design.cross_validated else 'external '}subjects"
    finding = [
        _against_chance(voice, subjects, others),
        _top(voice, comparison.winner, others) + _permuted(voice, others),
    ]
    caveats = _against_leader(voice)
    if comparison.objection and len(voice) + others > 1:
        caveats.append(_OBJECTIONS[comparison.objection])
    if covariates and _confounded(voice, covariates):
        return _sentences([_covariates_suffice(voice[0], covariates)], finding, caveats + pooled)
    if covariates:
        caveats.append(_against_covariates(voice, covariates))
    return _sentences(finding[:1], finding[1:] + pooled, caveats)


def _sentences(*groups: list[str]) -> str:
    """Make a sentence of each group of clauses. No clause begins with a name, so capitals are safe."""
    sentences = ["; ".join(group) for group in groups if group]
    return " ".join(f"{text[0].upper()}{text[1:]}." for text in sentences)


def _span(row: Row, metric: str) -> str:
    return f"{row[metric]:.2f} (95% interval {row[f'{metric}_low']:.2f} to {row[f'{metric}_high']:.2f})"


def _auc(row: Row) -> str:
    return f"AUC {_span(row, 'auc')}"


def _count(rows: list[Row], mark: str) -> int:
    return sum(row[mark] is True for row in rows)


def _share(count: int, total: int, one: str, many: str) -> str:
    """Say how many of several entries something holds for, given the verb's two forms."""
    if count == total:
        return f"both entries {many}" if total == 2 else f"all {total} entries {many}"
    if count == 0:
        return f"neither entry {one}" if total == 2 else f"none of the {total} entries {one}"
    return f"{count} of the {total} entries {one if count == 1 else many}"


def _against_chance(voice: list[Row], subjects: str, others: int) -> str:
    better = _count(voice, "beats_chance")
    tried = f"{counted(others, 'other setting')} tried on these subjects"
    if len(voice) == 1:
        claim = "is better than chance" if better else "cannot be told from chance"
        return f"on {subjects}, {voice[0]['entry']} {claim}" + (f", allowing for {tried}" if others else "")
    verbs = ("is better than", "are better than") if better else ("can be told from",) * 2
    allowed = f"their number and for {tried}" if others else "their number"
    return f"on {subjects}, {_share(better, len(voice), *verbs)} chance, allowing for {allowed}"


def _top(voice: list[Row], winner: Winner | None, others: int) -> str:
    picked = ""
    if winner and len(voice) + others > 1:
        picked = f", or {winner.corrected_auc:.2f} once corrected for having been picked"
    if len(voice) == 1:
        return f"it scores {_auc(voice[0])}{picked}"
    if winner is None:
        return f"the highest AUC is {_span(voice[0], 'auc')}"
    return f"the highest is {winner.name}, with {_auc(voice[0])}{picked}"


def _permuted(voice: list[Row], others: int) -> str:
    if not voice[0]["permutations"] or pd.isna(p := voice[0]["p_permutation"]):
        return ""
    return f", and its {'uncorrected ' if len(voice) + others > 1 else ''}permutation p-value is {p:.2g}"


def _against_leader(voice: list[Row]) -> list[str]:
    others = voice[1:]
    if not others:
        return []
    # An entry that shares no repeat with the leader was not tested, so it has not been told from it either.
    tied = sum(row["tied_with_best"] is not False for row in others)
    if len(others) == 1:
        clause = "the other entry cannot be told from it" if tied else "the other entry is worse"
    elif tied == len(others):
        clause = "no other entry can be told from it"
    elif tied:
        clause = f"of the other {len(others)} entries, {tied} cannot be told from it"
    else:
        clause = "every other entry is worse"
    return [clause]


def _confounded(voice: list[Row], covariates: Row) -> bool:
    """Whether the covariates do as well as the voice, and not just for want of subjects to tell by."""
    if _count(voice, "beats_covariates"):
        return False
    halfway = (voice[0]["auc"] + 0.5) / 2
    return bool(covariates["auc_low"] > 0.5 or covariates["auc"] >= max(halfway, _WEAK))


def _covariates_suffice(leader: Row, covariates: Row) -> str:
    how = "as well as" if covariates["auc"] >= leader["auc"] else "about as well as"
    return f"{covariates['who']}, with {_auc(covariates)}, do {how} the voice: no entry is shown to beat them"


def _against_covariates(voice: list[Row], covariates: Row) -> str:
    better, them = _count(voice, "beats_covariates"), f"{covariates['who']}, at AUC {covariates['auc']:.2f}"
    if len(voice) == 1:
        return f"it {'beats' if better else 'is not shown to beat'} {them}"
    verbs = ("beats", "beat") if better else ("is shown to beat",) * 2
    return f"{_share(better, len(voice), *verbs)} {them}"


def _one_class(
    top: Row, entries: int, majority: Row | None, class_sizes: tuple[int, int], target: Target
) -> str:
    controls, patients = class_sizes
    who = target.plural(0 if controls else 1)
    metric, other = ("specificity", "sensitivity") if controls else ("sensitivity", "specificity")
    whose = f"the highest {metric}" if entries > 1 else f"the {metric} of {top['entry']}"
    score = f"{whose} is {_span(top, metric)}"
    if majority and majority[metric] >= top[metric] - 1e-12:
        score += f", no better than the majority baseline's {majority[metric]:.2f}"
    return _sentences(
        [f"the test cohort holds only {who} ({controls + patients:,}), so there is no AUC and no {other}"],
        [score],
        [f"giving everyone the same answer can score 1.00, so this does not show that {who} are told apart"],
    )
