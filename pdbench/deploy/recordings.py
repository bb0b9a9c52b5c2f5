"""Audio to predict from, measured exactly as the training recordings were."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from pdbench.audio import Extractor, analysis
from pdbench.audio.decoding import Recording, content_of, decode
from pdbench.audio.limits import LONGEST_SECONDS
from pdbench.data import DatasetCard
from pdbench.data.folder import open_folder, open_public
from pdbench.data.loading import request
from pdbench.deploy import tables
from pdbench.deploy.card import ModelCard
from pdbench.deploy.model_input import ModelInput
from pdbench.errors import InputError


def read(recording: Recording, card: ModelCard, max_seconds: float = LONGEST_SECONDS) -> ModelInput:
    """One recording, as a file or as its bytes."""
    extractor = Extractor.of(card.require_audio())
    sound = decode(content_of(recording), max_seconds)
    vowel = analysis.vowel_of(sound, extractor)
    if cause := card.too_short(vowel.voiced_seconds, sound.seconds):
        raise InputError(cause)
    # A model that reads the plots needs the measures too, to tell a recording unlike any it was trained on.
    measures = analysis.measures_of(vowel, extractor)
    return ModelInput(
        np.array([[measures[name] for name in card.names]]),
        plots=[analysis.plots_of(vowel.samples, extractor)] if card.reads == "recordings" else None,
        files=None if isinstance(recording, bytes) else [Path(recording).name],
    )


def read_folder(folder: Any, card: ModelCard, settings: Mapping[str, Any]) -> ModelInput:
    """Every recording in and below a folder. A `manifest` or a `pattern` may give their subjects."""
    fixed = asdict(Extractor.of(card.require_audio()))
    if clash := [name for name, value in fixed.items() if settings.get(name, value) != value]:
        raise InputError(
            f"this model measures with `{clash[0]}` at {fixed[clash[0]]}. Leave the setting out."
        )
    tables.refuse_where(settings)
    asked = request(folder, {**settings, **fixed})
    given, source = asked.given, asked.source
    opened = (
        open_public(given, source, asked.frames)
        if isinstance(given, DatasetCard)
        else open_folder(Path(str(given)), source, asked.frames)
    )
    table = opened.measure(plots=card.reads == "recordings", length_check=card.too_short)
    return replace(tables.from_table(table, source, card), skipped=dict(sorted(opened.failed.items())))
