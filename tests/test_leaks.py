"""No registered step or model, with any way of fitting, learns from a test subject."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pdbench
from tests.cohorts import cohort, fingerprints, probabilities, with_recordings
from tests.registered import METHODS, each, is_network, small

DATA = cohort(subjects=24, recordings=3)
FOLD = np.empty(24, dtype=int)
FOLD[np.argsort(DATA.cohort.label, kind="stable")] = np.arange(24) % 2
TESTED = FOLD[DATA.subject_index] == 0
WATCHED = DATA.subject_index == np.flatnonzero(FOLD == 0)[0]


def pipeline(method, after="logistic", **wanted):
    item = {method.name: small(method, **wanted)}
    if method.kind == "step":
        return {"steps": [item], "models": [after]}
    return {"steps": ["standard"], "models": [item]}


def assert_sealed(recipe, tmp_path, data=DATA):
    path = tmp_path / "folds.csv"
    pd.DataFrame({"subject": data.subject_ids, "repeat": 0, "fold": FOLD}).to_csv(path, index=False)

    def predicted(own):
        return probabilities(
            pdbench.run(
                {"dataset": with_recordings(own), "cv": {"file": str(path)}, **recipe}, jobs=1, verbose=False
            )
        )

    before = predicted(data)
    relabelled = predicted(replace(data, y=np.where(TESTED, 1 - data.y, data.y)))
    others = (TESTED & ~WATCHED)[:, None]
    moved = predicted(replace(data, X=np.where(others, data.X * 50 + 7, data.X)))
    pd.testing.assert_frame_equal(relabelled[TESTED], before[TESTED], check_exact=True)
    pd.testing.assert_frame_equal(moved[WATCHED], before[WATCHED], check_exact=True)
    # The other fold trains on the changed subjects, so the check above could have failed.
    assert not relabelled[~TESTED].equals(before[~TESTED])


@pytest.mark.parametrize("method", each(METHODS))
def test_a_test_fold_changes_nothing(method, tmp_path):
    assert_sealed(pipeline(method, patience=2), tmp_path)


@pytest.mark.parametrize("method", each([method for method in METHODS if method.space]))
def test_nor_with_search_on(method, tmp_path):
    assert_sealed(pipeline(method, patience=2) | {"tune": {"trials": 2}}, tmp_path)


@pytest.mark.parametrize(
    "extra",
    [
        {"threshold": "balanced", "calibrate": True},
        {"summarize": True},
        {"steps": ["standard", "smote", "mrmr"]},
    ],
    ids=["calibrated", "summaries", "resampled"],
)
def test_nor_with_missing_values_or_any_way_of_fitting(extra, tmp_path):
    holes = np.random.default_rng(0).random(DATA.X.shape) < 0.1
    data = replace(DATA, X=np.where(holes, np.nan, DATA.X))
    assert_sealed({"steps": ["standard"], "models": ["svm"]} | extra, tmp_path, data)


def test_the_networks_that_the_flagship_uses_are_sealed_too(tmp_path):
    """The quick run's share of the networks, which are otherwise left to CI."""
    (method,) = [method for method in METHODS if method.name == "lstm_gru"]
    assert_sealed(pipeline(method, patience=2) | {"steps": ["minmax", "ros"]}, tmp_path)


@pytest.mark.parametrize("method", each([method for method in METHODS if method.name != "majority"]))
def test_knowing_the_voice_scores_high_on_rows_and_at_chance_on_subjects(method):
    enough = {"epochs": 30, "learning_rate": 0.01, "units": 16, "layers": 1} if is_network(method) else {}
    # A network that reads a feature at a time gets few, each of which still tells the speaker.
    data = fingerprints(features=12 if method.parameters.get("layout") == "sequence" else 64)
    if method.name == "cnn_rnn":  # whose defaults are for real recordings, and would need far more epochs
        enough |= {"units": 64, "epochs": 80, "dropout": 0.0, "weight_decay": 0.0, "patience": None}
    if method.name == "rnn_sh":  # which forgets all but the last few steps
        enough |= {"layers": 2, "units": 64, "epochs": 60, "activation": "relu"}
    recipe = pipeline(method, after="knn", iterations=200, **enough)
    table = pdbench.audit(
        recipe | {"dataset": with_recordings(data), "paper": {"test_share": 0.25, "splits": 4}},
        jobs=1,
        verbose=False,
    ).table
    auc = table[table["entry"] != "majority"].set_index("protocol")["auc"]
    # With 30 subjects in each class, chance has a standard deviation of about 0.1.
    assert abs(auc["subjects"] - 0.5) < 0.25
    assert auc["rows"] > 0.8
