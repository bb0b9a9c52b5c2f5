"""The most useful next step after a table. None of them is to try more models on the same people."""

from pdbench.errors import listed
from pdbench.ranking.findings import Findings, count, is_clear_finding

_LEAST_PLANNED, _MOST_PLANNED = 0.65, 0.9


def next_step(findings: Findings) -> str:
    """A clause that follows "Next,"."""
    comparison, voice = findings.comparison, findings.voice
    if findings.candidates and not findings.labels_differ:
        return f"test on a cohort that has {findings.target.fold_needs}"
    if not voice:
        return "use fewer folds" if findings.candidates else "run a recipe that has a model"
    if findings.confounded:
        alike = listed(comparison.covariates, most=4) or "the covariates"
        return f"compare people who are alike in {alike}, for example by choosing them with `where`"
    if comparison.objection == "unequal repeats":
        return "give all models the same cv.repeats"
    if comparison.objection == "one repeat":
        return "raise cv.repeats to 5, which takes no new subjects"
    if count(voice, "within_beats_chance") and not findings.time:
        return "set `time` if you know when each case was recorded, since a drift could follow the label too"
    if not any(map(is_clear_finding, voice)):
        if comparison.cohort.has_cases or not findings.target.has_threshold:  # `power` plans for two classes
            return "record more subjects, not more recordings of these: the intervals count subjects"
        return f"see how many subjects a new study would need: `pdbench power --auc {_planned_auc(findings):.2f}`"
    if findings.covariates is None:
        return "name age, sex and the recording site as `covariates` if you know them, since a model can score by those"
    if not count(voice, "beats_covariates"):
        return "record more subjects, to show whether the voice tells more than the covariates"
    if comparison.design.cross_validated:
        return "see what the best model relies on with `pdbench explain`, and `test` it on people from another clinic"
    return "see what the best model relies on with `pdbench explain`"


def _planned_auc(findings: Findings) -> float:
    """An AUC to plan for: the leader's without the luck of being picked, within what is worth a study."""
    winner = findings.comparison.winner
    auc = winner.corrected_auc if winner else findings.voice[0]["concordance"]
    return float(min(max(auc, _LEAST_PLANNED), _MOST_PLANNED))
