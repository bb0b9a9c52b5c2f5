"""Which recordings a folder holds, and what a manifest or a pattern on their paths says about each."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import pandas as pd

from pdbench.audio.decoding import ENDINGS
from pdbench.data import limits
from pdbench.data.cells import key, text, texts
from pdbench.data.extracted import FILE
from pdbench.data.source import Source
from pdbench.data.table import Table
from pdbench.errors import InputError, counted, listed

_OTHER_AUDIO = (".aif", ".aiff", ".amr", ".caf", ".wma", ".3gp")
_FILE_COLUMN = re.compile(r"(audio[ _]?)?(file|path|file[ _]?(name|path))")


def find_recordings(folder: Path) -> tuple[dict[str, Path], dict[str, str]]:
    """The recordings under the folder, by their path within it; and the cause for each folder that is shut."""
    found: dict[str, Path] = {}
    failed: dict[str, str] = {}
    seen = set()

    def name(path: str | Path) -> str:
        return os.fsencode(Path(path).relative_to(folder).as_posix()).decode(errors="backslashreplace")

    def shut(error: OSError) -> None:
        failed[f"{name(error.filename)}/"] = f"unreadable: {error.strerror}. Check its permissions."

    for root, folders, files in os.walk(folder, onerror=shut, followlinks=True):
        if (real := Path(root).resolve()) in seen:  # a link to a folder that was already read
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(inner for inner in folders if not inner.startswith((".", "__MACOSX")))
        for file in files:
            if file.lower().endswith(ENDINGS) and not file.startswith("."):
                found[name(Path(root, file))] = Path(root, file).absolute()
            elif file.lower().endswith(_OTHER_AUDIO) and not file.startswith("."):
                failed[name(Path(root, file))] = (
                    "unsupported: pdbench does not read this format. Export it as WAV."
                )
        limits.check(len(found), limits.RECORDINGS, "or more recordings", "Split the folder.")
    if not found:
        cause = "".join(f" {file}: {why}" for file, why in list(failed.items())[:1])
        raise InputError(f"the folder holds no recording that ends in {listed(ENDINGS, 20)}.{cause}")
    return dict(sorted(found.items())), failed


def from_pattern(names: Iterable[str], pattern: str, failed: dict[str, str]) -> pd.DataFrame:
    """A row per recording, with a column for each of the pattern's named groups."""
    matches = {name: re.search(pattern, name) for name in names}
    if not any(matches.values()):
        raise InputError(
            f"`pattern` matches no recording's path, such as {next(iter(matches))!r}. Correct it."
        )
    for name in (name for name, match in matches.items() if not match):
        failed[name] = "unmatched: `pattern` does not match its path. Rename it, or correct the pattern."
    rows = {name: match.groupdict("") for name, match in matches.items() if match}
    return pd.DataFrame.from_dict(rows, orient="index", dtype=str)


def from_manifest(
    manifest: Table, names: list[str], folder: Path, source: Source, failed: dict[str, str]
) -> pd.DataFrame:
    """The manifest's rows as text, by the recording that each names."""
    finder = _Finder(names, folder)
    column = _file_column(manifest, finder, source)
    rows: dict[str, int] = {}
    for position, cell in enumerate(texts(manifest.frame[column])):
        found = finder.find(cell)
        if len(found) > 1:
            raise InputError(
                f"{manifest.place(position, column)}: {cell!r} could be {listed(found)}. Give its whole path."
            )
        if not found:
            cause = (
                f"missing: {manifest.row_numbers(position)} of the manifest names no recording in the folder."
            )
            failed.setdefault(cell or manifest.row_numbers(position), cause)
        elif rows.setdefault(found[0], position) != position:
            first, second = (manifest.row_numbers(row) for row in (rows[found[0]], position))
            raise InputError(f"{first} and {second} both name {found[0]}. Keep one row for each recording.")
    if not rows:
        raise InputError(
            f"column {column!r} names none of the recordings, such as {names[0]!r}. Set `file_column`."
        )
    if unlisted := [name for name in names if name not in rows]:
        manifest.notes.append(
            f"Left out {counted(len(unlisted), 'recording')} that the manifest lacks: {listed(unlisted)}."
        )
    # Our own column of paths replaces the manifest's, if it has the same name.
    kept = [name for name in manifest.frame.columns if not (name == column and key(name) == FILE)]
    frame = pd.DataFrame(
        {name: plain_cells(manifest, name, source) for name in kept}, range(len(manifest.frame))
    )
    return frame.iloc[list(rows.values())].set_axis(list(rows)).sort_index()


class _Finder:
    """A manifest may give a path, its last parts or a bare name, each with or without the ending."""

    def __init__(self, names: list[str], folder: Path) -> None:
        self.tails: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        self.names, self.folder = set(names), _parts(folder.resolve().name)
        for name in names:
            for spelling in (name, os.path.splitext(name)[0]):  # noqa: PTH122 (a str, on every platform)
                parts = (*self.folder, *_parts(spelling))
                for start in range(len(parts)):
                    self.tails[parts[start:]].append(name)

    def find(self, cell: str) -> list[str]:
        if cell in self.names:
            return [cell]
        parts = _parts(cell)
        # What comes before the folder's own name may be another machine's.
        starts = [0, *(at for at in range(len(parts) - 1) if parts[at : at + 1] == self.folder)]
        return next((self.tails[parts[at:]] for at in starts if parts[at:] in self.tails), [])


def _parts(path: str) -> tuple[str, ...]:
    return PurePosixPath(key(path).replace("\\", "/")).parts


def _file_column(manifest: Table, finder: _Finder, source: Source) -> str:
    if source.file_column:
        return manifest.find(source.file_column, "file_column")
    found = {name: list(map(finder.find, texts(manifest.frame[name]))) for name in manifest.frame.columns}
    counts = {name: len({file for files in by_row for file in files}) for name, by_row in found.items()}
    named = [name for name, count in counts.items() if count and _FILE_COLUMN.fullmatch(key(name))]
    most = max(counts[name] for name in named or counts)
    best = [name for name in named or counts if counts[name] == most]
    if most and any(found[name] != found[best[0]] for name in best):
        raise InputError(
            f"the columns {listed(map(repr, best))} could each name the files. Set `file_column`."
        )
    return best[0]


def plain_cells(manifest: Table, column: str, source: Source) -> list[str]:
    """A column's cells as they are spelled, but for numbers with a comma, which take the measures' notation."""
    cells, reading = list(texts(manifest.frame[column])), manifest.read(column)
    marked = source.thousands or any("," in cell for cell in cells)
    numeric = reading.kind == "numbers" and reading.stray is None and not reading.percent
    if marked and numeric and key(column) not in map(key, source.text_columns):
        return [text(value) for value in reading.values]
    return cells
