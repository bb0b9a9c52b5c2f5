"""One name for every target, and what several classes and a score need of the models."""

from dataclasses import replace

import numpy as np
import pytest
from imblearn.over_sampling import ADASYN
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.metrics import log_loss, r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC

import pdbench
from pdbench import InputError
from pdbench.deploy.conversion import convert
from pdbench.fitting import portfolio
from pdbench.fitting.fit import fit
from pdbench.fitting.training_fold import TrainingFold
from pdbench.methods import registry
from pdbench.methods.label_scale import LabelScale
from pdbench.models.forests import ExtraRegressionTrees, RandomRegressionForest
from pdbench.models.pso_mlp import SwarmMLP
from pdbench.recipe.study import study
from pdbench.steps.mrmr import MRMR
from pdbench.targets.platt import platt
from tests.cohorts import cohort

SCORES, CLASSES = cohort(30, label="continuous"), cohort(30, label="multiclass")


def entries(data, *models, **recipe):
    return study({"dataset": data, "models": list(models), **recipe}).entries


def fitted(data, model, **recipe):
    return fit(entries(data, model, **recipe)[0], [TrainingFold(data, 0)])[0]


def test_an_entry_is_named_for_what_is_fitted():
    ready = study({"dataset": SCORES, "models": ["logistic", "ridge", "knn"], "primary": "logistic"})
    assert [entry.name for entry in ready.entries] == ["ridge", "knn", "majority"]
    assert (ready.primary, type(ready.entries[0].model.estimator)) == ("ridge", Ridge)
    assert entries(CLASSES, "ridge")[0].name == "logistic"
    np.testing.assert_allclose(fitted(SCORES, "majority").prediction(SCORES), SCORES.y.mean())


def test_a_regressor_has_its_own_parameters_and_ranges():
    assert entries(SCORES, {"svm": {"epsilon": {"log": [0.1, 1]}}})[0].searches
    assert list(entries(SCORES, "logistic", tune=3)[0].model.space) == ["alpha"]


@pytest.mark.parametrize(
    ("data", "recipe", "message"),
    [
        (SCORES, {"models": [{"logistic": {"C": 2}}]}, "logistic, which is ridge on this target.*'C'"),
        (SCORES, {"models": [{"svm": {"class_weight": "balanced"}}]}, "class_weight"),
        (SCORES, {"models": [{"decision_tree": {"criterion": "gini"}}]}, "criterion"),
        (CLASSES, {"models": [{"svm": {"epsilon": 1}}]}, "epsilon"),
        (SCORES, {"models": [make_pipeline(StandardScaler(), SVC())]}, "is a classifier.*needs a regressor"),
        (CLASSES, {"models": [Lasso()]}, "is a regressor.*needs a classifier"),
        (CLASSES, {"models": [{"mlp": {"regression": True}}]}, "is a regressor"),
        *[
            (SCORES, {"steps": [step]}, "supports only")
            for step in ("smote", "lda", ADASYN(), SelectKBest(k=2))
        ],
        (SCORES, {"threshold": "balanced"}, "divides two classes"),
        (CLASSES, {"threshold": {"sensitivity": 0.9}}, "divides two classes"),
        (SCORES, {"calibrate": True}, "adjusts probabilities"),
    ],
)
def test_what_does_not_suit_the_target_is_refused(data, recipe, message):
    with pytest.raises(InputError, match=message):
        study({"dataset": data, "models": ["knn"], **recipe})


def test_a_user_s_classifier_does_not_turn_into_its_base_class_s_regressor(monkeypatch):
    registry.discover()
    monkeypatch.setattr(registry, "_methods", dict(registry._methods))
    pdbench.register_model("mine")(type("Mine", (LogisticRegression,), {}))
    with pytest.raises(InputError, match="mine is a classifier"):
        entries(SCORES, "mine")


@pytest.mark.parametrize("model", [Lasso(0.1), SVR(C=5), RandomForestRegressor(5, random_state=0)])
def test_a_user_s_regressor_is_fitted_as_it_is(model):
    pipeline = fitted(SCORES, model, steps=[SelectKBest(f_regression, k="all")])
    np.testing.assert_allclose(pipeline.prediction(SCORES), model.fit(SCORES.X, SCORES.y).predict(SCORES.X))


