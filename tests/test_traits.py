"""Each trait has its effect, for registered methods and for estimators that are passed as they are."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from xgboost import XGBClassifier

from pdbench import InputError, parts
from pdbench.deploy.conversion import convert
from pdbench.evaluation.size import too_large
from pdbench.evaluation.software import libraries
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.fitting.fit import fit
from pdbench.fitting.training_fold import TrainingFold
from pdbench.methods.traits import Traits, traits_of
from pdbench.models.recurrent import GRU
from pdbench.recipe.study import study
from pdbench.recipe.suitability import unsuited
from pdbench.recipe.usable import usable
from pdbench.targets import TARGETS
from tests.cohorts import cohort
from tests.deploy.bundles import trained
from tests.registered import METHODS

DATA = cohort(16)


def entry(model, steps=(), **recipe):
    return study({"dataset": DATA, "steps": list(steps), "models": [model], **recipe}).entries[0]


def with_traits(base, **traits):
    return type("Declared", (base,), {"traits": Traits(**traits)})()


def stored(model, steps=()):
    (pipeline,) = fit(entry(model, steps), [TrainingFold(DATA, 0)])
    return convert(pipeline, [DATA], {})


def test_a_subclass_inherits_the_traits_that_it_leaves_at_their_defaults():
    network = with_traits(GRU, cost=5).set_params(patience=3)
    traits = traits_of(network)
    assert (traits.cost, traits.uses_trainer, traits.needs_validation) == (5, True, True)
    assert not traits_of(network.set_params(patience=None)).needs_validation


@pytest.mark.parametrize("traits", [{"targets": "binary"}, {"inputs": "audio"}, {"features_out": "less"}])
def test_a_mistyped_trait_is_refused(traits):
    with pytest.raises(InputError, match=f"the trait {next(iter(traits))}"):
        Traits(**traits)


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_every_registered_name_serves_every_target_that_it_can(method):
    needs_classes = {"lda", "ros", "rus", "smote", "cnn_rnn"}
    for label in TARGETS:
        data = cohort(label=label)
        component = Component.named(method.kind, method.name, data.target)
        refused = label == "continuous" and method.name in needs_classes
        assert bool(unsuited(Entry("", (), component), data)) == refused
        assert usable(component.estimator, method.name, method.kind, data.target) is component.estimator


@pytest.mark.parametrize("base", [GaussianNB, LinearSVC])
def test_a_model_of_other_targets_is_unsuited(base):
    model = Component("mine", "mine", make_pipeline(with_traits(base, targets=("continuous",))))
    assert "mine supports only continuous targets" in unsuited(Entry("", (), model), DATA)


@pytest.mark.parametrize(
    ("model", "steps", "expected"),
    [
        ("knn", ["pca"], set()),
        ("auto", [], {"xgboost"}),
        ("xgboost", [], {"xgboost"}),
        (make_pipeline(StandardScaler(), XGBClassifier()), [], {"xgboost"}),
        ("pso_mlp", ["mrmr"], {"pyswarms", "mrmr-selection"}),
        ({"pso_mlp": {"finetune": 1}}, [], {"pyswarms", "keras", "tensorflow"}),
        (with_traits(LinearSVC, libraries=("pytest",)), [], {"pytest"}),
    ],
)
def test_libraries(model, steps, expected):
    always = {"numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn"}
    assert set(libraries(entry(model, steps), "tensorflow")) == always | expected


def test_cost():
    models = ["knn", "pso_mlp", "auto", "gru", {"pso_mlp": {"finetune": 1}}, with_traits(LinearSVC, cost=7)]
    assert [entry(model).cost for model in models] == [1, 1, 30, 30, 30, 7]


def test_a_passed_svc_is_too_large_at_any_depth():
    large = cohort(5000, 5)
    assert "square of its 25,000 rows" in too_large(entry(SVC()), large)
    assert too_large(entry(make_pipeline(StandardScaler(), SVC())), large)
    assert not too_large(entry(LinearSVC()), large)


@pytest.mark.parametrize(
    ("steps", "features"), [(["standard"], 6), (["pca"], None), ([{"sparse_autoencoder": {"units": 9}}], 9)]
)
def test_too_large_is_told_the_features_that_the_steps_leave(steps, features):
    model = with_traits(GaussianNB, too_large=lambda _, rows, features: (f"{rows} by {features}", "wait"))
    assert (
        too_large(entry(model, steps), DATA) == f"may not finish: 48 by {features}. Set a timeout, or wait."
    )


def test_the_features_that_a_step_returns_limit_the_next():
    with pytest.raises(InputError, match="n_components is 4, but it gets only 3"):
        entry("knn", [with_traits(StandardScaler, features_out=3), PCA(4)])
    # Neither is known to keep the number of features.
    assert entry("knn", [with_traits(StandardScaler), PCA(7)])
    assert entry("knn", [{"impute": {"add_indicator": True}}, PCA(7)])


@pytest.mark.parametrize(
    ("model", "steps", "kinds"),
    [
        (RandomForestClassifier(5), [SelectKBest(k=3)], ["select", "trees"]),
        (XGBClassifier(n_estimators=3), [PCA(2)], ["project", "trees"]),
        (LinearDiscriminantAnalysis(), [LinearDiscriminantAnalysis()], ["project", "linear"]),
    ],
)
def test_a_passed_estimator_has_its_class_s_stored_form(model, steps, kinds):
    assert [part.kind for part in stored(model, steps).parts()] == kinds


class FirstFeature(ClassifierMixin, BaseEstimator):
    traits = Traits(
        stored_model=lambda _: [
            parts.Select(columns=np.array([0])),
            parts.Linear(weights=np.ones(1), intercept=0),
        ]
    )

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def decision_function(self, X):
        return X[:, 0]


def test_the_stored_form_of_a_model_that_gives_only_scores_gets_the_sigmoid():
    assert stored(FirstFeature()).model.weights[0] != 1


@pytest.mark.parametrize(
    ("form", "message"),
    [
        (lambda _: parts.Constant(probability=0.5), "should return a list of pdbench.parts"),
        (lambda _: [parts.Select(columns=np.array([0]))], "any steps, then one model"),
        (lambda model: [model.mistyped_], "mistyped_"),
        (lambda _: [parts.Constant(probability=0.5)], "would not predict as it does now"),
    ],
)
def test_a_wrong_stored_form_is_refused(form, message):
    with pytest.raises(InputError, match=message):
        stored(with_traits(GaussianNB, stored_model=form))


def modules_after(code):
    done = subprocess.run(
        [sys.executable, "-c", f"import sys; {code}; print(*sys.modules)"],
        capture_output=True,
        text=True,
        check=True,
    )
    return set(done.stdout.split())


def test_parts_are_imported_only_to_store_and_estimators_only_to_fit(tmp_path):
    run = "import pdbench.evaluation.task; from pdbench.methods import registry; registry.discover()"
    assert not {"pdbench.parts", "xgboost", "keras"} & modules_after(run)
    trained(DATA, "auto", output=tmp_path / "model")
    load = f"import pdbench; pdbench.load_model({str(tmp_path / 'model')!r})"
    assert not {"sklearn", "imblearn", "xgboost"} & modules_after(load)
