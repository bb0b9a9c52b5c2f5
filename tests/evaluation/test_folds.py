from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pdbench
from pdbench import InputError
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.evaluation.protocols import held_out
from pdbench.recipe.study import study
from tests.cohorts import cohort


def planned(data, seed=0, **cv):
    plan = FoldPlan.of(study({"dataset": data, "models": ["knn"], "cv": cv, "seed": seed}))
    return plan, plan.folds()


def members(data, folds):
    return {fold.name: set(data.subjects[fold.test]) for fold in folds}


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.integers(20, 60), st.integers(2, 6), st.integers(0, 99))
def test_folds_partition_the_subjects_evenly_whatever_the_order_of_rows(subjects, count, seed):
    data = cohort(subjects, seed=seed)
    folds = planned(data, seed, folds=count, repeats=2)[1]
    for repeat in (folds[:count], folds[count:]):
        assert sorted(np.concatenate([fold.test for fold in repeat])) == list(range(len(data.y)))
        sizes = np.array([np.bincount(data.y[fold.test]) for fold in repeat]) / 3
        assert np.ptp(sizes, axis=0).max() <= 1
        assert np.ptp(sizes.sum(axis=1)) <= 1
    for fold in folds:
        training, test = fold.arrange(data)
        assert not set(training.subjects) & set(test.subjects)
    shuffled = data.take(np.random.default_rng(seed).permutation(len(data.y))[: -subjects // 20 or None])
    longer = planned(shuffled, seed, folds=count, repeats=3)[1]
    assert members(shuffled, longer[: 2 * count]) == members(data, folds)


def test_repeats_and_seeds_differ():
    data = cohort()
    first, second = (list(members(data, planned(data, seed)[1]).values()) for seed in (0, 1))
    assert first[:5] != first[5:10]
    assert first != second


def test_too_many_folds_are_refused_with_the_most_that_work():
    with pytest.raises(InputError, match="at most 8 folds"):
        planned("oxford", folds=10)
    assert len(planned("oxford", folds=8, repeats=1)[1]) == 8


def test_loso_tests_one_subject_of_the_smaller_class_at_a_time():
    data = pdbench.load("oxford")
    record, folds = planned(data, folds="loso")
    assert (record.design.name, len(folds)) == ("folds", 32)
    assert record.id not in ("loso", planned(data, folds=8)[0].id)
    for fold in folds:
        tested = np.unique(data.subject_index[fold.test])
        assert np.bincount(data.cohort.label[tested]).tolist() == [1, 3]
    assert len(planned(data, folds="loso", repeats=1)[1]) == 8


@pytest.fixture
def fold_table():
    data = cohort()
    return pd.DataFrame(
        {"subject": data.subject_ids[np.argsort(data.cohort.label)], "repeat": 0, "fold": np.arange(24) % 3}
    )


def test_a_fold_file_is_followed_however_it_was_saved(fold_table, tmp_path):
    fold_table.to_csv(tmp_path / "clean.csv", index=False)
    saved = fold_table[::-1].rename(columns=str.title).to_csv(sep=";", lineterminator="\r\n")
    (tmp_path / "saved.csv").write_bytes(b"\xef\xbb\xbf" + saved.encode())
    (clean, folds), (other, _) = (
        planned(cohort(), file=str(tmp_path / name)) for name in ("clean.csv", "saved.csv")
    )
    assert clean.id == other.id
    assert list(members(cohort(), folds).values()) == [
        set(own) for _, own in fold_table.groupby("fold")["subject"]
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table[1:], "have no fold"),
        (lambda table: pd.concat([table, table[:1]]), "listed twice"),
        (lambda table: table.replace("s000", "nobody"), "are not in cohort: nobody"),
        (lambda table: table.assign(fold=np.arange(24) // 8), "does not hold both classes.*at most 9 folds"),
        (lambda table: table.assign(fold=0), "nothing to train on"),
        (lambda table: table.assign(fold="a"), "whole number"),
        (lambda table: table.drop(columns="fold"), "needs the columns"),
    ],
)
def test_a_wrong_fold_file_is_refused(fold_table, tmp_path, change, message):
    change(fold_table).to_csv(tmp_path / "folds.csv", index=False)
    with pytest.raises(InputError, match=message):
        planned(cohort(), file=str(tmp_path / "folds.csv"))


def test_a_permutation_moves_labels_among_subjects_and_keeps_each_folds_classes():
    record, folds = planned(data := cohort())
    shuffles = record.shuffled_folds(3)
    assert len({fold.labels.tobytes() for fold in shuffles} - {data.cohort.label.tobytes()}) == 3
    assert [fold.arrange(data)[1].y.sum() for fold in shuffles] == [
        data.y[fold.test].sum() for fold in folds[:5]
    ] * 3


def test_audit_splits_have_the_papers_share_and_test_everyone():
    data = cohort(40, patients=0.75)
    tested = np.array([held_out(data, 0.3, 0, split) for split in range(4)])
    assert [np.bincount(data.cohort.label[own]).tolist() for own in tested] == [[3, 9]] * 4
    assert tested.any(axis=0).all()


def test_exported_folds_are_followed_when_ids_look_like_formulas(tmp_path):
    data = cohort()
    data = replace(data, subjects=np.array([f"-{name}" for name in data.subjects], dtype=object))
    pdbench.compare(data, ["knn"], cv={"repeats": 1}, seed=3, verbose=False).export(tmp_path)
    (file,) = tmp_path.rglob("*folds.csv")
    assert "'-" in file.read_text()
    assert members(data, planned(data, file=str(file))[1]) == members(data, planned(data, 3, repeats=1)[1])
