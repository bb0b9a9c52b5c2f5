"""A recipe's entries: each choice of features with each choice of steps and each model."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from pdbench.data import Dataset
from pdbench.errors import InputError
from pdbench.fitting.baselines import covariates_step
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.fitting.views import Inputs
from pdbench.methods import registry
from pdbench.methods.counterparts import method_for
from pdbench.methods.space import Range
from pdbench.recipe.components import check_count, choices
from pdbench.recipe.document import Document, Place
from pdbench.recipe.extractors import own_columns
from pdbench.recipe.features import FeatureChoice, columns_of, feature_choices
from pdbench.recipe.schema import Claim, PipelineSection, Recipe, Sensitivity, Tune
from pdbench.recipe.tasks import TaskChoice, on_tasks, task_choices, tasks_title
from pdbench.stats import COVARIATES, MAJORITY
from pdbench.stats.roles import role_of_name
from pdbench.targets import TARGETS, Target

Expanded = list[tuple[Place, PipelineSection, Entry]]


def expander(recipe: Recipe, document: Document) -> Callable[[Target], Expanded]:
    """`expand` for the target that the data will have. A fault that no target would mend is raised at once."""
    by_name = cache(lambda name: expand(recipe, document, TARGETS[name]()))
    errors = []
    for name in TARGETS:
        try:
            by_name(name)
            break
        except InputError as error:
            errors.append(error)
    if len(errors) == len(TARGETS) and len(set(map(str, errors))) == 1:
        raise errors[0]
    return lambda target: by_name(target.name)


def expand(recipe: Recipe, document: Document, target: Target) -> Expanded:
    """Each choice of steps with each model, in the recipe's order, with the section that asks for it."""
    sections: list[tuple[Place, PipelineSection]] = [((), recipe)]
    sections += [(("pipelines", index), section) for index, section in enumerate(recipe.pipelines)]
    if recipe.steps and not recipe.models:
        raise document.error(
            ("steps",), "these steps have no models. Give each of the pipelines its own steps."
        )
    entries: Expanded = []
    for place, section in sections:
        for *steps, model in _combinations(section, place, document, len(entries), target):
            entry = _entry(steps, model, recipe, section, target)
            name = entry.name
            if role_of_name(name) == "covariates" or (
                name == MAJORITY and model.identity != Component.named("model", name, target).identity
            ):
                raise document.error(
                    (*place, "models"), f"{name!r} is the name of a baseline. Choose another."
                )
            if recipe.tune and recipe.tune.defaults and model.given is None and not entry.searches:
                raise document.error(
                    ("tune",),
                    f"tune has no ranges for your estimator {model.label}. Give them in place of its parameters, as in "
                    'SVC(C={"log": [0.01, 100]}). Or set tune={"defaults": False}, to search only the ranges '
                    "that you give.",
                )
            entry = replace(entry, role=role_of_name(name))
            combined = recipe.with_covariates if section.with_covariates is None else section.with_covariates
            if combined and entry.role == "candidate":
                entry = _combined(entry)
            entries.append((place, section, entry))
    return entries


def with_features(expanded: Expanded, recipe: Recipe, data: Dataset, document: Document) -> list[Entry]:
    """Each entry on each of its choices of features and tasks, once, and with a name of its own."""
    entries: dict[str, Entry] = {}
    default_columns = own_columns(recipe, data)

    @cache
    def inputs_at(place: Place) -> tuple[dict[FeatureChoice, tuple[str, ...]], list[TaskChoice], Place]:
        """A pipeline's choices, or else the recipe's, and where its features are written."""
        section = recipe.pipelines[int(place[1])] if place else recipe
        (features, at), (tasks, tasks_at) = (
            (getattr(recipe, key), (key,))
            if getattr(section, key) is None
            else (getattr(section, key), (*place, key))
            for key in ("features", "tasks")
        )
        chosen = feature_choices(features, data, at, document)
        columns = {sets: columns_of(sets, data) or default_columns for sets in chosen}
        return columns, task_choices(tasks, data, tasks_at, document), at

    for place, _, plain_entry in expanded:
        columns, choices_of_tasks, where = inputs_at(place)
        if plain_entry.role == "chance" or plain_entry.inputs == "recordings":
            columns = {(): () if plain_entry.role == "chance" else default_columns}
        suited = [
            entry
            for tasks, sets in itertools.product(choices_of_tasks, columns)
            if (
                entry := on_tasks(
                    replace(plain_entry, feature_sets=sets, features=columns[sets]), tasks, data
                )
            )
        ]
        if not suited:
            raise document.error(where, f"none of the chosen tasks has what {plain_entry.name} is to read.")
        for entry in suited:
            reads = "/".join(
                filter(None, (tasks_title(entry.named_tasks, data), "+".join(entry.feature_sets)))
            )
            name = f"{reads}: {entry.name}" if reads else entry.name
            entry = replace(entry, name=name)
            # Estimators passed from Python can differ in ways that their names do not show.
            for number in itertools.count(2):
                if entry.name not in entries or entries[entry.name].digest == entry.digest:
                    break
                entry = replace(entry, name=f"{name}#{number}")
            entries[entry.name] = entry
            check_count(len(entries), where, document)
    return list(entries.values())


