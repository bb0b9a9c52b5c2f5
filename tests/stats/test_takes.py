from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pdbench
from pdbench import stats
from pdbench.cohort.takes import most_recordings
from pdbench.stats.means import counted_means
from tests.cohorts import cohort, probabilities


def limit(controls, patients):
    counts = [*controls, *patients]
    return most_recordings(
        np.repeat(np.arange(len(counts)), counts), np.repeat([0, 1], [len(controls), len(patients)])
    )


def uneven(controls, patients, subjects=60, **settings):
    data = cohort(subjects, 7, 10, patients=0.5, **settings)
    return data.take(np.arange(len(data.y)) % 7 < np.where(data.y, patients, controls))


def test_the_limit_is_where_the_classes_begin_to_differ():
    assert limit([2] * 10, [6] * 10) == 2
    assert limit([7] * 10, [3] * 10) == 3
    assert limit([1, 3] * 10, [1, 5] * 10) == 3
    assert limit([6] * 8, [6] * 21 + [7] * 3) is None  # the Oxford table
    assert limit([1, 2, 9] * 10, [9, 2, 1] * 20) is None
    assert limit([], [1, 5]) is None


@settings(derandomize=True, database=None)
@given(st.lists(st.integers(1, 6), min_size=1, max_size=8), st.integers(1, 4), st.integers(0, 99))
def test_a_mean_is_over_that_many_of_the_subjects_own_values_in_any_order(counts, most, seed):
    subject = np.repeat(np.arange(len(counts)), counts)
    values = 2.0 ** (np.arange(len(subject)) - np.searchsorted(subject, subject))
    means, order = (
        counted_means(subject, values, most, seed),
        np.random.default_rng(seed).permutation(len(subject)),
    )
    taken = np.minimum(counts, most)
    assert [round(total).bit_count() for total in means * taken] == taken.tolist()
    np.testing.assert_array_equal(counted_means(subject[order], values[order], most, seed), means)


def test_a_mean_over_more_recordings_gives_no_advantage():
    """With votes that are mostly 0, the plain mean of three beats a single vote: an AUC of 0.58."""
    label = np.arange(6000) % 2
    subject = np.repeat(np.arange(6000), 1 + 2 * label)
    votes = (np.random.default_rng(0).random((1, len(subject))) < 0.3).astype(float)
    predictions = stats.Predictions((0,), votes, subject[None] // 2 % 5, np.full_like(votes, 0.5))
    assert stats.auc(label, stats.subject_means(subject, votes[0])) > 0.57
    table = stats.compare(stats.Cohort(subject, label), {"votes": predictions}, "folds").table
    assert table["auc"][0] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(("takes", "signal"), [((2, 6), 0), ((1, 4), 0), ((7, 3), 0), ((2, 6), 4)])
def test_summaries_and_auto_find_the_voice_and_not_the_number_of_takes(takes, signal):
    data, models = uneven(*takes, signal=signal, noise=10), ["auto", {"svm": {"summarize": True}}]
    table = pdbench.compare(data, models, ["standard"], cv={"repeats": 1}, jobs=1, verbose=False).table
    assert table["beats_chance"].any() == bool(signal)


def test_summaries_ignore_the_order_of_rows_and_a_trained_model_keeps_their_limit(tmp_path):
    data, recipe = uneven(2, 6), {"models": ["logistic"], "summarize": True, "cv": {"repeats": 1}}
    backwards = replace(data.take(np.arange(len(data.y))[::-1]), rows=data.source_rows[::-1])
    first, second = (
        probabilities(pdbench.run(recipe | {"dataset": own}, jobs=1, verbose=False))
        for own in (data, backwards)
    )
    np.testing.assert_allclose(first, second)
    pdbench.train(recipe | {"dataset": data}, tmp_path / "model.pdbench", jobs=1, verbose=False)
    model, rows = pdbench.load_model(tmp_path / "model.pdbench"), np.flatnonzero(data.y)[:6]
    pairs = [model.predict(data.take(rows[[a, b]])).probability[0] for a in range(6) for b in range(a)]
    assert np.isclose(pairs, model.predict(data.take(rows)).probability[0]).any()
