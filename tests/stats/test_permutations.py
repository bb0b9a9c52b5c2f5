import numpy as np
import pytest
from scipy.stats import binomtest

from pdbench.stats.permutations import corrected_p, is_clear, looks, permutation_p, step_down


def test_step_down_by_hand():
    real = np.array([0.6, 0.9, 0.7])
    permuted = np.array([[0.5, 0.65, 0.4, 0.4], [0.95, 0.5, 0.5, 0.8], [0.5, 0.5, 0.75, 0.5]])
    # The best of all three reaches 0.9 once; of the lower two, 0.7 once; the lowest reaches 0.6 once.
    assert step_down(real, permuted).tolist() == [2 / 5] * 3
    assert step_down(np.array([0.9, 0.3]), permuted[[0, 2]]).tolist() == [1 / 5, 1]


def test_copies_of_an_entry_cost_nothing_and_untested_entries_their_share():
    permuted = np.random.default_rng(0).uniform(size=99)
    alone = permutation_p(0.97, permuted)
    assert corrected_p(np.full(5, 0.97), [permuted] * 5).tolist() == [alone] * 5
    assert corrected_p(np.array([0.97]), [permuted], untested=2) == pytest.approx([3 * alone])
    p = corrected_p(np.array([0.97, 0.99]), [permuted, np.empty(0)])
    assert p[0] == pytest.approx(2 * alone)
    assert np.isnan(p[1])


@pytest.mark.parametrize(("higher", "shuffles"), [(0, 68), (0, 102), (4, 20), (5, 20), (5, 102), (12, 102)])
def test_clear_means_that_a_binomial_test_rejects_the_level(higher, shuffles):
    p = min(binomtest(higher, shuffles, 0.05, side).pvalue for side in ("less", "greater"))
    assert is_clear((higher + 1) / (shuffles + 1), shuffles) == (p <= 0.01)


def test_noise_seldom_passes_although_shuffling_stops_early():
    rng, found, used = np.random.default_rng(0), [], []
    for _ in range(1000):
        scores = rng.normal(size=501) + rng.normal(size=(6, 501))
        for count in looks(500):
            p = step_down(scores[:, 0], scores[:, 1 : count + 1])
            if all(is_clear(value, count) for value in p):
                break
        found.append(p.min() <= 0.05)
        used.append(count)
    assert 0.03 < np.mean(found) <= 0.07
    assert np.median(used) <= 30
