"""A methods paragraph, written from the records of what was run."""

from collections.abc import Callable, Iterable

from pdbench.errors import counted, joined, listed
from pdbench.ranking.table import Ranking
from pdbench.report.analyses import analysis_methods
from pdbench.report.columns import grouped
from pdbench.report.provenance import folds
from pdbench.report.standings import feature_set_sizes, imputation, most_recordings
from pdbench.stats.significance import run_factor
from pdbench.store.records import EntryRecord

_INNER = "on up to 5 inner subject folds of the training data"
_ENSEMBLE = "auto"


def methods(ranking: Ranking) -> str:
    """From the data to the software, in the order of a paper. Empty if no entry has finished."""
    if not ranking.folds:
        return ""
    parts = (
        _data,
        _partition,
        _models,
        _user_code,
        _imported,
        _imbalance,
        _tuning,
        _held_out,
        _decision,
        _scores,
        _tests,
        analysis_methods,
        _software,
    )
    return " ".join(sentence for part in parts for sentence in part(ranking))


def _range(values: Iterable[int], noun: str) -> str:
    low, *_, high = sorted(list(values) * 2)
    return (f"{low} to " if low < high else "") + counted(high, noun)


def _voice(ranking: Ranking) -> list[EntryRecord]:
    """The entries that pdbench fitted, without the baselines."""
    return [ranking.entries[name] for name in sorted(ranking.voice) if name not in ranking.imported]


def _by_setting(ranking: Ranking, setting: Callable[[EntryRecord], str]) -> dict[str, str]:
    """For each distinct setting that is not empty: the words for the entries that have it."""
    entries = _voice(ranking)
    found = grouped((entry.name, setting(entry)) for entry in entries)
    return {
        text: "every entry"
        if len(names) == len(ranking.voice) > 1
        else joined(names)
        if len(names) < 3
        else f"{len(names)} entries"
        for text, names in found.items()
        if text
    }


def _whose(ranking: Ranking, holds: Callable[[EntryRecord], object]) -> str:
    """The words for the entries of which something holds; empty if there is none."""
    return _by_setting(ranking, lambda entry: "yes" if holds(entry) else "").get("yes", "")


def _unseen(entry: EntryRecord) -> list[str]:
    """The entry's steps and model that are the user's own. They may do anything inside."""
    return [part.name for part in (*entry.steps, entry.model) if part.user_code]


def _has_unseen_work(ranking: Ranking) -> bool:
    return bool(ranking.imported or _whose(ranking, _unseen))


def _data(ranking: Ranking) -> Iterable[str]:
    subjects = (
        f"{counted(len(ranking.subjects), 'subject')} ({joined(ranking.target.class_counts(ranking.cohort))})"
    )
    for position, data in enumerate(ranking.datasets):
        subset = f", restricted to {data.subset}," if data.subset else ""
        yield (
            f"The {data.name} data{subset} held {counted(len(data.rows), 'recording')} of "
            f"{'the same subjects' if position else subjects}, with {counted(len(data.features), 'feature')}."
        )
    if missing := sum(data.missing for data in ranking.datasets):
        yield f"Missing feature values ({missing:,}) were {imputation(ranking)}."


def _partition(ranking: Ranking) -> Iterable[str]:
    if not ranking.design.cross_validated:
        yield (
            "These data served only as an external test set: "
            f"{'pdbench fitted each of its entries' if ranking.imported else 'each entry was fitted'} once "
            f"({ranking.plan})."
        )
    elif ranking.design.pools_fits:
        yield (
            "We used leave-one-subject-out cross-validation, testing on all of one subject's recordings at "
            "a time."
        )
    else:
        count = _range(folds(ranking).groupby("repeat")["fold"].nunique(), "fold")
        plans = [entry.recipe.get("cv") or {} for entry in ranking.entries.values()]
        if files := [str(plan["file"]) for plan in plans if plan.get("file")]:
            how = f"as given in {joined(files)}"
        else:
            seeds = (str(entry.recipe.get("seed", 0)) for entry in ranking.entries.values())
            how = f"at random, stratified by class (seed {joined(seeds)})"
        yield (
            f"For cross-validation, subjects were assigned to {count} {how}, with "
            f"{_range(ranking.scores['repeats'], 'repeat')}; "
            "all of a subject's recordings stayed in one fold, and all entries "
            f"{'that pdbench fitted ' if ranking.imported else ''}shared the folds of each repeat."
        )
    if ranking.imported:
        yield "The steps and models that pdbench fitted were given only training subjects."
    elif _whose(ranking, _unseen):
        yield "pdbench gave every step and model only training subjects to fit on."
    else:
        yield "Every step and model was fitted on training subjects only."


