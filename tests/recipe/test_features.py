"""Feature sets as a choice of the entry."""

from dataclasses import replace

import numpy as np
import pytest

import pdbench
from pdbench import InputError
from pdbench.data import reader
from pdbench.report.methods_paragraph import methods
from tests.cohorts import cohort, frame, probabilities

QUIET = {"cv": {"folds": 3, "repeats": 2}, "verbose": False}


@pytest.fixture
def data():
    """Only the set `voice` tells the classes apart."""
    voice, noise = cohort(60, features=3, signal=1.5), cohort(60, features=4, signal=0, seed=1)
    names = ("v0", "v1", "v2", "n0", "n1", "n2", "n3")
    sets = {"voice": names[:3], "noise": names[3:]}
    return replace(voice, X=np.hstack([voice.X, noise.X]), features=names, feature_sets=sets)


def test_sets_are_ranked_in_one_table_with_paired_tests(data):
    board = pdbench.compare(data, ["logistic"], features={"one_of": ["noise", "voice", "all"]}, **QUIET)
    table = board.table.set_index("entry")
    assert table["features"].dropna().to_dict() == {
        "voice: logistic": "voice",
        "noise: logistic": "noise",
        "logistic": "all",
    }
    assert table["tied_with_best"]["noise: logistic"] is np.False_
    assert "Features: all (7), noise (4), voice (3)." in repr(board)
    assert "The features were all (7 features), noise (4 features) and voice (3 features)." in methods(
        board.rankings[0]
    )


def test_a_set_predicts_as_a_table_of_its_columns_does(data):
    together = pdbench.compare(data, ["svm"], ["standard"], features={"one_of": ["voice", "noise"]}, **QUIET)
    alone = pdbench.compare(
        replace(data, X=data.X[:, 3:], features=data.features[3:], feature_sets={}),
        ["svm"],
        ["standard"],
        **QUIET,
    )
    np.testing.assert_allclose(
        probabilities(together)["noise: standard+svm"], probabilities(alone)["standard+svm"], atol=1e-12
    )


def test_a_set_is_not_refitted_when_other_columns_change(data, tmp_path):
    def seconds(given):
        board = pdbench.compare(
            given, ["logistic"], features={"one_of": ["voice", "noise"]}, results=tmp_path, **QUIET
        )
        return board.table.set_index("features")["fit_seconds"]

    before, after = seconds(data), seconds(replace(data, X=data.X * [1, 1, 1, 2, 2, 2, 2]))
    assert before["voice"] == after["voice"]
    assert before["noise"] != after["noise"]


def test_selected_features_are_named_within_their_set(data, tmp_path):
    pdbench.compare(data, ["knn"], [{"mrmr": {"k": 2}}], features="noise", **QUIET).export(tmp_path)
    (file,) = tmp_path.rglob("selected_features.csv")
    assert {line.split(",")[1] for line in file.read_text().splitlines()[1:]} == {"n0", "n1", "n2", "n3"}


def test_a_trained_model_needs_only_its_set(data):
    recipe = {
        "dataset": data,
        "features": {"one_of": ["noise", "voice"]},
        "models": ["logistic"],
        "cv": QUIET["cv"],
    }
    model = pdbench.train(recipe, verbose=False)
    assert (model.card.entry, model.card.names, model.card.validation.picked_among) == (
        "voice: logistic",
        ("v0", "v1", "v2"),
        2,
    )
    assert len(model.predict(data.select(["v0", "v1", "v2"]))) == len(data.y)


@pytest.mark.parametrize(
    ("features", "message"),
    [("vocie", "Did you mean 'voice'"), ({"one_of": []}, "a list of sets"), ([["voice"]], "a list of sets")],
)
def test_a_wrong_choice_is_refused(data, features, message):
    with pytest.raises(InputError, match=message):
        pdbench.compare(data, ["knn"], features=features, **QUIET)


def test_many_sets_of_noise_seldom_beat_chance():
    sets = {f"set{number}": (f"f{2 * number}", f"f{2 * number + 1}") for number in range(12)}
    found = 0
    for seed in range(20):
        noise = replace(cohort(40, 1, 24, signal=0, seed=seed), feature_sets=sets)
        board = pdbench.compare(
            noise, ["logistic"], features={"one_of": list(sets)}, cv={"repeats": 1}, verbose=False
        )
        found += bool(board.table["beats_chance"].any())
    assert found <= 2


def test_the_file_is_read_once_and_its_recipes_run_again(data, tmp_path, monkeypatch):
    table, reads = frame(data), []
    table.drop(columns="status").to_csv(tmp_path / "voices.csv", index=False)
    people = table[["patient", "status"]].drop_duplicates().assign(sex=["F", "M"] * 30)
    people.to_csv(tmp_path / "people.csv", index=False)
    from_file = reader._from_file
    monkeypatch.setattr(
        reader, "_from_file", lambda path, *rest: reads.append(path.name) or from_file(path, *rest)
    )
    board = pdbench.compare(
        tmp_path / "voices.csv",
        ["logistic"],
        features={"one_of": ["voice", "noise", ["voice", "noise"]]},
        label="status",
        subject="patient",
        join=tmp_path / "people.csv",
        where={"sex": "F"},
        feature_sets={"voice": "v*", "noise": "n*"},
        **QUIET,
    )
    assert sorted(reads) == ["people.csv", "voices.csv"]
    assert board.rankings[0].dataset == "voices (sex = F)"
    (recipe,) = board.export(tmp_path / "paper").rglob("noise-logistic.yaml")
    assert "put beside it: voices.csv, people.csv" in recipe.read_text()
    again = pdbench.run(recipe.rename(tmp_path / "again.yaml"), verbose=False)
    assert probabilities(again)["noise: logistic"].equals(probabilities(board)["noise: logistic"])
