"""The pipelines that `auto` adds for a dataset's tasks and for the extractors that are installed."""

from collections.abc import Mapping
from typing import Any

from pdbench.audio.choice import Choice
from pdbench.audio.extraction import extractors_in
from pdbench.audio.tasks import KINDS
from pdbench.data import Dataset
from pdbench.errors import InputError
from pdbench.recipe.features import ALL
from pdbench.runtime.messages import say

BASELINE_EXTRACTORS = ("egemaps", "embedding")
MOST_TASKS = 12
"""With more, only their combination is scored: every further entry makes all tests stricter."""


def all_tasks(data: Dataset) -> dict[str, Any]:
    """The recipe's key that combines the tasks, where that is not the default."""
    return {"tasks": ALL} if data.pools_tasks and len(data.task_names) > 1 else {}


def input_pipelines(data: Dataset, settings: Mapping[str, Any]) -> list[dict[str, Any]]:
    """`auto` on each task alone, and a linear model on each further extractor, for each task and for all."""
    alone = list(data.task_names) if 1 < len(data.task_names) <= MOST_TASKS else []
    pipelines: list[dict[str, Any]] = [{"tasks": {"one_of": alone}, "models": ["auto"]}] if alone else []
    if extractors := _further_extractors(data, settings):
        tasks = {"tasks": {"one_of": [*alone, ALL]}} if alone else {}
        linear = {"steps": ["standard"], "models": [data.target.linear_model]}
        pipelines.append({"features": {"one_of": extractors}, **tasks, **linear})
    return pipelines


def _further_extractors(data: Dataset, settings: Mapping[str, Any]) -> list[str]:
    if not data.extraction:
        return []
    if data.quality.empty or settings.get("features"):  # a table, or the user has chosen
        usual = {kind.extractor for kind in KINDS.values()}
        labels = [label for label in extractors_in(data.extraction) if label in data.feature_sets]
        return [label for label in labels if label not in usual and len(labels) > 1]
    installed = []
    for name in BASELINE_EXTRACTORS:
        try:
            Choice.of(name).ready()
            installed.append(name)
        except InputError as error:
            say(f"Not compared: {error}")
    return installed
