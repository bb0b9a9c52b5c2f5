"""Parquet files."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pdbench.data import limits
from pdbench.errors import InputError

_FIX = "Keep fewer recordings or features."


def read_parquet(path: Path) -> pd.DataFrame:
    try:
        metadata = pq.read_metadata(path)
        limits.check_shape(metadata.num_rows, metadata.num_columns)
        unpacked = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
        limits.check(unpacked, limits.FILE_BYTES, "unpacked bytes", _FIX)
        schema = metadata.schema.to_arrow_schema()
        for column in schema:
            # The size of a list or a blob is not in the file's description of itself.
            if pa.types.is_nested(column.type) or pa.types.is_fixed_size_binary(column.type):
                raise InputError(
                    f"column {column.name!r} holds {column.type}, not one value per cell. "
                    "Save the table with a column for each value, or without that column."
                )
        # As a dictionary, text that many rows repeat is held once.
        with pq.ParquetFile(path, read_dictionary=schema.names) as file:
            table = file.read()
        for name, cells in zip(table.column_names, table.columns, strict=True):
            if pa.types.is_dictionary(cells.type):
                longest = max((_longest(chunk.dictionary) for chunk in cells.chunks), default=0)
                limits.check(longest, limits.CELL_CHARACTERS, f"bytes in a cell of {name!r}", "Leave it out.")
        return table.to_pandas(split_blocks=True, self_destruct=True)
    except InputError:
        raise
    except Exception as error:  # pyarrow trusts the file's notes for pandas, so damage there raises any kind
        raise InputError(f"it cannot be read as Parquet ({error}). Save it again.") from None


def _longest(cells: pa.Array) -> int:
    if pa.types.is_primitive(cells.type):
        return 0
    return pc.max(pc.binary_length(cells)).as_py() or 0
