"""What a table shows, in plain sentences: what was found, how well, with which doubts, and what to do next."""

from collections.abc import Collection

import pandas as pd

from pdbench.errors import counted, listed
from pdbench.ranking.advice import next_step
from pdbench.ranking.findings import Findings, Row, count, is_clear_finding
from pdbench.stats import Comparison
from pdbench.targets import Binary, Target

_POOLED = "the AUC is pooled over leave-one-subject-out fits, which biases it down"
_OBJECTIONS = {
    "one repeat": "one repeat on so few subjects is too noisy to name a winner",
    "one pass": "one pass over so few subjects is too noisy to name a winner",
    "unequal repeats": "another leads on the repeats they share, so no winner is named",
}


def verdict(comparison: Comparison, target: Target | None = None, imported: Collection[str] = ()) -> str:
    """Describe a ranked table. `target` names the classes, and `imported` the entries that were fitted elsewhere."""
    if comparison.table.empty:
        return "No model has finished. There is nothing to rank."
    findings = Findings(comparison, target or Binary())
    groups = _clauses(findings)
    if imported:
        whose = listed(sorted(imported), most=3)
        groups.append(
            [
                f"for {whose}, this holds only if no test subject took part in training, which pdbench did not see"
            ]
        )
    # No clause begins with a name, so capitals are safe.
    sentences = ["; ".join(group) for group in (*groups, [f"next, {next_step(findings)}"]) if group]
    return " ".join(f"{text[0].upper()}{text[1:]}." for text in sentences)


def _clauses(findings: Findings) -> list[list[str]]:
    """The clauses of each sentence."""
    comparison, voice, covariates = findings.comparison, findings.voice, findings.covariates
    if findings.candidates and not min(comparison.class_sizes):
        return _one_class(findings)
    pooled = [_POOLED] if comparison.design.pools_fits else []
    if not voice:
        why = "no test fold holds both classes" if findings.candidates else "only baselines have been scored"
        alone = [f"{_covariates_alone(findings)} score {_auc(covariates)}", *pooled] if covariates else []
        return [[why], alone, ["there is nothing to rank"]]
    first = f"on {findings.subjects:,} {'' if comparison.design.cross_validated else 'external '}subjects, "
    if (primary := findings.primary) and findings.tried > 1:
        finding = [
            [first + _primary(findings, primary)],
            [f"it scores {_auc(primary)}", _calls(findings, primary)],
        ]
        finding.append(_beside_primary(findings, primary))
    else:
        finding = [[first + _against_chance(findings)], [_top(findings), _calls(findings, voice[0])]]
    doubts = _against_leader(findings)
    if comparison.objection and findings.tried > 1:
        doubts.append(_OBJECTIONS[comparison.objection])
    if covariates and findings.confounded:
        how = "as well as" if covariates["auc"] >= voice[0]["auc"] else "about as well as"
        suffice = f"{_covariates_alone(findings)}, with {_auc(covariates)}, do {how} the voice"
        return [[f"{suffice}: no model is shown to beat them"], *finding, doubts + pooled]
    if covariates:
        doubts.append(_against_covariates(findings, covariates))
    return [*finding, doubts + pooled]


def _span(row: Row, metric: str) -> str:
    return f"{row[metric]:.2f} (95% interval {row[f'{metric}_low']:.2f} to {row[f'{metric}_high']:.2f})"


def _auc(row: Row) -> str:
    return f"AUC {_span(row, 'auc')}"


def _percent(share: float) -> str:
    """Rounded as the table rounds it."""
    return f"{float(f'{share:.2f}'):.0%}"


def _share(number: int, total: int, singular: str, plural: str) -> str:
    """Say how many of several models something holds for, given the verb's two forms."""
    if number == total:
        return f"both models {plural}" if total == 2 else f"all {total} models {plural}"
    if number == 0:
        return f"neither model {singular}" if total == 2 else f"none of the {total} models {singular}"
    return f"{number} of the {total} models {singular if number == 1 else plural}"


def _claim(findings: Findings, row: Row, who: str) -> str:
    """What the test against chance shows of one model. The interval is two-sided, and so stricter than the test."""
    if is_clear_finding(row):
        return f"{who} tells {findings.classes} better than chance"
    if row["beats_chance"] is True:
        return (
            f"there is weak evidence that {who} tells {findings.classes}: it passes the one-sided test against "
            f"chance (p = {row['p_chance']:.3f}), but its interval still includes 0.5"
        )
    return f"{who} cannot be told from chance"


