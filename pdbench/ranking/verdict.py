"""What a table shows, in plain sentences: what was found, how well, with which doubts, and what to do next."""

import pandas as pd

from pdbench.errors import counted, listed
from pdbench.output.sheet import metric_name
from pdbench.ranking.advice import next_step
from pdbench.ranking.channel import about_channel
from pdbench.ranking.confounding import among_comparable, by_site, moved, voice_adds
from pdbench.ranking.findings import Findings, Row, count, is_clear_finding
from pdbench.ranking.further import against_constant, within_people
from pdbench.ranking.setting import Setting
from pdbench.ranking.wording import score, share, span
from pdbench.stats import TIME, Comparison
from pdbench.stats.roles import is_channel
from pdbench.targets import TARGETS, Target

_POOLED = "the {} is pooled over leave-one-subject-out fits, which biases it down"
_OBJECTIONS = {
    "one repeat": "one repeat on so few subjects is too noisy to name a winner",
    "one pass": "one pass over so few subjects is too noisy to name a winner",
    "unequal repeats": "another leads on the repeats they share, so no winner is named",
}


def verdict(comparison: Comparison, target: Target | None = None, setting: Setting | None = None) -> str:
    """Describe a ranked table. `target` names the classes."""
    return " ".join(verdict_sentences(comparison, target, setting))


def verdict_sentences(comparison: Comparison, target: Target | None, setting: Setting | None) -> list[str]:
    """The main finding first, and the next step last."""
    if comparison.table.empty:
        return ["No model has finished.", "There is nothing to rank."]
    findings = Findings(
        comparison,
        target or TARGETS[comparison.cohort.target].unnamed(comparison.cohort),
        setting or Setting(),
    )
    groups = [*_clauses(findings), by_site(findings), _untested(findings)]
    is_void = any(shift.another_measurement for shift in findings.setting.shifts)
    groups.insert(0 if is_void else len(groups), moved(findings))
    if imported := findings.setting.imported:
        whose = listed(sorted(imported), most=3)
        groups.append(
            [
                f"for {whose}, this holds only if no test subject took part in training, which pdbench did not see"
            ]
        )
    # No clause begins with a name, so capitals are safe.
    sentences = ["; ".join(group) for group in (*groups, [f"next, {next_step(findings)}"]) if group]
    return [f"{text[0].upper()}{text[1:]}." for text in sentences]


def _untested(findings: Findings) -> list[str]:
    tested = findings.target.as_tested(findings.comparison.cohort).nouns
    absent = [noun for noun in findings.target.nouns if noun not in tested]
    return [f"no test subject has {' or '.join(absent)}, so nothing is shown about that"] if absent else []


def _clauses(findings: Findings) -> list[list[str]]:
    """The clauses of each sentence."""
    comparison, voice, covariates = findings.comparison, findings.voice, findings.covariates
    if findings.candidates and not findings.labels_differ:
        return _one_label(findings)
    pooled = [_POOLED.format(findings.target.concordance_name)] if comparison.design.pools_fits else []
    if not voice:
        why = (
            f"no test fold holds {findings.target.fold_needs}"
            if findings.candidates
            else "only baselines have been scored"
        )
        alone = (
            [f"{_covariates_alone(findings)} score {score(findings, covariates)}", *pooled]
            if covariates
            else []
        )
        return [[why], alone, ["there is nothing to rank"]]
    first = f"on {findings.subjects:,} {'' if comparison.design.cross_validated else 'external '}subjects, "
    if adjusted := among_comparable(findings):
        first = f"without that adjustment, {first}" if pd.notna(voice[0]["adjusted_concordance"]) else first
    if (primary := findings.primary) and findings.tried > 1:
        finding = [
            [first + _primary(findings, primary)],
            [f"it scores {score(findings, primary)}", _calls(findings, primary)],
        ]
        finding.append(_beside_primary(findings, primary))
    else:
        finding = [[first + _against_chance(findings)], [_top(findings), _calls(findings, voice[0])]]
    further = [voice_adds(findings), against_constant(findings), within_people(findings)]
    doubts = _against_leader(findings)
    if comparison.objection and findings.tried > 1:
        doubts.append(_OBJECTIONS[comparison.objection])
    if covariates and findings.confounded:
        how = "as well as" if covariates["concordance"] >= voice[0]["concordance"] else "about as well as"
        suffice = f"{_covariates_alone(findings)}, with {score(findings, covariates)}, do {how} the voice"
        suffice += ": no model is shown to beat them"
        first_claims = (
            [adjusted, *finding, doubts + pooled, [suffice]]
            if adjusted
            else [[suffice], *finding, doubts + pooled]
        )
        return [about_channel(findings), *first_claims, *further]
    if covariates:
        doubts.append(_against_covariates(findings, covariates))
    return [about_channel(findings), adjusted, *finding, doubts + pooled, *further]


