"""The clauses of a verdict about what else could explain a score: covariates, sites and other measurements."""

import pandas as pd

from pdbench.errors import counted, joined, listed
from pdbench.ranking.findings import Findings, is_clear_finding
from pdbench.ranking.wording import share, span
from pdbench.stats.sites import spread

_ADJUSTED = "adjusted_concordance"
_MOST_NAMED = 3


def some(names: tuple[str, ...] | list[str], most: int = 4) -> str:
    return joined(names) if len(names) <= most else listed(names, most=most)


def among_comparable(findings: Findings) -> list[str]:
    """What the voice shows among people who are alike in their covariates. Nothing without covariates."""
    adjustment, target = findings.comparison.adjustment, findings.target
    if adjustment is None:
        return []
    alike = some(adjustment.covariates)
    voice = [row for row in findings.voice if pd.notna(row[_ADJUSTED])]
    if not voice:
        return [
            f"this cohort cannot show whether a model {findings.ability()} by the voice or by {alike}: too few people "
            "who are alike in those have different labels"
        ]
    worth = f"worth {adjustment.subjects:,.0f} of the {findings.subjects:,} subjects"
    among = f"among people who are alike in {alike} ({worth})"
    found = sum(is_clear_finding(row, adjusted=True) for row in voice)
    if named := findings.primary or (len(voice) == 1 and voice[0]):
        who = (
            f"the primary model ({named['entry']})"
            if findings.tried > 1 and named["primary"]
            else named["entry"]
        )
        claim = f"{who} cannot be told from chance"
        if is_clear_finding(named, adjusted=True):
            claim = f"{who} {findings.ability()} better than chance"
        elif named["adjusted_beats_chance"] is True:
            claim = f"there is weak evidence that {who} {findings.ability()}"
        clauses = [f"{among}, {claim}, with {target.concordance_name} {span(named, _ADJUSTED)}"]
        if found and not is_clear_finding(named, adjusted=True):
            clauses.append(f"{found} of the other models {'is' if found == 1 else 'are'} above chance there")
        return clauses
    top = max(voice, key=lambda row: row[_ADJUSTED])
    verbs = (f"{findings.ability()} better than", f"{findings.ability(plural=True)} better than")
    claim = f"{share(found, len(voice), *(verbs if found else ('can be told from',) * 2))} chance"
    if not found and any(row["adjusted_beats_chance"] is True for row in voice):
        claim = f"there is weak evidence that a model {findings.ability()}"
    return [f"{among}, {claim}", f"the highest {target.concordance_name} there is {span(top, _ADJUSTED)}"]


def voice_adds(findings: Findings) -> list[str]:
    """The voice with the covariates against the covariates alone. Nothing without such an entry."""
    combined = [row for row in findings.with_role("combined") if pd.notna(row["added"])]
    if not combined:
        return []
    top, name = combined[0], findings.target.concordance_name
    gain = f"{top['added']:+z.3f} (95% interval {top['added_low']:+z.3f} to {top['added_high']:+z.3f})"
    claim = "the voice is not shown to add"
    if top["beats_covariates"] is True:
        claim = (
            "the voice adds"
            if round(top["added_low"], 3) > 0
            else "there is weak evidence that the voice adds"
        )
    clause = f"{claim} to the covariates: with both, {top['entry']} has {name} {top['concordance']:.2f}"
    clause += f", a change of {gain}"
    if top["added_low"] > 0 and top["adjusted_beats_chance"] is not True:
        clause += ", which is not shown to hold among comparable people"
    return [clause]


def by_site(findings: Findings) -> list[str]:
    """How one model's score differs between the sites."""
    sites, name = findings.setting.sites, findings.target.concordance_name
    if len(sites) < 2:
        return []
    scored, clauses = sites.dropna(subset=["concordance", "error"]).sort_values("concordance"), []
    if len(scored) > 1:
        low, high = scored.iloc[0], scored.iloc[-1]
        where = (
            f"the {len(sites)} sites"
            if len(scored) == len(sites)
            else f"{len(scored)} of the {len(sites)} sites"
        )
        beyond = spread(scored["concordance"].to_numpy(), scored["error"].to_numpy())
        clauses.append(
            f"within {where}, the {name} of {low['entry']} runs from "
            f"{low['concordance']:.2f} ({low['site']}) to {high['concordance']:.2f} ({high['site']}), "
            + (
                f"with a standard deviation of {beyond:.2f} beyond chance"
                if round(beyond, 2)
                else "as chance alone could give"
            )
        )
    if one_label := sites["site"][sites["metric"] != findings.target.scoring.headline].tolist():
        which = (
            f"the site {one_label[0]} has"
            if len(one_label) == 1
            else f"the sites {some(one_label)} each have"
        )
        clauses.append(f"{which} only one label, and so no {name}")
    return [*clauses, "an interval over subjects does not speak for new sites"]


def moved(findings: Findings) -> list[str]:
    """The features whose values in an external test are not those that the models were trained on."""
    shifts = findings.setting.shifts
    if not shifts:
        return []
    examples = [
        f"{shift.feature} (median {shift.training_median:.3g} in training, {shift.test_median:.3g} here)"
        for shift in shifts
    ]
    clauses = [
        f"the test data has other values than the training data in {len(shifts):,} of the "
        f"{counted(findings.setting.features, 'feature')}: {some(examples, _MOST_NAMED)}"
    ]
    if unlike := [shift.feature for shift in shifts if shift.another_measurement]:
        overlap = "overlaps in the two, so it" if len(unlike) == 1 else "overlap in the two, so they"
        clauses.append(
            f"{some(unlike, _MOST_NAMED)} hardly {overlap} cannot be the same measurement in both, and this test "
            "says little about the models"
        )
    return clauses
