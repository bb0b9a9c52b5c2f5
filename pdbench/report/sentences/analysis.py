"""How the predictions were scored and tested, and with which software."""

from collections.abc import Iterable

from pdbench.errors import counted, joined
from pdbench.output.sheet import metric_name
from pdbench.ranking.table import Ranking
from pdbench.report.columns import grouped
from pdbench.report.sentences.wording import has_unseen_work, span
from pdbench.report.standings import most_recordings, unit
from pdbench.report.within import changing_subjects
from pdbench.stats.significance import ALPHA, PRIMARY_SHARE, run_factor


def scores(ranking: Ranking) -> Iterable[str]:
    averaged = ", and scores were averaged over repeats" if ranking.scores["repeats"].max() > 1 else ""
    target, who = ranking.target, unit(ranking)
    yield f"A {who}'s prediction was the mean over that {who}'s recordings{averaged}."
    if most := most_recordings(ranking):
        yield (
            f"As {target.more_recordings}, that mean used at most {counted(most, 'recording')} of each {who}, "
            "drawn at random in each repeat."
        )
    if not ranking.labels_differ:
        yield (
            f"With one label there is no {target.concordance_name}, so pipelines were ranked by "
            f"{metric_name(ranking.headline)}."
        )
    else:
        pairs = "{} of different subjects' cases" if ranking.cohort.has_cases else "{}"
        if ranking.design.pairs_within_folds:
            which = f"over {pairs} from the same test fold"
        elif ranking.design.pools_fits:
            which = f"over {pairs} pooled over all fits, which biases it down"
        else:
            which = f"over all {pairs}"
        yield f"Pipelines were ranked by {target.ranked_by(which)}."
    if changing := changing_subjects(ranking):
        yield (
            f"Separately, for each of the {counted(changing, 'subject')} whose label changed, we took the share of "
            "pairs of their own cases that were in the right order, and averaged it over those subjects."
        )
    widened = (
        ", widened for the variance that training adds in cross-validation"
        if ranking.design.cross_validated
        else ""
    )
    yield f"Uncertainty is given as 95% score intervals that count subjects{widened}."
    if target.interval_method:
        yield target.interval_method


def tests(ranking: Ranking) -> Iterable[str]:
    table, measure = ranking.scores.loc[ranking.voice], ranking.target.concordance_name
    if ranking.primary:
        checked = ranking.entries[ranking.primary].named_primary == "before"
        yield f"The primary pipeline was {ranking.primary}; " + (
            "it was named before pdbench's results folder held any result on these subjects."
            if checked
            else "pdbench kept no record by which to check that it was named before any result was seen."
        )
    if table["p_chance"].notna().any():
        against = "chance and against the covariates" if table["p_covariates"].notna().any() else "chance"
        yield from _against_baselines(
            measure, against, len(table) + len(ranking.others) > 1, bool(ranking.primary)
        )
    if table["p_best"].notna().sum() > 1:
        yield (
            "To find those worse than the best, each pipeline was compared with a weighted mean of the highest "
            f"{measure}s by a step-down maximum test. Differences between two pipelines were paired by subject, "
            "and their intervals were not corrected for the number of pipelines."
        )
    yield from _by_subject(ranking, len(table) + len(ranking.others) > 1)
    if len(table) and ranking.others:
        yield (
            f"The corrections also counted {counted(len(ranking.others), 'other setting')} (of parameters, "
            "features, folds or seed) that the results folder recorded as tried on the same subjects."
        )
        if ranking.runs > 1:
            yield (
                f"As the settings were tried in {ranking.runs} separate runs, the p-values for beating a baseline "
                f"were further multiplied by {run_factor(ranking.runs)}"
                f"{', except for the primary pipeline' if ranking.primary else ''}."
            )
    if ranking.comparison.winner and (tried := len(table) + len(ranking.others)) > 1:
        yield (
            f"The leader's {measure} was corrected for its selection among {tried} by a variant of bootstrap bias "
            "correction (Tsamardinos et al. 2018)."
        )
    if shuffles := [count for count in table["permutations"] if count]:
        text = (
            f"For {counted(len(shuffles), 'pipeline')}, a permutation test refitted the first repeat on "
            f"{span(shuffles, 'shuffle')} of the labels among subjects, under a sequential rule that allowed it to "
            "stop once its answer was clear."
        )
        corrections = []
        if len(set(shuffles)) < len(shuffles):
            corrections.append(
                "by the step-down maximum statistic (Westfall and Young 1993) among those with the same shuffles"
            )
        if len(set(shuffles)) > 1 or len(shuffles) < len(table) + len(ranking.others):
            corrections.append("by Bonferroni's rule for the other pipelines that were tried")
        yield f"{text} Its p-values were corrected {', and '.join(corrections)}." if corrections else text


def _by_subject(ranking: Ranking, several: bool) -> Iterable[str]:
    """The tests of a mean over subjects."""
    table, tested = ranking.scores.loc[ranking.voice], []
    if table["p_constant"].notna().any():
        tested.append("each pipeline's squared error against that of the mean of the test scores")
    if table["p_within"].notna().any():
        rivals = (ranking.scores["within"][ranking.with_role("covariates")] > 0.5).any()
        also = " (and, for tracking, against each baseline that scored above 0.5 there)" if rivals else ""
        tested.append(f"the concordance within subjects against chance{also}")
    if tested:
        corrected = ", corrected for the number of pipelines" if several else ""
        yield (
            f"We also tested {', and '.join(tested)}, by a one-sided t-test of the subjects' gains, "
            f"widened for the variance that training adds{corrected}."
        )


def _against_baselines(measure: str, against: str, several: bool, has_primary: bool) -> Iterable[str]:
    how = ", by a step-down maximum test that uses the correlation between the pipelines (Westfall and Young 1993)"
    yield f"Each {measure} was tested against {against} (one-sided, at the 5% level){how if several else ''}."
    if several and has_primary:
        first = ALPHA * PRIMARY_SHARE
        yield (
            f"The primary pipeline was tested first and alone, at {first:.0%}; the others were tested at "
            f"{ALPHA:.0%} if it passed, and at {ALPHA - first:.0%} if not (Wiens 2003)."
        )


def software(ranking: Ranking) -> Iterable[str]:
    entries = [ranking.entries[name] for name in ranking.folds]
    found = grouped((version, library) for entry in entries for library, version in entry.versions.items())
    if used := [f"{library} {' or '.join(versions)}" for library, versions in found.items()]:
        yield f"The software {'included' if has_unseen_work(ranking) else 'was'} {joined(used)}."
