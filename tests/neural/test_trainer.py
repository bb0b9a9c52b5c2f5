import json
import os
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import keras
import numpy as np
import pytest
from keras import layers

from pdbench.neural import backend, batches, programs, trainer
from pdbench.neural.graph import walks
from pdbench.neural.plan import Architecture, Block, Job, Settings

OUTPUT = Block("dense", 1, "linear")
HYBRID = (Block("lstm", 6, "relu"), Block("dropout"), Block("gru", 5), Block("dense", 4, "relu"), OUTPUT)
needs_jax = pytest.mark.skipif(not find_spec("jax"), reason="the jax extra is not installed")


def rows(count, seed=0):
    X = np.random.default_rng(seed).normal(size=(count, 4)).astype("float32")
    return X, (X.sum(axis=1) > 0).astype(int)


@pytest.mark.parametrize("layout", ["vector", "sequence"])
def test_it_follows_keras_fit_step_for_step(layout):
    (X, y), axis = rows(21), 1 if layout == "vector" else 2
    keras.utils.set_random_seed(0)
    hidden = [layers.LSTM(6, activation="relu", return_sequences=True), layers.GRU(5, reset_after=False)]
    inputs = np.expand_dims(X, axis)
    stock = keras.Sequential(
        [keras.Input(inputs.shape[1:]), *hidden, layers.Dense(4, "relu"), layers.Dense(1)]
    )
    stock.compile(keras.optimizers.Adam(0.01), keras.losses.BinaryCrossentropy(from_logits=True))

    def ours(weights):
        if layout == "sequence":
            return weights
        lstm, gru = np.r_[0:6, 12:24], np.r_[0:5, 10:15]
        return [weights[0][:, lstm], weights[2][lstm], weights[3][:, gru], weights[5][gru], *weights[6:]]

    architecture, settings = (
        Architecture(4, HYBRID, layout),
        Settings(epochs=3, batch_size=8, learning_rate=0.01),
    )
    start = ours(stock.get_weights())
    (drawn,) = trainer.train([Job(architecture, X, y, 0)], replace(settings, epochs=1))
    job = Job(architecture, X, y, seed=5, weights=start + drawn.weights[len(start) :])
    for epoch, plan in enumerate(batches.epochs(job, settings, 3, 8), start=1):
        order = plan["order"][plan["order"] >= 0]  # the last batch has 5 rows
        history = stock.fit(inputs[order], y[order], batch_size=8, shuffle=False, verbose=0).history
        (trained,) = trainer.train([job], replace(settings, epochs=epoch))
        assert trained.loss[-1] == pytest.approx(history["loss"][0], abs=1e-5)
        for own, expected in zip(trained.weights, ours(stock.get_weights()), strict=False):
            np.testing.assert_allclose(own, expected, atol=2e-5)
    np.testing.assert_allclose(trainer.output(trained, X), stock(inputs), atol=1e-4)


@pytest.mark.parametrize("regression", [False, True], ids=["classes", "score"])
def test_the_other_losses_follow_keras_too(regression):
    X, _ = rows(21)
    y, outputs = (X.sum(axis=1), 1) if regression else (X[:, :3].argmax(axis=1), 3)
    stock = keras.Sequential([keras.Input((4,)), layers.Dense(5, "tanh"), layers.Dense(outputs)])
    loss = "mse" if regression else keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    stock.compile(keras.optimizers.Adam(0.01), loss)
    blocks = Block("dense", 5, "tanh"), Block("dense", outputs, "linear")
    job = Job(Architecture(4, blocks, regression=regression), X, y, 0, (X, y), weights=stock.get_weights())
    (trained,) = trainer.train([job], Settings(epochs=3, learning_rate=0.01, patience=3))
    history = stock.fit(
        X, y, epochs=3, validation_data=(X, y), verbose=0
    ).history  # in one batch, which is padded
    np.testing.assert_allclose(trained.loss, history["loss"], rtol=1e-4)
    np.testing.assert_allclose(trained.validation_loss, history["val_loss"], rtol=1e-4)
    np.testing.assert_allclose(trainer.output(trained, X), stock(X), atol=1e-4)


