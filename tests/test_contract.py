"""What every registered step and model promises. The leak tests are its other half."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from imblearn.utils.estimator_checks import estimator_checks_generator as sampler_checks
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import pdbench
from pdbench.methods.space import Range
from pdbench.methods.traits import traits_of
from pdbench.targets import TARGETS
from tests.cohorts import LABELS, cohort, probabilities, with_covariates, with_recordings
from tests.registered import METHODS, ON_TABLES, is_network, needs_covariates, on_each_label, small

pytestmark = pytest.mark.filterwarnings("ignore")

_WEIGHTS = dict.fromkeys(
    ["check_sample_weight_equivalence_on_dense_data", "check_sample_weight_equivalence_on_sparse_data"],
    "a weight and a repeated row differ to a bootstrap, a binning and a label's scale; pdbench passes none",
)
_XGBOOST = {
    "XGBoost takes only the labels 0, 1, ..., which are what pdbench gives it": [
        "check_estimators_dtypes",
        "check_sample_weights_pandas_series",
        "check_sample_weights_not_an_array",
        "check_sample_weights_shape",
        "check_sample_weights_not_overwritten",
        "check_classifier_data_not_an_array",
        "check_classifiers_classes",
        "check_fit2d_1sample",
        "check_fit2d_1feature",
    ],
    "XGBoost sets public attributes in fit; pdbench fits clones": [
        "check_estimators_overwrite_params",
        "check_dont_overwrite_parameters",
    ],
    "XGBoost words or types these otherwise": [
        "check_all_zero_sample_weights_error",
        "check_classifiers_multilabel_output_format_predict",
    ],
}
EXCEPTIONS = {
    **dict.fromkeys(["random_forest", "extra_trees", "decision_tree"], _WEIGHTS),
    "rnn_sh": {
        "check_regressors_train": "its last steps weigh most, and the check's one useful feature is the fifth of ten"
    },
    "ridge": {"check_non_transformer_estimators_n_iter": "scikit-learn's direct solvers count no iterations"},
    "xgboost": _WEIGHTS | {check: reason for reason, checks in _XGBOOST.items() for check in checks},
    "pca": {
        f"check_estimator_sparse_{kind}": "PCA takes a share of the variance for dense rows only"
        for kind in ("array", "matrix", "tag")
    },
}
# The checks pass tables and no covariates, and choose labels that suit the type of estimator.
CHECKED = on_each_label([method for method in ON_TABLES if not needs_covariates(method)], ["binary"])
CHECKED += on_each_label([method for method in ON_TABLES if method.kind == "model"], ["continuous"])
LEARNERS = [method for method in METHODS if method.name != "majority"]


def outputs(estimator, X, y, **extras):
    if hasattr(estimator, "fit_resample"):
        return estimator.fit_resample(X, y)[0]
    apply = next(
        filter(None, (getattr(estimator, name, None) for name in ("transform", "predict_proba", "predict")))
    )
    return apply(X, **extras)


def recipe(method, **parameters):
    item = {method.name: parameters}
    return (["logistic"], ["minmax", item]) if method.kind == "step" else ([item], ["minmax"])


def compared(data, models, steps):
    data = with_covariates(with_recordings(data))
    return pdbench.compare(data, models, steps, cv={"folds": 2, "repeats": 1}, jobs=1, verbose=False)


@pytest.mark.slow
@pytest.mark.parametrize(("method", "label"), CHECKED)
def test_passes_the_libraries_checks(method, label):
    wanted = {"epochs": 40, "learning_rate": 0.02, "layers": 1} if is_network(method) else {}
    estimator = method.build(**small(method, random_state=0, **wanted))
    if hasattr(estimator, "fit_resample"):
        for sampler, check in sampler_checks(estimator):
            check(sampler)
        return
    results = check_estimator(estimator, expected_failed_checks=EXCEPTIONS.get(method.name), on_fail=None)
    assert {one["check_name"]: one["exception"] for one in results if one["status"] == "failed"} == {}


@pytest.mark.parametrize(("method", "label"), on_each_label(METHODS, TARGETS, quick=TARGETS))
def test_clones_pickles_and_repeats_with_a_seed(method, label):
    data = with_covariates(with_recordings(cohort(label=label)))
    estimator = method.build(**small(method, random_state=3, patience=None))
    X, y = data.X if traits_of(estimator).inputs == "features" else data.recordings, data.y
    extras = {"covariates": data.covariates} if needs_covariates(method) else {}
    first, second = (clone(estimator).fit(X, y, **extras) for _ in range(2))
    expected = outputs(first, X, y, **extras)
    np.testing.assert_array_equal(outputs(second, X, y, **extras), expected)
    np.testing.assert_array_equal(outputs(pickle.loads(pickle.dumps(first)), X, y, **extras), expected)


@pytest.mark.parametrize(("method", "label"), on_each_label(LEARNERS))
def test_learns_an_easy_signal_with_its_defaults(method, label):
    data = cohort(40 if label == "binary" else 60, signal=3, label=label)
    if method.name == "cnn_rnn" and label == "multiclass":
        # These classes' pictures are one pattern, moved by a pixel, which pooling hides. So vary their brightness.
        data = replace(data, X=cohort(60, signal=0).X + 3 * (data.y[:, None] - 1))
    board = compared(data, *recipe(method))
    (concordance,) = board.table.query("role == 'candidate'")["concordance"]
    assert concordance > (0.9 if label == "binary" else 0.75)


@pytest.mark.parametrize(("method", "label"), on_each_label(METHODS, ["continuous"], quick=LABELS))
def test_the_units_of_a_score_do_not_matter(method, label):
    data, entry = cohort(30, label=label), recipe(method, **small(method))
    points = probabilities(compared(data, *entry))
    for factor, offset in ((1e-7, 0), (1e4, -1e7)):
        other = probabilities(compared(replace(data, y=data.y * factor + offset), *entry))
        np.testing.assert_allclose((other - offset) / factor, points, atol=1e-3)


@pytest.mark.parametrize(("method", "label"), on_each_label(METHODS, ["binary", "continuous"], quick=LABELS))
def test_is_described_and_its_default_space_is_valid(method, label):
    assert method.description
    for name, written in method.space.items():
        for value in Range.read(written).values:
            estimator = method.build(**{name: value})
            assert estimator.get_params()[name] == value
            if hasattr(estimator, "_parameter_constraints"):
                estimator._validate_params()
