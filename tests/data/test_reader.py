"""Workbooks, Parquet files and DataFrames."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pdbench.errors import InputError


@pytest.fixture
def table(cohort):
    # Excel keeps 15 digits.
    table = cohort().round(9)
    table.loc[3, "f1"] = np.nan
    return table


@pytest.fixture
def book(tmp_path):
    return tmp_path / "cohort.xlsx"


SAVERS = {
    "plain.xlsx": lambda t, path: t.to_excel(path, index=False),
    "index.xlsx": lambda t, path: t.to_excel(path),
    "margins.xlsx": lambda t, path: t.to_excel(path, index=False, startrow=3, startcol=2),
    "text.xlsx": lambda t, path: t.astype(str).to_excel(path, index=False),
    "commas.xlsx": lambda t, path: t.map(lambda x: str(x).replace(".", ",")).to_excel(path, index=False),
    "error.xlsx": lambda t, path: t.to_excel(path, index=False, na_rep="#N/A"),
    "plain.parquet": lambda t, path: t.to_parquet(path),
    "index.parquet": lambda t, path: t.set_index("who").to_parquet(path),
    "filtered.parquet": lambda t, path: t.set_axis(t.index**2).to_parquet(path),
    "nullable.parquet": lambda t, path: t.convert_dtypes().to_parquet(path),
    "UPPER.CSV": lambda t, path: t.to_csv(path, index=False),
}


@pytest.mark.parametrize("name", SAVERS)
def test_every_format_gives_one_fingerprint(name, table, read, tmp_path):
    table["age"] = np.repeat(np.random.default_rng(0).integers(40, 80, 24), 3)
    table["sex"] = np.tile(["F"] * 3 + ["M"] * 3, 12)
    SAVERS[name](table, tmp_path / name)
    data = read(tmp_path / name, covariates=["age", "sex"])
    np.testing.assert_array_equal(data.X, table[["f0", "f1", "f2", "f3"]])
    assert data.fingerprint == read(table, covariates=["age", "sex"]).fingerprint
    assert str(tmp_path) not in repr((data.card, data.name, data.notes))


FRAMES = {
    "subject as index": lambda t: t.set_index("who"),
    "index and column": lambda t: t.set_index("who", drop=False),
    "index twice": lambda t: t.set_index([t.who, t.who]).drop(columns="who"),
    "repeated index": lambda t: t.set_axis(t.index % 5),
    "objects": lambda t: t.astype(object),
    "nullable": lambda t: t.convert_dtypes(),
    "arrow": lambda t: t.convert_dtypes(dtype_backend="pyarrow"),
    "categories": lambda t: t.astype({"who": "category", "status": "category", "f1": "category"}),
    "two header rows": lambda t: pd.concat({"all": t}, axis=1),
    "another NaN": lambda t: t.assign(f1=np.where(t.f1.isna(), -np.nan, t.f1)),
}


@pytest.mark.parametrize("form", FRAMES)
def test_a_frame_reads_alike_and_is_left_alone(form, table, read):
    frame = FRAMES[form](table)
    before = frame.copy()
    data = read(frame)
    assert data.fingerprint == read(table).fingerprint
    data.X[:] = 0
    pd.testing.assert_frame_equal(frame, before)


def test_default_column_numbers_are_names(table, read):
    data = read(table.set_axis(range(6), axis=1), label=1, subject=0)
    assert data.features == ("2", "3", "4", "5")


def test_a_workbook_keeps_ids_as_they_look(table, read, book):
    table["who"] = table.who.astype(object).replace({"S00": "007", "S01": 7, "S02": "NA"})
    table.to_excel(book, index=False)
    assert read(book).subjects[[0, 3, 6]].tolist() == ["007", "7", "NA"]


def test_a_title_and_far_formatting_are_not_data(table, read, book):
    table.to_excel(book, index=False, startrow=2)
    workbook = openpyxl.load_workbook(book)
    workbook.active["A1"] = "Voice study"
    workbook.active.merge_cells("A1:F1")
    workbook.active["XFD1048576"].number_format = "0.00"
    workbook.save(book)
    assert read(book).fingerprint == read(table).fingerprint


def test_the_sheet_is_the_only_one_that_fits_or_is_named(table, cohort, read, book):
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame({"Read me": ["Collected in 2024"]}).to_excel(writer, sheet_name="About", index=False)
        table.to_excel(writer, sheet_name="Wave 1", index=False)
    assert "Read the sheet 'Wave 1'." in read(book).notes
    with pd.ExcelWriter(book, mode="a") as writer:
        cohort(10).to_excel(writer, sheet_name="Wave 2", index=False)
    with pytest.raises(InputError, match=r"'Wave 1', 'Wave 2'\. Choose one with `sheet`"):
        read(book)
    assert len(read(book, sheet="wave 2").y) == 30
    with pytest.raises(InputError, match="Did you mean 'Wave 2'"):
        read(book, sheet="wave2")


@pytest.mark.parametrize("cell", ["#DIV/0!", datetime.date(2024, 3, 1)])
def test_an_error_or_a_date_among_numbers_is_named(cell, table, read, book):
    table["f2"] = table.f2.astype(object)
    table.loc[5, "f2"] = cell
    table.to_excel(book, index=False)
    with pytest.raises(InputError, match=f"row 7, column 'f2': '{cell}' is not a number"):
        read(book)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.xlsx", "cannot be opened as a workbook"),
        ("a.parquet", "cannot be read as Parquet"),
        ("a.xls", "cannot be opened as a workbook"),
        ("a.sav", "cannot be read as a file of SPSS"),
        ("a.dta", "cannot be read as a file of Stata"),
        ("a.ods", "Save it as xlsx or CSV"),
        ("a.csv.gz", "Unpack it first"),
    ],
)
def test_a_file_that_is_not_what_it_says_is_refused(name, message, read, saved):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read(saved("who,status\n", name))


@pytest.mark.parametrize("damage", [b"\xff", b'"', b"x"])
def test_damaged_notes_for_pandas_are_refused(damage, table, read, tmp_path):
    path = tmp_path / "a.parquet"
    cells = pa.Table.from_pandas(table)
    notes = cells.schema.metadata[b"pandas"].replace(b"kind", damage)
    pq.write_table(cells.replace_schema_metadata({b"pandas": notes}), path)
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        read(path)


def test_a_damaged_zip_is_not_blamed_on_permissions(table, read, book):
    table.to_excel(book, index=False)
    content = book.read_bytes()
    book.write_bytes(content[:-6] + b"\xff\xff\xff\x00" + content[-2:])  # where the list of members begins
    with pytest.raises(InputError, match="cannot be opened as a workbook"):
        read(book)


def test_what_is_no_file_is_refused(read, tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: there is no such file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        read(tmp_path)
    with pytest.raises(InputError, match="This is a ndarray"):
        read(np.zeros((3, 3)))
