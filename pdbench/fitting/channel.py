"""The baseline that hears a recording's channel and not its speaker."""

from dataclasses import replace

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer

from pdbench.audio.extractors.channel import OF_PAUSES
from pdbench.data import Dataset
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.stats.roles import CHANNEL, CHANNEL_UNDER_VOICE
from pdbench.targets import Target

WITH_PAUSES = 0.9


def channel_baselines(entries: list[Entry], data: Dataset) -> list[Entry]:
    """One baseline; or one for each task that the entries use, and one for those together."""
    assert data.channel is not None
    used = {task.name: task for entry in entries for task in entry.tasks}
    if not used:
        return [_baseline(data.channel, data.target)]
    choices: list[tuple[str, ...]] = [(name,) for name in sorted(used)] if len(data.task_names) > 1 else []
    if len(choices) != 1:
        choices.append(tuple(sorted(used)))
    baselines = []
    for names in choices:
        baseline = _baseline(data.channel[np.isin(np.asarray(data.tasks), names)], data.target)
        title = f"{names[0]}: " if len(names) == 1 < len(data.task_names) else ""
        tasks = tuple(used[name]._replace(features=data.features_of(name)) for name in names)
        baselines.append(replace(baseline, name=title + baseline.name, tasks=tasks))
    return baselines


def _baseline(channel: np.ndarray, target: Target) -> Entry:
    """From the pauses alone, if nearly all recordings have some. Otherwise also from what lies under the voice."""
    has_pauses = np.mean(~np.isnan(channel[:, 0])) >= WITH_PAUSES
    columns = list(range(len(OF_PAUSES) if has_pauses else channel.shape[1]))
    # That a recording has no pause is itself a fact about how it was made.
    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    chosen = Component("impute", "impute", ColumnTransformer([("channel", imputer, columns)]))
    steps, model = (
        (chosen, Component.named("step", "standard")),
        Component.named("model", target.linear_model),
    )
    return Entry(
        CHANNEL if has_pauses else CHANNEL_UNDER_VOICE, steps, model, inputs="channel", role="covariates"
    )
