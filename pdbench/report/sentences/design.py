"""What was studied: the data, the folds and the pipelines."""

from collections.abc import Iterable

from pdbench.errors import counted, joined, listed
from pdbench.ranking.table import Ranking
from pdbench.report.provenance import folds
from pdbench.report.sentences.wording import fitted, span, unseen, whose
from pdbench.report.standings import feature_set_sizes, imputation, unit
from pdbench.stats import TIME
from pdbench.stats.roles import CHANNEL, CHANNEL_UNDER_VOICE
from pdbench.store.records import DataRecord


def describe_data(ranking: Ranking) -> Iterable[str]:
    labels = joined(ranking.target.composition(ranking.cohort))
    subjects = f"{counted(len(ranking.cohort.label), unit(ranking))} ({labels})"
    if ranking.cohort.has_cases:
        subjects += f" from {counted(len(ranking.subjects), 'subject')}"
    for position, data in enumerate(ranking.datasets):
        whom = "subjects with the same ids and labels" if position else subjects
        subset = f", restricted to {data.subset}," if data.subset else ""
        yield (
            f"The {data.name} data{subset} held {counted(len(data.rows), 'recording')} of "
            f"{whom}, with {counted(len(data.features), 'feature')}."
        )
        if extraction := data.card.get("extraction"):
            yield extraction
    if missing := sum(data.missing for data in ranking.datasets):
        yield f"Missing feature values ({missing:,}) were {imputation(ranking)}."


def partition(ranking: Ranking) -> Iterable[str]:
    if not ranking.design.cross_validated:
        yield (
            "These data served only as an external test set: "
            f"{'pdbench fitted each of its pipelines' if ranking.imported else 'each pipeline was fitted'} once "
            f"({ranking.plan})."
        )
    elif ranking.design.pools_fits:
        yield (
            "We used leave-one-subject-out cross-validation, testing on all of one subject's recordings at "
            "a time."
        )
    elif ranking.design.fixed_folds:
        yield (
            f"For cross-validation, {ranking.plan.replace(' left out', ' was left out')}; all of a subject's "
            "recordings stayed with the site that made most of them. Any inner folds also left whole sites out, if "
            "three training sites could be scored by themselves."
        )
    else:
        count = span(folds(ranking).groupby("repeat")["fold"].nunique(), "fold")
        plans = [entry.recipe.get("cv") or {} for entry in ranking.entries.values()]
        if files := [str(plan["file"]) for plan in plans if plan.get("file")]:
            how = f"as given in {joined(files)}"
        else:
            seeds = (str(entry.recipe.get("seed", 0)) for entry in ranking.entries.values())
            strata = ranking.target.stratification(ranking.cohort, ranking.record.plan.folds)
            how = f"at random, {strata} (seed {joined(seeds)})"
        yield (
            f"For cross-validation, subjects were assigned to {count} {how}, with "
            f"{span(ranking.scores['repeats'], 'repeat')}; "
            "all of a subject's recordings stayed in one fold, and all pipelines "
            f"{'that pdbench fitted ' if ranking.imported else ''}shared the folds of each repeat."
        )
        if any(plan.get("folds") == "loso" and not plan.get("file") for plan in plans):
            yield (
                f"The folds were as small as they could be while each held {ranking.target.fold_needs}, so that one "
                "fit scored each pair, as in leave-pair-out cross-validation (Airola et al. 2011)."
            )
    if ranking.imported:
        yield "The steps and models that pdbench fitted were given only training subjects."
    elif whose(ranking, unseen):
        yield "pdbench gave every step and model only training subjects to fit on."
    else:
        yield "Every step and model was fitted on training subjects only."


