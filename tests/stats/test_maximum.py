"""The step-down maximum test, against SciPy's multivariate normal distribution."""

import numpy as np
import pytest
from scipy import stats

from pdbench.stats.maximum import maximum_test
from pdbench.stats.significance import tail_corrected

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("neighbours", [0, 0.5, 0.95, -0.6])
def test_each_step_is_the_chance_that_the_rest_exceed_it(neighbours):
    z = np.array([2.4, 2.1, 1.8, 1.2, 0.3])
    correlation = neighbours ** np.abs(np.subtract.outer(np.arange(5), np.arange(5))) * 1.0
    steps = [
        1 - stats.multivariate_normal(cov=correlation[step:, step:], seed=0).cdf(np.full(5 - step, value))
        for step, value in enumerate(z)
    ]
    shuffled = [3, 0, 4, 2, 1]
    p = maximum_test(z[shuffled], correlation[np.ix_(shuffled, shuffled)])
    np.testing.assert_allclose(p, np.maximum.accumulate(steps)[shuffled], atol=0.008)


def test_tests_without_a_statistic_count_but_a_nan_does_not():
    p = maximum_test(np.array([np.nan, 2.2]), np.eye(6))
    np.testing.assert_allclose(p, [np.nan, 1 - stats.norm.cdf(2.2) ** 5], atol=0.005)


def test_one_test_is_exact_and_the_smallest_p_values_are_holms():
    assert maximum_test(np.array([1.7]), np.eye(1)) == pytest.approx(stats.norm.sf(1.7))
    z = np.array([7.0, 6, 5])
    np.testing.assert_allclose(maximum_test(z, np.eye(3)), [3, 2, 1] * stats.norm.sf(z))


@pytest.mark.parametrize("wrong_pairs", [25, 32, 40])
def test_the_corrected_tail_is_near_the_exact_one_of_mann_whitney(wrong_pairs):
    patients = np.arange(24.0)
    controls = np.array([wrong_pairs // 8 + (place < wrong_pairs % 8) - 0.5 for place in range(8)])
    exact = stats.mannwhitneyu(patients, controls, alternative="greater", method="exact").pvalue
    z = np.array([(96 - wrong_pairs - 0.5) / np.sqrt(8 * 24 * 33 / 12)])
    assert stats.norm.sf(tail_corrected(z, 8, 24, np.ones(1))) == pytest.approx(exact, rel=0.2)
