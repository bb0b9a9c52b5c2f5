"""A recording made ready to measure. It is decoded once, and every extractor gets the same one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np

from pdbench.audio import limits
from pdbench.audio.decoding import Sound, resampled
from pdbench.errors import InputError

MEASURED_RATE = 44_100
"""Higher rates add nothing to a voice, and a model trained at this one accepts both usual rates."""
_QUIET = 10 ** (-40 / 20)
Result = TypeVar("Result")


@dataclass(frozen=True)
class AudioSettings:
    """The settings that all extractors share."""

    sample_rate: int
    pitch_floor: float = 75.0
    pitch_ceiling: float = 600.0

    def __post_init__(self) -> None:
        if not limits.LOWEST_RATE <= self.sample_rate <= MEASURED_RATE:
            raise InputError(
                f"the sample rate must be from {limits.LOWEST_RATE} to {MEASURED_RATE} Hz, not {self.sample_rate}."
            )
        if not (30 <= self.pitch_floor <= self.pitch_ceiling / 1.5 and self.pitch_ceiling <= 1500):
            raise InputError(
                f"the pitch range {self.pitch_floor:g} to {self.pitch_ceiling:g} Hz must lie within 30 to 1500 Hz, "
                "with a ceiling of at least 1.5 times the floor."
            )


class Take:
    """One recording at the rate that all are measured at. Raises InputError if it is silent or too short.

    Attributes
    ----------
    samples : numpy.ndarray
        Mono, scaled to a peak of 1. An offset stays, as it does in Praat. Do not change them.
    rate : int
        Their sample rate, in Hz.
    peak : float
        `samples * peak` has the level of the file, where full scale is 1.
    pitch_floor, pitch_ceiling : float
        Where to look for the pitch, in Hz.
    sound : Sound
        The file as it was decoded, at its own rate.
    """

    def __init__(self, sound: Sound, settings: AudioSettings) -> None:
        self.sound, self.rate = sound, settings.sample_rate
        self.pitch_floor, self.pitch_ceiling = settings.pitch_floor, settings.pitch_ceiling
        self._shared: dict[Callable[..., Any], Any] = {}
        if sound.rate < self.rate:
            raise InputError(
                f"sampled too low: at {sound.rate} Hz it lacks part of the band that is measured at "
                f"{self.rate} Hz. Record at that rate or above, or measure all at the lower one."
            )
        _check_length(sound.seconds)
        offset = sound.samples.mean()
        samples = resampled(sound.samples - offset, sound.rate, self.rate)
        self.peak = float(np.abs(samples).max())
        if self.peak < limits.SILENT_PEAK:
            raise InputError("silent: it holds no sound. Check the microphone, and record it again.")
        self.samples = (samples + offset) / self.peak
        _check_length(len(trimmed(self.samples, self.rate)) / self.rate)

    def at(self, rate: int) -> np.ndarray:
        """The samples at another rate, without their offset."""
        return resampled(self.samples - self.samples.mean(), self.rate, rate)

    def as_recorded(self, rate: int, normalize: bool = False) -> np.ndarray:
        """The samples at another rate and at the file's level. With `normalize`, at a peak of half of full scale."""
        return self.at(rate) / 2 if normalize else resampled(self.samples * self.peak, self.rate, rate)

    def shared(self, analyse: Callable[[Self], Result]) -> Result:
        """`analyse(self)`, computed once for all the extractors that ask for it."""
        if analyse not in self._shared:
            self._shared[analyse] = analyse(self)
        return self._shared[analyse]


def trimmed(samples: np.ndarray, rate: int) -> np.ndarray:
    """Without the ends in which the level of every 10 ms is 40 dB or more below the peak."""
    size = rate // 100
    level = samples[: len(samples) // size * size].reshape(-1, size).std(axis=1)
    loud = np.flatnonzero(level > _QUIET * np.abs(samples - samples.mean()).max())
    return samples[loud[0] * size : (loud[-1] + 1) * size] if len(loud) else samples[:0]


def _check_length(seconds: float) -> None:
    if seconds < limits.SHORTEST_SECONDS:
        raise InputError(
            f"too short: it has {seconds:.2f} s of sound, and {limits.SHORTEST_SECONDS:g} s is the least. "
            "Record a longer take."
        )
