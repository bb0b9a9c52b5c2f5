"""The one way in for tables: any supported file, or a DataFrame, becomes a Table."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from pdbench.data import limits
from pdbench.data.cells import key, text, texts
from pdbench.data.delimited import ARFF_FIX, read_delimited
from pdbench.data.header import from_rows, is_unnamed, uses_unnamed
from pdbench.data.source import Source
from pdbench.data.table import Table
from pdbench.data.tidying import tidy
from pdbench.data.workbook import read_workbook
from pdbench.errors import InputError

_OTHER_FORMATS = {
    ".arff": ARFF_FIX,
    **dict.fromkeys((".xlsb", ".ods", ".numbers", ".zsav", ".sas7bdat", ".mat"), "Save it as xlsx or CSV."),
    **dict.fromkeys((".json", ".pkl", ".feather", ".h5", ".npy", ".npz"), "Save it as CSV or Parquet."),
    **dict.fromkeys((".zip", ".rar", ".gz", ".bz2", ".xz", ".zst", ".7z"), "Unpack it first."),
}


@contextmanager
def about(origin: object) -> Iterator[None]:
    """Begin every InputError from within with the name of the file or dataset."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None


def read_table(given: Path | pd.DataFrame, source: Source, as_text: bool = False) -> Table:
    """Read a table. With `as_text`, every column of a text file stays as it is spelled."""
    if isinstance(given, pd.DataFrame):
        return _from_frame(given, source)
    try:
        if not given.is_file():
            cause = "it is a folder or a device, not a file" if given.exists() else "there is no such file"
            raise InputError(f"{cause}. Check the path.")
        limits.check(given.stat().st_size, limits.FILE_BYTES, "bytes", "Keep fewer recordings or features.")
        return _from_file(given, source, as_text)
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror}). Check its permissions.") from None


def read_text_table(path: str | os.PathLike[str]) -> pd.DataFrame:
    """Every cell as stripped text, under lower-case column names. The index holds the file's row numbers."""
    with about(path):
        frame = read_table(Path(path), Source(), as_text=True).frame
        columns = {key(name): texts(frame[name]) for name in frame.columns}
        if len(columns) < frame.shape[1]:
            raise InputError(
                "two columns have the same name, but for case or spacing. Give each its own name."
            )
    return pd.DataFrame(columns, index=frame.index, dtype=str)


def _from_file(path: Path, source: Source, as_text: bool) -> Table:
    """Each format's library is imported only for a file of that format."""
    ending = path.suffix.lower()
    if ending in _OTHER_FORMATS:
        raise InputError(f"pdbench does not read {ending} files. {_OTHER_FORMATS[ending]}")
    if ending in (".xlsx", ".xlsm"):
        from pdbench.data.xlsx import open_xlsx

        return read_workbook(open_xlsx(path), source)
    if ending == ".xls":
        from pdbench.data.xls import open_xls

        return read_workbook(open_xls(path), source)
    if source.sheet is not None:
        raise InputError("`sheet` is set, but only an Excel workbook has sheets. Remove the setting.")
    if ending in (".parquet", ".pq"):
        from pdbench.data.parquet import read_parquet

        return _from_frame(read_parquet(path), source)
    if ending in (".sav", ".dta"):
        from pdbench.data.statistical import read_statistical

        return _from_frame(read_statistical(path, source.encoding), source, first_row=1)
    return read_delimited(path, source, as_text)


def _from_frame(frame: pd.DataFrame, source: Source, first_row: int = 0) -> Table:
    """A named index is a column, as it would be once saved. By default rows count from 0, as `iloc` does."""
    names = list(source.columns or frame.columns.get_level_values(-1))
    levels = {name: at for at, name in enumerate(frame.index.names) if name is not None and name not in names}
    index = frame.index.set_names(range(frame.index.nlevels)).to_frame(index=False)[list(levels.values())]
    values = frame.set_axis(range(frame.shape[1]), axis=1).reset_index(drop=True)
    cells = pd.concat([index, values], axis=1, ignore_index=True)
    cells.index += first_row
    upper, lower = [], [text(name) for name in (*levels, *names)]
    if frame.columns.nlevels > 1 and not source.columns:
        upper = [""] * len(levels) + [text(name) for name in frame.columns.get_level_values(-2)]
        if not uses_unnamed(source):
            upper, lower = (["" if is_unnamed(name) else name for name in row] for row in (upper, lower))
    return tidy(cells, from_rows(upper, lower, source), source)
