"""The difference between two entries."""

from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from pdbench.errors import InputError
from pdbench.stats import difference, differences
from tests.stats.examples import cohort_of, noisy, predicted

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("seed", range(30))
def test_it_is_antisymmetric_and_its_interval_agrees_with_its_p_value(seed):
    rng, design = np.random.default_rng(seed), ("folds", "loso", "external")[seed % 3]
    cohort = cohort_of(*rng.choice([4, 12, 60], 2), recordings=2)
    folds = {"folds": 4, "loso": len(cohort.label), "external": 1}[design]
    a, b = (
        noisy(cohort, rng.choice([-1, 0, 2, 90]), rng, range(rng.integers(1, 4)), folds=folds) for _ in "ab"
    )
    forward, backward = difference(cohort, a, b, design), difference(cohort, b, a, design)
    assert astuple(forward) == pytest.approx(
        (-backward.difference, -backward.high, -backward.low, backward.p)
    )
    assert -1 <= forward.low <= forward.difference <= forward.high <= 1
    assert forward.low < forward.high
    assert (forward.p < 0.05) == (not forward.low <= 0 <= forward.high)
    error = max(forward.high - forward.difference, forward.difference - forward.low) / stats.norm.isf(0.025)
    assert forward.p == pytest.approx(2 * stats.norm.sf(abs(forward.difference) / error))


def test_only_shared_repeats_count():
    cohort = cohort_of(8, 8)
    both = predicted(cohort, [1 - cohort.label, cohort.label], range(2))
    assert difference(cohort, both, predicted(cohort, 0.5, [1]), "folds").difference == 0.5
    assert np.isnan(astuple(difference(cohort, both, predicted(cohort, 0.5, [7]), "folds"))).all()


def test_every_entry_at_once_is_each_pair_alone():
    cohort = cohort_of(20, 30)
    entries = {name: noisy(cohort, seed, seed, range(1 + seed)) for seed, name in enumerate("cab")}
    table = differences(cohort, entries, "a", "folds")
    assert list(table.entry) == ["c", "b"]
    for name, *row in table.itertuples(index=False):
        assert row == pytest.approx(astuple(difference(cohort, entries[name], entries["a"], "folds")))
    with pytest.raises(InputError, match="'z'"):
        differences(cohort, entries, "z", "folds")


def test_a_cohort_of_one_class_has_no_difference():
    cohort = cohort_of(0, 9)
    entry = noisy(cohort, 1, 0, range(1), folds=1)
    assert np.isnan(astuple(difference(cohort, entry, entry, "external"))).all()
