"""Whatever a file holds, it gives a Dataset or an InputError."""

import io
import zipfile

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pdbench.errors import InputError

fuzz = settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
MARKS = st.text(',;|\t "\r\n.-#e09<>/\ufeff', max_size=3).map(str.encode)
EDITS = st.lists(
    st.tuples(st.integers(0, 2**16), st.integers(0, 3), MARKS | st.binary(max_size=3)), min_size=1, max_size=4
)


def edited(content, edits):
    for at, cut, new in edits:
        at %= len(content)
        content = content[:at] + new + content[at + cut :]
    return content


@pytest.fixture
def table(cohort):
    return cohort(8, 1, 2).round(3).assign(sex=list("FM") * 4)


@pytest.fixture
def check(read, tmp_path):
    def whole_or_refused(content, ending):
        path = tmp_path / f"cohort.{ending}"
        path.write_bytes(content)
        try:
            data = read(path, covariates="sex")
        except InputError:
            return
        assert len(data.y) == len(data.subjects) == len(data.X) == len(data.covariates)
        assert set(data.y) == {0, 1}
        assert not np.isinf(data.X).any()

    return whole_or_refused


@fuzz
@given(
    st.binary() | st.lists(MARKS).map(b"".join),
    st.sampled_from(["csv", "xlsx", "xls", "parquet", "sav", "dta"]),
)
def test_any_bytes(check, content, ending):
    check(content, ending)


@fuzz
@given(EDITS, st.sampled_from(",;\t "))
def test_a_damaged_text_table(check, table, edits, separator):
    check(edited(table.to_csv(index=False, sep=separator).encode(), edits), "csv")


@fuzz
@given(EDITS)
def test_a_damaged_parquet_file(check, table, edits):
    # An edit that moves the rest would stop every reading at the footer.
    content = table.to_parquet(compression=None)
    check(edited(content, [(at, len(new), new) for at, _, new in edits]), "parquet")


@pytest.fixture
def workbook(table):
    content = io.BytesIO()
    table.to_excel(content, index=False)
    with zipfile.ZipFile(content) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts.items():
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return content.getvalue()


@fuzz
@given(EDITS)
def test_a_damaged_workbook(check, workbook, edits):
    check(edited(zipped(workbook), [(at, len(new), new) for at, _, new in edits]), "xlsx")


@fuzz
@given(EDITS, st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"]))
def test_a_damaged_part_of_a_workbook(check, workbook, edits, name):
    check(zipped(workbook | {name: edited(workbook[name], edits)}), "xlsx")