@pytest.mark.parametrize(
    ("ours", "stock"),
    [(RandomRegressionForest, RandomForestRegressor), (ExtraRegressionTrees, ExtraTreesRegressor)],
)
def test_the_forests_are_scikit_learn_s_on_the_standardised_score(ours, stock):
    settings, scale = {"n_estimators": 9, "max_features": 0.3, "random_state": 1}, LabelScale.of(SCORES.y)
    theirs = stock(**settings).fit(SCORES.X, scale.standard(SCORES.y)).predict(CLASSES.X)
    expected = theirs * SCORES.y.std() + SCORES.y.mean()
    np.testing.assert_allclose(ours(**settings).fit(SCORES.X, SCORES.y).predict(CLASSES.X), expected)


@pytest.mark.parametrize(
    "model", [SVC(), SVC(kernel="linear"), LinearSVC(), {"svm": {"kernel": "poly"}}], ids=str
)
def test_scores_of_several_classes_become_probabilities_and_are_stored(model):
    data = replace(
        CLASSES,
        y=np.where(CLASSES.subject_index < 6, 3, CLASSES.y),
        target=type(CLASSES.target)(tuple("abcd")),
    )
    pipeline = fitted(data, model)
    theirs = pipeline.model.scorer_.predict(data.X)
    assert np.mean(pipeline.prediction(data).argmax(1) == theirs) > 0.7
    convert(pipeline, [data], {})


def test_platt_s_scaling_finds_a_softmax_s_slope_and_intercepts():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(20_000, 3))
    y = (softmax(2 * scores + [1, 0, -1], axis=1).cumsum(1) < rng.random((20_000, 1))).sum(1)
    slope, intercepts = platt(scores, y)
    np.testing.assert_allclose([slope, *intercepts], [2, 1, 0, -1], atol=0.07)


@pytest.mark.parametrize("data", [SCORES, CLASSES], ids=["score", "classes"])
def test_the_swarm_minimises_its_model_s_loss(data):
    model = SwarmMLP(iterations=20, random_state=0, regression=data is SCORES).fit(data.X, data.y)
    loss = (
        1 - model.score(data.X, data.y) if data is SCORES else log_loss(data.y, model.predict_proba(data.X))
    )
    assert model.loss_curve_[-1] == pytest.approx(loss, rel=1e-4)


@pytest.mark.parametrize("criterion", ["mid", "fcq"])
def test_mrmr_finds_what_a_score_depends_on(criterion):
    X = np.random.default_rng(0).normal(size=(300, 20))
    assert set(MRMR(k=2, criterion=criterion).fit(X, X[:, 7] - X[:, 11]).order_) == {7, 11}


@pytest.mark.parametrize("label", ["multiclass-cases", "continuous"])
def test_a_search_on_summaries_finds_the_better_value(label):
    """An inner fold trains on 96 cases, so with as many neighbours it predicts a constant."""
    data = cohort(60, recordings=4, signal=2, label=label)
    data = replace(data, cases=np.where(np.arange(240) % 4 == 3, "later", "first"))
    pipeline = fitted(data, {"knn": {"n_neighbors": {"choice": [96, 5]}}}, summarize=True, tune=6)
    assert pipeline.choice.values == {"knn.n_neighbors": 5}


def test_auto_falls_back_to_the_mean_of_a_score_with_no_signal():
    gains = []
    for seed in range(6):
        data, new = (
            cohort(size, signal=0, label="continuous", seed=2 * seed + (size > 40)) for size in (40, 200)
        )
        gains.append(r2_score(new.y, fitted(data, "auto").prediction(new)))
    assert -0.04 < np.mean(gains) < 0.01


def test_auto_treats_several_classes_alike():
    data, new = (cohort(150, 1, signal=0.7, label="multiclass", seed=seed) for seed in (0, 1))
    data = data.take((data.y == 0) | (np.arange(150) < 40))
    assert (np.bincount(fitted(data, "auto").prediction(new).argmax(1), minlength=3) > 25).all()


def test_thinning_keeps_every_subject_and_label_whatever_the_order_of_rows():
    data = cohort(20, recordings=200, label="binary-cases")
    thin = portfolio.thinned(data)
    assert 1000 <= len(thin.y) < 1050
    assert set(zip(thin.subjects, thin.y, strict=True)) == set(zip(data.subjects, data.y, strict=True))
    assert set(portfolio.thinned(data.take(np.arange(4000)[::-1])).rows) == set(thin.rows)
