"""The one trainer. It follows `keras.Model.fit` with Adam step for step, with less overhead in Python."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from keras import ops, tree

from pdbench.neural import backend, batches, programs
from pdbench.neural.losses import held_out_loss
from pdbench.neural.network import initial_weights, template
from pdbench.neural.plan import Architecture, Job, Settings, Trained

# One call of the compiled program runs as many steps as fit in these: about a second of one core's
# multiplications, so that progress shows, and 16 MB of batches.
MULTIPLICATIONS_PER_CALL = 16e9
VALUES_PER_CALL = 4e6
FORWARD_ROWS = 128
FORWARD_RECORDINGS = 16


def train(
    jobs: Sequence[Job], settings: Settings, progress: Callable[[float], None] = lambda share: None
) -> list[Trained]:
    """Train a network for each job. On JAX, jobs of one architecture train together, as one program."""
    groups = defaultdict(list)
    for place, job in enumerate(jobs):
        groups[job.architecture if backend.STACKS else place].append(job)
    trained: dict[Job, Trained] = {}
    for group in groups.values():
        trained.update(zip(group, _train(group, settings, progress), strict=True))
    return [trained[job] for job in jobs]


def output(trained: Trained, X: np.ndarray) -> np.ndarray:
    """For each row, the last layer's output: logits, a standardised score or an autoencoder's code."""
    weights = [ops.convert_to_tensor(array[None]) for array in trained.weights]
    return _outputs(trained.architecture, weights, [X], _graphs([trained]))[0]


def _train(jobs: list[Job], settings: Settings, progress: Callable[[float], None]) -> list[Trained]:
    architecture, graphs = jobs[0].architecture, _graphs(jobs)
    network, run = template(architecture), programs.stepper(architecture, len(jobs), settings.optimizer)
    most_rows = max(len(job.X) for job in jobs)
    width = min(settings.batch_size, 1 << (most_rows - 1).bit_length())
    per_epoch, length = -(-most_rows // width), _call_length(architecture, settings, width)
    per_round = 1 if settings.patience else max(1, length // per_epoch)
    room = batches.room_for([job.X for job in jobs], width) if architecture.layout == "frames" else None
    schedules = [batches.epochs(job, settings, per_epoch, width) for job in jobs]
    histories = [_History(settings.patience) for _ in jobs]
    state, rates = _start(jobs), _rates(settings)

    for epoch in range(0, settings.epochs, per_round):
        plans = [_merge(list(islice(schedule, per_round)), np.concatenate) for schedule in schedules]
        steps, losses = len(plans[0]["size"]), []
        for start in range(0, steps, length):
            count = min(length, steps - start)
            gathered = [
                batches.gather(job, plan, start, length, room) for job, plan in zip(jobs, plans, strict=True)
            ]
            state, loss = run((state, _merge(gathered, np.stack), graphs), (np.array(count, np.int32), rates))
            losses.append(np.asarray(loss)[:, :count])
            progress((epoch + (start + count) / per_epoch) / settings.epochs)
        for history, job, plan, loss in zip(histories, jobs, plans, np.hstack(losses), strict=True):
            weighted = loss * (plan["order"] >= 0).sum(axis=1)
            history.trained(weighted.reshape(-1, per_epoch).sum(axis=1) / len(job.X))
        if settings.patience:
            for history, held_out in zip(histories, _validate(jobs, state[0], graphs), strict=True):
                history.validated(held_out, state[0])
            if all(history.stopped for history in histories):
                break

    return [
        Trained(
            architecture,
            weights=[np.array(array[place]) for array in history.best or state[0]],
            parameters=network.count_params() + network.left_out,
            active_parameters=network.count_params(),
            graph=job.graph,
            loss=history.loss,
            validation_loss=history.validation_loss,
        )
        for place, (job, history) in enumerate(zip(jobs, histories, strict=True))
    ]


class _History:
    """One network's losses, and its early stopping, after which nothing more is recorded."""

    def __init__(self, patience: int | None) -> None:
        self.patience = patience or 0
        self.loss: list[float] = []
        self.validation_loss: list[float] = []
        self.best: list[Any] | None = None
        self.stopped = False

    def trained(self, losses: np.ndarray) -> None:
        if self.stopped:
            return
        if not np.isfinite(losses).all():
            raise FloatingPointError(
                "training diverged. Scale the features (add the step minmax), or lower learning_rate."
            )
        self.loss.extend(losses.tolist())

    def validated(self, loss: float, weights: list[Any]) -> None:
        if self.stopped:
            return
        self.validation_loss.append(loss)
        waited = len(self.validation_loss) - 1 - int(np.argmin(self.validation_loss))
        if waited == 0:
            self.best = weights
        self.stopped = waited >= self.patience


