"""The order in which a network sees its rows, padded to the fixed shapes of the compiled program."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pdbench.neural.plan import Job, Settings


class Room(NamedTuple):
    """The size of a batch of recordings in the compiled program."""

    rows: int
    time: int
    frames: int


def epochs(job: Job, settings: Settings, steps: int, width: int) -> Iterator[dict[str, np.ndarray]]:
    """For each epoch, per step: the rows (−1 pads them to `steps` × `width`), a seed, and the optimizer's step size.

    The real steps do not depend on the padding, so a fold trains alike alone and beside longer ones.
    """
    rng = np.random.default_rng([job.seed, 1])
    real_steps = -(-len(job.X) // width)
    for epoch in range(settings.epochs):
        order, seed, size = np.full(steps * width, -1), np.zeros(steps, np.int32), np.zeros(steps, np.float32)
        order[: len(job.X)] = rng.permutation(len(job.X))
        seed[:real_steps] = rng.integers(2**30, size=real_steps)
        t = epoch * real_steps + np.arange(1, real_steps + 1)
        size[:real_steps] = (
            settings.learning_rate * np.sqrt(1 - settings.beta_2**t) / (1 - settings.beta_1**t)
        )
        if settings.optimizer == "radam":
            size = padded(_rectified(size[:real_steps], t, settings), steps)
        yield {"order": order.reshape(steps, width), "seed": seed, "size": size}


def _rectified(size: np.ndarray, t: np.ndarray, settings: Settings) -> np.ndarray:
    """Per step of RAdam (Liu et al. 2020): the sizes of its adaptive move, its plain move and its decay.

    While too few gradients have been seen to trust their variance (ρ < 5), it moves by momentum alone.
    """
    rate, limit = settings.learning_rate, 2 / (1 - settings.beta_2) - 1
    rho = limit - 2 * t * settings.beta_2**t / (1 - settings.beta_2**t)
    trusted, adaptive = rho >= 5, np.zeros(len(t))
    rho = rho[trusted]
    adaptive[trusted] = np.sqrt((rho - 4) * (rho - 2) * limit / ((limit - 4) * (limit - 2) * rho))
    plain = np.where(trusted, 0, rate / (1 - settings.beta_1**t))
    decay = np.full(len(t), rate * settings.weight_decay)
    return np.column_stack([size * adaptive, plain, decay]).astype(np.float32)


def gather(
    job: Job, schedule: dict[str, np.ndarray], start: int, length: int, room: Room | None = None
) -> dict[str, Any]:
    """The batches of `length` steps from `start`, with zeros for steps past the schedule's end."""
    order = schedule["order"][start : start + length]
    batches = {
        "y": job.y[order].astype(np.float32),
        "rows": (order >= 0).astype(np.float32),
        "seed": schedule["seed"][start : start + length],
        "size": schedule["size"][start : start + length],
    }
    if room is None:
        batches["x"] = job.X[order].astype(np.float32, copy=False)
    result: dict[str, Any] = {name: padded(values, length) for name, values in batches.items()}
    if room is not None:
        (rows,) = order  # with recordings, a call runs one step
        result["x"] = {name: array[None] for name, array in packed(job.X, rows[rows >= 0], room).items()}
    return result


def room_for(tables: Sequence[np.ndarray], rows: int) -> Room:
    """Room for any `rows` recordings of each table, rounded up so that most folds share one compilation."""
    lengths = [sorted(map(len, X), reverse=True)[:rows] for X in tables]
    time, frames = max(map(max, lengths)), max(map(sum, lengths))
    return Room(rows, -(-time // 256) * 256, -(-frames // 4096) * 4096)


def packed(X: np.ndarray, rows: np.ndarray, room: Room) -> dict[str, np.ndarray]:
    """Some recordings' `pictures`, end to end, and `real`: for each time and row, 1 if it has a frame."""
    pictures, real = (
        np.zeros((room.frames, *X[0].shape[1:]), np.uint8),
        np.zeros((room.time, room.rows), np.float32),
    )
    start = 0
    for place, recording in enumerate(X[rows]):
        pictures[start : start + len(recording)] = recording
        real[: len(recording), place] = 1
        start += len(recording)
    return {"pictures": pictures, "real": real}


def padded(array: np.ndarray, length: int) -> np.ndarray:
    """The array, with zeros after it up to `length` rows."""
    result = np.zeros((length, *array.shape[1:]), array.dtype)
    result[: len(array)] = array
    return result
