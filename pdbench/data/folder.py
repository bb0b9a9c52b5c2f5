"""Recordings as a table: a row for each, with what is known of it, how it was recorded, and its measures."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from pdbench.audio import recurrence
from pdbench.audio.decoding import Recording
from pdbench.audio.extractor import require_extra
from pdbench.audio.measuring import LengthCheck, Work, measure_all
from pdbench.data import extracted, limits
from pdbench.data.cards import DatasetCard
from pdbench.data.cells import Notation, key
from pdbench.data.download import cache_folder, locate, locate_recordings
from pdbench.data.joining import join_all
from pdbench.data.manifest import find_recordings, from_manifest, from_pattern, plain_cells
from pdbench.data.reader import about, read_table
from pdbench.data.source import Source
from pdbench.data.table import Table
from pdbench.errors import InputError, counted, listed
from pdbench.runtime.paths import expanded

Frames = Mapping[str, pd.DataFrame]
"""The DataFrames that stand for paths under `join`."""


@dataclass(eq=False)
class Folder:
    """Recordings that are not yet measured."""

    recordings: Mapping[str, Recording]
    source: Source
    known: pd.DataFrame
    """What the manifest and the pattern say, as text, by recording."""
    failed: dict[str, str] = field(default_factory=dict)
    """By name: why a recording has no row."""
    notes: list[str] = field(default_factory=list)

    def listing(self) -> Table:
        """The table before its measures, against which the settings can be checked at once."""
        frame = self.known.copy()
        frame.insert(0, extracted.FILE, frame.index)
        return Table(frame, Notation(".", None, self.source.missing), self.notes)

    def measure(self, plots: bool, log: bool = False, length_check: LengthCheck | None = None) -> Table:
        """The whole table. `failed` gains the recordings that cannot be measured, or are too short."""
        source, names = self.source, self.known.index
        if plots and len(names) > limits.PLOTTED_RECORDINGS:
            plots = False
            self.notes.append(
                f"cnn_rnn cannot read it: it has over {limits.PLOTTED_RECORDINGS:,} recordings."
            )
        work = Work(plots, source.jobs, cache_folder() / "measures" if source.cache else None, log)
        pitch = source.pitch_floor, source.pitch_ceiling
        recordings = {name: self.recordings[name] for name in names}
        batch = measure_all(recordings, source.sample_rate, pitch, work, length_check)
        self.failed.update(batch.failed)
        if not batch.measured:
            raise InputError(f"no recording could be measured.\n{_lines(self.failed)}")
        table, items = self.listing(), batch.measured.values()
        frame = pd.DataFrame(
            [
                (item.sample_rate, item.codec, item.seconds, item.voiced_seconds, *item.measures.values())
                for item in items
            ],
            index=list(batch.measured),
            columns=extracted.MEASURED,
        )
        frame[extracted.EXTRACTOR] = extracted.stamp(batch.extractor.plain())
        table.frame = pd.concat([table.frame.loc[frame.index], frame], axis=1)
        if len(rates := Counter(item.sample_rate for item in items)) > 1:
            mix = listed(f"{count} at {rate} Hz" for rate, count in sorted(rates.items()))
            self.notes.append(
                f"Sample rates differ ({mix}); all were measured at {batch.extractor.sample_rate} Hz."
            )
        if plots:
            table.recordings = np.fromiter((item.plots for item in items), dtype=object)
            if long := sum(len(item) == recurrence.MOST_FRAMES for item in table.recordings):
                self.notes.append(f"cnn_rnn reads only the first 10 s of {long} longer recordings.")
        return table

    def for_dataset(self) -> Table:
        """The whole table with the plots, and with the recordings that were left out in its notes."""
        listing = self.listing()
        source = extracted.with_defaults(listing, self.source)
        if source.label is None or source.subject is None:
            raise InputError(
                "a folder of recordings needs each one's label and subject. Set `manifest` to a table with a row "
                "per file, and `label` and `subject` to its columns; or set `pattern`, as in "
                f"'(?P<label>PD|HC)/(?P<subject>[^_]+)'. The columns so far: {listed(listing.frame, 30)}."
            )
        for setting, column in (("label", source.label_column), ("subject", source.subject_column)):
            if column is not None:
                listing.find(column, setting)
        table = self.measure(plots=True)
        if self.failed:
            causes = (f"{name} ({cause.partition(':')[0]})" for name, cause in sorted(self.failed.items()))
            table.notes.append(f"Left out {counted(len(self.failed), 'recording')}: {listed(causes, 100)}.")
        return table


def open_folder(path: Path, source: Source, frames: Frames | None = None) -> Folder:
    """A user's folder."""
    require_extra()
    recordings, failed = find_recordings(path)
    manifest = None if source.manifest is None else manifest_path(path, source.manifest)
    return _described(
        Folder(recordings, source, pd.DataFrame(index=list(recordings)), failed), manifest, path, frames
    )


