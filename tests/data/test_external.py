import numpy as np
import pytest

import pdbench
from pdbench.data import load_test
from pdbench.errors import InputError

COLUMNS = {"label": "status", "subject": "who"}


@pytest.fixture
def other(cohort):
    table = cohort(10, seed=1)
    return table.assign(who="T" + table.who)


def test_features_are_matched_by_name(table, other, read):
    mixed = other[["f3", "status", "f1", "who", "f0", "f2"]].rename(columns=str.upper).assign(extra=1.5)
    for source, settings in ((mixed.assign(ward="A"), COLUMNS), (read(mixed), {})):
        test = load_test(source, read(table), **settings)
        assert test.features == ("f0", "f1", "f2", "f3")
        np.testing.assert_array_equal(test.X, other.iloc[:, 2:])
        assert "'extra'" in test.notes[0]


def test_absent_features_are_named(table, other, read):
    with pytest.raises(InputError, match="lacks 2 of the training features: 'f1', 'f3'"):
        load_test(other.drop(columns=["f1", "f3"]), read(table), **COLUMNS)
    with pytest.raises(InputError, match="no value in any row: 'f1'"):
        load_test(other.assign(f1=np.nan), read(table), **COLUMNS)


def test_one_class_is_enough_but_not_a_misspelled_one(table, other, read):
    controls = other[other.status == 0]
    assert not load_test(controls, read(table), **COLUMNS).y.any()
    named = controls.assign(status="HC")
    assert not load_test(named, read(table), **COLUMNS, positive="PD", negative="HC").y.any()
    with pytest.raises(InputError, match=r"unknown label 'PD'.*`negative`"):
        load_test(named, read(table), **COLUMNS, positive="PD")


def test_a_shared_recording_is_refused(table, other, read):
    other.iloc[4, 2:] = table.iloc[30, 2:].astype(np.float32)
    with pytest.raises(InputError, match=r"1 of its recordings.*'TS01' here and of 'S10' there"):
        load_test(other, read(table), **COLUMNS)


def test_shared_ids_are_refused_until_said_to_be_other_people(table, cohort, read):
    with pytest.raises(InputError, match=r"10 of its subject ids.*`subject_prefix"):
        load_test(cohort(10, seed=1), read(table), **COLUMNS)
    assert load_test(cohort(10, seed=1), read(table), **COLUMNS, subject_prefix="b-").subjects[0] == "b-S00"


def test_made_up_ids_do_not_collide(cohort, read):
    settings = {"label": "status", "subject": "none", "drop": "who"}
    training = read(cohort(takes=1), **settings)
    assert len(load_test(cohort(takes=1, seed=1), training, **settings).subject_ids) == 24


def test_covariates_follow_the_training_data(table, other, read):
    training = read(table.assign(sex=["F", "M"] * 36), covariates="sex")
    test = load_test(other.assign(SEX=["f", "m"] * 15), training, **COLUMNS)
    assert test.covariates.to_dict("list") == {"sex": ["F", "M"] * 15}
    without = load_test(other, training, **COLUMNS)
    assert without.covariates.empty
    assert "no 'sex'" in without.notes[0]


def test_the_training_datas_missing_value_holds_for_the_test_data(table, other, read):
    other.loc[3, "f2"] = -999
    for source, settings in ((other, COLUMNS | {"missing": "n.d."}), (read(other, keep="f2"), {})):
        test = load_test(source, read(table, missing=-999), **settings)
        assert np.argwhere(np.isnan(test.X)).tolist() == [[3, 2]]


def test_a_test_table_is_read_like_a_loaded_training_table(table, other, read):
    board = pdbench.compare(read(table), ["logistic"], test=other, verbose=False)
    assert set(board.predictions["subject"]) == set(other.who)
