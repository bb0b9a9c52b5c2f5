"""The public datasets, against their publishers' files."""

import json

import numpy as np
import pandas as pd
import pytest

from pdbench.data import card, dataset_names, describe, load, load_test
from pdbench.errors import InputError


@pytest.mark.parametrize(
    ("name", "shape", "patients", "controls"),
    [
        ("oxford", (195, 22), 24, 8),
        ("sakar2018", (756, 752), 188, 64),
        ("sakar2013", (1040, 26), 20, 20),
        ("naranjo2016", (240, 44), 40, 40),
    ],
)
def test_counts_are_the_published_ones(name, shape, patients, controls, published):
    if card(name).download:
        published(card(name).file)
    data = load(name)
    assert data.X.shape == shape
    assert np.bincount(data.cohort.label).tolist() == [controls, patients]
    copies = ["row 138 (PARK-06) and PARK-07"] if name == "naranjo2016" else []
    assert all(copy in note for copy, note in zip(copies, data.notes, strict=True))
    assert json.loads(json.dumps(data.card))["licence"] == "CC BY 4.0"


def test_every_card_is_read_without_a_download(cache):
    assert all(card(name).title and card(name).citation for name in dataset_names())
    assert not cache.exists()
    with pytest.raises(InputError, match="Did you mean 'oxford'"):
        load("oxfrod")


def test_the_bundled_table_is_the_publishers(published):
    path = published("oxford/parkinsons.data")
    theirs, ours = pd.read_csv(path), load("oxford")
    np.testing.assert_array_equal(ours.X, theirs.drop(columns=["name", "status"]))
    assert ours.features == tuple(theirs.columns.drop(["name", "status"]))
    assert ours.y.tolist() == theirs.status.tolist()
    assert ours.subjects.tolist() == [name.rsplit("_", 1)[0] for name in theirs.name]
    as_a_file = load(path, label="status", subject={"column": "name", "pattern": r"(.*)_\d+"})
    assert as_a_file.fingerprint == ours.fingerprint
    with pytest.raises(InputError, match="column 'name' repeats"):
        load(path, label="status", subject="none", drop="name")


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("sakar2018", {"label": "class", "subject": "id", "covariates": "gender"}),
        ("naranjo2016", {"label": "status", "subject": "id", "covariates": "gender", "drop": "recording"}),
    ],
)
def test_a_publishers_file_reads_as_a_users(name, settings, published):
    path = published(card(name).file)
    assert load(path, **settings).fingerprint == load(name).fingerprint
    assert describe(path, label=settings["label"], subject=settings["subject"]).findings == []


def test_updrs_gives_sakar2013_away_under_any_name(published):
    path = published("sakar2013/train_data.txt")
    settings = {"columns": ["who", *range(26), "extra", "class"], "label": "class", "subject": "who"}
    with pytest.raises(InputError, match="'extra' gives the label away"):
        load(path, **settings)
    assert load(path, **settings, drop="extra").fingerprint == load("sakar2013").fingerprint
    assert load("sakar2013", keep="updrs").features[-1] == "UPDRS"


def test_the_patients_only_file_is_a_test_set(published):
    published("sakar2013/train_data.txt")
    published("sakar2013/test_data.txt")
    training = load("sakar2013")
    test = load_test("sakar2013_test", training)
    assert (test.X.shape, len(test.subject_ids), test.y.min()) == ((168, 26), 28, 1)
    assert not set(test.subject_ids) & set(training.subject_ids)


def test_settings_go_over_a_cards(published):
    assert "PPE" not in load("oxford", drop="ppe").features
    published(card("naranjo2016").file)
    data = load("naranjo2016", drop="gender", name="voice only")
    assert (data.name, len(data.features), data.covariates.shape[1]) == ("voice only", 44, 0)


def test_sakar2018s_sets_are_the_families_in_its_first_row(published):
    groups, names = (
        pd.read_csv(published(card("sakar2018").file), header=None, nrows=2).iloc[:, 2:-1].to_numpy()
    )
    families = pd.Series(names).groupby(pd.Series(groups).ffill(), sort=False).agg(tuple)
    sets = load("sakar2018").feature_sets
    assert list(sets.values()) == families.tolist()
    assert " ".join(sets) == "baseline intensity formants bandwidth vocal_fold mfcc wavelet tqwt"
    assert load("sakar2018", only=["f?", "b1"]).feature_sets == {
        "formants": ("f1", "f2", "f3", "f4"),
        "bandwidth": ("b1",),
    }


def test_a_cards_class_names_hold_only_for_its_own_classes():
    assert load("oxford").target.count(24, 1) == "24 patients"
    assert load("oxford").file is None
    assert load("oxford", positive=0).target.classes == ("status 1", "status 0")


def test_one_pair_of_rows_that_agree_in_a_set_does_not_stop_a_study(published):
    published(card("naranjo2016").file)
    assert len(load("naranjo2016", feature_sets={"jitter": "Jitter*"}).feature_sets["jitter"]) == 4
