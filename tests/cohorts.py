"""Simulated cohorts whose answer is known."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pdbench import Dataset
from pdbench.targets import TARGETS

LABELS = ("binary", "multiclass", "continuous", "binary-cases", "multiclass-cases", "continuous-cases")
"""Each target, with one label a person and with one for each recording."""


def target_of(label):
    return TARGETS[label.removesuffix("-cases")](("a", "b", "c") if label.startswith("multiclass") else ())


def cohort(
    subjects=24, recordings=3, features=6, signal=1.0, noise=1.0, patients=0.6, seed=0, label="binary"
):
    """Each subject has a voice of their own, which `signal` shifts by the label; `noise` varies the recordings.

    With cases, a subject's last recording has the label of another subject.
    """
    rng, target = np.random.default_rng(seed), target_of(label)
    ranks = rng.permutation(subjects)
    voices, index = rng.normal(size=(subjects, features)), np.repeat(np.arange(subjects), recordings)
    rank, cases = ranks[index], None
    if label.endswith("-cases"):
        cases = np.tile(np.arange(recordings), subjects).astype(str)
        rank[recordings - 1 :: recordings] = np.random.default_rng([seed, 1]).permutation(subjects)
    if target.name == "binary":
        y = (rank < patients * subjects).astype(int)
        shift = y[:, None]
    elif target.name == "multiclass":
        y = rank % 3
        shift = 1.5 * (y[:, None] == np.arange(features) % 3)
    else:
        y = 10 + 40 * rank / subjects
        shift = (y[:, None] - 30) / 15
    X = voices[index] + signal * shift + noise * rng.normal(size=(len(index), features))
    ids = np.array([f"s{number:03}" for number in index], dtype=object)
    names = tuple(f"f{number}" for number in range(features))
    return Dataset("cohort", X, y, ids, names, target=target, cases=cases)


def fingerprints(subjects=60, features=64, seed=0, label="binary"):
    """Recordings that tell who is speaking, and nothing about the disease."""
    return cohort(subjects, 6, features, signal=0, noise=0.05, patients=0.5, seed=seed, label=label)


def with_covariates(data, seed=0):
    """The data, with an age, sometimes missing, and a sex for each subject. They tell nothing."""
    rng, subjects = np.random.default_rng(seed), len(data.subject_ids)
    age = np.where(np.arange(subjects) % 7 == 3, np.nan, rng.normal(65, 8, subjects))
    people = pd.DataFrame({"age": age, "sex": rng.choice(["F", "M"], subjects)})
    return replace(data, covariates=people.iloc[data.subject_index].reset_index(drop=True))


def with_recordings(data):
    """The data, with a few plots for each recording that show its features."""
    pixels = (255 / (1 + np.exp(-np.nan_to_num(data.X).clip(-9, 9)))).astype(np.uint8)
    return replace(
        data, recordings=np.fromiter((np.resize(row, (3, 20, 20)) for row in pixels), dtype=object)
    )


def frame(data):
    return pd.DataFrame(data.X, columns=data.features).assign(patient=data.subjects, status=data.y)


def probabilities(board):
    """Each entry's columns of predictions, in the order of repeats and rows."""
    assert not board.failed
    columns = list(board.predictions.filter(regex="^(probability|prediction)"))
    values = columns if len(columns) > 1 else columns[0]
    return board.predictions.pivot(index=["repeat", "row"], columns="entry", values=values)


def task_table(signals, subjects=60, done=None, takes=None, shared_columns=False, seed=0):
    """A row for each recording. Each task has four features, and the label moves the first by the task's signal.

    `done` gives the shares of controls and of patients who did a task, and `takes` its recordings per subject.
    """
    rng, tables = np.random.default_rng(seed), []
    for task, signal in signals.items():
        shares = (done or {}).get(task, (1, 1))
        who = [rng.permutation(np.arange(y, subjects, 2))[: round(shares[y] * subjects / 2)] for y in (0, 1)]
        who = np.repeat(np.sort(np.concatenate(who)), (takes or {}).get(task, 1))
        X = rng.standard_normal((len(who), 4))
        X[:, 0] += signal * (who % 2)
        features = pd.DataFrame(X).add_prefix("f" if shared_columns else task)
        tables.append(features.assign(patient=[f"s{number:03}" for number in who], status=who % 2, task=task))
    return pd.concat(tables, ignore_index=True)
