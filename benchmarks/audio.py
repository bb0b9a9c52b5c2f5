"""Extraction, recurrence plots, `cnn_rnn` and its cells, each against its target, and memory at ten times the data.

python -m benchmarks.audio [extraction] [plots] [training] [cells] [memory] [picture]

`extraction`, `plots` and `memory` read iyer2023 from the folder that PDBENCH_DATA names. Importing this module
needs only NumPy, and `cnn_rnn_case` only Keras and a backend beside it.
"""

import argparse
import os
import sys
import tempfile
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from pdbench.neural.plan import Architecture, Block, Job, Settings

ONE_CORE = dict.fromkeys(
    ("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "NPROC", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"),
    "1",
)
SETTINGS = Settings(50, batch_size=27, dropout=0.5, patience=50, optimizer="radam", weight_decay=0.01)
TIMED_EPOCHS = 3


def cnn_rnn_case(folds, recordings=52):
    """`(jobs, settings, plain)`: folds of random plots shaped like iyer2023's, and `plain(job, epochs)`.

    The cell is the LSTM, for which stock Keras has its fastest code.
    """
    rng = np.random.default_rng(0)
    count = recordings + 13
    lengths = np.quantile(rng.lognormal(5.65, 0.4, 10_000), np.linspace(0.02, 0.98, count)).astype(int)
    X = np.fromiter((rng.integers(256, size=(n, 20, 20), dtype=np.uint8) for n in lengths), dtype=object)
    convolutions = (Block("convolution", 8, "relu"), Block("convolution", 16, "relu"))
    blocks = (*convolutions, Block("lstm", 64), Block("dropout"), Block("dense", 2, "linear"))
    jobs, y = [], np.arange(count) % 2
    for seed in range(folds):
        train, held_out = np.split(rng.permutation(count), [recordings])
        jobs.append(
            Job(Architecture(20, blocks, "frames"), X[train], y[train], seed, (X[held_out], y[held_out]))
        )
    return jobs, SETTINGS, plain_keras


def plain_keras(job, epochs, callbacks=()):
    """Stock layers and `fit` on padded, masked recordings. AdamW stands in for RAdam, which Keras lacks."""
    import keras
    from keras import layers, ops

    longest = max(map(len, [*job.X, *job.validation[0]]))

    def padded(X):
        pictures = np.stack([np.pad(x, [(0, longest - len(x)), (0, 0), (0, 0)]) for x in X])
        return pictures, np.arange(longest) < np.array([len(x) for x in X])[:, None]

    pictures, mask = keras.Input((longest, 20, 20)), keras.Input((longest,), dtype="bool")
    x = ops.reshape(pictures / 255, (-1, 20, 20, 1))  # quicker than TimeDistributed
    for filters in (8, 16):
        x = layers.MaxPooling2D(2)(layers.Conv2D(filters, 3, padding="same", activation="relu")(x))
    x = layers.LSTM(64)(ops.reshape(x, (-1, longest, 400)), mask=mask)
    network = keras.Model((pictures, mask), layers.Dense(2, "softmax")(layers.Dropout(0.5)(x)))
    network.compile(keras.optimizers.AdamW(weight_decay=0.01), "sparse_categorical_crossentropy")
    best = keras.callbacks.EarlyStopping(patience=epochs, restore_best_weights=True)
    validation = padded(job.validation[0]), job.validation[1]
    network.fit(padded(job.X), job.y, 27, epochs, 0, [best, *callbacks], validation_data=validation)
    return network.predict(padded(job.X[:39]), 27, verbose=0)


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def unpacked(folder, copies=1):
    for copy in range(copies):
        for name in ("PD_AH.zip", "HC_AH.zip"):
            with zipfile.ZipFile(Path(os.environ["PDBENCH_DATA"], "iyer2023", name)) as archive:
                archive.extractall(Path(folder, "recordings", str(copy)))
    return Path(folder, "recordings")


def extract(folder, *options):
    from benchmarks.processes import PDBENCH, timed

    output, cache = folder.with_name("features.csv"), str(folder.with_name("cache"))
    return timed(PDBENCH, "extract", folder, "-o", output, *options, PDBENCH_CACHE=cache)


def extraction():
    import pandas as pd

    with tempfile.TemporaryDirectory() as scratch:
        folder = unpacked(scratch)
        cold, cached = extract(folder), extract(folder)
        audio = pd.read_csv(folder.with_name("features.csv"))["duration_s"].sum()
    print(
        f"extract, {audio:.0f} s of audio: {cold.seconds:.1f} s (target: under 15); cached {cached.seconds:.1f} s"
    )


def plots():
    from PIL import Image

    from pdbench.audio import decoding, recurrence

    def loop(frames):
        for x in frames:
            x = 2 * (x - x.min()) / np.ptp(x) - 1
            distance = np.abs(x[:, None] - x)
            black = (distance < np.percentile(distance, 35)).astype(np.uint8) * 255
            np.asarray(Image.fromarray(black).resize((20, 20), Image.Resampling.BILINEAR))

    with tempfile.TemporaryDirectory() as scratch:
        sounds = [decoding.decode(path.read_bytes()) for path in unpacked(scratch).rglob("*.wav")]
    frames = [recurrence.frames(decoding.resampled(s.samples, s.rate, recurrence.RATE)) for s in sounds]
    ours, theirs = (
        sum(seconds(method, rows) for rows in frames) for method in (recurrence.recurrence_plots, loop)
    )
    print(
        f"{sum(map(len, frames))} recurrence plots: {ours:.2f} s against {theirs:.2f} s; "
        f"{theirs / ours:.1f}x (target: 3)"
    )


