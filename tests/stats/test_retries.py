"""Trying new settings on noise, and stopping at the first finding."""

import numpy as np
import pytest
from scipy.special import expit

from pdbench.cohort import Cohort
from pdbench.stats import Attempt, compare
from pdbench.stats.designs import FOLDS
from pdbench.stats.maximum import upper_tail
from pdbench.stats.panel import Panel
from pdbench.stats.significance import ALPHA, chance_z, p_values, run_factor
from pdbench.stats.winner import attempts
from tests.stats.examples import cohort_of, noisy, predicted

TRIES, COHORTS = 20, 2000


def on_noise(rng, label, folds):
    """Linear models, each cross-validated on four new features of noise. No tries could be less alike."""
    X, odds = rng.normal(size=(TRIES, len(label), 4)), np.empty((TRIES, *folds.shape))
    for repeat, fold in enumerate(folds):
        training = fold != np.arange(5)[:, None]
        patients, controls = training * label, training * (1 - label)
        weights = (patients / patients.sum(1)[:, None] - controls / controls.sum(1)[:, None]) @ X
        odds[:, repeat] = (X * weights[:, fold]).sum(-1)
    return expit(odds)


def panel(label, folds, probability):
    entry, repeat = np.divmod(np.arange(len(probability) * len(folds)), len(folds))
    rows, names = np.concatenate(probability), tuple(map(str, range(len(probability))))
    return Panel(
        Cohort(np.arange(len(label)), label),
        FOLDS,
        names,
        entry,
        repeat,
        rows,
        folds[repeat],
        rows > 0.5,
        ("candidate",) * len(names),
    )


@pytest.mark.parametrize(
    "each", [pytest.param(16, id="32"), pytest.param(40, id="80", marks=pytest.mark.slow)]
)
def test_noise_seldom_beats_chance_however_often_it_is_tried(each):
    rng, cohort = np.random.default_rng(0), cohort_of(each, each)
    folds = predicted(cohort, 0.5, range(5), folds=5).fold
    passed = np.zeros((COHORTS, TRIES, 3), dtype=bool)
    for number in range(COHORTS):
        tries = on_noise(rng, cohort.label, folds)
        every_try = panel(cohort.label, folds, tries)
        tried = attempts(every_try)
        for before in np.flatnonzero(upper_tail(chance_z(every_try)) <= ALPHA):
            shown = panel(cohort.label, folds, tries[[before]])
            p = p_values(shown, None, tried[:before])["p_chance"][0]
            passed[number, before] = True, p <= ALPHA, run_factor(before + 1) * p <= ALPHA
    nothing, entries, entries_and_runs = passed.any(1).mean(0)
    print(
        f"Counting nothing: {nothing:.1%}; entries: {entries:.1%}; entries and runs: {entries_and_runs:.1%}"
    )
    assert nothing > 0.5
    assert entries > 0.07 >= entries_and_runs


def test_a_better_attempt_elsewhere_does_not_raise_the_corrected_auc():
    cohort = cohort_of(20, 20)
    entries = {f"m{seed}": noisy(cohort, 0, seed) for seed in range(10)}
    alone = compare(cohort, entries, "folds").winner
    beside = compare(cohort, entries, "folds", [Attempt(1.0, np.zeros(40), np.nan)]).winner
    assert beside.corrected_auc == pytest.approx(alone.corrected_auc)
    assert alone.corrected_auc < alone.auc - 0.05