def _start(jobs: list[Job]) -> tuple[list[Any], list[Any], list[Any]]:
    """The stacked weights, and Adam's two moments."""
    drawn = [
        job.weights or initial_weights(job.architecture, np.random.default_rng([job.seed, 0])) for job in jobs
    ]
    weights = [np.stack(arrays) for arrays in zip(*drawn, strict=True)]
    trainable = weights[: len(template(jobs[0].architecture).trainable_variables)]
    zeros = [ops.convert_to_tensor(np.zeros_like(array)) for array in trainable]
    return [ops.convert_to_tensor(array) for array in weights], zeros, zeros


def _rates(settings: Settings) -> dict[str, Any]:
    rates = {name: getattr(settings, name) for name in ("dropout", "l1", "sparsity", "sparsity_weight")}
    rates |= {"rate_1": 1 - settings.beta_1, "rate_2": 1 - settings.beta_2}
    return {name: ops.convert_to_tensor(np.array(value, np.float32)) for name, value in rates.items()}


def _call_length(architecture: Architecture, settings: Settings, width: int) -> int:
    if architecture.layout == "frames":
        return 1
    time_steps = architecture.inputs if architecture.layout == "sequence" else 1
    by_work = MULTIPLICATIONS_PER_CALL / (template(architecture).count_params() * time_steps * width)
    by_memory = VALUES_PER_CALL / (architecture.inputs * width)
    return max(1, int(min(by_work, by_memory, 32 if settings.patience else 256)))


def _validate(jobs: list[Job], weights: list[Any], graphs: np.ndarray) -> list[float]:
    """Each network's loss on its held-out rows."""
    architecture, held_out = (
        jobs[0].architecture,
        [job.validation for job in jobs if job.validation is not None],
    )
    outputs = _outputs(architecture, weights, [X for X, _ in held_out], graphs)
    return [
        held_out_loss(output, y, architecture.regression)
        for output, (_, y) in zip(outputs, held_out, strict=True)
    ]


def _outputs(
    architecture: Architecture, weights: list[Any], tables: list[np.ndarray], graphs: np.ndarray
) -> list[np.ndarray]:
    run, outputs = programs.forward(architecture, len(tables)), []
    room = batches.room_for(tables, FORWARD_RECORDINGS) if architecture.layout == "frames" else None
    rows = room.rows if room else FORWARD_ROWS
    for start in range(0, max(map(len, tables)), rows):
        if room:
            packed = [batches.packed(X, np.arange(start, min(start + rows, len(X))), room) for X in tables]
            x: Any = _merge(packed, np.stack)
        else:
            x = np.stack([batches.padded(X[start : start + rows], rows) for X in tables], dtype=np.float32)
        outputs.append(np.asarray(run((weights, x, graphs), ())))
    return [padded[: len(X)].astype(np.float64) for padded, X in zip(np.hstack(outputs), tables, strict=True)]


def _graphs(networks: Sequence[Job | Trained]) -> np.ndarray:
    return np.stack([np.zeros(1, np.int32) if item.graph is None else item.graph for item in networks])


def _merge(structures: list[dict[str, Any]], join: Callable[..., np.ndarray]) -> dict[str, Any]:
    return tree.map_structure(lambda *arrays: join(arrays), *structures)
