"""The recurrence plots of Fujita et al. 2021: a 20 × 20 picture of every 10 ms of a voice."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pdbench.audio.take import trimmed

RATE = 16_000
FRAME = 160
SIDE = 20
BLACK = 0.35
MOST_FRAMES = 1000
"""10 s, as the paper's longest recordings. It bounds the memory that a batch takes in training."""
UNSTEADY_SECONDS = 0.1
_AT_ONCE = 8  # frames, so that their distances stay in the processor's cache


def frames(samples: np.ndarray) -> np.ndarray:
    """Samples at 16 kHz as rows of 10 ms, without the silence and the unsteady voice at each end."""
    edge = round(UNSTEADY_SECONDS * RATE)
    return trimmed(samples, RATE)[edge:-edge].reshape(-1, FRAME)[:MOST_FRAMES]


def recurrence_plots(rows: np.ndarray) -> np.ndarray:
    """For each frame, |xᵢ − xⱼ| < p, shrunk to 20 × 20. 255 is black.

    p is the 35th percentile of the frame's 160 × 160 distances. It grows with the frame, so scaling each
    frame to [−1, 1] first, as the paper does, would change no plot.
    """
    rows = rows.astype(np.float32)
    shrink, result = _bilinear(), np.empty((len(rows), SIDE, SIDE), np.float32)
    square = np.empty((_AT_ONCE, FRAME, FRAME), np.float32)
    for start in range(0, len(rows), _AT_ONCE):
        x = rows[start : start + _AT_ONCE]
        distance = np.subtract(x[:, :, None], x[:, None, :], out=square[: len(x)])
        near = np.abs(distance, out=distance) < _percentile(x)[:, None, None]
        distance[:] = near
        result[start : start + _AT_ONCE] = shrink @ distance @ shrink.T
    return np.rint(result * 255).astype(np.uint8)


def _percentile(x: np.ndarray) -> np.ndarray:
    """For each frame, the least distance that is not below the percentile, from each pair taken once."""
    half = FRAME // 2
    shifted = sliding_window_view(np.hstack([x, x]), FRAME, axis=1)[:, 1 : half + 1]
    # The shift by half a frame gives each of its pairs twice, so half of that row is dropped.
    pairs = (shifted - x[:, None, :]).reshape(len(x), -1)[:, :-half]
    # The full square holds a zero for each sample, and then every pair twice.
    rank = (round(BLACK * FRAME**2) - FRAME) // 2
    np.abs(pairs, out=pairs).view(np.int32).partition(rank)  # floats from 0 up sort as their bits do
    return pairs[:, rank]


def _bilinear() -> np.ndarray:
    """The triangular weights with which an image library shrinks one axis."""
    scale = FRAME / SIDE
    offset = (np.arange(FRAME) + 0.5) / scale - (np.arange(SIDE)[:, None] + 0.5)
    weights = np.maximum(0, 1 - np.abs(offset))
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
