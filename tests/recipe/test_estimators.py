"""Estimators that the user passes as they are."""

import threading

import pytest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

import pdbench
from pdbench import InputError
from tests.cohorts import cohort

DATA = cohort()
MODEL, SCALER = LogisticRegression().fit(DATA.X, DATA.y), StandardScaler().fit(DATA.X)


def closure(model):
    return lambda X: model.predict_proba(X)


@pytest.mark.parametrize(
    "recipe",
    [
        {"models": [FrozenEstimator(MODEL)]},
        {"models": [make_pipeline(FrozenEstimator(SCALER), LogisticRegression())]},
        {"models": ["knn"], "steps": [FrozenEstimator(SCALER)]},
        {"models": ["knn"], "steps": [FunctionTransformer(SCALER.transform)]},
        {"models": ["knn"], "steps": [FunctionTransformer(closure(MODEL))]},
    ],
)
def test_what_is_fitted_already_is_refused(recipe):
    with pytest.raises(InputError, match="fitted estimator"):
        pdbench.entries({"dataset": DATA, **recipe})


def test_a_fitted_estimator_that_cloning_resets_is_accepted():
    assert list(pdbench.entries({"dataset": DATA, "models": [MODEL]})["entry"]) == [
        "LogisticRegression",
        "majority",
    ]


def test_one_that_cannot_reach_a_worker_is_refused():
    with pytest.raises(InputError, match="cannot be sent to a worker"):
        pdbench.entries(
            {"dataset": DATA, "models": ["knn"], "steps": [FunctionTransformer(closure(threading.Lock()))]}
        )


def test_ranges_in_place_of_parameters_are_searched_at_any_depth():
    svc, inner = SVC(C={"log": [2, 50]}), LogisticRegression(C={"log": [0.001, 0.01]})
    models = [{"svc": svc}, {"own": make_pipeline(StandardScaler(), inner)}]
    board = pdbench.compare(DATA, models, tune=4, cv={"folds": 2, "repeats": 1}, jobs=1, verbose=False)
    for name, low, high in (("svc", 2, 50), ("own", 0.001, 0.01)):
        for fold in board.rankings[0].folds[name]:
            (value,) = fold.chosen.values()
            assert (fold.trials, low <= value <= high) == (4, True)
    assert svc.C == {"log": [2, 50]}


def test_tune_with_nothing_to_search_or_a_wrong_range_is_refused():
    with pytest.raises(InputError, match="no ranges for your estimator SVC"):
        pdbench.entries({"dataset": DATA, "models": [SVC()], "tune": True})
    with pytest.raises(InputError, match="'C' parameter of SVC"):
        pdbench.entries({"dataset": DATA, "models": [SVC(C={"float": [-1, 1]})]})
    assert len(pdbench.entries({"dataset": DATA, "models": [SVC()], "tune": {"defaults": False}})) == 2
