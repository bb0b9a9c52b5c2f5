"""The shuffles and their statistics, against scikit-learn and by hand."""

import numpy as np
import pytest
from scipy.stats import t
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression

from benchmarks.simulation.importance import rates
from pdbench.cohort import Cohort
from pdbench.evaluation import shuffling
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.fitting.fit import fit
from pdbench.fitting.training_fold import TrainingFold
from pdbench.recipe.study import study
from pdbench.stats.designs import EXTERNAL
from pdbench.stats.importance import ShuffledFold, fall_tests, falls
from pdbench.stats.near_duplicates import near_duplicates
from tests.cohorts import cohort
from tests.explain.planted import planted, recipe


def shuffled_fold(data, shuffles, **keys):
    ready = study(recipe(data, **keys))
    fold, entry = FoldPlan.of(ready).folds()[0], ready.entries[0]
    training, test = fold.arrange(ready.data)
    (pipeline,) = fit(entry, [TrainingFold(training, fold.seed)])
    columns = [[column] for column in range(len(data.features))]
    task = shuffling.ShuffleTask(
        entry, (), 0, columns=columns, shuffles=shuffles, subject_ids=test.subject_ids
    )
    return task.outcome(pipeline, test, fold), training, test


def test_a_subject_gets_all_values_from_one_subject():
    subject = np.repeat(np.arange(4), [1, 4, 2, 3])
    for rows in shuffling.donor_rows(subject, 20, np.random.default_rng(0)):
        donors = [set(subject[rows[subject == number]]) for number in range(4)]
        assert sorted(map(list, donors)) == [[0], [1], [2], [3]]
        for number, (donor,) in enumerate(donors):
            assert len(set(rows[subject == number])) == min(np.bincount(subject)[[number, donor]])


def test_with_one_recording_each_it_agrees_with_scikit_learn():
    outcome, training, test = shuffled_fold(cohort(120, 1, 3), 400)
    model = LogisticRegression().fit(training.X, training.y)
    expected = permutation_importance(model, test.X, test.y, scoring="roc_auc", n_repeats=400, random_state=0)
    found = falls(test.cohort, EXTERNAL, [outcome])["importance"]
    assert found == pytest.approx(expected.importances_mean, abs=0.012)
    assert found.max() > 0.05


@pytest.mark.parametrize("rows", [1, 300])
def test_the_size_of_a_batch_changes_nothing(rows, monkeypatch):
    whole, _, _ = shuffled_fold(planted(40), 7, summarize=True)
    monkeypatch.setattr(shuffling, "BATCH_ROWS", rows)
    assert np.array_equal(shuffled_fold(planted(40), 7, summarize=True)[0].lost, whole.lost)


def test_the_interval_by_hand():
    # Of 4 pairs, one is lost: that of subjects 1 and 2. Each subject's influence is ±0.125.
    people, lost = Cohort(np.arange(4), np.array([0, 0, 1, 1])), np.array([[0.0, 1, 1, 0]])
    fold = ShuffledFold(0, 0, np.arange(4), np.full(4, 2), lost, np.array([[2.0]]), np.array([[-1.0]]))
    figures = falls(people, EXTERNAL, [fold])
    error = np.sqrt(4 * 0.125**2 + (0.25 / 2) ** 2)
    assert [figures[name][0] for name in ("importance", "standard_error", "trend")] == pytest.approx(
        [0.25, error, -0.5]
    )
    tests = fall_tests(np.array([0.25, 0]), np.array([0.1, 0]), people)
    assert tests["high"] == pytest.approx([0.25 + 0.1 * t.ppf(0.975, 2), 0])
    assert tests["p"] == pytest.approx([2 * t.sf(2.5, 2), 1])


def test_near_duplicates_are_grouped_despite_gaps_and_constants():
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=(2, 200))
    gappy = np.where(rng.random(200) < 0.4, np.nan, -(first**3))
    X = np.column_stack([first, np.ones(200), second, gappy, np.ones(200), first + second])
    assert near_duplicates(X) == [[0, 3], [1], [2], [4], [5]]
    assert near_duplicates(X[:, :1]) == [[0]]


@pytest.mark.slow
def test_simulated_error_rates():
    found = rates(("logistic", 80, 0.5, "5 × 1"), 100, jobs=1)
    assert found[["any mark on noise", "any wrong mark"]].max() <= 0.07
    assert found.filter(like="held").min() >= 0.9
    assert found["strong found"] >= 0.9
