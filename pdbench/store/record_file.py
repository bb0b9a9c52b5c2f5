"""One record in one file: a line of JSON with the format version and a checksum, then a line with the record."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from pdbench.errors import InputError
from pdbench.runtime.paths import write_whole
from pdbench.store.upgrade import upgrade

FORMAT = 2
SUFFIX = ".jsonl"
Record = TypeVar("Record", bound=BaseModel)


class DamagedError(Exception):
    """A file is not as it was written."""


def write(path: Path, record: BaseModel) -> None:
    """Write the file whole or not at all."""
    body = record.model_dump_json().encode()
    header = json.dumps({"format": FORMAT, "crc32": zlib.crc32(body)}).encode()
    with writing(path):
        write_whole(path, header + b"\n" + body + b"\n")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write there into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path}: cannot write results ({error.strerror}). Make room there, or choose another folder "
            "with --results. Finished folds are kept."
        ) from error


def read(path: Path, kind: type[Record]) -> Record:
    """The file's record, in the present format."""
    try:
        first, body = path.read_bytes().splitlines()
        header = json.loads(first)
        newer = header["format"] > FORMAT
        if not newer and header["crc32"] == zlib.crc32(body):
            record = kind.model_validate_json(body)
            if header["format"] == 1:
                upgrade(record)
            return record
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DamagedError from error
    if newer:
        raise InputError(
            f"{path}: a newer pdbench wrote this (format {header['format']}). Upgrade to read it."
        )
    raise DamagedError
