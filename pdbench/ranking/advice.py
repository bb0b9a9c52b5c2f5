"""The most useful next step after a table. None of them is to try more models on the same people."""

from pdbench.ranking.channel import channel_advice
from pdbench.ranking.confounding import some
from pdbench.ranking.findings import Findings, count, is_clear_finding

_LEAST_PLANNED, _MOST_PLANNED = 0.65, 0.9


def next_step(findings: Findings) -> str:
    """A clause that follows "Next,"."""
    comparison, voice = findings.comparison, findings.voice
    if findings.candidates and not findings.labels_differ:
        return f"test on a cohort that has {findings.target.fold_needs}"
    if not voice:
        return "use fewer folds" if findings.candidates else "run a recipe that has a model"
    if any(shift.another_measurement for shift in findings.setting.shifts):
        return "measure the features with the same software and units in both cohorts"
    if advice := channel_advice(findings):
        return advice
    adjustment = comparison.adjustment
    if adjustment and (findings.confounded or not adjustment.answers) and not _holds_adjusted(findings):
        return f"record more people who are alike in {some(adjustment.covariates)} but have different labels"
    if comparison.objection == "unequal repeats":
        return "give all models the same cv.repeats"
    if comparison.objection == "one repeat":
        return "raise cv.repeats to 5, which takes no new subjects"
    if count(voice, "within_beats_chance") and not findings.setting.time:
        return "set `time` if a person's cases were recorded at different times, since a drift could follow the label"
    if not any(map(is_clear_finding, voice)):
        if comparison.cohort.has_cases or not findings.target.has_threshold:  # `power` plans for two classes
            return "record more subjects, not more recordings of these: the intervals count subjects"
        return f"see how many subjects a new study would need: `pdbench power --auc {_planned_auc(findings):.2f}`"
    if findings.covariates is None:
        return "name age and sex as `covariates`, and the clinic as `site`, if you know them: a model can hear those"
    if not (_holds_adjusted(findings) if adjustment else count(voice, "beats_covariates")):
        return "record more subjects, to show whether the voice tells more than the covariates"
    if len(findings.setting.sites) > 1 and comparison.design.cross_validated:
        if comparison.design.fixed_folds:
            return "see how a model that is trained on one site does on the others, with `pdbench sites`"
        return "test on whole sites that the models never saw, with `cv: {folds: site}`"
    if comparison.design.cross_validated:
        return "see what the best model relies on with `pdbench explain`, and `test` it on people from another clinic"
    return "see what the best model relies on with `pdbench explain`"


def _holds_adjusted(findings: Findings) -> bool:
    return any(is_clear_finding(row, adjusted=True) for row in findings.voice)


def _planned_auc(findings: Findings) -> float:
    """An AUC to plan for: the leader's without the luck of being picked, within what is worth a study."""
    winner = findings.comparison.winner
    auc = winner.corrected_auc if winner else findings.voice[0]["concordance"]
    return float(min(max(auc, _LEAST_PLANNED), _MOST_PLANNED))
