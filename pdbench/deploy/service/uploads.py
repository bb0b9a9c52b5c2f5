"""From an upload's bytes to rows. This runs in a reader process."""

import io
import re
import tempfile
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import numpy as np
import pandas as pd

from pdbench.audio.tasks import VOWEL
from pdbench.deploy import recordings, tables
from pdbench.deploy.card import ModelCard
from pdbench.deploy.model_input import ModelInput
from pdbench.deploy.service import limits
from pdbench.deploy.service.outline import Outline, TableError, UploadedTable, offered, row_names, sheets_in
from pdbench.deploy.tasks import task_named
from pdbench.errors import InputError

# WAV, FLAC, Ogg, WebM, a tag, m4a, and a bare frame of AAC or MP3.
_AUDIO_START = re.compile(
    rb"RIFF|fLaC|OggS|\x1aE\xdf\xa3|ID3[\x02-\x04]|.{4}ftyp|\xff[\xe2\xe3\xf0-\xfb]", re.DOTALL
)
_XLS_START = b"\xd0\xcf\x11\xe0"
# Before Stata 13, a file began with its version, its byte order and a 1.
_STATISTICAL_STARTS = {
    ".sav": re.compile(rb"\$FL2"),
    ".dta": re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"),
}


def audio(
    card: ModelCard, folder: Path, content: bytes, given: pd.DataFrame, tasks: list[str], sizes: list[int]
) -> ModelInput:
    """One speaker's recordings, which stay in memory. `given` holds the covariates that came with them.

    Several lie end to end in `content`, each with its task and its size in bytes.
    """
    if len(tasks) <= 1 and not sizes:
        return _recording(card, content, given, tasks[0] if tasks else None)
    if len(sizes) != len(tasks) or sum(sizes) != len(content) or min(sizes) < 1:
        raise InputError(
            "give each recording a `task` and a `size`. The sizes must add up to that of the body."
        )
    limits.check(len(tasks), limits.RECORDINGS, "recordings")
    takes = []
    for task, size, end in zip(tasks, sizes, accumulate(sizes), strict=True):
        try:
            takes.append(_recording(card, content[end - size : end], given, task))
        except InputError as error:
            raise type(error)(f"{task}: {error}") from None
    speaker = np.full(len(takes), "speaker", object)
    return ModelInput(
        np.concatenate([take.X for take in takes]),
        speaker,
        None if takes[0].plots is None else [plots for take in takes for plots in take.plots or ()],
        cases=np.full(len(takes), "1", object) if card.data.cases else None,
        covariates=pd.concat([take.covariates for take in takes], ignore_index=True),
        tasks=np.array([task_named(task, card) for task in tasks], object) if card.tasks else None,
    )


def _recording(card: ModelCard, content: bytes, given: pd.DataFrame, task: str | None) -> ModelInput:
    is_vowel = card.kinds[task_named(task, card) or ""] == VOWEL
    try:
        return recordings.read(
            content, card, given, limits.AUDIO_SECONDS if is_vowel else limits.SPEECH_SECONDS, task
        )
    except InputError as error:
        raise (limits.TooLargeError(error) if str(error).startswith("too long") else error) from None


def table(card: ModelCard, folder: Path, content: bytes, settings: Mapping[str, str]) -> UploadedTable:
    """The table reader takes a path, so the table is in the service's private folder while it is read."""
    card.require_table()
    if _AUDIO_START.match(content):
        fix = "Send it to /predict/audio." if "audio" in card.takes else "This model scores only tables."
        raise InputError(f"this is a recording, not a table. {fix}")
    if content and content.isascii() and content.decode().isprintable():
        raise InputError(
            "this is one line of text, and a table has a line of column names with rows below it. "
            "curl -d removes line breaks: use curl --data-binary @FILE."
        )
    with tempfile.TemporaryDirectory(dir=folder) as private:
        path = Path(private, f"upload{_checked_ending(content)}")
        path.write_bytes(content)
        rows = _read(path, card, settings)
    limits.check(len(rows.X), limits.TABLE_ROWS, "rows")
    # A workbook holds a repeated name once, and the answer would spell it out for every row.
    names = [name for given in (rows.subjects, rows.cases, rows.files) if given is not None for name in given]
    limits.check(max(map(len, names), default=0), limits.NAME_CHARACTERS, "characters in a name")
    return rows


def _read(path: Path, card: ModelCard, settings: Mapping[str, str]) -> UploadedTable:
    outline = Outline(sheets=sheets_in(path))
    try:
        found, source = tables.opened(path, card, settings)
        features = set(map(found.match, card.names))
        outline.sheet = next((name for name in outline.sheets if name not in found.other_sheets), None)
        outline.columns = offered([name for name in found.frame.columns if name not in features])
        rows = tables.from_table(found, source, card)
    except InputError as error:
        refusal = TableError(str(error).replace(str(path.parent), ""))
        refusal.outline = outline
        raise refusal from None
    outline.subject = source.subject_column and found.match(source.subject_column)
    outline.named_by, names = row_names(found, outline.columns)
    if names and rows.places is not None:
        names = [names[place] for place in rows.places]
    return UploadedTable(**vars(rows), outline=outline, names=names)


def _checked_ending(content: bytes) -> str:
    """The format, from the first bytes. What is wrong with a broken file is for the table reader to say."""
    if content.startswith(b"PK\x03\x04"):
        unpacked = 0
        with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check(unpacked, limits.UNPACKED_BYTES, "unpacked bytes")
        return ".xlsx"
    if content.startswith(b"PAR1"):
        import pyarrow.parquet

        cells = unpacked = 0
        with suppress(Exception):
            about = pyarrow.parquet.read_metadata(io.BytesIO(content))
            cells = about.num_rows * about.num_columns
            unpacked = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        limits.check(cells, limits.TABLE_CELLS, "cells")
        limits.check(unpacked, limits.UNPACKED_BYTES, "unpacked bytes")
        return ".parquet"
    if content.startswith(_XLS_START):
        return ".xls"
    for ending, start in _STATISTICAL_STARTS.items():
        if start.match(content):
            from pdbench.data.statistical import declared_shape

            rows, columns = declared_shape(io.BytesIO(content), ending)
            limits.check(rows, limits.TABLE_ROWS, "rows")
            limits.check(rows * columns, limits.TABLE_CELLS, "cells")
            return ending
    # Twice the rows, since some programs put an empty line after each.
    limits.check(max(content.count(b"\n"), content.count(b"\r")), 2 * limits.TABLE_ROWS + 200, "lines")
    return ".csv"
