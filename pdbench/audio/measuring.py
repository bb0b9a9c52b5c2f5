"""Measuring many recordings at one sample rate, on every core. One that fails does not stop the others."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from joblib import cpu_count, delayed

from pdbench.audio import analysis, cache, length, workers
from pdbench.audio.decoding import Recording, content_of, decode, stated_rate
from pdbench.audio.extractor import MEASURED_RATE, Extractor, require_extra
from pdbench.errors import InputError
from pdbench.runtime.messages import say

RECORDINGS_PER_WORKER = 8  # fewer are done before a new process would have started
SECONDS_BETWEEN_LINES = 5
T = TypeVar("T")
LengthCheck = Callable[[float, float], str | None]
"""From a take's voiced seconds and its file's seconds to why it is too short, or None."""


@dataclass(frozen=True, eq=False)
class Measured:
    sample_rate: int
    """The file's own."""
    codec: str
    seconds: float
    voiced_seconds: float
    measures: dict[str, float]
    plots: np.ndarray | None = None


@dataclass(frozen=True)
class Work:
    """How to go about it. None of this changes a measure."""

    plots: bool = False
    jobs: int | None = None
    cache: Path | None = None
    log: bool = False
    """Whether to report progress even where standard error is not a terminal."""


@dataclass(frozen=True, eq=False)
class Batch:
    extractor: Extractor
    measured: dict[str, Measured]
    failed: dict[str, str]
    """By name: the cause."""


def measure_all(
    recordings: Mapping[str, Recording],
    sample_rate: int | None,
    pitch: tuple[float, float],
    work: Work,
    length_check: LengthCheck | None = None,
) -> Batch:
    """Measure at `sample_rate`; by default at the lowest rate of a usable recording.

    Raising the rate of some files would leave their band narrower than the others', for a model to find.
    Without a `length_check`, a take is too short if it is far shorter than the others.
    """
    require_extra()
    extractor = Extractor(MEASURED_RATE if sample_rate is None else sample_rate, *pitch)
    if sample_rate is None:
        extractor = _at_lowest_rate(list(recordings.values()), extractor, work)
    jobs = min(work.jobs or cpu_count(), max(1, len(recordings) // RECORDINGS_PER_WORKER))
    outcomes = workers.parallel(jobs)(
        delayed(_attempt)(recording, extractor, work) for recording in recordings.values()
    )
    batch = Batch(extractor, {}, {})
    for name, outcome in zip(recordings, _reported(outcomes, len(recordings), work.log), strict=True):
        if isinstance(outcome, str):
            batch.failed[name] = outcome
        else:
            batch.measured[name] = outcome
    if batch.measured:
        _leave_out_short(batch, length_check or _against_each_other(batch))
    rates = [min(item.sample_rate, MEASURED_RATE) for item in batch.measured.values()]
    if sample_rate is None and rates and min(rates) > extractor.sample_rate:  # a short take had set the rate
        again = measure_all(
            {name: recordings[name] for name in batch.measured}, None, pitch, work, length_check
        )
        return replace(again, failed=batch.failed | again.failed)
    return batch


def _against_each_other(batch: Batch) -> LengthCheck:
    least = length.least_in_cohort(np.array([item.voiced_seconds for item in batch.measured.values()]))
    return lambda voiced, _: (
        length.too_short(voiced, least, "the other recordings") if voiced < least else None
    )


def _leave_out_short(batch: Batch, length_check: LengthCheck) -> None:
    for name, item in list(batch.measured.items()):
        if cause := length_check(item.voiced_seconds, item.seconds):
            batch.failed[name] = cause
            del batch.measured[name]


def _at_lowest_rate(recordings: list[Recording], highest: Extractor, work: Work) -> Extractor:
    rates = []
    for recording in recordings:
        with suppress(InputError):  # it is reported when it is measured
            rates.append((min(stated_rate(content_of(recording)), highest.sample_rate), recording))
    rates.sort(key=lambda pair: pair[0])
    for rate, recording in rates:
        extractor = replace(highest, sample_rate=rate)
        if rate == rates[-1][0] or isinstance(_attempt(recording, extractor, work), Measured):
            return extractor
    return highest


def _attempt(recording: Recording, extractor: Extractor, work: Work) -> Measured | str:
    try:
        return _measured(content_of(recording), extractor, work)
    except InputError as error:
        return str(error)


def _measured(content: bytes, extractor: Extractor, work: Work) -> Measured:
    place = work.cache and cache.place(work.cache, content, extractor)
    known = place and cache.read(place)
    if known and not work.plots:
        return Measured(*known)
    sound = decode(content)
    if known:
        samples = analysis.prepared(sound, extractor)
    else:
        vowel = analysis.vowel_of(sound, extractor)
        samples, measures = vowel.samples, analysis.measures_of(vowel, extractor)
        known = [sound.rate, sound.codec, round(sound.seconds, 4), vowel.voiced_seconds, measures]
        if place:
            cache.write(place, known)
    return replace(Measured(*known), plots=analysis.plots_of(samples, extractor) if work.plots else None)


def _reported(items: Iterable[T], total: int, log: bool) -> Iterator[T]:
    """The items, with a bar in a terminal, or else with a line now and then."""
    if sys.stderr and sys.stderr.isatty():
        from tqdm import tqdm

        yield from tqdm(items, "Measuring", total, leave=False, unit=" recordings")
        return
    said = time.monotonic()
    for done, item in enumerate(items, start=1):
        if log and time.monotonic() - said > SECONDS_BETWEEN_LINES:
            said = time.monotonic()
            say(f"{done}/{total} recordings")
        yield item
