"""Measuring one recording with every extractor that suits its task."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache as once
from pathlib import Path
from typing import Any

import numpy as np

from pdbench.audio import cache, limits
from pdbench.audio.choice import Choice
from pdbench.audio.decoding import Recording, content_of, decode
from pdbench.audio.extraction import Extraction
from pdbench.audio.take import Take
from pdbench.audio.tasks import KINDS
from pdbench.errors import InputError


@dataclass(frozen=True, eq=False)
class Measured:
    sample_rate: int
    """The file's rate, before any resampling."""
    codec: str
    seconds: float
    voiced_seconds: float
    clipped_share: float
    columns: tuple[str, ...]
    values: np.ndarray
    plots: np.ndarray | None

    @property
    def measures(self) -> dict[str, float]:
        return dict(zip(self.columns, self.values.tolist(), strict=True))


class Measurer:
    """It decodes a recording once, or not at all if the cache holds all that is wanted."""

    def __init__(self, extraction: Extraction, cache_folder: Path | None = None) -> None:
        self.extraction, self._folder = extraction, cache_folder and cache_folder.absolute()
        self._keys = _cache_keys(extraction) if cache_folder else {}

    def measure(
        self, recording: Recording, task: str, max_seconds: float = limits.LONGEST_SECONDS
    ) -> Measured:
        """Raises InputError, with a message that begins with the cause, if the recording is not usable."""
        content, kind = content_of(recording), self.extraction.kinds[task]
        file = self._folder and cache.path_for(self._folder, content)
        kept = cache.read(file) if file else {}
        count, take = len(kept), once(lambda: Take(decode(content, max_seconds), self.extraction))
        measures: dict[str, float] = {}
        plots = None
        try:
            if (check := self._keys.get(kind, kind)) not in kept:
                sound = take().sound
                kept[check] = [sound.rate, sound.codec, round(sound.seconds, 4), *KINDS[kind].check(take())]
            for choice in self.extraction.suited_to(task):
                key = self._keys.get(choice.column(""), choice.column(""))
                values = kept[key] if key in kept else choice.extractor.extract(take())
                if (
                    isinstance(values, np.ndarray) and values.ndim == 3
                ):  # too large to keep, and quick to make
                    plots = values
                    continue
                if key not in kept:
                    kept[key] = _numbers(values, choice)
                measures |= {choice.column(name): value for name, value in kept[key].items()}
        finally:
            if file and len(kept) > count:  # also what was done before an extractor failed
                cache.write(file, kept)
        rate, codec, seconds, voiced, clipped = kept[check]
        return Measured(
            rate, codec, seconds, voiced, clipped, tuple(measures), np.array([*measures.values()]), plots
        )


def _cache_keys(extraction: Extraction) -> dict[str, str]:
    """By kind of task for its check, and by the start of its columns for an extractor."""
    shared = [extraction.sample_rate, float(extraction.pitch_floor), float(extraction.pitch_ceiling)]
    keys = {
        kind: cache.key(KINDS[kind].check, shared, ["praat-parselmouth"])
        for kind in extraction.kinds.values()
    }
    for choice in extraction.choices:
        extractor = choice.extractor
        settings = [shared, extractor.version, extractor.settings()]
        keys[choice.column("")] = cache.key(type(extractor), settings, extractor.libraries)
    return keys


def _numbers(values: Any, choice: Choice) -> dict[str, float]:
    try:
        # Digits past these are rounding noise, and a table of them reads back exactly.
        numbers = {str(name): float(f"{value:.9g}") for name, value in values.items()}
    except (AttributeError, TypeError, ValueError):
        numbers = {}
    if not numbers or not isinstance(values, Mapping):
        raise InputError(f"crashed: the extractor {choice.name!r} must return a dict of names and numbers.")
    return {name: value if np.isfinite(value) else np.nan for name, value in numbers.items()}
