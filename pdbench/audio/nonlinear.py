"""The nonlinear measures of Little et al. 2007 and 2009. `rpde`, `dfa` and `d2` expect samples at 25 kHz."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

RATE = 25_000


def rpde(
    samples: np.ndarray, dimension: int = 4, delay: int = 50, radius: float = 0.2, longest: int = 1000
) -> float:
    """Recurrence period density entropy: 0 for a periodic signal, near 1 for noise.

    The entropy, over ln(`longest`), of the times that the embedded signal takes to return to within `radius`
    of a point that it has left. The signal is scaled to a peak of 1.
    """
    x = (samples / np.abs(samples).max()).astype(np.float32)
    span = (dimension - 1) * delay
    count = len(x) - span - longest
    waiting, away, returns = np.ones(count, bool), np.zeros(count, bool), np.zeros(longest)
    for lag in range(1, longest + 1):
        squares = np.square(x[lag : lag + count + span] - x[: count + span])
        distance = squares[:count].copy()
        for start in range(delay, span + 1, delay):
            distance += squares[start : start + count]
        near = distance <= radius**2
        back = away & near
        returns[lag - 1] = np.count_nonzero(back)
        waiting ^= back
        away = waiting > near
    return _entropy(returns)


def scaling_exponent(samples: np.ndarray, scales: range = range(50, 191, 20)) -> float:
    """The α of detrended fluctuation analysis: 0.5 for white noise, 1.5 for Brownian noise."""
    walk, fluctuations = np.cumsum(samples - samples.mean()), []
    for scale in scales:
        windows = walk[: len(walk) // scale * scale].reshape(-1, scale)
        windows = windows - windows.mean(axis=1, keepdims=True)
        time = np.arange(scale) - (scale - 1) / 2
        slopes = (windows * time).sum(axis=1, keepdims=True) / np.square(time).sum()
        fluctuations.append(np.sqrt(np.square(windows - slopes * time).mean()))
    return _log_slope(np.array(scales), np.array(fluctuations))


def dfa(samples: np.ndarray) -> float:
    """1 / (1 + e^−α)"""
    return float(1 / (1 + np.exp(-scaling_exponent(samples))))


def ppe(pitch: np.ndarray, order: int = 2, width: float = 0.05, bins: int = 61) -> float:
    """Pitch period entropy: 0 for a pitch that its own past predicts, as a steady one or a smooth vibrato.

    The entropy, over ln(`bins`), of what linear prediction leaves of the pitch in semitones, in bins of `width`.
    """
    history = sliding_window_view(12 * np.log2(pitch / np.median(pitch)), order + 1)
    past, now = np.column_stack([history[:, :-1], np.ones(len(history))]), history[:, -1]
    residual = now - past @ np.linalg.lstsq(past, now)[0]
    places = np.clip(np.rint(residual / width) + bins // 2, 0, bins - 1).astype(int)
    return _entropy(np.bincount(places, minlength=bins))


def d2(samples: np.ndarray, dimension: int = 10, delay: int = 25, points: int = 1000) -> float:
    """Grassberger and Procaccia's correlation dimension: 1 for a sine, 2 for two unrelated sines.

    The slope of ln C(r) against ln r, where C(r), the share of pairs of embedded points within r of each
    other, runs from 1% to 10%. Pairs that share samples are left out, as they are close for that reason alone.
    """
    span = (dimension - 1) * delay
    # Evenly spaced points could all have the same phase of the period. This generator's stream never changes.
    times = np.random.RandomState(0).permutation(len(samples) - span)[:points]
    x, squares = (samples / np.abs(samples).max()).astype(np.float32), np.float32(1e-12)
    for start in range(0, span + 1, delay):
        squares = squares + np.square(x[times + start, None] - x[times + start])
    ordered = np.sort(np.asarray(squares)[times[:, None] - times > span])
    shares = np.geomspace(0.01, 0.1, 10)
    return _log_slope(np.sqrt(ordered[(shares * len(ordered)).astype(int)].astype(np.float64)), shares)


def _entropy(counts: np.ndarray) -> float:
    """From 0, if one bin holds everything, to 1, if all hold the same; NaN if all are empty."""
    shares = counts[counts > 0] / max(counts.sum(), 1)
    return float((shares * np.log(1 / shares)).sum() / np.log(len(counts))) if len(shares) else np.nan


def _log_slope(x: np.ndarray, y: np.ndarray) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        centred = np.log(x) - np.log(x).mean()
        return float((centred * np.log(y)).sum() / np.square(centred).sum())
