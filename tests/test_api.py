import subprocess
import sys

import pytest
from sklearn.svm import LinearSVC

import pdbench
from pdbench.api import results as api
from tests.cohorts import cohort, frame


@pytest.fixture(autouse=True)
def _forget_unsaved(monkeypatch):
    api.unsaved_tables.clear()
    api.unsaved_audits.clear()


def test_the_designs_example_works_with_a_class_from_a_cell_and_writes_nothing(scratch):
    # As in a notebook, the class lives in a __main__ that has no file, and there is no `if __name__` guard.
    cell = """
import sys
import numpy as np
import pdbench
from sklearn.base import BaseEstimator, ClassifierMixin

class Guess(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return np.random.dirichlet([1, 1], len(X))

data = pdbench.load("oxford")
boards = [pdbench.compare(data, models=["svm", Guess()], steps=["minmax", "smote"], jobs=jobs) for jobs in (1, 2)]
assert boards[0].predictions.equals(boards[1].predictions)
assert "<table" in boards[0]._repr_html_() and "tensorflow" not in sys.modules
print(*sorted(boards[0].table["entry"]))
"""
    done = subprocess.run([sys.executable, "-c", cell], capture_output=True, text=True)
    assert done.stdout.split() == ["majority", "minmax+smote+Guess", "minmax+smote+svm"], done.stderr
    assert not list(scratch.iterdir())


def test_leaderboard_shows_what_run_made_with_nothing_written(scratch):
    for model in ("knn", "logistic"):
        pdbench.run("classical", overrides={"steps": [], "models": [model], "cv.repeats": 1})
    assert set(pdbench.leaderboard().table["entry"]) == {"knn", "logistic", "majority"}
    assert not list(scratch.iterdir())
    with pytest.raises(pdbench.InputError, match="Did you mean 'oxford'"):
        pdbench.leaderboard(dataset="oxfort")


def test_a_dataframe_and_a_model_without_probabilities():
    board = pdbench.compare(frame(cohort(signal=2)), [LinearSVC()], label="status", subject="patient", cv=3)
    assert board.table.set_index("entry").loc["LinearSVC", "auc"] > 0.9


def test_a_recipe_runs_on_another_dataset_and_the_leaderboard_sums_them_up(scratch, public_data):
    for dataset in ("oxford", "naranjo2016"):
        changes = {"models": ["knn", "logistic"], "cv.repeats": 1}
        pdbench.run("classical", dataset=dataset, overrides=changes, results="runs")
    assert "mean rank" in pdbench.leaderboard("runs").format("markdown").lower()


def test_every_public_name_resolves():
    assert all(getattr(pdbench, name) for name in pdbench.__all__)


def test_two_recipes_may_not_give_one_name_to_different_entries():
    with pytest.raises(pdbench.InputError, match="tuned_knn differs"):
        pdbench.run([{"dataset": "oxford", "models": ["knn"], "tune": trials} for trials in (1, 4)])


def test_compare_takes_a_recipes_keys_and_a_mapping_of_estimators():
    models = {"first": LinearSVC(C={"log": [0.1, 1]}), "second": LinearSVC(C={"choice": [2, 3]})}
    board = pdbench.compare(cohort(), [models, "knn"], tune=2, summarize=True, cv={"folds": 2, "repeats": 1})
    assert set(board.table["entry"]) == {
        "summarize+first",
        "summarize+second",
        "summarize+tuned_knn",
        "majority",
    }


def test_a_later_unsaved_run_keeps_the_earlier_one(scratch):
    for count, repeats in ((3, 1), (7, 2), (7, 1)):
        models = [{"knn": {"name": "mine", "n_neighbors": count}}]
        pdbench.run({"dataset": cohort(), "models": models, "cv": {"folds": 2, "repeats": repeats}}, jobs=1)
    board = pdbench.leaderboard(all=True)
    assert dict(board.table[["entry", "repeats"]].values) == {
        "mine": 2,
        "majority": 2,
        "mine [knn.n_neighbors=3]": 1,
    }
    assert "1 other setting" in board.verdict


def test_only_the_default_folder_may_be_missing(scratch):
    assert "pdbench run" in repr(pdbench.leaderboard())
    with pytest.raises(pdbench.InputError, match="no such folder"):
        pdbench.leaderboard("rnus")
