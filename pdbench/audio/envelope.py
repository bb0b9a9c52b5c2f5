"""A sound's power over time, its peaks, and its runs of frames."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

RATE = 8_000
"""Every recording has this band, so what is measured in it holds at any sample rate."""
STEP = 0.005
"""Seconds between frames. Frame `i` is centred on `i * STEP`."""


def band_power(samples: np.ndarray, low_hz: float, high_hz: float, seconds: float) -> np.ndarray:
    """Per frame: the mean square of samples at `RATE` within a band, under a Hann window of that length."""
    size = 1 << (len(samples) + RATE // 10).bit_length()
    hertz = np.maximum(np.fft.rfftfreq(size, 1 / RATE), 1)
    # Butterworth's gains, with no change of phase. A sharper edge would ring into the pauses.
    gain = ((1 + (low_hz / hertz) ** 8) * (1 + (hertz / high_hz) ** 16)) ** -0.5
    squares = np.fft.irfft(np.fft.rfft(samples, size) * gain, size)[: len(samples)] ** 2
    half = round(seconds * RATE / 2)
    window = np.hanning(2 * half + 1)
    frames = sliding_window_view(np.pad(squares, half), len(window))[:: round(STEP * RATE)]
    return np.einsum("ij,j->i", frames, window / window.sum())


def decibels(power: np.ndarray | float) -> np.ndarray:
    """Digital silence gives −120."""
    return 10 * np.log10(np.maximum(power, 1e-12))


def runs(mask: np.ndarray) -> np.ndarray:
    """A row for each run of true frames: its first, and the one after its last.

    >>> runs(np.array([True, True, False, True])).tolist()
    [[0, 2], [3, 4]]
    """
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def peaks(level: np.ndarray, dip: float) -> np.ndarray:
    """The frames of the maxima that have a dip of at least this much on both sides. The ends count as dips.

    >>> peaks(np.array([0, 5, 4, 6, 1, 4]), dip=2).tolist()
    [3, 5]
    """
    found, top, highest, lowest, rising = [], 0, -np.inf, -np.inf, True
    for frame, value in enumerate([*level.tolist(), -np.inf]):
        if rising and value > highest:
            top, highest = frame, value
        elif rising and value <= highest - dip:
            found.append(top)
            lowest, rising = value, False
        elif not rising and value >= lowest + dip:
            top, highest, rising = frame, value, True
        else:
            lowest = min(lowest, value)
    return np.array(found, dtype=int)
