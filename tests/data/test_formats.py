"""xls, SPSS and Stata files, for training and for scoring."""

import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlwt

import pdbench
from pdbench.data import limits
from pdbench.deploy.service import limits as service_limits
from pdbench.deploy.service import uploads
from pdbench.errors import InputError
from tests.deploy.bundles import trained


def write_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate([list(frame), *frame.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            if isinstance(cell, datetime.date):
                sheet.write(row, column, cell, xlwt.easyxf(num_format_str="YYYY-MM-DD"))
            elif cell == "#DIV/0!":
                sheet.row(row).set_cell_error(column, cell)
            elif not pd.isna(cell):
                sheet.write(row, column, cell)
    book.save(str(path))


WRITERS = {
    "a.xls": write_xls,
    "a.sav": lambda frame, path: pyreadstat.write_sav(frame, path, row_compress=True),
    "a.dta": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
    "old.dta": lambda frame, path: frame.to_stata(path, write_index=False, version=114),
}


@pytest.fixture(params=WRITERS)
def write(request, tmp_path):
    def save(frame):
        WRITERS[request.param](frame, tmp_path / request.param)
        return tmp_path / request.param

    return save


def test_it_reads_as_the_dataframe(write, table, read):
    table.loc[5, "f3"] = np.nan
    data = read(write(table))
    np.testing.assert_array_equal(data.X, table.iloc[:, 2:])
    assert (data.subjects.tolist(), data.y.tolist()) == (table.who.tolist(), table.status.tolist())


def test_dates_are_no_features(write, table, read):
    with pytest.raises(InputError, match="Dates and times cannot be features: 'seen'"):
        read(write(table.assign(seen=pd.Timestamp("2020-02-03"))))


def test_the_size_limits_hold(write, table, read, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 400)
    with pytest.raises(InputError, match="432 cells is over the limit"):
        read(write(table))


def test_a_stray_cell_far_from_an_xls_table_is_refused(tmp_path, read):
    book = xlwt.Workbook()
    book.add_sheet("Data").write(65535, 255, 1)
    book.save(str(tmp_path / "a.xls"))
    with pytest.raises(InputError, match="16,777,216 or more cells"):
        read(tmp_path / "a.xls")


def test_an_error_cell_of_xls_is_not_a_number(table, tmp_path, read):
    write_xls(table.assign(f1=table.f1.astype(object).mask(table.index == 3, "#DIV/0!")), tmp_path / "a.xls")
    with pytest.raises(InputError, match="row 5, column 'f1': '#DIV/0!' is not a number"):
        read(tmp_path / "a.xls")


def test_a_file_cut_short_is_refused(write, table, read):
    path = write(table)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    with pytest.raises(InputError, match=r"cannot be (read|opened)"):
        read(path)


def test_an_spss_file_need_not_state_its_number_of_rows(table, tmp_path, read, monkeypatch):
    pyreadstat.write_sav(table, path := tmp_path / "a.sav", row_compress=True)
    content = path.read_bytes()
    path.write_bytes(content[:80] + b"\xff" * 4 + content[84:])  # the header's count of cases: -1
    np.testing.assert_array_equal(read(path).X, table.iloc[:, 2:])
    monkeypatch.setattr(limits, "ROWS", 50)
    with pytest.raises(InputError, match="rows is over the limit of 50"):
        read(path)


def test_value_labels_name_the_classes_and_declared_codes_are_missing(table, tmp_path, read):
    table.loc[4, ["f0", "f1"]] = 77, 0
    labels = {"status": {0: "healthy", 1: "PD"}, "f1": {0: "none"}}
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(table, path, variable_value_labels=labels, missing_ranges={"f0": [77]})
    data = read(path, positive="PD")
    assert (data.target.classes, data.y.tolist()) == (("healthy", "PD"), table.status.tolist())
    np.testing.assert_array_equal(data.X[4, :2], [np.nan, 0])


def test_a_model_and_the_service_score_it(write, table, tmp_path, monkeypatch):
    trained({"path": table, "label": "status", "subject": "who"}, "logistic", [], tmp_path / "m.pdbench")
    model, path = pdbench.load_model(tmp_path / "m.pdbench"), write(table)
    assert str(model.predict(path)) == str(model.predict(table))
    np.testing.assert_array_equal(
        uploads.table(model.card, tmp_path, path.read_bytes(), {}).X, table.iloc[:, 2:]
    )
    monkeypatch.setattr(service_limits, "TABLE_ROWS", 71)
    with pytest.raises(service_limits.TooLargeError):
        uploads.table(model.card, tmp_path, path.read_bytes(), {})


@pytest.mark.parametrize("spelling", ["{:.3f}%", "{:.3f} %"])
@pytest.mark.parametrize("mark", ".,")
def test_a_column_of_percentages(spelling, mark, table, read, saved):
    signed = table.assign(f1=[spelling.format(value).replace(".", mark) for value in table.f1])
    data = read(saved(signed.to_csv(index=False, sep=";", decimal=mark)))
    np.testing.assert_array_equal(data.X[:, 1], table.f1.round(3))
    assert "percent sign" in data.notes[0]


def test_a_percent_sign_on_some_numbers_only_is_refused(table, read):
    with pytest.raises(InputError, match=r"'0\.4%' is not a number"):
        read(table.assign(f1=table.f1.astype(object).mask(table.index == 3, "0.4%")))
