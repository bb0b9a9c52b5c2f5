"""What every registered step and model promises. The leak tests are its other half."""

import pickle

import numpy as np
import pytest
from imblearn.utils.estimator_checks import estimator_checks_generator as sampler_checks
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import pdbench
from pdbench.methods.space import Range
from tests.cohorts import cohort, with_recordings
from tests.registered import METHODS, ON_TABLES, each, is_network, small

pytestmark = pytest.mark.filterwarnings("ignore")

_WEIGHTS = dict.fromkeys(
    ["check_sample_weight_equivalence_on_dense_data", "check_sample_weight_equivalence_on_sparse_data"],
    "a bootstrap or a binning treats a weight and a repeated row differently; pdbench passes no weights",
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
    "random_forest": _WEIGHTS,
    "xgboost": _WEIGHTS | {check: reason for reason, checks in _XGBOOST.items() for check in checks},
    "pca": {
        f"check_estimator_sparse_{kind}": "PCA takes a share of the variance for dense rows only"
        for kind in ("array", "matrix", "tag")
    },
}


def outputs(estimator, X, y):
    if hasattr(estimator, "fit_resample"):
        return estimator.fit_resample(X, y)[0]
    return estimator.transform(X) if hasattr(estimator, "transform") else estimator.predict_proba(X)


@pytest.mark.slow
@pytest.mark.parametrize("method", each(ON_TABLES))  # the checks pass tables
def test_passes_the_libraries_checks(method):
    wanted = {"epochs": 40, "learning_rate": 0.02, "layers": 1} if is_network(method) else {}
    estimator = method.build(**small(method, random_state=0, **wanted))
    if hasattr(estimator, "fit_resample"):
        for sampler, check in sampler_checks(estimator):
            check(sampler)
        return
    results = check_estimator(estimator, expected_failed_checks=EXCEPTIONS.get(method.name), on_fail=None)
    assert {one["check_name"]: one["exception"] for one in results if one["status"] == "failed"} == {}


@pytest.mark.parametrize("method", each(METHODS))
def test_clones_pickles_and_repeats_with_a_seed(method):
    data = with_recordings(cohort())
    X, y = data.X if method in ON_TABLES else data.recordings, data.y
    estimator = method.build(**small(method, random_state=3, patience=None))
    first, second = (clone(estimator).fit(X, y) for _ in range(2))
    expected = outputs(first, X, y)
    np.testing.assert_array_equal(outputs(second, X, y), expected)
    np.testing.assert_array_equal(outputs(pickle.loads(pickle.dumps(first)), X, y), expected)


@pytest.mark.parametrize("method", each([method for method in METHODS if method.name != "majority"]))
def test_learns_an_easy_signal_with_its_defaults(method):
    steps, model = (
        (["minmax", method.name], "logistic") if method.kind == "step" else (["minmax"], method.name)
    )
    board = pdbench.compare(
        with_recordings(cohort(40, signal=3)),
        [model],
        steps,
        cv={"folds": 2, "repeats": 1},
        jobs=1,
        verbose=False,
    )
    assert board.table.set_index("model").loc[model, "auc"] > 0.9


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_is_described_and_its_default_space_is_valid(method):
    assert method.description
    for name, written in method.space.items():
        for value in Range.read(written).values:
            estimator = method.build(**{name: value})
            assert estimator.get_params()[name] == value
            if hasattr(estimator, "_parameter_constraints"):
                estimator._validate_params()
