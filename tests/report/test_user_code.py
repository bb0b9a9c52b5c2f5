"""The methods vouch for nothing inside a user's estimator, and each exported recipe runs."""

import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import pdbench
from pdbench.methods import registry
from pdbench.report import export
from pdbench.report.methods_paragraph import methods
from pdbench.store import record_file
from pdbench.store.records import EntryRecord
from tests.cohorts import cohort, frame

QUICK = {"cv": {"folds": 2, "repeats": 1}, "jobs": 1, "verbose": False}
PIPELINE = make_pipeline(SMOTE(), LogisticRegression())
VOUCHING = (
    "No entry had a resampling",
    "were fixed by",
    "was fitted on training subjects only",
    "an ensemble",
)


def recipes(board):
    return dict(export._recipes(board.rankings[0]))


@pytest.mark.parametrize("model", [PIPELINE, {"logistic": PIPELINE}, {"auto": LogisticRegression()}])
def test_a_users_estimator_is_not_vouched_for_and_gets_no_recipe(model):
    board = pdbench.compare("oxford", [model, "knn"], **QUICK)
    text, written = methods(board.rankings[0]), recipes(board)
    assert [words for words in VOUCHING if words in text] == []
    assert "pdbench did not see what it does inside" in text
    assert set(written) == {"recipes/knn.yaml", "without_recipe.txt"}
    assert "passed from Python" in written["without_recipe.txt"]


def test_format_1_is_not_vouched_for_either(tmp_path, monkeypatch):
    pdbench.compare("oxford", [{"logistic": PIPELINE}, GaussianNB(), "knn"], results=tmp_path, **QUICK)
    monkeypatch.setattr(record_file, "FORMAT", 1)
    for entry in tmp_path.glob("tables/*/*/*/entry.jsonl"):
        record = EntryRecord.model_validate_json(entry.read_text().splitlines()[1])
        record.not_runnable = record.model.user_code = ""
        record_file.write(entry, record)
    monkeypatch.undo()
    board = pdbench.leaderboard(tmp_path)
    assert "the user supplied code (GaussianNB and logistic)" in methods(board.rankings[0])
    assert set(recipes(board)) == {"recipes/knn.yaml", "without_recipe.txt"}


def test_nothing_else_that_a_recipe_cannot_hold_gets_one(monkeypatch):
    registry.methods("model")
    monkeypatch.setattr(registry, "_methods", dict(registry._methods))
    pdbench.register_model("in_script")(KNeighborsClassifier)
    board = pdbench.compare("oxford", ["in_script", {"knn": {"weights": abs}}], **QUICK)
    assert (board.failed, set(recipes(board))) == ({}, {"without_recipe.txt"})
    assert set(recipes(pdbench.compare(cohort(), ["knn"], **QUICK))) == {"without_recipe.txt"}


@pytest.mark.parametrize("public", [True, False])
def test_the_recipe_of_a_loaded_dataset_gives_the_stored_predictions(tmp_path, public):
    table = frame(cohort())
    table.iloc[0, 0] = None
    table.to_csv(tmp_path / "clinic.csv", index=False)
    if public:
        data = pdbench.load("oxford", drop=["PPE"])
    else:
        data = pdbench.load(tmp_path / "clinic.csv", label="status", subject="patient")
    for repeats in (2, 1):
        pdbench.compare(
            data, ["knn"], results=tmp_path / "runs", **QUICK | {"cv": {"folds": 2, "repeats": repeats}}
        )
    board = pdbench.leaderboard(tmp_path / "runs")
    (text,) = recipes(board).values()
    assert text.startswith("# To run this recipe, put beside it: clinic.csv") != public
    assert "user" not in methods(board.rankings[0])
    (tmp_path / "again.yaml").write_text(text)
    again = pdbench.run(tmp_path / "again.yaml", jobs=1)
    pd.testing.assert_frame_equal(
        again.predictions.drop(columns="entry"), board.predictions.drop(columns="entry")
    )


def test_only_what_pdbench_registers_is_built_in(monkeypatch):
    assert all(registry.method("model", name).built_in for name in ("svm", "logistic", "xgboost", "auto"))
    monkeypatch.setattr(registry, "_methods", dict(registry._methods))
    pdbench.register_model("my_forest")(type(registry.method("model", "random_forest").build()))
    assert not registry.method("model", "my_forest").built_in