def _models(ranking: Ranking) -> Iterable[str]:
    sizes = feature_set_sizes(ranking)
    if entries := _voice(ranking):
        models = joined(sorted({entry.model.name for entry in entries}))
        yield (
            f"We {'fitted' if ranking.imported else 'scored'} {counted(len(entries), 'entry', 'entries')} (an entry "
            f"is one choice of {'features, ' if sizes else ''}steps and a model), using {models}."
        )
    if sizes:
        choices = (f"{name} ({counted(size, 'feature')})" for name, size in sizes.items())
        yield f"The features were {joined(choices)}."
    if steps := sorted({step.name for entry in entries for step in entry.steps if not step.sampler}):
        yield f"Preprocessing used the {'steps' if len(steps) > 1 else 'step'} named {joined(steps)}."
    if who := _whose(ranking, lambda entry: entry.recipe.get("summarize")):
        yield (
            f"For {who}, a subject's recordings were first reduced to each feature's mean and standard "
            "deviation."
        )
    scored = ["the majority class" for _ in ranking.with_role("chance")]
    scored += [
        f"a model of the covariates alone ({listed(ranking.member(name).data.covariates)})"
        for name in ranking.with_role("covariates")
    ]
    if scored:
        yield f"The {'baselines were' if len(scored) > 1 else 'baseline was'} {joined(scored)}."
    if left_out := sorted(ranking.entries.keys() - ranking.folds.keys()):
        yield f"Not ranked, having failed or not finished: {listed(left_out)}."
    if partial := sorted(name for name in ranking.folds if ranking.entries[name].error):
        yield f"Scored on their complete repeats only, as other fits failed: {listed(partial)}."


def _user_code(ranking: Ranking) -> Iterable[str]:
    if who := _whose(ranking, _unseen):
        names = joined(sorted(name for entry in _voice(ranking) for name in _unseen(entry)))
        yield (
            f"For {who}, the user supplied code ({names}), and pdbench did not see what it does inside, such as "
            "preprocessing, resampling, weighting, a search of parameters, or the use of other data; this "
            "paragraph describes only what pdbench did."
        )


def _imported(ranking: Ranking) -> Iterable[str]:
    """pdbench saw nothing of how these were made, so it says only what it checked."""
    if not (names := sorted(ranking.imported)):
        return
    yield (
        f"The predictions of {joined(names)} were made outside pdbench. pdbench checked that they cover every subject "
        "and lie between 0 and 1. It did not see their features, training or tuning, and cannot confirm that test "
        "subjects were kept out of those; the authors must describe them."
    )
    records = {name: record for name in names if (record := ranking.entries[name].imported)}
    if ranking.design.cross_validated:
        if stated := [name for name, record in records.items() if record.folds_checked]:
            yield f"The test folds stated for {joined(stated)} were those of this study."
        if unstated := [name for name in names if name not in stated]:
            yield f"No test folds were stated for {joined(unstated)}; those of this study were assumed."


def _imbalance(ranking: Ranking) -> Iterable[str]:
    def weighted(entry: EntryRecord) -> bool:
        given = {} if entry.model.user_code else entry.model.parameters
        return bool(given.get("class_weight")) or given.get("scale_pos_weight") not in (None, 1)

    samplers = sorted({step.name for entry in _voice(ranking) for step in entry.steps if step.sampler})
    if who := _whose(ranking, lambda entry: any(step.sampler for step in entry.steps)):
        yield (
            f"For {who}, class imbalance was met by resampling the training rows ({', '.join(samplers)}); "
            "the rows that pdbench held out or tested on were never given to a sampler."
        )
    if not samplers:
        yield (
            "pdbench itself resampled no rows."
            if _has_unseen_work(ranking)
            else "No entry had a resampling step."
        )
    if who := _whose(ranking, weighted):
        yield f"The classes were weighted for {who}."


def _tuning(ranking: Ranking) -> Iterable[str]:
    def budget(entry: EntryRecord) -> str:
        if not any(part.searched for part in (*entry.steps, entry.model)):
            return ""
        trials = _range((fold.trials for fold in ranking.folds[entry.name]), "trial")
        timeout = (entry.recipe.get("tune") or {}).get("timeout")
        return trials + (f" under a limit of {timeout:g} s" if timeout else "")

    searches = _by_setting(ranking, budget)
    for spent, who in searches.items():
        yield (
            f"For {who}, hyperparameters were searched within each training set by Optuna's TPE sampler, in "
            f"{spent}, "
            f"by the AUC {_INNER}; the best candidate was then refitted on the whole training set."
        )
    parts = [part for entry in _voice(ranking) for part in (*entry.steps, entry.model)]
    if ranges := [f"{part.name}.{name} in {span}" for part in parts for name, span in part.searched.items()]:
        yield f"The ranges were {joined(ranges)}."
    ensembles = _whose(ranking, lambda entry: entry.model.name == _ENSEMBLE and not entry.model.user_code)
    if ensembles:
        yield (
            f"For {ensembles}, an ensemble of class-weighted classical models was fitted, weighted and "
            f"calibrated {_INNER}."
        )
    if _has_unseen_work(ranking):
        yield f"pdbench itself searched no {'other ' if searches or ensembles else ''}parameters."
    elif searches or ensembles:
        yield "All other parameters were fixed by the recipe."
    else:
        yield "pdbench ran no hyperparameter search: each entry's parameters were fixed by its recipe."


