"""Whether a sound's peaks were cut off, at any level and whatever was done to the file afterwards."""

import numpy as np

from pdbench.audio import limits
from pdbench.audio.phonation import is_loud
from pdbench.audio.take import Take
from pdbench.errors import InputError

FRAME_SECONDS = 0.03
MOST_FRAMES = 300
"""Of a longer recording this many are examined, evenly spaced."""


def checked_clipping(take: Take) -> float:
    """The take's `clipped_share`. Raises InputError if that is too high."""
    # At the file's own rate, since resampling blurs the cut.
    if (share := clipped_share(take.sound.samples, take.sound.rate)) > limits.CLIPPED_SHARE:
        raise InputError(
            f"clipped: the peaks are cut off in {share:.0%} of the voice, which changes its measures. "
            "Record it again with a lower input level, or further from the microphone."
        )
    return share


def clipped_share(samples: np.ndarray, rate: int) -> float:
    """The share of the loud frames that are clipped."""
    size = round(FRAME_SECONDS * rate)
    samples = samples - samples.mean()
    level = samples[: len(samples) // size * size].reshape(-1, size).std(axis=1)
    loud = np.flatnonzero(is_loud(level, FRAME_SECONDS))
    if len(loud) > MOST_FRAMES:
        loud = loud[np.linspace(0, len(loud) - 1, MOST_FRAMES).astype(int)]
    # Each frame with its two neighbours, which keep the edges of the transform away from it.
    wide = samples.take(loud[:, None] * size + np.arange(-size, 2 * size), mode="clip")
    shifted = np.fft.irfft(1j * np.fft.rfft(wide), 3 * size)
    frames, shifted = wide[:, size:-size], shifted[:, size:-size]
    return max(_flat_share(frames), _rippled_share(frames, shifted))


def _flat_share(frames: np.ndarray) -> float:
    """Frames with 1% of their samples at one exact level, the ceiling. A change of gain keeps it."""
    at_ceiling = np.zeros(len(frames))
    for side in (frames, -frames):
        ceiling = np.quantile(side.max(axis=1), 0.9)
        flat = side >= 0.995 * ceiling
        # Of the samples in the top 5% of a rounded peak, only a third are in its top 0.5%.
        if 2 * flat.sum() > (side >= 0.95 * ceiling).sum():
            at_ceiling += flat.mean(axis=1)
    return float(np.mean(at_ceiling >= 0.01))


def _rippled_share(frames: np.ndarray, shifted: np.ndarray) -> float:
    """Frames that stay near a ceiling on which resampling or a codec has left ripples.

    `shifted` has every frequency moved by a quarter of a cycle. That keeps the spectrum and undoes a ceiling, so
    it shows how long the sound would stay near its peaks unclipped. A soft voice, close to a sine, stays long.
    """
    # A voice's own waveform can have flat tops too, but their height then changes with its loudness.
    height = np.abs(frames)
    tops = np.mean(height, axis=1, where=height >= 0.6 * height.max(axis=1, keepdims=True))
    # In a sound that is not clipped, two such spreads can differ by this much by chance.
    chance = 0.15 / np.sqrt(len(frames))
    fixed_height = _spread(np.ptp(shifted, axis=1)) > 1.2 * _spread(tops) + chance
    # The heaviest clipping hides the loudness too, but its sides are steep. For a sine this ratio is 0.43.
    _, sides, top = np.bincount(np.digitize(height.ravel(), np.median(tops) * np.array([0.3, 0.7])))
    if not (fixed_height or sides < 0.3 * top):
        return 0.0
    return float(np.mean(_near_peak(frames) > 1.5 * _near_peak(shifted) + 0.06))


def _near_peak(frames: np.ndarray) -> np.ndarray:
    """Per frame: the share of its samples within 30% of the usual highest or lowest value."""
    highest, lowest = np.quantile(frames.max(axis=1), 0.75), np.quantile(frames.min(axis=1), 0.25)
    return np.mean((frames >= 0.7 * highest) | (frames <= 0.7 * lowest), axis=1)


def _spread(values: np.ndarray) -> float:
    """The median absolute deviation, over the median."""
    middle = np.median(values)
    return float(np.median(np.abs(values - middle)) / middle) if middle else 0.0