def test_one_compilation_serves_every_fold_rate_and_dropout(monkeypatch):
    traces, gradient = [], backend.gradient
    monkeypatch.setattr(backend, "gradient", lambda *given: traces.append(1) or gradient(*given))
    programs.stepper.cache_clear()
    architecture = Architecture(4, HYBRID)
    trainer.train([Job(architecture, *rows(40), 0)], Settings(epochs=2))
    first = len(traces)
    trainer.train([Job(architecture, *rows(97), 1)], Settings(epochs=5, learning_rate=0.1, dropout=0.4))
    assert len(traces) == first > 0


def test_early_stopping_keeps_the_best_epoch():
    (X, y), (held_out, labels) = rows(40), rows(30, seed=1)
    noisy = np.where(np.arange(40) % 4 == 0, 1 - y, y)
    job = Job(Architecture(4, HYBRID), X, noisy, 0, validation=(held_out, labels))
    (trained,) = trainer.train([job], Settings(epochs=500, learning_rate=0.05, patience=4))
    best = int(np.argmin(trained.validation_loss))
    assert len(trained.loss) == best + 5 < 500
    logit = trainer.output(trained, held_out)[:, 0]
    assert np.mean(np.logaddexp(0, logit) - labels * logit) == pytest.approx(trained.validation_loss[best])


def test_divergence_is_an_error_and_not_a_prediction():
    X, y = rows(40)
    job = Job(Architecture(4, (Block("dense", 4, "relu"), OUTPUT)), X * 1e38, y, 0)
    with pytest.raises(FloatingPointError, match="diverged"):
        trainer.train([job], Settings(epochs=5, learning_rate=1e3))


def test_a_long_fit_reports_its_progress():
    shares = []
    trainer.train([Job(Architecture(4, HYBRID), *rows(64), 0)], Settings(epochs=500), shares.append)
    assert len(shares) > 2
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.skipif(not backend.STACKS, reason="folds train together on JAX; another test runs this there")
@pytest.mark.parametrize("patience", [None, 2])
@pytest.mark.parametrize(
    "architecture",
    [
        Architecture(4, HYBRID),
        Architecture(4, (Block("rnn_sh", 5), OUTPUT), "sequence"),
        Architecture(4, (Block("graph_lstm", 3), Block("batch_norm"), OUTPUT), "sequence"),
    ],
)
def test_folds_together_equal_folds_one_by_one(architecture, patience):
    graphs = [walks(np.array(edges), 4, 3) for edges in ([[0, 1], [1, 2], [2, 3]], [[0, 3], [1, 3], [2, 3]])]
    jobs = [
        Job(architecture, *rows(count, count), count, rows(9), graphs[count % 2]) for count in (17, 40, 64)
    ]
    settings = Settings(epochs=6, batch_size=16, learning_rate=0.02, dropout=0.2, patience=patience)
    for job, together in zip(jobs, trainer.train(jobs, settings), strict=True):
        (alone,) = trainer.train([job], settings)
        np.testing.assert_allclose(together.loss, alone.loss, atol=1e-4)
        np.testing.assert_allclose(trainer.output(together, job.X), trainer.output(alone, job.X), atol=1e-3)


def on_backend(name, *arguments):
    done = subprocess.run(
        [sys.executable, *arguments], env=os.environ | {"KERAS_BACKEND": name}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@needs_jax
@pytest.mark.slow
@pytest.mark.skipif(backend.NAME == "jax", reason="this is the run on JAX")
def test_these_tests_pass_on_jax():
    assert " passed" in on_backend("jax", "-m", "pytest", "-q", "-m", "not slow", str(Path(__file__).parent))


@needs_jax
@pytest.mark.slow
def test_the_backends_agree_and_need_no_other_library():
    script = """
import sys
sys.modules.update(dict.fromkeys(["sklearn", "pandas", "pydantic", "imblearn", "yaml", "typer"]))
import numpy as np
from pdbench.neural import trainer
from pdbench.neural.plan import *
X = np.random.default_rng(0).normal(size=(50, 4))
blocks = (Block("lstm", 6), Block("dropout"), Block("dense", 1, "linear"))
(trained,) = trainer.train([Job(Architecture(4, blocks), X, X[:, 0] > 0, 0)], Settings(epochs=5, dropout=0.3))
print(trainer.output(trained, X).ravel().tolist())
"""
    results = [json.loads(on_backend(name, "-c", script)) for name in ("tensorflow", "jax")]
    np.testing.assert_allclose(*results, atol=1e-5)
