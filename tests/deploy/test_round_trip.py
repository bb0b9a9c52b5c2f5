"""A stored model predicts as the libraries' own fitted estimators do."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import AdaBoostClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC, LinearSVC

import pdbench
from pdbench import InputError
from pdbench.deploy import archive
from pdbench.deploy.conversion import convert
from pdbench.deploy.stored import StoredPipeline
from pdbench.fitting.fit import fit
from pdbench.fitting.splits import derived_seed
from pdbench.fitting.training_fold import TrainingFold
from pdbench.methods import registry
from pdbench.methods.counterparts import method_for
from pdbench.methods.traits import traits_of
from pdbench.recipe.study import study
from pdbench.targets import TARGETS
from tests.cohorts import cohort, frame
from tests.deploy import studies
from tests.deploy.bundles import trained
from tests.registered import METHODS, ON_TABLES, is_network, small

DATA, NEW = cohort(subjects=16), cohort(subjects=10, seed=5)
LOAD = """
import json, sys, pdbench
print(json.dumps([pdbench.load_model(path).predict(sys.argv[1]).values.tolist() for path in sys.argv[2:]]))
"""


def fitted(model, steps=(), data=DATA, **recipe):
    entry = study({"dataset": data, "steps": list(steps), "models": [model], **recipe}).entries[0]
    return fit(entry, [TrainingFold(data, derived_seed(0))])[0]


def reopened(pipeline, tmp_path, data=DATA):
    (tmp_path / "bundle").write_bytes(archive.pack(convert(pipeline, [data], {}).model_dump()))
    return StoredPipeline.model_validate(archive.unpack(tmp_path / "bundle")).pipeline


def in_new_process(source, paths, home):
    """It must say nothing, and leave its home empty."""
    home.mkdir()
    variables = {
        name: value for name, value in os.environ.items() if not name.startswith(("KERAS_HOME", "XDG"))
    }
    command = [sys.executable, "-c", LOAD, source, *paths]
    done = subprocess.run(
        command, capture_output=True, text=True, env=variables | {"HOME": str(home)}, cwd=home
    )
    assert (done.returncode, done.stderr, list(home.iterdir())) == (0, "", [])
    return json.loads(done.stdout)


def with_age(target, seed):
    return studies.table(target, subjects=30, seed=seed).assign(age=np.arange(50.0, 80.0).repeat(2))


def loaded(target, seed=0):
    settings = studies.dataset(target, with_age(target, seed), covariates=["age"])
    return pdbench.load(settings.pop("path"), **settings)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("networks", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_every_step_and_model_predicts_alike_in_a_new_process(networks, target, tmp_path):
    data, new, expected = loaded(target), loaded(target, seed=5), {}
    with_age(target, seed=5).to_csv(tmp_path / "new.csv", index=False)
    for registered in (method for method in ON_TABLES if is_network(method) == networks):
        method = method_for(registered.kind, registered.name, data.target)
        if target not in (traits_of(method.build()).targets or TARGETS):
            continue
        own = {registered.name: small(method)}
        model, steps = (own, []) if method.kind == "model" else (data.target.linear_model, [own])
        path = tmp_path / f"{registered.name}.pdbench"
        before = trained(data, model, steps, path).predict(new).values
        theirs = fitted(model, steps, data).prediction(new)
        np.testing.assert_allclose(before, theirs, atol=1e-5, rtol=1e-5, err_msg=method.name)
        expected[path] = before
    assert expected
    reloaded = in_new_process(tmp_path / "new.csv", expected, tmp_path / "home")
    for (path, before), after in zip(expected.items(), reloaded, strict=True):
        np.testing.assert_allclose(after, before, atol=1e-7, rtol=1e-6, err_msg=path.name)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["multiclass", "continuous"])
def test_auto_on_other_targets(target, tmp_path):
    data, new = loaded(target), loaded(target, seed=5)
    pipeline = fitted("auto", data=data)
    np.testing.assert_allclose(
        reopened(pipeline, tmp_path, data).prediction(new), pipeline.prediction(new), rtol=1e-4, atol=1e-6
    )


def test_calibrated_summaries_of_several_classes(tmp_path):
    data, new = loaded("multiclass"), loaded("multiclass", seed=5)
    pipeline = fitted("knn", ["standard"], data, summarize=True, calibrate=True)
    assert pipeline.calibration
    np.testing.assert_allclose(reopened(pipeline, tmp_path, data).prediction(new), pipeline.prediction(new))


@pytest.mark.slow
@pytest.mark.parametrize("method", [own for own in METHODS if own not in ON_TABLES], ids=lambda own: own.name)
def test_a_model_of_recordings_predicts_alike_in_a_new_process(method, voice_folder, tmp_path):
    data, own = pdbench.load(**voice_folder), {method.name: small(method)}
    model = trained(data, own, output=tmp_path / "model")
    expected = fitted(own, data=data).prediction(data)
    (after,) = in_new_process(voice_folder["path"], [tmp_path / "model"], tmp_path / "home")
    np.testing.assert_allclose(after, expected, atol=1e-5)
    one = model.predict(f"{voice_folder['path']}/HC/s00_0.wav")
    assert one.probability[0] == pytest.approx(expected[0], abs=1e-5)
    with pytest.raises(InputError, match="Give it audio"):
        model.predict(frame(data))


@pytest.mark.parametrize(
    ("model", "steps", "recipe"),
    [
        *(({"svm": {"kernel": kernel}}, [], {}) for kernel in ("linear", "poly", "sigmoid")),
        (SVC(kernel="poly", coef0=1.5, degree=2), [], {}),
        (LinearSVC(), [], {}),
        ({"knn": {"weights": "distance", "metric": "manhattan"}}, [{"minmax": {"clip": True}}], {}),
        ({"xgboost": {"n_estimators": 5, "grow_policy": "lossguide", "scale_pos_weight": 3}}, [], {}),
        ({"xgboost": {"n_estimators": 5, "tree_method": "exact", "gamma": 2}}, [], {}),
        (
            {"decision_tree": {"class_weight": "balanced", "max_leaf_nodes": 5}},
            [{"pca": {"whiten": True}}],
            {},
        ),
        ("logistic", [{"standard": {"with_mean": False}}, {"lda": {"solver": "eigen"}}], {}),
        ("logistic", ["standard"], {"summarize": True, "calibrate": True}),
        ({"logistic": {"C": {"log": [0.01, 1]}}}, [], {"tune": {"trials": 2}}),
    ],
)
def test_other_parameters(model, steps, recipe, tmp_path):
    pipeline = fitted(model, steps, **recipe)
    np.testing.assert_allclose(
        reopened(pipeline, tmp_path).prediction(NEW), pipeline.prediction(NEW), atol=1e-6
    )


@pytest.mark.parametrize("steps", [[], [{"impute": {"add_indicator": True, "strategy": "mean"}}]])
def test_missing_values(steps, tmp_path):
    rng = np.random.default_rng(0)
    old, new = (replace(own, X=np.where(rng.random(own.X.shape) < 0.1, np.nan, own.X)) for own in (DATA, NEW))
    pipeline = fitted("logistic", steps, old)
    np.testing.assert_allclose(reopened(pipeline, tmp_path, old).prediction(new), pipeline.prediction(new))


@pytest.mark.parametrize("name", ["decision_tree", "xgboost"])
def test_a_value_on_a_split_goes_the_way_its_library_sends_it(name, tmp_path):
    whole = replace(DATA, X=np.round(DATA.X))
    halves = replace(NEW, X=np.round(NEW.X * 2) / 2)
    pipeline = fitted(name, data=whole)
    np.testing.assert_allclose(
        reopened(pipeline, tmp_path).prediction(halves), pipeline.prediction(halves), atol=1e-6
    )


class Centroids(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_, self.centres_ = np.array([0, 1]), [X[y == label].mean(axis=0) for label in (0, 1)]
        return self

    def predict_proba(self, X):
        nearness = np.column_stack([1 / (1 + np.linalg.norm(X - centre, axis=1)) for centre in self.centres_])
        return nearness / nearness.sum(axis=1, keepdims=True)


class Squared(MinMaxScaler):
    def transform(self, X):
        return super().transform(X) ** 2


@pytest.mark.parametrize("cls", [Centroids, GaussianNB])
def test_a_registered_model_is_stored_by_name_and_needs_its_package(cls, tmp_path, monkeypatch):
    registry.methods("model")
    with monkeypatch.context() as patch:
        patch.setattr(registry, "_methods", dict(registry._methods))
        pdbench.register_model("theirs")(cls)
        trained(DATA, "theirs", output=tmp_path / "model")
        model = pdbench.load_model(tmp_path / "model")
    assert model.card.contains_training_rows is None
    np.testing.assert_allclose(
        model.predict(NEW).probability, cls().fit(DATA.X, DATA.y).predict_proba(NEW.X)[:, 1]
    )
    with pytest.raises(InputError, match="needs the model 'theirs'"):
        pdbench.load_model(tmp_path / "model")


def test_what_a_bundle_cannot_hold_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(InputError, match="AdaBoostClassifier cannot be stored"):
        trained(DATA, AdaBoostClassifier(n_estimators=2), output=tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_a_subclass_that_predicts_otherwise_is_refused():
    with pytest.raises(InputError, match="would not predict as it does now"):
        convert(fitted("logistic", [Squared()]), [DATA], {})