def _held_out(ranking: Ranking) -> Iterable[str]:
    held_out = {
        name: [fold.validation_subjects for fold in ranking.folds[name] if fold.validation_subjects]
        for name in ranking.voice
    }
    if who := _whose(ranking, lambda entry: held_out[entry.name]):
        count = _range((count for counts in held_out.values() for count in counts), "subject")
        yield (
            f"For {who}, {count} held out of each training set before any step was fitted were made available "
            "for early stopping or the fit of probabilities."
        )
    if who := _whose(
        ranking,
        lambda entry: entry.model.name == "svm" and not entry.model.user_code and not held_out[entry.name],
    ):
        yield f"For {who}, scores became probabilities through a sigmoid whose slope was fitted {_INNER}."


def _decision(ranking: Ranking) -> Iterable[str]:
    def rule(entry: EntryRecord) -> str:
        threshold = entry.recipe.get("threshold")
        if isinstance(threshold, dict):
            return f"to reach a sensitivity of {threshold['sensitivity']}"
        return "to maximise balanced accuracy" if threshold else ""

    if who := _whose(ranking, lambda entry: entry.recipe.get("calibrate")):
        yield f"For {who}, probabilities were calibrated by Platt scaling {_INNER}."
    rules = _by_setting(ranking, rule)
    for aim, who in rules.items():
        yield f"For {who}, the decision threshold was chosen {aim} {_INNER}."
    if not rules or ranking.imported or not all(map(rule, _voice(ranking))):
        yield f"{'Otherwise, a' if rules else 'A'} probability above 0.5 was called positive."


def _scores(ranking: Ranking) -> Iterable[str]:
    averaged = ", and scores were averaged over repeats" if ranking.scores["repeats"].max() > 1 else ""
    yield f"A subject's probability was the mean over their recordings{averaged}."
    if most := most_recordings(ranking):
        yield (
            f"As one class had more recordings, that mean used at most {counted(most, 'recording')} of each subject, "
            "drawn at random in each repeat."
        )
    if not ranking.has_both_classes:
        yield f"With one class there is no AUC, so entries were ranked by {ranking.headline}."
    else:
        pair = "-".join(map(ranking.target.noun, (1, 0)))
        if ranking.design.pairs_within_folds:
            pairs = f"over {pair} pairs from the same test fold"
        elif ranking.design.pools_fits:
            pairs = "pooled over all fits, which biases it down"
        else:
            pairs = f"over all {pair} pairs"
        yield f"Entries were ranked by the area under the ROC curve (AUC), {pairs}."
    widened = (
        ", widened for the variance that training adds in cross-validation"
        if ranking.design.cross_validated
        else ""
    )
    yield f"Uncertainty is given as 95% score intervals that count subjects{widened}."


def _tests(ranking: Ranking) -> Iterable[str]:
    table = ranking.scores.loc[ranking.voice]
    if table["p_chance"].notna().any():
        against = "chance and against the covariates" if table["p_covariates"].notna().any() else "chance"
        yield f"Each AUC was tested against {against} (one-sided, at the 5% level), with Holm's correction."
    if table["p_best"].notna().sum() > 1:
        yield (
            "Paired tests against the leading entry were Bonferroni-corrected for all ordered pairs of "
            "entries."
        )
    if len(table) and ranking.others:
        yield (
            f"The corrections also counted {counted(len(ranking.others), 'other setting')} (of parameters, "
            "features, folds or seed) that the results folder recorded as tried on the same subjects."
        )
        if ranking.runs > 1:
            yield (
                f"As the settings were tried in {ranking.runs} separate runs, the p-values for beating a baseline "
                f"were further multiplied by {run_factor(ranking.runs)}."
            )
    if ranking.comparison.winner and (tried := len(table) + len(ranking.others)) > 1:
        yield (
            f"The leader's AUC was corrected for its selection among {tried} by a variant of bootstrap bias "
            "correction (Tsamardinos et al. 2018)."
        )
    if shuffles := [count for count in table["permutations"] if count]:
        yield (
            f"For {counted(len(shuffles), 'entry', 'entries')}, a permutation test refitted the first repeat "
            "on "
            f"{_range(shuffles, 'shuffle')} of the labels among subjects; its p-values are not corrected for "
            "the number of entries."
        )


def _software(ranking: Ranking) -> Iterable[str]:
    entries = [ranking.entries[name] for name in ranking.folds]
    found = grouped((version, software) for entry in entries for software, version in entry.versions.items())
    if used := [f"{software} {' or '.join(versions)}" for software, versions in found.items()]:
        yield f"The software {'included' if _has_unseen_work(ranking) else 'was'} {joined(used)}."
