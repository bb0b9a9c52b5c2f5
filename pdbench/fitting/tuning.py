"""Searching an entry's parameters with Optuna, on inner subject folds of one training fold."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import clone

from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.fitting.pipeline import Choice
from pdbench.fitting.training_fold import Fit, TrainingFold
from pdbench.methods.estimator import portion
from pdbench.stats.means import counted_means

if TYPE_CHECKING:
    from optuna import Trial

# A small inner fold has few possible AUCs. The loss breaks their ties, and hardly more.
LOSS_WEIGHT = 0.01


def search(entry: Entry, training: TrainingFold, fit: Fit) -> tuple[Entry, Choice]:
    """The entry with the parameters of the best inner AUC by subject. Each trial refits the whole pipeline."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        direction="maximize",
        sampler=optuna.samplers.TPESampler(seed=training.seed),
        # One inner fold is too few subjects to give up on.
        pruner=optuna.pruners.MedianPruner(n_warmup_steps=1),
    )
    components = dict(zip(_prefixes(entry), entry.components, strict=True))
    study.enqueue_trial(_defaults(components))
    errors: list[Exception] = []

    def objective(trial: "Trial") -> float:
        candidate, scores = _with(entry, components, _suggest(trial, components)), []
        for step, (inner, held_out) in enumerate(zip(training.inner, training.inner_masks, strict=True)):
            data, total = training.data.take(held_out), entry.trials * len(training.inner)
            try:
                with portion(trial.number * len(training.inner) + step, total):
                    prediction = fit(candidate, [inner])[0].prediction(data)
            except (ValueError, ArithmeticError) as error:  # a part of the space that does not suit this data
                errors.append(error)
                raise optuna.TrialPruned from None
            by_case = counted_means(data.cohort.case, prediction, entry.most_recordings)
            # Tied scores can leave an inner fold without a pair.
            concordance = np.nan_to_num(data.target.concordance(data.cohort, by_case), nan=0.5)
            scores.append((concordance, data.target.loss(data.cohort.label, by_case)))
            auc, loss = np.mean(scores, axis=0)
            trial.report(value := auc - LOSS_WEIGHT * loss, step)
            if trial.should_prune():
                raise optuna.TrialPruned
        trial.set_user_attr("auc", float(auc))
        return value

    study.optimize(objective, n_trials=entry.trials, timeout=entry.timeout)
    if not any(trial.state == optuna.trial.TrialState.COMPLETE for trial in study.trials):
        raise errors[0]
    chosen = _suggest(optuna.trial.FixedTrial(study.best_params), components)
    return _with(entry, components, chosen), Choice(
        chosen, study.best_trial.user_attrs["auc"], len(study.trials)
    )


def _prefixes(entry: Entry) -> list[str]:
    """What each component's parameters are listed under: its name, with its place if another has it too."""
    names = [component.name for component in entry.components]
    return [name if names.count(name) == 1 else f"{name}{place + 1}" for place, name in enumerate(names)]


def _suggest(trial: Any, components: Mapping[str, Component]) -> dict[str, Any]:
    chosen = {}
    for prefix, component in components.items():
        for name, span in component.space.items():
            key = f"{prefix}.{name}"
            if span.kind == "choice":  # by position, since Optuna takes only plain values
                chosen[key] = span.values[trial.suggest_categorical(key, range(len(span.values)))]
            elif span.kind == "int":
                chosen[key] = trial.suggest_int(key, *span.values)
            else:
                chosen[key] = trial.suggest_float(key, *span.values, log=span.kind == "log")
    return chosen


def _defaults(components: Mapping[str, Component]) -> dict[str, Any]:
    """The first trial: each parameter's default, where its range holds that."""
    first = {}
    for prefix, component in components.items():
        for name, span in component.space.items():
            if span.holds(default := component.estimator.get_params()[name]):
                first[f"{prefix}.{name}"] = span.values.index(default) if span.kind == "choice" else default
    return first


def _with(entry: Entry, components: Mapping[str, Component], chosen: Mapping[str, Any]) -> Entry:
    updated = []
    for prefix, component in components.items():
        values = {name: chosen[f"{prefix}.{name}"] for name in component.space}
        updated.append(
            replace(component, estimator=clone(component.estimator).set_params(**values), space={})
            if values
            else component
        )
    return replace(entry, steps=tuple(updated[:-1]), model=updated[-1])
