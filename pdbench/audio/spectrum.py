"""The mean power spectrum of chosen moments of a sound."""

import numpy as np

WINDOW_SECONDS = 0.064
_AT_ONCE = 256  # frames, which bounds the memory for a long recording


def spectra(samples: np.ndarray, rate: int, times: np.ndarray) -> np.ndarray:
    """A row for each time: the power in each band of `frequencies`. A row's sum is the variance there."""
    size = _size(rate)
    window = np.hanning(size)
    frames = samples.take(
        np.rint(times * rate).astype(int)[:, None] + np.arange(size) - size // 2, mode="clip"
    )
    frames = frames - frames.mean(axis=1, keepdims=True)
    return 2 * np.abs(np.fft.rfft(frames * window)) ** 2 / (size * (window**2).sum())


def mean_spectrum(samples: np.ndarray, rate: int, times: np.ndarray) -> np.ndarray:
    """The mean of `spectra`."""
    starts = range(0, len(times), _AT_ONCE)
    sums = [spectra(samples, rate, times[start : start + _AT_ONCE]).sum(axis=0) for start in starts]
    return np.sum(sums, axis=0) / len(times)


def frequencies(rate: int) -> np.ndarray:
    return np.fft.rfftfreq(_size(rate), 1 / rate)


def _size(rate: int) -> int:
    return 2 * round(WINDOW_SECONDS * rate / 2)
