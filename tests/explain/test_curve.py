"""`curve` on cohorts whose answer is known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import pdbench
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.evaluation.learning_curve import SmallerFold
from tests.cohorts import cohort, fingerprints
from tests.explain.planted import planted, recipe


def curve(data, model="logistic", **keys):
    return pdbench.curve(recipe(data, model, **keys), verbose=False)


@pytest.mark.parametrize(
    "keys", [{}, {"cv": "loso"}, {"cv": None, "test": planted(30, seed=1, prefix="t")}], ids=str
)
def test_the_last_point_is_the_leaderboards(keys, tmp_path):
    asked = recipe(planted(24, signal=1), **keys)
    last = pdbench.curve(asked, results=tmp_path, verbose=False).table.iloc[-1]
    board = pdbench.run(asked, verbose=False).table.set_index("entry")
    assert (
        last[["auc", "low", "high"]].tolist()
        == board.loc["logistic", ["auc", "auc_low", "auc_high"]].tolist()
    )
    stored = pdbench.leaderboard(tmp_path).table.set_index("entry")
    pd.testing.assert_frame_equal(stored[["auc", "p_chance"]], board[["auc", "p_chance"]])


def test_subsets_are_nested_stratified_and_hold_no_test_subject():
    data = planted(40)
    whole, earlier = FoldPlan.subject_folds(data, 4, 1, 0).folds()[0], set()
    strata = dict(zip(data.subject_ids, data.cohort.label, strict=True))
    for counts in ((2, 3), (5, 6), (15, 15)):
        fold = SmallerFold(
            repeat=0, number=0, seed=whole.seed, test=whole.test, whole=whole, strata=strata, counts=counts
        )
        training, test = fold.arrange(data)
        assert tuple(np.bincount(training.cohort.label)) == counts
        assert len(training.y) == np.isin(data.subjects, training.subject_ids).sum()
        assert earlier < set(training.subject_ids) <= set(data.subject_ids) - set(test.subject_ids)
        assert np.array_equal(test.X, data.X[whole.test])
        earlier = set(training.subject_ids)


def test_many_weak_features_are_still_rising_and_a_strong_one_is_not():
    weak = curve(cohort(240, 1, 1500, signal=0.1, noise=0, patients=0.5), cv={"repeats": 3})
    assert weak.table["subjects"].tolist() == [24, 48, 96, 144, 192]
    assert weak.table["auc"].is_monotonic_increasing
    assert weak.verdict.startswith("Still rising")
    assert curve(planted(signal=3)).verdict.startswith("No rise is shown")


def test_on_noise_it_stays_at_chance():
    result = curve(fingerprints(80), "knn", cv={"repeats": 2})
    assert len(result.table) == 5
    assert ((result.table["low"] < 0.5) & (result.table["high"] > 0.5)).all()
    assert result.verdict.startswith("No rise is shown")
    assert result.verdict.endswith("cannot be told from chance.")


def test_sizes_that_are_too_small_are_left_out_with_the_reason():
    result = curve(cohort(24, 1, patients=0.5), {"knn": {"n_neighbors": 5}})
    assert result.table["subjects"].tolist() == [10, 14, 18]
    assert "would not fill 2 folds" in result.left_out[2]
    assert "n_neighbors" in result.left_out[4]
    assert not result.failed


def test_any_other_failure_is_one_and_is_not_stored(tmp_path):
    class Picky(GaussianNB):
        def fit(self, X, y):
            if len(X) == 14:
                raise ValueError("not fourteen")
            return super().fit(X, y)

    result = pdbench.curve(recipe(cohort(24, 1, patients=0.5), Picky()), results=tmp_path, verbose=False)
    assert result.failed == {result.entry: "with 14 training subjects, ValueError: not fourteen"}
    assert result.table["subjects"].tolist() == [4, 10, 18]
    assert not list(tmp_path.glob("**/curve/*.jsonl"))
