"""Measuring many recordings at one sample rate, on every core. One that fails does not stop the others."""

import sys
from collections.abc import Callable, Generator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from pdbench.audio import analysis, cache, length
from pdbench.audio.decoding import Recording, content_of, decode, stated_rate
from pdbench.audio.extractor import MEASURED_RATE, Extractor, require_extra
from pdbench.errors import InputError
from pdbench.runtime.pool import Handler, Pool
from pdbench.runtime.progress import ProgressReporter
from pdbench.runtime.worker import WorkerSettings

RECORDINGS_PER_WORKER = 8  # fewer are done before a new process would have started
LengthCheck = Callable[[float, float], str | None]
"""Takes the seconds of voice and of the whole file. Returns why the take is too short, or None."""


@dataclass(frozen=True, eq=False)
class Measured:
    sample_rate: int
    """The file's rate, before any resampling."""
    codec: str
    seconds: float
    voiced_seconds: float
    measures: dict[str, float]
    plots: np.ndarray | None = None


@dataclass(frozen=True)
class Work:
    """Options for measuring that do not change any measure."""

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

    Raising the rate of some files would leave their band narrower than the others', which a model could detect.
    Without a `length_check`, a take is too short if it is far shorter than the others.
    """
    require_extra()
    extractor = Extractor(MEASURED_RATE if sample_rate is None else sample_rate, *pitch)
    if sample_rate is None:
        extractor = _at_lowest_rate(list(recordings.values()), extractor, work)
    outcomes: dict[str, Measured | str] = {}
    visible = work.log or bool(sys.stderr and sys.stderr.isatty())
    with (
        ProgressReporter(len(recordings), "recordings", visible) as progress,
        closing(_outcomes(recordings, extractor, work)) as finished,
    ):
        for name, outcome in finished:
            outcomes[name] = outcome
            progress.show(len(outcomes), len(outcomes) / len(recordings))
    batch = Batch(extractor, {}, {})
    for name in recordings:
        outcome = outcomes[name]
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


def _outcomes(
    recordings: Mapping[str, Recording], extractor: Extractor, work: Work
) -> Generator[tuple[str, Measured | str]]:
    """Each name with its measures or its cause of failure, as it finishes. A worker holds one file at a time."""
    jobs = len(recordings) // RECORDINGS_PER_WORKER
    if jobs > 1:
        from joblib import cpu_count  # here, since workers import this module and do not need joblib

        jobs = min(jobs, work.jobs or cpu_count())
    if jobs <= 1:
        for name, recording in recordings.items():
            yield name, _attempt(recording, extractor, work)
        return
    # Paths are made absolute, since a reused worker may have started in another working folder.
    waiting = (
        (name, recording if isinstance(recording, bytes) else Path(recording).absolute())
        for name, recording in recordings.items()
    )
    work = replace(work, cache=work.cache and work.cache.absolute())
    settings = WorkerSettings(__name__)
    with closing(Pool(partial(_set_up, extractor, work))) as pool:
        for task in islice(waiting, jobs):
            pool.submit(pool.acquire(settings), task)
        while pool.busy:
            worker, (name, _), status, content = pool.receive()
            if next_task := next(waiting, None):
                pool.submit(pool.acquire(settings) if status == "died" else worker, next_task)
            elif status != "died":
                pool.release(worker)
            yield name, content if status == "done" else f"crashed: {content}"


def _set_up(extractor: Extractor, work: Work) -> Handler:
    return lambda task, _: _attempt(task[1], extractor, work)


def _attempt(recording: Recording, extractor: Extractor, work: Work) -> Measured | str:
    try:
        return _measured(content_of(recording), extractor, work)
    except InputError as error:
        return str(error)
    except Exception as error:  # a library's error for a file that it did not expect
        return f"crashed: measuring it raised {error!r}."


def _measured(content: bytes, extractor: Extractor, work: Work) -> Measured:
    cache_file = work.cache and cache.path_for(work.cache, content, extractor)
    fields = cache_file and cache.read(cache_file)
    if fields and not work.plots:
        return Measured(*fields)
    sound = decode(content)
    if fields:
        samples = analysis.prepared(sound, extractor)
    else:
        vowel = analysis.vowel_of(sound, extractor)
        samples, measures = vowel.samples, analysis.measures_of(vowel, extractor)
        fields = [sound.rate, sound.codec, round(sound.seconds, 4), vowel.voiced_seconds, measures]
        if cache_file:
            cache.write(cache_file, fields)
    return replace(Measured(*fields), plots=analysis.plots_of(samples, extractor) if work.plots else None)