def _against_chance(findings: Findings) -> str:
    voice, others = findings.voice, findings.comparison.others
    tried = f"{counted(others, 'other setting')} tried on these subjects"
    if len(voice) == 1:
        return _claim(findings, voice[0], voice[0]["entry"]) + (f", allowing for {tried}" if others else "")
    clear = sum(map(is_clear_finding, voice))
    if not is_clear_finding(voice[0]) and voice[0]["beats_chance"] is True:
        return _claim(findings, voice[0], f"the best of {len(voice)} models")
    verbs = (f"tells {findings.classes} better than", f"tell {findings.classes} better than")
    if not clear:
        verbs = ("can be told from", "can be told from")
    allowed = f"their number and for {tried}" if others else "their number"
    return f"{_share(clear, len(voice), *verbs)} chance, allowing for {allowed}"


def _primary(findings: Findings, primary: Row) -> str:
    return _claim(findings, primary, f"the primary model ({primary['entry']})")


def _beside_primary(findings: Findings, primary: Row) -> list[str]:
    rest = [row for row in findings.voice if row is not primary]
    if not rest:
        return []
    clear = sum(map(is_clear_finding, rest))
    if len(rest) == 1:
        clauses = [_claim(findings, rest[0], f"the other model ({rest[0]['entry']})")]
    else:
        passing = f"{clear} {'is' if clear == 1 else 'are'} above" if clear else "none is clearly above"
        clauses = [f"of the other {len(rest)} models, {passing} chance, allowing for their number"]
    return clauses if findings.voice[0] is primary else [*clauses, _top(findings)]


def _top(findings: Findings) -> str:
    leader, winner = findings.voice[0], findings.comparison.winner
    text = f"it scores {_auc(leader)}"
    if len(findings.voice) > 1:
        text = (
            f"the highest is {winner.name}, with {_auc(leader)}"
            if winner
            else f"the highest AUC is {_span(leader, 'auc')}"
        )
    if winner and findings.tried > 1:
        text += f", or {winner.corrected_auc:.2f} once corrected for having been picked"
    if leader["permutations"] and pd.notna(leader["p_permutation"]):
        text += f", and its permutation p-value is {leader['p_permutation']:.2g}"
    return text


def _calls(findings: Findings, row: Row) -> str:
    target, is_named = (
        findings.target,
        findings.comparison.winner or row["primary"] or len(findings.voice) == 1,
    )
    whose = "it" if is_named else "that model"
    return (
        f"{whose} is right for {_percent(row['sensitivity'])} of {target.plural(1)} (sensitivity) and "
        f"{_percent(row['specificity'])} of {target.plural(0)} (specificity)"
    )


def _against_leader(findings: Findings) -> list[str]:
    others = findings.voice[1:]
    # A model that shares no repeat with the leader was not tested, so it has not been told from it either.
    tied = sum(row["tied_with_best"] is not False for row in others)
    if len(others) < 2:
        return ["the two models cannot be told apart" if tied else "the other model is worse" for _ in others]
    if tied == len(others):
        return ["no model is shown to be worse than the best"]
    if tied:
        worse = len(others) - tied
        verb = "model is" if worse == 1 else "models are"
        return [f"{worse} {verb} worse than the best, and {tied} cannot be told from it"]
    return ["every other model is worse than the best"]


def _covariates_alone(findings: Findings) -> str:
    names = findings.comparison.covariates
    return "the covariates alone" + (f" ({listed(names, most=4)})" if names else "")


def _against_covariates(findings: Findings, covariates: Row) -> str:
    better = count(findings.voice, "beats_covariates")
    them = f"{_covariates_alone(findings)}, at AUC {covariates['auc']:.2f}"
    if len(findings.voice) == 1:
        return f"it {'beats' if better else 'is not shown to beat'} {them}"
    verbs = ("beats", "beat") if better else ("is shown to beat",) * 2
    return f"{_share(better, len(findings.voice), *verbs)} {them}"


def _one_class(findings: Findings) -> list[list[str]]:
    top, label = findings.candidates[0], int(findings.comparison.class_sizes[1] > 0)
    who = findings.target.plural(label)
    metric, other = ("sensitivity", "specificity") if label else ("specificity", "sensitivity")
    whose = f"the highest {metric}" if len(findings.candidates) > 1 else f"the {metric} of {top['entry']}"
    score = f"{whose} is {_span(top, metric)}"
    for majority in findings.with_role("chance")[:1]:
        if majority[metric] >= top[metric] - 1e-12:
            score += f", no better than the majority baseline's {majority[metric]:.2f}"
    return [
        [f"the test cohort holds only {who} ({findings.subjects:,}), so there is no AUC and no {other}"],
        [score],
        [f"giving everyone the same answer can score 1.00, so this does not show that {who} are told apart"],
    ]
