"""How the pipelines were fitted."""

from collections.abc import Iterable

from pdbench.errors import joined
from pdbench.output.sheet import capital
from pdbench.ranking.table import Ranking
from pdbench.report.sentences.wording import by_setting, fitted, has_unseen_work, span, whose
from pdbench.store.records import EntryRecord

_INNER = "on up to 5 inner subject folds of the training data"
_ENSEMBLE = "auto"


def imbalance(ranking: Ranking) -> Iterable[str]:
    def weighted(entry: EntryRecord) -> bool:
        given = {} if entry.model.user_code else entry.model.parameters
        return bool(given.get("class_weight")) or given.get("scale_pos_weight") not in (None, 1)

    samplers = sorted({step.name for entry in fitted(ranking) for step in entry.steps if step.sampler})
    if who := whose(ranking, lambda entry: any(step.sampler for step in entry.steps)):
        yield (
            f"For {who}, class imbalance was met by resampling the training rows ({', '.join(samplers)}); "
            "the rows that pdbench held out or tested on were never given to a sampler."
        )
    if not samplers:
        yield (
            "pdbench itself resampled no rows."
            if has_unseen_work(ranking)
            else "No pipeline had a resampling step."
        )
    if who := whose(ranking, weighted):
        yield f"The classes were weighted for {who}."


def tuning(ranking: Ranking) -> Iterable[str]:
    def budget(entry: EntryRecord) -> str:
        if not any(method.searched for method in (*entry.steps, entry.model)):
            return ""
        trials = span((fold.trials for fold in ranking.folds[entry.name]), "trial")
        timeout = (entry.recipe.get("tune") or {}).get("timeout")
        return trials + (f" under a limit of {timeout:g} s" if timeout else "")

    searches = by_setting(ranking, budget)
    for spent, who in searches.items():
        yield (
            f"For {who}, hyperparameters were searched within each training set by Optuna's TPE sampler, in "
            f"{spent}, by the {ranking.target.concordance_name} {_INNER}; "
            "the best candidate was then refitted on the whole training set."
        )
    used = [method for entry in fitted(ranking) for method in (*entry.steps, entry.model)]
    if ranges := [
        f"{method.name}.{name} in {searched}" for method in used for name, searched in method.searched.items()
    ]:
        yield f"The ranges were {joined(ranges)}."
    ensembles = whose(ranking, lambda entry: entry.model.name == _ENSEMBLE and not entry.model.user_code)
    if ensembles:
        yield (
            f"For {ensembles}, an ensemble of {'class-weighted ' if ranking.target.nouns else ''}classical models "
            f"was fitted, weighted and calibrated {_INNER}."
        )
    if has_unseen_work(ranking):
        yield f"pdbench itself searched no {'other ' if searches or ensembles else ''}parameters."
    elif searches or ensembles:
        yield "All other parameters were fixed by the recipe."
    else:
        yield "pdbench ran no hyperparameter search: each pipeline's parameters were fixed by its recipe."


def validation(ranking: Ranking) -> Iterable[str]:
    held_out = {
        name: [fold.validation_subjects for fold in ranking.folds[name] if fold.validation_subjects]
        for name in ranking.voice
    }
    if who := whose(ranking, lambda entry: held_out[entry.name]):
        count = span((count for counts in held_out.values() for count in counts), "subject")
        yield (
            f"For {who}, {count} held out of each training set before any step was fitted were made available "
            f"for early stopping{' or the fit of probabilities' if ranking.target.nouns else ''}."
        )
    if who := whose(
        ranking,
        lambda entry: (
            entry.model.name == "svm"
            and not (entry.model.user_code or entry.model.regressor or held_out[entry.name])
        ),
    ):
        link = "sigmoid" if len(ranking.target.nouns) == 2 else "softmax"
        yield f"For {who}, scores became probabilities through a {link} whose slope was fitted {_INNER}."


def decision(ranking: Ranking) -> Iterable[str]:
    def rule(entry: EntryRecord) -> str:
        threshold = entry.recipe.get("threshold")
        if isinstance(threshold, dict):
            return f"to reach a sensitivity of {threshold['sensitivity']}"
        return "to maximise balanced accuracy" if threshold else ""

    if who := whose(ranking, lambda entry: entry.recipe.get("calibrate")):
        yield f"For {who}, {ranking.target.calibration_method} {_INNER}."
    rules = by_setting(ranking, rule)
    for aim, who in rules.items():
        yield f"For {who}, the decision threshold was chosen {aim} {_INNER}."
    plain = ranking.target.plain_decision()
    if plain and (not rules or ranking.imported or not all(map(rule, fitted(ranking)))):
        yield f"Otherwise, {plain}." if rules else f"{capital(plain)}."