def training():
    import keras

    from pdbench.neural import trainer

    (job,), settings, plain = cnn_rnn_case(1)
    ours, theirs = [time.perf_counter()], []

    def progress(share):
        if round(share * (TIMED_EPOCHS + 2), 6) % 1 == 0:
            ours.append(time.perf_counter())

    trainer.train([job], replace(settings, epochs=TIMED_EPOCHS + 2), progress)
    theirs.append(time.perf_counter())
    mark = keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: theirs.append(time.perf_counter()))
    plain(job, TIMED_EPOCHS + 2, [mark])
    # The first two epochs hold the compilations, and the others are alike.
    epoch = [(marks[-1] - marks[2]) / TIMED_EPOCHS for marks in (ours, theirs)]
    fold = [
        marks[2] - marks[0] + 48 * per_epoch for marks, per_epoch in zip((ours, theirs), epoch, strict=True)
    ]
    print(
        f"cnn_rnn on {keras.backend.backend()}, one core: an epoch takes {epoch[0]:.2f} s against {epoch[1]:.2f} s; "
        f"50 and the compilation, extrapolated, {fold[0]:.0f} s against {fold[1]:.0f} s; "
        f"{fold[1] / fold[0]:.1f}x (target: 2)"
    )


def cells():
    from keras import ops

    from pdbench.neural import backend
    from pdbench.neural.scans import SCANS

    def step_seconds(layer):
        def loss(weights, x):
            projected, length = ops.matmul(x, weights[0]) + weights[2], ops.convert_to_tensor(x.shape[0])
            return ops.sum(layer.stateless_call(weights, [], projected, length)[0][-1]), ()

        run = backend.compile_stacked(
            lambda weights, x: backend.gradient(lambda w: loss(w, x), weights)[0], 1
        )
        weights = [rng.normal(0, 0.05, (1, *weight.shape)).astype(np.float32) for weight in layer.weights]
        return min(seconds(lambda: np.asarray(run(weights, x)[0])) for _ in range(6))

    rng = np.random.default_rng(0)
    x = ops.convert_to_tensor(rng.random((300, 27, 400), dtype=np.float32))
    for units in (64, 256):
        took = {name: step_seconds(scan(400, units, "tanh")) for name, scan in SCANS.items()}
        shown = (f"{name} {1000 * step:.0f} ms ({step / took['rnn_sh']:.1f}x)" for name, step in took.items())
        print(f"a layer's training step, {units} units, 27 recordings of 3 s: {', '.join(shown)}")


def memory():
    from benchmarks.processes import timed

    script = (
        "from benchmarks.audio import cnn_rnn_case, replace; from pdbench.neural.trainer import train; "
        "jobs, settings, _ = cnn_rnn_case(1, {}); train(jobs, replace(settings, epochs=1))"
    )
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            extracting = extract(unpacked(scratch, times), "--no-cache")
        fitting = timed(sys.executable, "-c", script.format(52 * times), **ONE_CORE)
        print(
            f"peak memory at {times}x: extract {extracting.gigabytes:.2f} GB, cnn_rnn {fitting.gigabytes:.2f} GB"
        )


def picture():
    """Draw the manual's picture again, from synthetic vowels."""
    from matplotlib.figure import Figure

    from pdbench import audio
    from tests.audio.voices import vowel, wav

    voices = {
        "110 Hz, steady": vowel(110, rate=16000),
        "220 Hz, steady": vowel(220, rate=16000),
        "220 Hz, rough\nand breathy": vowel(220, rate=16000, jitter=0.02, shimmer=0.15, snr=6),
    }
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for row, (name, voice) in zip(figure.subplots(3, 8), voices.items(), strict=True):
        images = audio.plots(wav(voice.samples, 16000), audio.Extraction(16000).plain())
        for place, axes in enumerate(row):
            axes.imshow(images[place], cmap="gray_r", vmin=0, vmax=255)
            axes.set(
                xticks=[],
                yticks=[],
                xlabel=f"{10 * place} ms" if axes.get_subplotspec().is_last_row() else "",
            )
        row[0].set_ylabel(name, rotation=0, ha="right", va="center")
    figure.savefig(Path(__file__).parents[1] / "docs" / "recurrence_plots.png", dpi=100)


def main():
    parts = {
        function.__name__: function for function in (extraction, plots, training, cells, memory, picture)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts)[:-1], metavar="PART")
    wanted = parser.parse_args().parts
    if unknown := set(wanted) - set(parts):
        parser.error(f"unknown part {unknown.pop()!r}")
    os.environ.update(ONE_CORE, TF_CPP_MIN_LOG_LEVEL="3")
    for name in wanted:
        if (
            name in ("training", "cells", "picture")
            or Path(os.environ.get("PDBENCH_DATA", ""), "iyer2023").is_dir()
        ):
            parts[name]()
        else:
            print(f"{name}: skipped. Set PDBENCH_DATA to a folder that holds iyer2023.")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