def models(ranking: Ranking) -> Iterable[str]:
    sizes = feature_set_sizes(ranking)
    if entries := fitted(ranking):
        names = joined(sorted({entry.model.name for entry in entries}))
        yield (
            f"We {'fitted' if ranking.imported else 'scored'} {counted(len(entries), 'pipeline')} (a pipeline "
            f"is one choice of {'features, ' if sizes else ''}steps and a model), using {names}."
        )
    if regressors := {entry.model.name: entry.model.regressor for entry in entries if entry.model.regressor}:
        classes = (f"{regressor} for {name}" for name, regressor in sorted(regressors.items()))
        yield f"The {'regressors were' if len(regressors) > 1 else 'regressor was'} {joined(classes)}."
    if sizes:
        choices = (f"{name} ({counted(size, 'feature')})" for name, size in sizes.items())
        yield f"The features were {joined(choices)}."
    if steps := sorted({step.name for entry in entries for step in entry.steps if not step.sampler}):
        yield f"Preprocessing used the {'steps' if len(steps) > 1 else 'step'} named {joined(steps)}."
    if who := whose(ranking, lambda entry: entry.recipe.get("summarize")):
        yield (
            f"For {who}, a {unit(ranking)}'s recordings were first reduced to each feature's mean and standard "
            "deviation."
        )
    scored = [ranking.target.constant for _ in ranking.with_role("chance")]
    for name in ranking.with_role("covariates"):
        scored.append(_baseline(ranking.stored[name][1].name, ranking.member(name).data))
    if scored:
        yield f"The {'baselines were' if len(scored) > 1 else 'baseline was'} {joined(scored)}."
    if left_out := sorted(ranking.entries.keys() - ranking.folds.keys()):
        yield f"Not ranked, having failed or not finished: {listed(left_out)}."
    if partial := sorted(name for name in ranking.folds if ranking.entries[name].error):
        yield f"Scored on their complete repeats only, as other fits failed: {listed(partial)}."


def _baseline(name: str, data: DataRecord) -> str:
    baselines = {
        TIME: f"a model of time alone ({data.time}, less each subject's mean)",
        CHANNEL: "a model of the recording channel (the level, bandwidth and spectrum of the pauses)",
        CHANNEL_UNDER_VOICE: "a model of the recording channel (level, bandwidth and noise floor, which were measured "
        "under the voice for lack of pauses and so could reflect the voice too)",
    }
    task, _, kind = name.rpartition(": ")
    if kind in baselines:
        return baselines[kind] + (f" in the task {task}" if task else "")
    return f"a model of the covariates alone ({listed(data.covariates)})"


def tasks(ranking: Ranking) -> Iterable[str]:
    if who := whose(ranking, lambda entry: len(entry.tasks) > 1):
        names = joined(sorted(task for entry in fitted(ranking) for task in entry.tasks))
        yield (
            f"For {who}, each task ({names}) had its own fit, and a {unit(ranking)}'s prediction was the mean over "
            "the tasks that were recorded."
        )
    if who := whose(ranking, lambda entry: len(entry.tasks) == 1 and len(ranking.datasets[0].tasks) > 1):
        yield f"For {who}, only one task's recordings were used."
    for data in ranking.datasets:
        if any(count < len(data.cohort.label) for count in data.tasks.values()) and whose(
            ranking, lambda entry: entry.tasks
        ):
            done = joined(f"{task} by {count}" for task, count in data.tasks.items())
            yield (
                f"The tasks were not recorded for every {unit(ranking)} ({done}); one with none of a pipeline's "
                "tasks got the mean prediction for the training data."
            )
        if data.evened:
            yield (
                f"Because the share who did a task depended on the label, {counted(data.evened, 'recording')} drawn at "
                "random were left out to make the shares equal."
            )


def user_code(ranking: Ranking) -> Iterable[str]:
    if who := whose(ranking, unseen):
        names = joined(sorted(name for entry in fitted(ranking) for name in unseen(entry)))
        yield (
            f"For {who}, the user supplied code ({names}), and pdbench did not see what it does inside, such as "
            "preprocessing, resampling, weighting, a search of parameters, or the use of other data; this "
            "paragraph describes only what pdbench did."
        )


def imported(ranking: Ranking) -> Iterable[str]:
    """pdbench saw nothing of how these were made, so it says only what it checked."""
    if not (names := sorted(ranking.imported)):
        return
    yield (
        f"The predictions of {joined(names)} were made outside pdbench. pdbench checked that they cover every subject "
        "and are valid numbers. It did not see their features, training or tuning, and cannot confirm that test "
        "subjects were kept out of those; the authors must describe them."
    )
    records = {name: record for name in names if (record := ranking.entries[name].imported)}
    if ranking.design.cross_validated:
        if stated := [name for name, record in records.items() if record.folds_checked]:
            yield f"The test folds stated for {joined(stated)} were those of this study."
        if unstated := [name for name in names if name not in stated]:
            yield f"No test folds were stated for {joined(unstated)}; those of this study were assumed."
