"""Two header rows, repeated names, and a header that comes again."""

import io

import numpy as np
import pandas as pd
import pytest

from pdbench.data import describe, load
from pdbench.errors import InputError

TASKS = ("Reading: rate", "Reading: pause", "Monologue: rate", "Monologue: pause")


@pytest.fixture
def body(table):
    return table.round(4).to_csv(index=False, header=False, lineterminator="\n")


@pytest.mark.parametrize(
    ("header", "features"),
    [
        ("who,status,Voice,,,\n,,a,b,c,d", ("a", "b", "c", "d")),
        ("who,status,Reading,,Monologue,\n,,rate,pause,rate,pause", TASKS),
        (",,Reading,,Monologue,\nwho,status,rate,pause,rate,pause", TASKS),
        ("who,status,Reading,Reading,Monologue,Monologue\n,,rate,pause,rate,pause", TASKS),
        ("A study\n\nwho,status,Reading,,Monologue,\n,,rate,pause,rate,pause", TASKS),
        ("who,status,Voice,,,d\n,,a,b,c,", ("a", "b", "c", "d")),
        (",,Reading,,Monologue,\nwho,status,a,b,c,d", ("a", "b", "c", "d")),
        ("who,status,rate,pause,rate,pause", ("rate (1)", "pause (1)", "rate (2)", "pause (2)")),
        ("who,status,a,a (1),a,b", ("a (2)", "a (1)", "a (3)", "b")),
    ],
)
def test_names_do_not_depend_on_the_settings(header, features, body, table, read, saved):
    path = saved(f"{header}\n{body}")
    data = read(path)
    assert data.features == features
    np.testing.assert_array_equal(data.X, table.iloc[:, 2:].round(4))
    assert describe(path).tables["Columns"]["column"].tolist() == ["who", "status", *features]


def test_a_dataframe_with_two_levels_of_columns(body, read):
    text = f"who,status,Reading,Reading,Monologue,Monologue\n,,rate,pause,rate,pause\n{body}"
    assert read(pd.read_csv(io.StringIO(text), header=[0, 1])).features == TASKS


def test_a_repeated_name_alone_means_neither_column(body, read, saved):
    path = saved(f"who,status,a,a,b,c\n{body}")
    assert "numbered from the left" in read(path).notes[0]
    with pytest.raises(InputError, match=r"`drop`: unknown column 'a'.*a \(1\), a \(2\)"):
        read(path, drop="a")


def test_a_title_does_not_name_a_saved_index(table, read, saved):
    shuffled = table.round(4).set_axis(np.random.default_rng(0).permutation(500)[:72])
    assert read(saved(f"Study,Voice\n{shuffled.to_csv()}")).features == ("f0", "f1", "f2", "f3")


def test_a_row_of_units_is_not_a_header(body, read, saved):
    data = read(saved(f"who,status,a,b,c,d\n,,Hz,%,dB,dB\n{body}"), positive=1, negative=0)
    assert data.features == ("a", "b", "c", "d")


def test_settings_that_name_an_unnamed_column_keep_their_meaning(body, read, saved):
    path = saved(f"who,,Voice,,,\n,status,a,b,c,d\n{body}")
    assert read(path, subject="Unnamed: 0").subjects[0] == "S00"


@pytest.mark.parametrize("header", ["who,status,a,b,c,d\n", "who,status,Voice,,,\n,,a,b,c,d\n"])
def test_a_header_that_comes_again_is_skipped(header, body, table, read, saved):
    lines = body.splitlines(keepends=True)
    data = read(saved("".join([header, *lines[:30], "\ufeff", header, *lines[30:]])))
    np.testing.assert_array_equal(data.X, table.iloc[:, 2:].round(4))
    assert "repeat of the header" in data.notes[0]


@pytest.mark.parametrize("again", ["who,status,a,c,b,d", "who,status,a,x,c,d"])
def test_a_header_that_comes_again_with_other_columns_is_refused(again, body, read, saved):
    with pytest.raises(InputError, match=r"row 74 repeats the header, but has '[cx]' in place of 'b'"):
        read(saved(f"who,status,a,b,c,d\n{body}{again}\n{body}"), positive=1, negative=0)


def test_a_researchers_workbook_loads_as_the_docs_show(published):
    path = published("hlavnicka2017/BiomarkersPD.xls")
    data = load(
        path,
        subject="Participant code",
        label={"column": "Participant code", "pattern": "^[A-Z]+"},
        positive="PD",
        negative="HC",
        only=["Speech examination*"],
        covariates=["Age (years)", "Gender"],
        feature_sets={"reading": ["*reading*"], "monologue": ["*monologue*"]},
    )
    sheet = pd.read_excel(path, header=None, skiprows=2, engine="calamine")
    np.testing.assert_array_equal(data.X, sheet[~sheet[0].str.startswith("RBD")].iloc[:, -24:])
    assert data.feature_sets == {"reading": data.features[:12], "monologue": data.features[12:]}
    assert (data.target.classes, np.bincount(data.y).tolist()) == (("HC", "PD"), [50, 30])
