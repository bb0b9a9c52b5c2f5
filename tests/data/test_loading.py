"""Settings, labels, subjects, missing values and the kinds of column."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from pdbench.data import Source, load
from pdbench.errors import InputError


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"lable": "status"}, "unknown setting 'lable'. Did you mean 'label'"),
        ({"subject": {"colum": "who", "pattern": "."}}, "Did you mean 'column'"),
        ({"subject": {"column": "who", "pattern": "("}}, "not a regular expression"),
        ({"subject": {"column": "who", "pattern": "S{99999999999}"}}, "not a regular expression"),
        ({"subject": {"column": "who"}}, "`subject`.*pattern"),
        ({"subject": None}, "Set `subject`.*'none'.*columns are: who, status"),
        ({"label": "statsu"}, "`label`: unknown column 'statsu'. Did you mean 'status'"),
        ({"drop": ["f9"]}, "`drop`: unknown column"),
        ({"drop": ["f0", "f1", "f2", "f3"]}, "no column is left"),
        ({"covariates": "status"}, "another role"),
        ({"subject": "status"}, "both `label` and `subject`"),
        ({"encoding": "ansi-9"}, "unknown encoding"),
        ({"decimal": ",", "thousands": ","}, "same mark"),
        ({"positive": 1, "negative": "1.0"}, "both `positive` and `negative`"),
    ],
)
def test_a_wrong_setting_is_named(settings, message, table, read):
    with pytest.raises(InputError, match=message):
        read(table, **settings)


def test_a_source_loads_as_its_settings_do(table, read, saved):
    source = Source(path=saved(table.to_csv()), label="status", subject="who", positive=1, drop="f3")
    expected = read(table, drop="f3").fingerprint
    assert load(source).fingerprint == load(**source.model_dump()).fingerprint == expected
    assert load(source).name == "cohort"


def test_a_dataset_can_only_be_renamed(table, read):
    data = read(table)
    assert load(data) is data
    assert load(data, name="mine").name == "mine"
    with pytest.raises(InputError, match="`drop` cannot apply"):
        load(data, drop="f0")


def test_loading_oxford_imports_nothing_heavy():
    code = "import sys, pdbench.data; pdbench.data.load('oxford'); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not modules & {"sklearn", "scipy", "pooch", "requests", "pyarrow.parquet", "python_calamine"}


def test_labels_match_whatever_their_case_and_spacing(table, read):
    spelled = np.where(table.status, np.tile(["PD", " pd", "Pd "], 24), "Healthy  control")
    labelled = table.assign(status=spelled)
    with pytest.raises(InputError, match=r"'Healthy  control', 'PD'\. Set `positive`"):
        read(labelled)
    with pytest.raises(InputError, match="Did you mean 'PD'"):
        read(labelled, positive="PwPD")
    for settings in ({"positive": "pd"}, {"negative": "healthy control"}):
        assert read(labelled, **settings).y.tolist() == table.status.tolist()


def test_other_numbers_need_positive(table, read):
    with pytest.raises(InputError, match="Set `positive`"):
        read(table.assign(status=table.status + 1))
    assert read(table, positive=0).y.tolist() == (1 - table.status).tolist()


def test_a_third_label_needs_negative_and_is_counted(table, read):
    table["status"] = table.status.map({0: "HC", 1: "PD"}).mask(table.who == "S01", "MSA").astype(object)
    table["f0"] = table.f0.astype(object).mask(table.who == "S01", "not measured")
    with pytest.raises(InputError, match="`negative`"):
        read(table, positive="PD")
    table.loc[0, "status"] = None
    data = read(table, positive="PD", negative="HC")
    assert data.rows.tolist() == [1, 2, *range(6, 72)]
    assert data.notes == (
        "Left out 4 rows labelled neither `positive` nor `negative` (MSA: 3, no label: 1).",
    )


def test_a_label_may_be_spelled_like_a_missing_value(table, read):
    labelled = table.assign(status=table.status.map({0: "-", 1: "+"}))
    with pytest.raises(InputError, match="no label in rows 0, 1"):
        read(labelled, positive="+")
    assert read(labelled, positive="+", negative="-").y.tolist() == table.status.tolist()


def test_one_class_cannot_train(table, read):
    with pytest.raises(InputError, match=r"There are only status 1 subjects.*`test`"):
        read(table[table.status == 1])


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("status", 1, r"several for 'S01' \(for the first, see rows 3, 4, 5\)"),
        ("who", None, "no subject id in row 4"),
        ("who", " ", "no subject id in row 4"),
        ("who", "s01", "'S01' and 's01' differ only in case"),
    ],
)
def test_a_doubtful_subject_is_named(column, cell, message, table, read):
    table.loc[4, column] = cell
    with pytest.raises(InputError, match=message):
        read(table)


def test_the_subject_can_be_part_of_a_value(table, read):
    takes = table.assign(who=table.who + "_" + (table.index % 3).astype(str))
    for pattern in (r"(.+)_\d", r"S\d+"):
        assert read(takes, subject={"column": "who", "pattern": pattern}).subjects.tolist() == list(table.who)
    with pytest.raises(InputError, match=r"row 2, column 'who'.*finds no id in 'S00_2'"):
        read(takes, subject={"column": "who", "pattern": "(.+)_[01]"})


def test_subject_none_makes_each_row_a_person(cohort, read):
    data = read(cohort(takes=1), subject="none", drop="who")
    assert data.subject_ids.tolist() == data.subjects.tolist()


def test_missing_values_are_kept_and_counted(table, read):
    table.loc[[1, 40], "f0"] = np.nan, -999
    data = read(table.assign(unused=np.nan), missing=-999)
    assert np.argwhere(np.isnan(data.X)).tolist() == [[1, 0], [40, 0]]
    assert data.notes == (
        "Left out for having no value in any row: 'unused'.",
        "2 feature values are missing; each training fold imputes them.",
    )


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("ward A", r"Text cannot be a feature: 'extra' \('ward A' in row 0\)"),
        ([[1, 2]] * 72, "Text cannot be a feature"),
        ("31.01.2024", "Dates and times cannot be features: 'extra'"),
        (pd.date_range("2024-01-01", periods=72), "Dates and times cannot be features: 'extra'"),
        (20240101 + np.arange(72) % 7, "'extra' holds dates"),
    ],
)
def test_text_and_dates_need_a_decision(cells, message, table, read):
    with pytest.raises(InputError, match=message):
        read(table.assign(extra=cells))
    assert read(table.assign(extra=cells), drop="EXTRA").fingerprint == read(table).fingerprint


def test_an_unnamed_column_of_values_needs_a_decision(table, read):
    with pytest.raises(InputError, match="no name holds values: 'Unnamed: 3'"):
        read(table.rename(columns={"f1": ""}))


def test_covariates_are_not_features(table, read):
    table["Sex"] = ["M", " m", "M", "F", "F", "n/a"] * 12
    table["Age"] = 60
    data = read(table, covariates=["sex", "age"])
    assert data.features == ("f0", "f1", "f2", "f3")
    assert data.covariates.Sex.fillna("").tolist() == ["M", "M", "M", "F", "F", ""] * 12
    assert data.covariates.Age.dtype == float
