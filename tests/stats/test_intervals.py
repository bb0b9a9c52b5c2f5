"""The intervals, against their equations and SciPy."""

import numpy as np
import pytest
from scipy import optimize, stats

from pdbench.stats import METRICS, compare
from tests.stats.examples import cohort_of, noisy, predicted

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("design", "folds", "repeats", "c"),
    [
        ("folds", 5, 1, 2),
        ("folds", 5, 5, 1.5),
        ("folds", 10, 5, 1.75 + 3 * 2 / (40 * 5)),
        ("loso", 40, 1, 3),
        ("external", 1, 1, 1),
    ],
)
def test_the_auc_interval_solves_its_equation(design, folds, repeats, c):
    cohort = cohort_of(10, 30)
    row = compare(cohort, {"m": noisy(cohort, 1, 0, range(repeats), folds=folds)}, design).table.iloc[0]

    def excess(t):
        variance = t * (1 - t) * (1 + 19 * ((1 - t) / (2 - t) + t / (1 + t))) / 300
        return (row.auc - t) ** 2 - 1.96**2 * c * variance

    assert row.auc_low == pytest.approx(optimize.brentq(excess, 0, row.auc))
    assert row.auc_high == pytest.approx(optimize.brentq(excess, row.auc, 1))


def test_one_fit_gets_wilsons_and_newcombes_intervals():
    cohort = cohort_of(10, 20)
    entry = predicted(cohort, np.repeat([0, 1, 0, 1], [7, 3, 2, 18]), folds=1)
    row = compare(cohort, {"m": entry}, "external").table.iloc[0]
    sens, spec = (stats.binomtest(k, n).proportion_ci(method="wilson") for k, n in ((18, 20), (7, 10)))
    assert (row.sensitivity_low, row.sensitivity_high) == pytest.approx(sens, abs=1e-4)
    assert (row.specificity_low, row.specificity_high) == pytest.approx(spec, abs=1e-4)
    newcombe = 0.8 - np.hypot(0.9 - sens.low, 0.7 - spec.low) / 2
    assert row.balanced_accuracy_low == pytest.approx(newcombe, abs=1e-3)
    errors = stats.binomtest(5, 30).proportion_ci(method="wilson")
    assert (row.brier_low, row.brier_high) == pytest.approx(errors, abs=1e-4)


def test_a_perfect_score_on_few_subjects_is_still_uncertain():
    cohort = cohort_of(8, 24)
    row = compare(cohort, {"m": predicted(cohort, cohort.label)}, "folds").table.iloc[0]
    for name in METRICS:
        assert row[f"{name}_low"] <= row[name] <= row[f"{name}_high"]
        assert row[f"{name}_high"] - row[f"{name}_low"] > 0.1, name


def test_more_recordings_of_the_same_subjects_narrow_nothing():
    probability = np.random.default_rng(0).random(32)
    tables = [
        compare(cohort, {"m": predicted(cohort, probability[cohort.subject])}, "folds").table
        for cohort in (cohort_of(8, 24), cohort_of(8, 24, recordings=20))
    ]
    assert tables[0].filter(regex="_low|_high|^p_").equals(tables[1].filter(regex="_low|_high|^p_"))
