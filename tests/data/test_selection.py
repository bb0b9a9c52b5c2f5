"""Choosing columns, rows and sets of features; and the names that results give to classes and subsets."""

import numpy as np
import pytest
from scipy import stats

from pdbench.cli.options import file_settings
from pdbench.data import describe, load, load_test
from pdbench.data.feature_sets import resolve
from pdbench.data.guards import chance
from pdbench.errors import InputError


@pytest.fixture
def study(cohort):
    table = cohort(subjects=36, shift=0).drop(columns="status")
    person = table.index // 3
    return table.assign(
        group=np.array(["HC", "PD", "RBD"])[person % 3], sex=np.where(person % 2, "F", "M"), age=40.0 + person
    ).rename(columns={"f2": "mfcc[1]", "f3": "MFCC[2]"})


@pytest.fixture
def two_groups(study):
    settings = {
        "label": "group",
        "positive": "PD",
        "negative": "HC",
        "subject": "who",
        "covariates": ["sex", "age"],
    }
    return lambda table=study, **changes: load(table, **settings | changes)


@pytest.mark.parametrize(
    ("settings", "features"),
    [
        ({"only": ["mfcc*", "F0"]}, ("f0", "mfcc[1]", "MFCC[2]")),
        ({"only": "mfcc[1]"}, ("mfcc[1]",)),
        ({"only": "f?", "covariates": []}, ("f0", "f1")),
        ({"only": "*", "drop": "mfcc[?]"}, ("f0", "f1")),
        ({"drop": "*e*"}, ("f0", "f1", "mfcc[1]", "MFCC[2]")),
    ],
)
def test_columns_by_name_or_wildcard(settings, features, study, two_groups):
    data = two_groups(**settings)
    assert data.features == features
    np.testing.assert_array_equal(data.X, study.loc[study.group != "RBD", list(features)])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"only": ["f0", "jitter*"]}, r"`only`: unknown column 'jitter\*'"),
        ({"drop": "jitter*"}, r"`drop`: unknown column 'jitter\*'"),
        ({"only": ["f0", "group"]}, "'group' matches no column that can be a feature"),
        ({"where": {"sex": ["F", "W"]}}, "no row has 'W' in column 'sex'. Its values are 'F', 'M'"),
        (
            {"where": {"age": {"min": 80}}},
            "no row has 80 or more in column 'age'. Its values run from 40 to 75",
        ),
        ({"where": {"sex": {"min": 1}}}, "'M' is not a number"),
        ({"where": {"sex": "F", "age": 40}}, "no row meets all"),
        ({"where": {"age": {"from": 1}}}, "unknown setting 'from'"),
        ({"where": {"age": {"min": 2, "max": 1}}}, "above `max`"),
        ({"where": {"sex": []}}, "give 'sex' a value"),
        ({"feature_sets": {"a": []}}, "the set 'a' is empty"),
        ({"feature_sets": {"a": ["f0", "age"]}}, "in the set 'a': unknown feature 'age'"),
        ({"target": "regression"}, "unknown target 'regression'"),
        ({"label": {"column": "group", "pattern": "PD|HC"}, "negative": None}, "finds no label in 'RBD'"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(settings, message, two_groups):
    with pytest.raises(InputError, match=message):
        two_groups(**settings)


@pytest.mark.parametrize("seed", range(8))
def test_where_keeps_the_rows_that_pandas_selects(seed, study):
    rng = np.random.default_rng(seed)
    study = study.sample(frac=1, random_state=seed).reset_index(drop=True)
    sex, low, high = rng.choice(["F", "M"]), rng.integers(40, 50), rng.integers(65, 76)
    where = {"SEX": sex.lower(), "group": ["PD", "HC"], "age": {"min": low, "max": high}}
    data = load(
        study, label="group", positive="PD", subject="who", covariates="age", where=where, target="binary"
    )
    expected = study[(study.sex == sex) & (study.group != "RBD") & study.age.between(low, high)]
    assert data.source_rows.tolist() == expected.index.tolist()
    np.testing.assert_array_equal(data.X, expected.iloc[:, 1:5])
    assert data.subset == f"sex = {sex}, group = PD or HC, age {low} to {high}"


def test_a_measure_with_a_range_stays_a_feature_and_its_blanks_are_counted(study, two_groups):
    study.loc[0, "f0"] = np.nan
    data = two_groups(where={"f0": {"max": 9}})
    assert (data.features[0], data.subset, data.source_rows[0]) == ("f0", "f0 9 or less", 1)
    assert "1 row with no value in 'f0'" in data.notes[0]


def test_rows_keep_their_numbers_in_ids_and_messages(study, two_groups, saved):
    people = study[::3].drop(columns="who")
    assert two_groups(people, subject="none", where={"sex": "F"}).subjects[:2].tolist() == ["row01", "row03"]
    study.loc[[0, 4], "f0"] = np.inf
    with pytest.raises(InputError, match="row 6, column 'f0'"):
        two_groups(saved(study.to_csv(index=False)), where={"sex": "F"})


def test_where_sees_what_is_given_once_per_person(study, two_groups):
    once = study.assign(**{name: study[name].where(study.index % 3 == 0) for name in ("group", "sex")})
    assert two_groups(once, where={"sex": "F"}).fingerprint == two_groups(where={"sex": "F"}).fingerprint


def test_label_and_subject_from_one_column(study):
    named = study.iloc[:, 1:5].assign(
        file=study.group + "_" + study.who + "_" + (study.index % 3).astype(str)
    )
    settings = {
        "label": {"column": "file", "pattern": "(PD|HC)_"},
        "positive": "PD",
        "where": {"file": ["PD*", "HC*"]},
    }
    data = load(named, subject={"column": "file", "pattern": r"S\d+"}, **settings)
    expected = study[study.group != "RBD"]
    assert (data.subjects.tolist(), data.y.tolist()) == (
        expected.who.tolist(),
        (expected.group == "PD").tolist(),
    )
    with pytest.raises(InputError, match="24 people"):
        load(named, subject="file", **settings)


@pytest.mark.parametrize(
    ("labels", "settings", "classes"),
    [
        ([0, 1], {}, ("status 0", "status 1")),
        ([False, True], {}, ("status False", "status True")),
        (["no", "yes"], {"positive": "YES"}, ("status no", "status yes")),
        (["acceptable", "Unacceptable"], {"positive": "unacceptable"}, ("acceptable", "Unacceptable")),
    ],
)
def test_classes_have_the_files_names(labels, settings, classes, table):
    table["status"] = np.array(labels)[table.status]
    data = load(table, label="status", subject="who", **settings)
    assert data.target.classes == classes
    assert describe(data).tables["Classes"]["class"].tolist() == list(classes[::-1])


def test_a_class_of_several_labels(two_groups):
    assert two_groups(positive=["RBD", "PD"]).target.classes == ("HC", "PD or RBD")


def test_the_file_is_known_by_its_whole_path(table, read, saved, monkeypatch):
    path = saved(table.to_csv(index=False))
    monkeypatch.chdir(path.parent)
    assert (read(path.name).file, read(table).file) == (path.resolve(), None)


def test_sets_are_in_column_order_and_change_nothing_else(two_groups):
    sets = {"cepstrum": "mfcc*", "mixed": ["mfcc[2]", "f*", "f0"]}
    expected = {"cepstrum": ("mfcc[1]", "MFCC[2]"), "mixed": ("f0", "f1", "MFCC[2]")}
    plain, data = two_groups(), two_groups(feature_sets=sets)
    assert (
        data.feature_sets
        == resolve(sets, plain.features)
        == load(plain, feature_sets=sets).feature_sets
        == expected
    )
    assert (data.fingerprint, plain.feature_sets) == (plain.fingerprint, {})


def test_a_copy_within_one_set_is_found(cohort, read):
    table, sets = cohort(features=8), {"first": ["f0", "f1", "f2", "f3"]}
    other = cohort(features=8, seed=1).assign(who=lambda frame: "T" + frame.who)
    other.loc[0, sets["first"]] = table.loc[9, sets["first"]]
    with pytest.raises(InputError, match=r"also in the training data, data in the set 'first'"):
        load_test(other, read(table, feature_sets=sets), label="status", subject="who")
    table.loc[0, sets["first"]] = table.loc[9, sets["first"]]
    loaded = read(table)
    for attempt in (lambda: read(table, feature_sets=sets), lambda: load(loaded, feature_sets=sets)):
        with pytest.raises(InputError, match=r"identical features in the set 'first': \w+ 0, 9"):
            attempt()


def test_coarse_sets_are_not_taken_for_copies(cohort, read):
    for seed in range(10):
        table = cohort(subjects=60, seed=seed).round(2)
        assert read(table, feature_sets={"one": "f0", "two": ["f0", "f1"]}).feature_sets


def test_the_command_line_takes_the_settings(study):
    texts = ["only=f0,mfcc*", "where={sex: F, group: [PD, HC]}", "feature_sets={a: [mfcc*]}"]
    data = load(study, **file_settings("group", "who", "PD", texts))
    assert (data.features, data.subset) == (("f0", "mfcc[1]", "MFCC[2]"), "sex = F, group = PD or HC")


def test_the_chance_of_an_overlap_is_fishers():
    marked, members = np.arange(20) < 7, (np.arange(20) > 0) & (np.arange(20) < 10)
    expected = stats.fisher_exact([[6, 1], [3, 10]], alternative="greater").pvalue
    assert chance.of_overlap(marked, members) == pytest.approx(expected)
