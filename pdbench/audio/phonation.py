"""The voiced part of a recording: how long it lasts, and whether it is one vowel or running speech."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pdbench.audio import limits
from pdbench.audio.decoding import resampled

RATE = 8_000
"""Every recording has this band, so the limits hold at any sample rate."""
FRAMES_PER_SECOND = 100
_WINDOW = 320
_BAND_EDGES_HZ = np.array([200, 500, 800, 1100, 1500, 2000, 2600, 3400])
_SMOOTHED_FRAMES = 5
# About a syllable apart. A tremor of 4 to 7 Hz is nearly back where it began after one of the two.
_LAGS = (15, 22)
_FEWEST_PAIRS = 10


def is_loud(level: np.ndarray, frame_seconds: float) -> np.ndarray:
    """Per frame. The reference is the level that is reached for 0.15 s, which no click or long silence moves."""
    reference = np.sort(level)[-round(0.15 / frame_seconds) :][0]
    return level >= limits.LOUD * reference


class Phonation:
    """The frames that are voiced and loud. A hum or a voice in the background is voiced too, but quiet."""

    def __init__(self, samples: np.ndarray, rate: int, times: np.ndarray, voiced: np.ndarray) -> None:
        """`voiced` says for each of `times` whether a pitch was found. It is true for some."""
        hop = RATE // FRAMES_PER_SECOND
        frames = sliding_window_view(resampled(samples - samples.mean(), rate, RATE), _WINDOW)[::hop]
        centres = (np.arange(len(frames)) * hop + _WINDOW / 2) / RATE
        positions = np.flatnonzero(np.interp(centres, times, voiced) == 1)
        power = np.abs(np.fft.rfft(frames[positions] * np.hanning(_WINDOW))) ** 2
        loud = is_loud(np.sqrt(power.sum(axis=1)), 1 / FRAMES_PER_SECOND)
        self._positions = positions[loud]
        self._bands = np.add.reduceat(power[loud], _BAND_EDGES_HZ * _WINDOW // RATE, axis=1)[:, :-1]

    def seconds(self) -> float:
        """How long the voice lasts. Its short breaks count, so that they do not shorten a disordered vowel."""
        steps = np.diff(self._positions)
        steps[steps > limits.BREAK_SECONDS * FRAMES_PER_SECOND] = 1
        return float(1 + steps.sum()) / FRAMES_PER_SECOND

    def held_share(self) -> float:
        """The share of the frames that lie in unbroken stretches of a second or more."""
        stretches = np.bincount(np.cumsum(np.diff(self._positions, prepend=self._positions[0]) > 1))
        return float(stretches[stretches >= FRAMES_PER_SECOND].sum() / stretches.sum())

    def change_db(self) -> float:
        """How far the spectrum's shape usually moves within a syllable's time; 0 if there is too little to tell.

        Breaks, noise and changes of pitch or loudness leave that shape alone. Moving the tongue and lips does not.
        """
        lags = [lag for lag in _LAGS if len(self._bands) - _SMOOTHED_FRAMES >= lag + _FEWEST_PAIRS]
        if not lags:
            return 0.0
        shape = 10 * np.log10(self._bands / self._bands.sum(axis=1, keepdims=True) + 1e-4)
        shape -= shape.mean(axis=1, keepdims=True)
        shape = sliding_window_view(shape, _SMOOTHED_FRAMES, axis=0).mean(axis=2)
        moved = (np.sqrt(((shape[lag:] - shape[:-lag]) ** 2).mean(axis=1)) for lag in lags)
        return float(min(map(np.median, moved)))

    def is_speech(self) -> bool:
        """Whether the voice both stops often and keeps changing its sound. A disordered vowel may do either."""
        return self.held_share() < limits.HELD_SHARE and self.change_db() > limits.SPEECH_CHANGE_DB
