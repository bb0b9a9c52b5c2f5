"""Covariates by class, and scores by sex and age band."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from pdbench.stats import covariates_by_class, subgroup_scores
from tests.stats.examples import cohort_of, noisy

pytestmark = pytest.mark.filterwarnings("error")


def test_a_numeric_covariate_agrees_with_scipy():
    age = np.random.default_rng(0).integers(50, 60, 30) + np.repeat([0.0, 3.0], [12, 18])
    age[0] = np.nan
    table = covariates_by_class(cohort_of(12, 18, age=age))
    row, missing = table.iloc[0], table.iloc[1]
    assert (row.controls, row.control_mean) == pytest.approx((11, age[1:12].mean()))
    assert row.patient_sd == pytest.approx(age[12:].std(ddof=1))
    assert row.p == pytest.approx(stats.mannwhitneyu(age[1:12], age[12:], method="asymptotic").pvalue)
    assert (missing.level, missing.controls, missing.patients) == ("(missing)", 1, 0)


def test_a_coded_covariate_agrees_with_scipy():
    gender = np.repeat([1.0, 0.0, 1.0, 0.0], [23, 41, 107, 81])
    row = covariates_by_class(cohort_of(64, 188, gender=gender)).set_index("level").loc["1"]
    assert (row.controls, row.patients, row.patient_mean) == (23, 107, 107 / 188)
    assert row.p == pytest.approx(stats.fisher_exact([[23, 41], [107, 81]]).pvalue)


def test_many_levels_are_merged_and_one_class_has_no_test():
    table = covariates_by_class(cohort_of(0, 40, site=[f"s{i}" for i in range(40)], age=np.arange(40.0)))
    assert list(table.patients) == [1] * 10 + [30, 40]
    assert table.p.isna().all()


@pytest.mark.parametrize(
    ("name", "values", "groups"),
    [
        ("Gender", [0.0, 1.0, 0.0, 1.0], ["0", "1"]),
        ("SEX", ["F", " m", "f", "M"], ["f", "m"]),
        ("patientSex", ["female", None, "Female", None], ["female", "(missing)"]),
        ("Age (years)", [49.9, 70, 30, 85], ["under 50", "70 and over"]),
        ("age_group", [1.0, 2.0, 1.0, 2.0], ["1", "2"]),
        ("age", [50, np.nan, 59.9, np.nan], ["50 to 59", "(missing)"]),
    ],
)
def test_subgroups_are_scored_as_scikit_learn_would(name, values, groups):
    cohort = cohort_of(16, 24, **{name: values * 10, "stage": np.arange(40.0)})
    entry = noisy(cohort, 1, 0, range(1), folds=1)
    table = subgroup_scores(cohort, {"m": entry}, "external")
    assert list(table.group) == groups
    for first, row in enumerate(table.itertuples()):
        label, probability = cohort.label[first::2], entry.probability[0, first::2]
        assert (row.controls, row.patients) == (8, 12)
        assert row.auc == pytest.approx(metrics.roc_auc_score(label, probability))
        assert row.sensitivity == pytest.approx(metrics.recall_score(label, probability > 0.5))


def test_a_band_of_one_class_has_no_auc():
    cohort = cohort_of(8, 8, age=np.repeat([40.0, 75.0], 8))
    table = subgroup_scores(cohort, {"m": noisy(cohort, 1, 0)}, "folds")
    assert table.auc.isna().all()
    assert list(table.sensitivity.notna()) == [False, True]


def test_no_covariates_no_rows():
    cohort = cohort_of(8, 8)
    assert covariates_by_class(cohort).empty
    assert subgroup_scores(cohort, {"m": noisy(cohort, 1, 0)}, "folds").empty
