"""A cohort in which it is known what each feature tells."""

import numpy as np

from pdbench import Dataset

NAMES = ("up", "down", "fingerprint", "noise", "up_again", "more_noise")
QUICK = {"folds": 4, "repeats": 1}


def planted(subjects=120, signal=2.0, seed=0, prefix="s", **fields):
    """Patients have a higher `up` and a lower `down`. Each subject has one to five recordings."""
    rng = np.random.default_rng(seed)
    label, subject = np.arange(subjects) % 2, np.repeat(np.arange(subjects), rng.integers(1, 6, subjects))
    voices = rng.normal(size=(subjects, 6)) + signal * np.outer(label, [1, -1, 0, 0, 0, 0])
    X = voices[subject] + rng.normal(size=(len(subject), 6)) * [0.3, 0.3, 0.001, 1, 0, 1]
    X[:, 4] = 3 * X[:, 0] + rng.normal(scale=0.1, size=len(subject))
    ids = np.array([f"{prefix}{number:03}" for number in subject], dtype=object)
    return Dataset(f"planted_{prefix}", X, label[subject], ids, NAMES, **fields)


def recipe(data, model="logistic", **keys):
    return {"dataset": data, "models": [model], "cv": QUICK} | keys
