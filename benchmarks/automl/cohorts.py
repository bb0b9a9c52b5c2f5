"""Two simulated cohorts, from well-known test functions. `auto` was not developed on them."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification


def severity(path):
    """120 people with 4 visits of 2 recordings. The score is Friedman's first function of 5 of the 30 features."""
    rng, (subjects, visits) = np.random.default_rng(1), (120, 4)
    own = np.repeat(rng.random((subjects, 30)), visits, axis=0)
    state = 0.75 * own + 0.25 * rng.random(own.shape)
    a, b, c, d, e = state[:, :5].T
    score = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    score += np.repeat(rng.normal(0, 2, subjects), visits) + rng.normal(0, 1, len(score))
    cases = pd.DataFrame({"subject": np.repeat(np.arange(subjects), visits), "label": score.round(1)})
    cases["visit"] = np.tile(np.arange(visits), subjects)
    return _written(path, state, cases, 2, 0.1, rng) | {"target": "continuous", "case": "visit"}


def groups(path):
    """160 people in 4 classes of unequal size, each of two clusters, with 3 recordings of 40 features."""
    voices, label = make_classification(
        160, 40, n_informative=8, n_redundant=8, n_classes=4, weights=[0.4, 0.25, 0.2, 0.15], random_state=2
    )
    cases = pd.DataFrame({"subject": np.arange(len(label)), "label": np.array(list("ABCD"))[label]})
    return _written(path, voices, cases, 3, 1.0, np.random.default_rng(2)) | {"target": "multiclass"}


def _written(path, states, cases, recordings, noise, rng):
    """Write noisy recordings of each case as a user's CSV. Returns the `dataset` of a recipe for it."""
    index = np.repeat(np.arange(len(cases)), recordings)
    X = states[index] + noise * rng.normal(size=(len(index), states.shape[1]))
    table = pd.DataFrame(X).round(6).add_prefix("x").join(cases.iloc[index].reset_index(drop=True))
    table.assign(subject="S" + table["subject"].astype(str)).to_csv(path, index=False)
    return {"path": str(path), "label": "label", "subject": "subject"}


SIMULATED = {"severity": severity, "groups": groups}
