"""Recurrence plots, which are pictures and not columns."""

import numpy as np

from pdbench.audio import recurrence
from pdbench.audio.extractor import Extractor
from pdbench.audio.take import Take
from pdbench.errors import InputError
from pdbench.methods.registry import register_extractor


@register_extractor("recurrence")
class Recurrence(Extractor):
    """A 20 × 20 recurrence plot of every 10 ms of a vowel. `cnn_rnn` reads them; they are not columns."""

    tasks = ("vowel",)
    extra = "audio"

    def extract(self, take: Take) -> np.ndarray:  # type: ignore[override]
        frames = recurrence.frames(take.at(recurrence.RATE))
        if not len(frames):
            raise InputError("too short: nearly all of its sound lies above 8 kHz. Record a sustained vowel.")
        return recurrence.recurrence_plots(frames)

    def method(self) -> str:
        return "recurrence plots of every 10 ms"
