"""Small files that ask for gigabytes are refused quickly, in a process that may take only 300 MB more."""

import json
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pdbench.data import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")

CAPPED = """
import json, pathlib, resource, sys, time
import pdbench.data.parquet, pdbench.data.xlsx
from pdbench.data import load
from pdbench.errors import InputError

def attempt(path):
    start = time.process_time()
    try:
        message = repr(load(path, label="status", subject="who"))
    except InputError as error:
        message = str(error)
    return message, time.process_time() - start

attempt(sys.argv[1])  # lets Arrow reserve its address space
used = int(pathlib.Path("/proc/self/status").read_text().split("VmData:")[1].split()[0]) * 1024
resource.setrlimit(resource.RLIMIT_DATA, (used + 300 * 2**20,) * 2)
print(json.dumps({pathlib.Path(path).name: attempt(path) for path in sys.argv[2:]}))
"""
HEADER = "who,status," + ",".join(f"f{at}" for at in range(10_000)) + "\n"
SMALL = pd.DataFrame({"who": ["A", "B"], "status": [0, 1], "f0": [0.5, 0.7]})
SHEET = "xl/worksheets/sheet1.xml"


def sparse(path):
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)


def workbook(path, rows="", parts=()):
    SMALL.to_excel(path, index=False)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[SHEET] = members[SHEET].replace(b"</sheetData>", f"{rows}</sheetData>".encode())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in (members | dict(parts)).items():
            archive.writestr(name, content)


def repeated_text(path):
    strings = f"<sst><si><t>{'x' * 2**20}</t></si></sst>"
    workbook(path, '<row><c t="s"><v>0</v></c></row>' * 5000, {"xl/sharedStrings.xml": strings})


def understated(path):
    workbook(path, " " * 2**22)
    content = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        size = archive.getinfo(SHEET).file_size
    path.write_bytes(content.replace(size.to_bytes(4, "little"), (100).to_bytes(4, "little")))


def parquet(path, columns):
    pq.write_table(pa.table(columns), path, compression="zstd", store_schema=False)


def repeated_cell(path):
    cells = pa.DictionaryArray.from_arrays(np.zeros(5000, dtype=np.int32), ["x" * 2**20])
    parquet(path, {"who": cells})


BOMBS = {
    "large.csv": (sparse, "bytes is over the limit"),
    "line.csv": (lambda path: path.write_text("x" * 2**22), "characters in a line"),
    "wide.csv": (lambda path: path.write_text("a," * 30_000), "30,001 columns is over"),
    "long.csv": (lambda path: path.write_text("who,status\n" + "\n" * 6_000_000), "rows is over"),
    "cells.csv": (lambda path: path.write_text(HEADER + "a\n" * 30_000), "cells is over"),
    "short.csv": (lambda path: path.write_text(HEADER + "a\n" * 15_000), "empty or cut short"),
    "large.xlsx": (lambda path: workbook(path, parts={SHEET: bytes(2**28)}), "unpacked bytes is over"),
    "understated.xlsx": (understated, "cannot be opened"),
    "corner.xlsx": (
        lambda path: workbook(path, '<row r="999999"><c r="XFD999999"><v>1</v></c></row>'),
        "cells in its sheets",
    ),
    "unnumbered.xlsx": (
        lambda path: workbook(
            path, f'<row>{"<c><v>1</v></c>" * 9000}</row><row r="999999"><c><v>1</v></c></row>'
        ),
        "cells in its sheets",
    ),
    "gap.xlsx": (
        lambda path: workbook(path, f"{'<row/>' * 99_999}<row>{'<c/>' * 9000}<c><v>1</v></c></row>"),
        "cells in its sheets",
    ),
    "repeated.xlsx": (repeated_text, "repeated text"),
    "long.parquet": (lambda path: parquet(path, {"who": pa.nulls(6_000_000)}), "rows is over"),
    "cells.parquet": (
        lambda path: parquet(path, dict.fromkeys(map(str, range(250)), pa.nulls(1_000_000))),
        "cells is over",
    ),
    "nested.parquet": (lambda path: parquet(path, {"who": [[0.0] * 1000]}), "not one value per cell"),
    "repeated.parquet": (repeated_cell, "bytes in a cell"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    SMALL.to_parquet(folder / "small.parquet")
    for name, (write, _) in BOMBS.items():
        write(folder / name)
    command = [sys.executable, "-c", CAPPED, "small.parquet", *BOMBS]
    return json.loads(subprocess.check_output(command, cwd=folder, timeout=120))


@pytest.mark.parametrize("name", BOMBS)
def test_past_a_limit_is_refused_quickly(name, outcomes):
    message, seconds = outcomes[name]
    assert BOMBS[name][1] in message
    assert seconds < 2
