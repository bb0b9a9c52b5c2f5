"""On a GPU, with JAX: agreement with the CPU, and 25 folds together against plain Keras `fit` on the same card.

python -m benchmarks.gpu [MODEL...] [--folds 25] [--plain-folds 25] [--epochs N] [--on-cpu]

It needs only NumPy, Keras and JAX. The rows are random, in the shapes of oxford and iyer2023.
`--on-cpu` tries the script.
"""

import argparse
import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

os.environ["KERAS_BACKEND"] = "jax"

import jax
import numpy as np

from benchmarks.audio import cnn_rnn_case
from benchmarks.plain_keras import fit_and_predict
from pdbench.neural import trainer
from pdbench.neural.plan import Architecture, Block, Job, Settings

DETERMINISTIC = "--xla_gpu_deterministic_ops=true"  # as pdbench's workers have it; plain Keras goes without
OUTPUT = Block("dense", 1, "linear")
HYBRID = (
    *[Block("lstm", 1000, "relu")] * 2,
    Block("dropout"),
    Block("gru", 256),
    *[Block("dense", 128, "relu")] * 2,
)
CASES = {
    "rnn_sh": (Architecture(22, (Block("rnn_sh", 64), OUTPUT), "sequence"), Settings(epochs=100)),
    "lstm_gru": (Architecture(22, (*HYBRID, OUTPUT)), Settings(epochs=200, dropout=0.1)),
}


def case(name, folds, epochs):
    """The jobs, the settings, and the function that fits one job with plain Keras."""

    def on_table(job, epochs):
        fit_and_predict(name, job.architecture.layout, epochs, job.X, job.y, job.X[:39])

    if name == "cnn_rnn":
        jobs, settings, plain = cnn_rnn_case(folds)
    else:
        jobs, settings, plain = jobs_for(CASES[name][0], folds), CASES[name][1], on_table
    return jobs, replace(settings, epochs=epochs or settings.epochs), plain


def jobs_for(architecture, count):
    rng = np.random.default_rng(0)
    tables = [rng.random((rng.integers(228, 246), architecture.inputs)) for _ in range(count)]
    return [
        Job(architecture, X, (X[:, -5:].mean(axis=1) > 0.5).astype(int), seed)
        for seed, X in enumerate(tables)
    ]


def difference(name):
    """The largest difference between the devices' outputs after one epoch."""
    (jobs, settings, _), outputs = case(name, 2, 1), []
    for own in (jax.devices("cpu")[0], jax.devices()[0]):
        with jax.default_device(own):
            trained = trainer.train(jobs, settings)
            outputs.append(
                np.concatenate([trainer.output(net, job.X) for net, job in zip(trained, jobs, strict=True)])
            )
    return np.abs(outputs[0] - outputs[1]).max()


def seconds(side, name, folds, epochs):
    """The time that one side takes to build, compile, train and predict."""
    jobs, settings, plain = case(name, folds, epochs)
    start = time.perf_counter()
    if side == "pdbench":
        for trained, job in zip(trainer.train(jobs, settings), jobs, strict=True):
            trainer.output(trained, job.X[:39])
    else:
        for job in jobs:
            plain(job, settings.epochs)
    return time.perf_counter() - start


def apart(function, *arguments, flags=""):
    """The result, from a new process that has the card to itself."""
    os.environ["XLA_FLAGS"] = flags
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def describe():
    return jax.devices()[0].platform, jax.devices()[0].device_kind


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*CASES, "cnn_rnn"], metavar="MODEL")
    parser.add_argument("--folds", type=int, default=25)
    parser.add_argument("--plain-folds", type=int, default=25)
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--on-cpu", action="store_true")
    given = parser.parse_args()
    platform, kind = apart(describe)
    if platform != "gpu" and not given.on_cpu:
        sys.exit("JAX finds no GPU. Install pdbench's gpu extra, or try the script with --on-cpu.")
    print(f"{kind}, JAX {jax.__version__}", flush=True)
    gaps, timed = [], min(given.plain_folds, given.folds)
    for name in given.names:
        gaps.append(apart(difference, name, flags=DETERMINISTIC))
        print(f"{name}: after one epoch, logits differ from the CPU's by at most {gaps[-1]:.1e}", flush=True)
        ours = apart(seconds, "pdbench", name, given.folds, given.epochs, flags=DETERMINISTIC)
        theirs = apart(seconds, "plain", name, timed, given.epochs) * given.folds / timed
        note = f" (extrapolated from {timed} folds)" if timed < given.folds else ""
        print(f"{name}: {ours:.1f} s against {theirs:.1f} s{note}; {theirs / ours:.1f}x", flush=True)
    if not np.max(gaps) <= 1e-3:
        sys.exit("The devices disagree.")


if __name__ == "__main__":
    main()