def open_public(card: DatasetCard, source: Source, frames: Frames | None = None) -> Folder:
    """A public dataset's archives of recordings. The card's table is their manifest."""
    require_extra()
    assert card.download
    manifest, recordings = locate(card.file, card.download), {}
    for file, download in card.recordings.items():
        recordings.update(locate_recordings(file, download))
    folder = Folder(recordings, source, pd.DataFrame(index=sorted(recordings)))
    folder = _described(folder, manifest, manifest.parent, frames)
    for column in card.floored:
        folder.known[column] = np.floor(folder.known[column].astype(float))
    return folder


def manifest_path(folder: Path, manifest: str) -> Path:
    """A relative one is looked for in the folder, beside it, and in the working folder."""
    given = expanded(manifest)
    places = (folder / given, folder.absolute().parent / given, given)
    found = {path.resolve(): path for path in places if os.path.isfile(path)}  # noqa: PTH113 (it never raises)
    if not found:
        raise InputError(f"the manifest {manifest} is not in the folder or beside it. Give its whole path.")
    if len(found) > 1:
        raise InputError(f"the manifest could be {listed(found)}. Give its whole path.")
    return next(iter(found.values()))


def _described(folder: Folder, manifest: Path | None, path: Path, frames: Frames | None) -> Folder:
    source = folder.source
    if manifest:
        with about(manifest.name):
            table = read_table(manifest, source, as_text=True)
            folder.known = from_manifest(table, list(folder.known.index), path, source, folder.failed)
        folder.notes += table.notes
    if source.pattern:
        groups = from_pattern(folder.known.index, source.pattern, folder.failed)
        folder.known = pd.concat([folder.known.loc[groups.index], groups], axis=1)
    _refuse_repeated_columns(folder)
    if source.join:
        folder.known = _joined(folder, manifest, frames or {})
        _refuse_repeated_columns(folder)
    return folder


def _joined(folder: Folder, manifest: Path | None, frames: Frames) -> pd.DataFrame:
    if any(join.is_by_row for join in folder.source.join):
        raise InputError(
            "`join`: recordings are in no order, so `by: row` cannot match them. Set `by` to a column."
        )
    listing = folder.listing()
    source = extracted.with_defaults(listing, folder.source)
    table = join_all(listing, source, manifest, frames, as_text=True)
    return folder.known.assign(**{name: plain_cells(table, name, source) for name in table.origins})


def _refuse_repeated_columns(folder: Folder) -> None:
    names = Counter(map(key, [extracted.FILE, *folder.known, *extracted.MEASURED, extracted.EXTRACTOR]))
    if twice := [name for name, count in names.items() if count > 1]:
        raise InputError(
            f"the table would have two columns named {listed(map(repr, twice))}. "
            "Rename the manifest's column, or the pattern's group."
        )


def _lines(failed: Mapping[str, str], most: int = 20) -> str:
    lines = [f"- {name}: {cause}" for name, cause in sorted(failed.items())]
    if len(lines) > most:
        lines[most:] = [f"and {len(lines) - most} more."]
    return "\n".join(lines)