def _entry(
    steps: list[Component], model: Component, recipe: Recipe, pipeline: PipelineSection, target: Target
) -> Entry:
    inputs: Inputs = model.inputs
    if inputs == "recordings":  # steps are for tables
        steps = []
    elif next((word for word in (model.summarize, pipeline.summarize) if word is not None), recipe.summarize):
        inputs = "summaries"
    components, tune = [*steps, model], recipe.tune or Tune(defaults=False)
    if tune.defaults and not model.tunes_itself:
        components = [
            _with_default_space(component, "model" if component is model else "step", target)
            for component in components
        ]
    threshold = (
        recipe.threshold.sensitivity if isinstance(recipe.threshold, Sensitivity) else recipe.threshold
    )
    name = "+".join(component.label for component in components)
    if inputs == "summaries":
        name = f"summarize+{name}"
    if recipe.calibrate:
        name += "+calibrated"
    if threshold is not None:
        name += "@balanced" if threshold == "balanced" else f"@sensitivity={threshold}"
    return Entry(
        name,
        tuple(components[:-1]),
        components[-1],
        threshold,
        recipe.calibrate,
        inputs,
        tune.trials,
        tune.timeout,
    )


def _combined(entry: Entry) -> Entry:
    """The entry with the covariates too. They join after the steps, or before a sampler, which makes new rows."""
    place = next((place for place, step in enumerate(entry.steps) if step.is_sampler), len(entry.steps))
    steps = (*entry.steps[:place], covariates_step(), *entry.steps[place:])
    return replace(entry, name=f"{COVARIATES}+{entry.name}", steps=steps, role="combined")


def _with_default_space(component: Component, kind: registry.Kind, target: Target) -> Component:
    """The component, searching the parameters of its default space that the recipe did not set."""
    if component.space or component.given is None:
        return component
    method = method_for(kind, component.name, target)
    written = {key: value for key, value in method.space.items() if key not in component.given}
    space = {key: span for key, value in written.items() if (span := Range.read(value))}
    if not space:
        return component
    label = f"tuned_{component.label}"
    return replace(component, label=label, space=space, given={**component.given, **written, "name": label})


def is_about(claim: Claim, entry: Entry) -> bool:
    """Whether the entry has the claim's steps and model, with the parameters that the claim gives."""
    wanted = [item for item in claim.steps if item != "none"] + [claim.model]
    return len(wanted) == len(entry.components) and all(map(_matches, wanted, entry.components))


def _matches(item: Any, component: Component) -> bool:
    name, given = next(iter(item.items()), ("", {})) if isinstance(item, dict) else (item, {})
    parameters = component.estimator.get_params()
    return (
        name == component.name
        and isinstance(given, dict)
        and all(parameters.get(key) == given[key] for key in given)
    )


def _combinations(
    pipeline: PipelineSection, place: Place, document: Document, before: int, target: Target
) -> list[list[Component]]:
    slots: list[list[Component | None]] = []
    for index, item in enumerate(pipeline.steps):
        slots.append(choices(item, "step", (*place, "steps", index), document, target))
        check_count(before + math.prod(map(len, slots)), (*place, "steps", index), document)
    slots.append([])
    for index, item in enumerate(pipeline.models):
        slots[-1] += choices(item, "model", (*place, "models", index), document, target)
        check_count(before + math.prod(map(len, slots)), (*place, "models", index), document)
    return [
        [component for component in combination if component] for combination in itertools.product(*slots)
    ]
