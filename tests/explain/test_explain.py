"""`explain` on cohorts whose answer is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import Normalizer

import pdbench
from pdbench.errors import InputError, TrainingError
from pdbench.targets import Binary
from tests.cohorts import cohort, with_recordings
from tests.explain.planted import planted, recipe

SETS = {"voice": ("up", "down", "up_again"), "other": ("fingerprint", "noise", "more_noise")}


def explain(data, model="logistic", entry=None, **keys):
    return pdbench.explain(recipe(data, model, **keys), entry=entry, verbose=False)


def findings(result):
    return set(result.table.query("finding")["feature"])


def test_planted_features_are_found_with_their_direction_and_group():
    result = explain(planted(feature_sets=SETS, target=Binary(("HC", "PD"))))
    table = result.table.set_index("feature")
    assert findings(result) == {"up", "down", "voice"}
    assert table.loc[["up", "down"], "direction"].tolist() == ["PD", "HC"]
    assert table.loc["up", "members"] == "up; up_again"
    assert table.loc["up", "stability"] == 1
    assert list(table["level"]) == ["feature"] * 5 + ["set"] * 2
    # Two shifts of 2 sd give an AUC of Φ(2) = 0.977. With one shuffled, it is Φ(2 / √6) = 0.793.
    for name in ("up", "down"):
        assert table.loc[name, "low"] < 0.977 - 0.793 < table.loc[name, "high"]
    assert table.loc["voice", "importance"] == pytest.approx(0.477, abs=0.05)
    assert "Of the feature sets, it relies on voice." in result.verdict
    assert "Reliance is not cause" in result.verdict


@pytest.mark.parametrize("cv", [{"repeats": 2}, "loso"])
def test_a_fingerprint_is_not_blamed_by_a_model_that_memorises_it(cv):
    data = cohort(60, 5, 7, signal=0, noise=0.02, patients=0.5)
    data.X[:, 0] += 4 * data.y
    result = explain(replace(data, feature_sets={"who": data.features[1:]}), "knn", cv=cv)
    assert findings(result) == {"f0"}
    assert (result.table.query("feature != 'f0'")["low"] <= 0).all()
    assert ("5 subject folds instead" in repr(result)) == (cv == "loso")


def test_a_model_at_chance_is_said_to_be_so():
    result = explain(planted(40, signal=0))
    assert not findings(result)
    assert "logistic cannot be told from chance" in result.verdict


@pytest.mark.parametrize(
    ("model", "keys"),
    [
        ("svm", {"summarize": True, "steps": ["standard"]}),
        ("logistic", {"tune": 2, "calibrate": True}),
        (GaussianNB(), {"steps": ["smote"]}),
        ("logistic", {"test": planted(seed=1, prefix="t"), "cv": None}),
        pytest.param("auto", {}, marks=pytest.mark.slow),
        pytest.param({"lstm": {"epochs": 30}}, {"steps": ["standard"]}, marks=pytest.mark.slow),
    ],
)
def test_any_pipeline_is_explained_with_values_missing(model, keys):
    data = planted()
    data.X[np.random.default_rng(0).random(data.X.shape) < 0.05] = np.nan
    table = explain(data, model, **keys).table.set_index("feature")
    assert set(table.index[:2]) == {"up", "down"}
    assert table.loc["up", ["finding", "direction", "size"]].tolist() == [True, "patient", 2]


def test_a_model_on_a_feature_set_has_only_its_features():
    sets = SETS | {"few": ("down", "noise")}
    table = explain(planted(feature_sets=sets), features="few").table
    assert dict(zip(table["feature"], table["members"], strict=True)) == {
        "down": "down",
        "noise": "noise",
        "few": "down; noise",
        "voice": "down",
        "other": "noise",
    }


def test_a_dropped_feature_counts_only_if_an_earlier_step_mixes_it_in():
    def noise(steps):
        return explain(planted(), steps=steps).table.set_index("feature").loc["noise"]

    assert noise([{"mrmr": {"k": 2}}])[["importance", "low", "high"]].tolist() == [0, 0, 0]
    assert noise([Normalizer(), {"mrmr": {"k": 2}}])["high"] > 0


def test_the_workers_and_the_order_of_rows_change_nothing():
    data = planted(40)
    mixed = data.take(np.random.default_rng(0).permutation(len(data.y)))
    first, second = (
        pdbench.explain(recipe(rows, "knn"), jobs=jobs, verbose=False).table
        for rows, jobs in ((data, 1), (mixed, 2))
    )
    pd.testing.assert_frame_equal(first, second)


def test_the_leader_is_explained_unless_another_is_named():
    keys = {"features": {"one_of": ["other", "voice"]}}
    data = planted(feature_sets=SETS)
    assert explain(data, **keys).entry == "voice: logistic"
    assert explain(data, entry="other: logistic", **keys).entry == "other: logistic"
    with pytest.raises(InputError, match="unknown entry 'svm'"):
        explain(data, entry="svm")


def test_what_cannot_be_explained_is_refused(tmp_path):
    with pytest.raises(InputError, match="reads the recordings themselves"):
        explain(with_recordings(cohort()), "cnn_rnn")
    patients = planted(20, seed=1, prefix="t")
    with pytest.raises(InputError, match="has one class"):
        explain(planted(40), test=patients.take(patients.y == 1), cv=None)
    asked = recipe(planted(40))
    pdbench.score(
        asked, pdbench.folds(asked).assign(probability=0.5), "mine", results=tmp_path, verbose=False
    )
    for name in ("mine", "mine (imported)"):
        with pytest.raises(InputError, match="has its predictions but not its model"):
            pdbench.explain(asked, entry=name, results=tmp_path, verbose=False)


def test_a_failure_gives_its_cause():
    class Picky(GaussianNB):
        def predict_proba(self, X):
            if len(X) > 200:
                raise MemoryError("too many rows")
            return super().predict_proba(X)

    with pytest.raises(TrainingError, match="with shuffled features, MemoryError: too many rows"):
        explain(planted(40), Picky())


def test_the_number_of_recordings_is_no_finding():
    data = cohort(80, 6, signal=0, patients=0.5)
    data = data.take((data.y == 1) | (np.arange(len(data.y)) % 6 < 2))
    table = explain(
        replace(data, feature_sets={"every": data.features}), "random_forest", summarize=True
    ).table
    assert (table["p"] > 0.05).all()