def _claim(findings: Findings, row: Row, who: str) -> str:
    """What the test against chance shows of one model. The interval is two-sided, and so stricter than the test."""
    if is_clear_finding(row):
        return f"{who} {findings.ability()} better than chance"
    if row["beats_chance"] is True:
        return (
            f"there is weak evidence that {who} {findings.ability()}: it passes the one-sided test against "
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
    verbs = (
        f"{findings.ability()} better than",
        f"{findings.ability(plural=True)} better than",
    )
    if not clear:
        verbs = ("can be told from", "can be told from")
    allowed = f"their number and for {tried}" if others else "their number"
    return f"{share(clear, len(voice), *verbs)} chance, allowing for {allowed}"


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
        passing = "all are above" if clear == len(rest) else passing
        clauses = [f"of the other {len(rest)} models, {passing} chance, allowing for their number"]
    return clauses if findings.voice[0] is primary else [*clauses, _top(findings)]


def _top(findings: Findings) -> str:
    leader, winner = findings.voice[0], findings.comparison.winner
    text = f"it scores {score(findings, leader)}"
    if len(findings.voice) > 1:
        text = (
            f"the highest is {winner.name}, with {score(findings, leader)}"
            if winner
            else f"the highest {findings.target.concordance_name} is {span(leader, 'concordance')}"
        )
    if winner and findings.tried > 1:
        text += f", or {winner.corrected_auc:.2f} once corrected for having been picked"
    if leader["permutations"] and pd.notna(leader["p_permutation"]):
        text += f", and its permutation p-value is {leader['p_permutation']:.2g}"
    return text


def _calls(findings: Findings, row: Row) -> str:
    is_named = findings.comparison.winner or row["primary"] or len(findings.voice) == 1
    return f"{'it' if is_named else 'that model'} {findings.target.performance(row, findings.unit)}"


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
    if findings.covariates and is_channel(findings.covariates["entry"]):
        return "the measures of the channel alone"
    if findings.covariates and findings.covariates["entry"] == TIME:
        return f"the times alone ({findings.setting.time})"
    names = findings.comparison.covariates
    return "the covariates alone" + (f" ({listed(names, most=4)})" if names else "")


def _against_covariates(findings: Findings, covariates: Row) -> str:
    better = count(findings.voice, "beats_covariates")
    them = f"{_covariates_alone(findings)}, at {findings.target.concordance_name} {covariates['concordance']:.2f}"
    if len(findings.voice) == 1:
        return f"it {'beats' if better else 'is not shown to beat'} {them}"
    verbs = ("beats", "beat") if better else ("is shown to beat",) * 2
    return f"{share(better, len(findings.voice), *verbs)} {them}"


def _one_label(findings: Findings) -> list[list[str]]:
    top, cohort = findings.candidates[0], findings.comparison.cohort
    metric = metric_name(top["metric"])
    whose = f"the best {metric}" if len(findings.candidates) > 1 else f"the {metric} of {top['entry']}"
    figure = f"{whose} is {span(top, 'score')}"
    for majority in findings.with_role("chance")[:1]:
        if findings.rows.index(majority) < findings.rows.index(top):
            figure += f", no better than the majority baseline's {majority['score']:.2f}"
    return [
        [findings.target.without_pairs(cohort)],
        [figure],
        [
            "giving everyone the same answer can score perfectly, so this does not show that a model "
            f"{findings.ability()}"
        ],
    ]
