"""Audio to predict from, measured exactly as the training recordings were."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pdbench.audio.choice import RECURRENCE, Choice
from pdbench.audio.decoding import Recording
from pdbench.audio.extraction import ONE_TASK, Extraction, settings_in
from pdbench.audio.limits import LONGEST_SECONDS
from pdbench.audio.measurer import Measurer
from pdbench.data import DatasetCard
from pdbench.data.folder import open_folder, open_public
from pdbench.data.request import request
from pdbench.deploy import covariates, tables
from pdbench.deploy.card import ModelCard
from pdbench.deploy.model_input import ModelInput, check_values
from pdbench.deploy.tasks import task_named, task_setting
from pdbench.errors import InputError


def read(
    recording: Recording,
    card: ModelCard,
    given: pd.DataFrame,
    max_seconds: float = LONGEST_SECONDS,
    task: str | None = None,
) -> ModelInput:
    """One recording, as a file or as its bytes. `given` holds the covariates that came with it."""
    extraction, task = Extraction.of(card.require_audio()), task_named(task, card)
    # A model that reads the plots needs the measures too, to tell a recording unlike any it was trained on.
    if card.reads == "recordings":
        extraction = replace(extraction, choices=(*extraction.choices, Choice.of(RECURRENCE)))
    measured = Measurer(extraction).measure(recording, task or ONE_TASK, max_seconds)
    if cause := card.too_short(measured.voiced_seconds, measured.seconds, task):
        raise InputError(cause)
    measures, tasks = measured.measures, None if task is None else np.array([task], object)
    X = np.array([[measures.get(name, np.nan) for name in card.names]])
    check_values(X, card, lambda _, column: f"the measure {card.names[column]!r}", tasks)
    return ModelInput(
        X,
        plots=None if measured.plots is None else [measured.plots],
        files=None if isinstance(recording, bytes) else [Path(recording).name],
        covariates=covariates.with_file(given, measured, card),
        tasks=tasks,
    )


def read_folder(folder: Any, card: ModelCard, settings: Mapping[str, Any]) -> ModelInput:
    """Every recording in and below a folder. A `manifest` or a `pattern` may give their subjects."""
    fixed = asdict(settings_in(card.require_audio()))
    if clash := [name for name, value in fixed.items() if settings.get(name, value) != value]:
        raise InputError(
            f"this model measures with `{clash[0]}` at {fixed[clash[0]]}. Leave the setting out."
        )
    for name in filter(settings.get, ("features", "task_kinds")):
        raise InputError(f"this model measures as it was trained to. Leave `{name}` out.")
    tables.refuse_where(settings)
    asked = request(folder, {**settings, **fixed})
    given, source = asked.given, asked.source
    opened = (
        open_public(given, source, asked.frames)
        if isinstance(given, DatasetCard)
        else open_folder(Path(str(given)), source, asked.frames)
    )
    opened.source = source.model_copy(update={"task": task_setting(opened.listing(), source, card)})
    table = opened.measure(
        plots=card.reads == "recordings", like=card.extraction, length_check=card.too_short
    )
    return replace(tables.from_table(table, source, card), skipped=dict(sorted(opened.failed.items())))
