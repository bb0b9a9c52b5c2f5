"""Text tables as people and programs save them."""

import csv
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pdbench.data import read_text_table
from pdbench.errors import InputError


def plain(table, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def each_line(table, change):
    return "".join(change(line) + "\n" for line in plain(table).splitlines())


FORMS = {
    "semicolons and decimal commas": lambda t: plain(t, sep=";", decimal=","),
    "semicolons and decimal points": lambda t: plain(t, sep=";"),
    "tabs": lambda t: plain(t, sep="\t"),
    "tabs and decimal commas": lambda t: plain(t, sep="\t", decimal=","),
    "bars": lambda t: plain(t, sep="|"),
    "quoted decimal commas": lambda t: plain(t, decimal=","),
    "one column with decimal commas": lambda t: plain(t.assign(f0=t.f0.map(repr).str.replace(".", ","))),
    "most with decimal commas": lambda t: plain(t.assign(f0=t.f0.map(repr)), decimal=","),
    "aligned with spaces": lambda t: t.to_string(index=False, float_format=lambda x: repr(float(x))),
    "spaces and decimal commas": lambda t: plain(t, sep=" ", decimal=",", na_rep="NA"),
    "byte-order mark": lambda t: "\ufeff" + plain(t),
    "byte-order mark and quotes": lambda t: "\ufeff" + plain(t, quoting=csv.QUOTE_ALL),
    "CRLF": lambda t: plain(t, lineterminator="\r\n"),
    "CR": lambda t: plain(t, lineterminator="\r"),
    "CRCRLF": lambda t: plain(t, lineterminator="\r\r\n"),
    "no last line end": lambda t: plain(t).rstrip(),
    "Excel's sep line": lambda t: "sep=;\n" + plain(t, sep=";"),
    "title": lambda t: "Voice study, 2024; wave 1\n\n" + plain(t),
    "padded title": lambda t: "Voice study,,,,,\n,,,,,\n" + plain(t),
    "title of two lines in one cell": lambda t: '"Voice\nstudy"\n' + plain(t),
    "title with many commas": lambda t: "By A, B, C, D, E, F, G and H\n" + plain(t),
    "title that names a column": lambda t: "Status,final\n" + plain(t),
    "group names above the header": lambda t: ",,Jitter,,Shimmer,\n" + plain(t),
    "comments": lambda t: "# exported\n# twice\n" + plain(t) + "# end\n",
    "footnote": lambda t: plain(t) + "\nMeasured with Praat\n",
    "empty rows": lambda t: "\n\n" + plain(t).replace("\nS05", "\n\n,,,,,\n  \nS05") + ",,,,,\n\n",
    "empty columns": lambda t: each_line(t, lambda line: f",,{line},,"),
    "separator after each row": lambda t: re.sub(r"(\nS.*)", r"\1,", plain(t)),
    "spaces around cells": lambda t: each_line(t, lambda line: line.replace(",", " , ")),
    "pandas index": lambda t: plain(t, index=True),
    "pandas index saved twice": lambda t: plain(t.reset_index(names="Unnamed: 0"), index=True),
    "pandas index reset": lambda t: plain(t.reset_index()),
    "pandas index after concat": lambda t: plain(t.set_axis(t.index % 10), index=True),
    "R's row names": lambda t: plain(t, index=True).removeprefix(","),
    "other case in names": lambda t: plain(t.rename(columns={"who": " WHO", "status": "Status "})),
    "labels as true and false": lambda t: plain(t.assign(status=t.status == 1)),
    "labels as floats": lambda t: plain(t.assign(status=t.status.astype(float))),
    "minus signs": lambda t: plain(t).replace(",-", ",−"),
    **{
        f"missing as {spelling!r}": lambda t, spelling=spelling: plain(t, na_rep=spelling)
        for spelling in ("NA", "n/a", "NaN", "Null", "None", "?", ".", "-", "#N/A", " ", "--undefined--")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_table(form, table, read, saved):
    table.loc[4, "f3"] = table.loc[9, "f1"] = np.nan
    data = read(saved(FORMS[form](table)))
    np.testing.assert_array_equal(data.X, table.iloc[:, 2:])
    assert data.features == ("f0", "f1", "f2", "f3")
    assert data.rows is None
    assert data.fingerprint == read(table).fingerprint


@pytest.mark.parametrize(
    ("title", "cell"), [("", "levodopa;rasagiline"), ("", "a|b"), ("Voice study\n", "2024-01-31 10:00")]
)
def test_another_separator_within_every_row_does_not_split_it(title, cell, table, read, saved):
    path = saved(title + plain(table.assign(**{"visit notes": cell})))
    assert read(path, drop="visit notes").fingerprint == read(table).fingerprint


def test_a_header_setting_that_points_at_an_empty_row_is_named(table, read, saved):
    with pytest.raises(InputError, match="`header` is 2, but that row is empty"):
        read(saved("Title\n\n" + plain(table)), header=2)


@settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.floats(-1e30, 1e30), st.sampled_from([{}, {"sep": ";", "decimal": ","}]), st.booleans())
def test_any_float_survives_the_file(table, read, saved, value, options, by_cell):
    table.loc[0, "f0"], table.loc[1, "f0"] = value, np.nan
    data = read(saved(plain(table, na_rep="nUll" if by_cell else "", **options)))
    assert data.fingerprint == read(table).fingerprint


def test_ids_stay_distinct_text(table, read, saved):
    table["who"] = table.who.replace({"S00": "007", "S01": "7", "S02": "NA", "S03": "7.0", "S04": "null"})
    assert read(saved(plain(table))).subjects.tolist() == table.who.tolist()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_a_setting(encoding, table, read, saved):
    table["who"] = table.who.replace("S23", "José")
    path = saved(plain(table), encoding=encoding)
    with pytest.raises(InputError, match=r"cohort.csv: it is not plain utf-8 text.*`encoding`"):
        read(path)
    assert read(path, encoding=encoding).fingerprint == read(table).fingerprint


def test_a_file_with_no_header_needs_columns(table, read, saved):
    path = saved(plain(table, header=False))
    with pytest.raises(InputError, match="list its 6 names under `columns`"):
        read(path)
    assert read(path, columns=table.columns).fingerprint == read(table).fingerprint
    for names in (table.columns[:-1], [*table.columns, "more"]):
        with pytest.raises(InputError, match=f"{len(names)} (column )?names"):
            read(path, columns=names)


@pytest.mark.parametrize("title", ["", "Voice study, 2024\n"])
def test_with_no_header_a_mostly_empty_first_row_is_kept(title, table, read, saved):
    table.iloc[0, 3:] = np.nan
    data = read(saved(title + plain(table, header=False)), columns=table.columns)
    assert data.fingerprint == read(table).fingerprint


@pytest.mark.parametrize("row", [5, 260])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda cells: [*cells, "1.5"], "row {} has 7 cells, but there are 6"),
        (lambda cells: cells[:3] + cells[4:], "row {} has 5 cells, but there are 6"),
        (lambda cells: [*cells[:5], "about 3"], "row {}, column 'f3': 'about 3' is not a number"),
        (lambda cells: [*cells[:5], "#DIV/0!"], "row {}, column 'f3': '#DIV/0!' is not a number"),
        (lambda cells: [*cells[:5], "-Inf"], "row {}, column 'f3': the value is infinite"),
        (lambda cells: [*cells[:5], "1e999"], "row {}, column 'f3': the value is infinite"),
        (lambda cells: [*cells[:5], '"0,5"'], "row {}, column 'f3': '0,5'.*`decimal`"),
        (lambda cells: [*cells[:5], "1\x002"], "not plain utf-8 text|is not a number"),
        (lambda cells: [*cells[:5], '"1'], "quotation marks"),
    ],
)
def test_damage_is_named_by_row(row, damage, message, cohort, read, saved):
    lines = ["A title", "", *plain(cohort(100)).splitlines()]
    lines[row - 1] = ",".join(damage(lines[row - 1].split(",")))
    with pytest.raises(InputError, match=message.format(row)):
        read(saved("\n".join(lines)))


