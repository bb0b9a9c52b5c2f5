"""Recordings as a table: a row for each, with what is known of it, how it was recorded, and its measures."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from pdbench.audio import MEASURES, recurrence
from pdbench.audio.choice import CHANNEL, RECURRENCE, Choice
from pdbench.audio.decoding import Recording, require_extra
from pdbench.audio.extraction import ONE_TASK, Extraction, Record
from pdbench.audio.measuring import Batch, LengthCheck, Work, measure_all
from pdbench.audio.planning import Plan
from pdbench.audio.take import MEASURED_RATE, AudioSettings
from pdbench.data import extracted, limits
from pdbench.data.cards import DatasetCard
from pdbench.data.cells import Notation, key
from pdbench.data.download import cache_folder, locate, locate_recordings
from pdbench.data.joining import join_all
from pdbench.data.manifest import find_recordings, from_manifest, from_pattern, plain_cells
from pdbench.data.quality import quality_table
from pdbench.data.reader import about, read_table
from pdbench.data.roles import part_of
from pdbench.data.source import Source
from pdbench.data.table import Table
from pdbench.data.tasks import TASK, task_names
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

    def measure(
        self,
        plots: bool,
        log: bool = False,
        like: Record | None = None,
        length_check: LengthCheck | None = None,
    ) -> Table:
        """The whole table. `failed` gains the recordings that cannot be measured, or are too short.

        `like` is the extraction of the training data, for recordings that are to be measured as that was.
        """
        source, tasks = self.source, self._cells(TASK) or dict.fromkeys(self.known.index, ONE_TASK)
        if plots and len(tasks) > limits.PLOTTED_RECORDINGS:
            plots = False
            self.notes.append(
                f"cnn_rnn cannot read it: it has over {limits.PLOTTED_RECORDINGS:,} recordings."
            )
        work = Work(source.jobs, cache_folder() / "measures" if source.cache else None, log)

        def measured(extraction: Extraction) -> Batch:
            suited = {name: self.recordings[name] for name, task in tasks.items() if task in extraction.kinds}
            return measure_all(
                suited, extraction, work, tasks, not like and not source.sample_rate, length_check
            )

        if like:
            extraction = Extraction.of(like)
            tasks = {name: _matching(task, extraction) for name, task in tasks.items()}
            extra = map(Choice.of, [RECURRENCE, CHANNEL] if plots else [CHANNEL])
            batch = measured(replace(extraction, choices=(*extraction.choices, *extra)))
        else:
            rate = MEASURED_RATE if source.sample_rate is None else source.sample_rate
            settings = AudioSettings(rate, source.pitch_floor, source.pitch_ceiling)
            batch = Plan(
                settings, self.recordings, tasks, source.features, source.task_kinds, plots
            ).carry_out(measured, self.notes)
        self.failed.update(batch.failed)
        if unsuited := sorted(set(tasks.values()) - batch.extraction.kinds.keys()):
            self.notes.append(f"Left out the tasks that no extractor in use suits: {listed(unsuited)}.")
        if not batch.measured:
            cause = (
                _lines(self.failed)
                or f"The tasks that are wanted: {listed(batch.extraction.kinds)}. {self.notes[-1]}"
            )
            raise InputError(f"no recording could be measured.\n{cause}")
        table = self._table(batch, tasks)
        return replace(
            table, failed=self.failed, quality=quality_table(batch, self.failed, self._cells("label"), tasks)
        )

    def _cells(self, setting: str) -> dict[str, str]:
        """By recording: the text that `label` or `task` stands for. Empty if that is not set."""
        listing = self.listing()
        part = part_of(listing, getattr(extracted.with_defaults(listing, self.source), setting), setting)
        if part is None:
            return {}
        cells = part.cells(listing)
        return dict(
            zip(self.known.index, task_names(cells, listing) if setting == TASK else cells, strict=True)
        )

    def _table(self, batch: Batch, tasks: Mapping[str, str]) -> Table:
        table, items, record = self.listing(), batch.measured.values(), batch.extraction.plain()
        facts = [(item.sample_rate, item.codec, item.seconds, item.voiced_seconds) for item in items]
        known, measures = table.frame.loc[list(batch.measured)], _measures(batch)
        if taken := [
            name for names in extracted.feature_sets(known.columns, record).values() for name in names
        ]:
            raise InputError(
                f"{listed(map(repr, taken))} would pass for measures. Rename the manifest's columns."
            )
        if ONE_TASK not in batch.extraction.kinds and not table.match(TASK):
            known = known.assign(**{TASK: [tasks[name] for name in known.index]})
        stamps = pd.Series(extracted.stamp(record), known.index, name=extracted.EXTRACTOR)
        table.frame = pd.concat(
            [known, pd.DataFrame(facts, known.index, extracted.FACTS), measures, stamps], axis=1
        )
        if len(rates := Counter(item.sample_rate for item in items)) > 1:
            mix = listed(f"{count} at {rate} Hz" for rate, count in sorted(rates.items()))
            self.notes.append(
                f"Sample rates differ ({mix}); all were measured at {batch.extraction.sample_rate} Hz."
            )
        if any(item.plots is not None for item in items):
            none = np.zeros((0, recurrence.SIDE, recurrence.SIDE), np.uint8)
            plots = (none if item.plots is None else item.plots for item in items)
            table.recordings = np.fromiter(plots, dtype=object)
            if long := sum(len(item) == recurrence.MOST_FRAMES for item in table.recordings):
                self.notes.append(f"cnn_rnn reads only the first 10 s of {long} longer recordings.")
        return table

    def for_dataset(self, like: Record | None = None) -> Table:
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
        if self.source.features:  # the baseline needs it
            self.source = self.source.model_copy(update={"features": (*self.source.features, CHANNEL)})
        table = self.measure(plots=True, like=like)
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
    names = Counter(
        map(key, [extracted.FILE, *folder.known, *extracted.FACTS, *MEASURES, extracted.EXTRACTOR])
    )
    if twice := [name for name, count in names.items() if count > 1]:
        raise InputError(
            f"the table would have two columns named {listed(map(repr, twice))}. "
            "Rename the manifest's column, or the pattern's group."
        )


def _matching(task: str, extraction: Extraction) -> str:
    """The task as the extraction knows it. One that it lacks stays as it is, and is not measured."""
    if task == ONE_TASK or ONE_TASK in extraction.kinds:
        return extraction.task_named(task or None)
    return task


def _measures(batch: Batch) -> pd.DataFrame:
    """A column for each value, by extractor. It is missing where the extractor does not suit the task."""
    items = batch.measured.values()
    shapes = list(dict.fromkeys(item.columns for item in items))
    prefixes = [choice.column("") for choice in batch.extraction.choices]
    names = dict.fromkeys(name for shape in shapes for name in shape)
    columns = pd.Index(sorted(names, key=lambda name: prefixes.index(name[: name.find(":") + 1])))
    places = {shape: columns.get_indexer(pd.Index(shape)) for shape in shapes}
    values = np.full((len(items), len(columns)), np.nan)
    for row, item in zip(values, items, strict=True):
        row[places[item.columns]] = item.values
    return pd.DataFrame(values, list(batch.measured), columns, copy=False)


def _lines(failed: Mapping[str, str], most: int = 20) -> str:
    lines = [f"- {name}: {cause}" for name, cause in sorted(failed.items())]
    if len(lines) > most:
        lines[most:] = [f"and {len(lines) - most} more."]
    return "\n".join(lines)