def test_a_mark_that_may_be_thousands_is_not_guessed(table, read, saved):
    pulses = np.random.default_rng(0).integers(500, 3000, len(table))
    path = saved(plain(table.assign(f0=[f"{count:,}" for count in pulses])))
    with pytest.raises(InputError, match="`decimal` or `thousands`"):
        read(path)
    np.testing.assert_array_equal(read(path, thousands=",").X[:, 0], pulses)
    points = plain(table.assign(f0=[f"{count:,}".replace(",", ".") for count in pulses]), decimal=",")
    with pytest.raises(InputError, match="`decimal` or `thousands`"):
        read(saved(points))
    np.testing.assert_array_equal(read(saved(points), thousands=".").X[:, 0], pulses)


def test_thousands_beside_a_decimal_mark_are_clear(table, read, saved):
    formant = (table.f0 * 500 + 1500).round(2)
    data = read(saved(plain(table.assign(f0=[f"{value:,.2f}" for value in formant]))))
    np.testing.assert_array_equal(data.X[:, 0], formant)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no table"),
        ("who,status,f0\n", "no rows of data"),
        ("@relation voice\n\n@attribute f0 numeric\n@data\n1,2\n", "it is an ARFF file"),
        ("who,status,f0\nS1,1,2\nS2,0,3\nTotal,,5\n", "no label in row 4"),
    ],
)
def test_what_is_no_table_is_refused(content, message, read, saved):
    with pytest.raises(InputError, match=message):
        read(saved(content))


def test_a_file_large_enough_for_threads_reads_alike(cohort, read, saved):
    table = cohort(500, features=250)
    table["who"] = table.who.replace({"S00": "007", "S250": "NA", "S499": "7"})
    table.loc[1400, "f249"] = np.nan
    table["f7"] = table.f7.astype(object).mask(table.index == 900, "Missing")
    for content in (table.drop(columns="f7"), table):
        assert read(saved("Title\n" + plain(content) + "\n")).fingerprint == read(content).fingerprint


def test_a_short_row_is_refused_when_the_label_comes_last(table, read, saved):
    content = plain(table[["who", "f0", "f1", "status"]]) + "S99,0.5,1\n"
    with pytest.raises(InputError, match="row 74 has 3 cells"):
        read(saved(content), positive=1, negative=0)


def test_text_table_keeps_every_spelling(saved):
    folds = read_text_table(saved("\ufeffFolds\n Subject ;REPEAT;Fold\r\n007;0;01\r\n\r\nNA; 0 ;\r\n"))
    expected = {"subject": ["007", "NA"], "repeat": ["0", "0"], "fold": ["01", ""]}
    pd.testing.assert_frame_equal(folds, pd.DataFrame(expected, index=[3, 5], dtype=str))
