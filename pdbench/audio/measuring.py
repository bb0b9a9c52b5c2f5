"""Measuring many recordings at one sample rate, on every core. One that fails does not stop the others."""

import pickle
import sys
from collections.abc import Callable, Generator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

import cloudpickle
import numpy as np

from pdbench.audio import length
from pdbench.audio.decoding import Recording, content_of, require_extra, stated_rate
from pdbench.audio.extraction import ONE_TASK, Extraction
from pdbench.audio.measurer import Measured, Measurer
from pdbench.audio.take import MEASURED_RATE
from pdbench.audio.tasks import VOWEL
from pdbench.errors import InputError
from pdbench.runtime.pool import Handler, Pool
from pdbench.runtime.progress import ProgressReporter
from pdbench.runtime.worker import WorkerSettings

RECORDINGS_PER_WORKER = 8  # fewer are done before a new process would have started
LengthCheck = Callable[[float, float, str], str | None]
"""Takes the seconds of voice and of the whole file, and the task. Returns why a vowel is too short, or None."""
Outcome = Measured | str
"""A recording's measures, or why it has none."""


@dataclass(frozen=True)
class Work:
    """Options for measuring that do not change any measure."""

    jobs: int | None = None
    cache: Path | None = None
    log: bool = False
    """Whether to report progress even where standard error is not a terminal."""


@dataclass(frozen=True, eq=False)
class Batch:
    extraction: Extraction
    measured: dict[str, Measured] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    """By name: the cause."""


def measure_all(
    recordings: Mapping[str, Recording],
    extraction: Extraction,
    work: Work,
    tasks: Mapping[str, str] | None = None,
    lowest_rate: bool = False,
    length_check: LengthCheck | None = None,
) -> Batch:
    """Measure each recording for its task in `tasks`.

    With `lowest_rate`, the extraction's rate is replaced by the lowest of a usable recording. Raising the rate of
    some files would leave their band narrower than the others', which a model could detect. Without a
    `length_check`, a vowel is too short if it is far shorter than the others of its task.
    """
    require_extra()
    tasks = tasks or dict.fromkeys(recordings, ONE_TASK)
    if lowest_rate:
        extraction = _at_lowest_rate(recordings, tasks, extraction, work)
    batch = _batch(recordings, tasks, extraction, work)
    for task in (task for task, kind in extraction.kinds.items() if kind == VOWEL):
        _leave_out_short(batch, [name for name in batch.measured if tasks[name] == task], task, length_check)
    rates = [min(item.sample_rate, MEASURED_RATE) for item in batch.measured.values()]
    if (
        lowest_rate and rates and min(rates) > extraction.sample_rate
    ):  # a take that was left out had set the rate
        usable = {name: recordings[name] for name in batch.measured}
        again = measure_all(usable, extraction, work, tasks, lowest_rate, length_check)
        return replace(again, failed=batch.failed | again.failed)
    return batch


def _batch(
    recordings: Mapping[str, Recording], tasks: Mapping[str, str], extraction: Extraction, work: Work
) -> Batch:
    outcomes: dict[str, Outcome] = {}
    columns: dict[tuple[str, ...], tuple[str, ...]] = {}
    visible = work.log or bool(sys.stderr and sys.stderr.isatty())
    with (
        ProgressReporter(len(recordings), "recordings", visible) as progress,
        closing(_outcomes(recordings, tasks, extraction, work)) as finished,
    ):
        for name, outcome in finished:
            if isinstance(outcome, Measured):  # one copy of the names, which take more memory than the values
                outcome = replace(outcome, columns=columns.setdefault(outcome.columns, outcome.columns))
            outcomes[name] = outcome
            progress.show(len(outcomes), len(outcomes) / len(recordings))
    batch = Batch(extraction)
    for name in recordings:
        outcome = outcomes[name]
        if isinstance(outcome, str):
            batch.failed[name] = outcome
        else:
            batch.measured[name] = outcome
    return batch


def _leave_out_short(batch: Batch, names: list[str], task: str, length_check: LengthCheck | None) -> None:
    if not names:
        return
    least = length.least_in_cohort(np.array([batch.measured[name].voiced_seconds for name in names]))

    def against_the_others(voiced: float, *_: object) -> str | None:
        return length.too_short(voiced, least, "the other recordings") if voiced < least else None

    for name in names:
        item = batch.measured[name]
        if cause := (length_check or against_the_others)(item.voiced_seconds, item.seconds, task):
            batch.failed[name] = cause
            del batch.measured[name]


def _at_lowest_rate(
    recordings: Mapping[str, Recording], tasks: Mapping[str, str], extraction: Extraction, work: Work
) -> Extraction:
    rates = []
    for name, recording in recordings.items():
        with suppress(InputError):  # it is reported when it is measured
            rates.append((min(stated_rate(content_of(recording)), MEASURED_RATE), name))
    rates.sort(key=lambda pair: pair[0])
    for rate, name in rates:
        extraction = replace(extraction, sample_rate=rate)
        only_check = replace(extraction, choices=())
        if rate == rates[-1][0] or isinstance(
            _attempt(Measurer(only_check, work.cache), recordings[name], tasks[name]), Measured
        ):
            break
    return extraction


def _worker_count(count: int, extraction: Extraction, work: Work) -> int:
    extractors = [choice.extractor for choice in extraction.choices]
    cost = max((extractor.cost for extractor in extractors), default=1)
    if (worthwhile := min(count, count * cost // RECORDINGS_PER_WORKER)) <= 1:
        return 1
    from joblib import cpu_count  # here, since workers import this module and do not need joblib

    allowed = [extractor.most_workers for extractor in extractors if extractor.most_workers]
    return min(worthwhile, work.jobs or min([cpu_count(), *allowed]))


def _outcomes(
    recordings: Mapping[str, Recording], tasks: Mapping[str, str], extraction: Extraction, work: Work
) -> Generator[tuple[str, Outcome]]:
    """Each name with its outcome, as it finishes. A worker holds one file at a time."""
    measurer, jobs = Measurer(extraction, work.cache), _worker_count(len(recordings), extraction, work)
    if jobs <= 1:
        for name, recording in recordings.items():
            yield name, _attempt(measurer, recording, tasks[name])
        return
    # Paths are made absolute, since a reused worker may have started in another working folder.
    waiting = (
        (name, recording if isinstance(recording, bytes) else Path(recording).absolute(), tasks[name])
        for name, recording in recordings.items()
    )
    settings = WorkerSettings(__name__)
    # A worker that has run a user's code is not kept, since that code may be edited before the next call.
    reuse = all(type(choice.extractor).__module__.startswith("pdbench.") for choice in extraction.choices)
    with closing(Pool(partial(_set_up, cloudpickle.dumps(measurer)), reuse)) as pool:
        for job in islice(waiting, jobs):
            pool.submit(pool.acquire(settings), job)
        while pool.busy:
            worker, (name, *_), status, content = pool.receive()
            if next_job := next(waiting, None):
                pool.submit(pool.acquire(settings) if status == "died" else worker, next_job)
            elif status != "died":
                pool.release(worker)
            yield name, content if status == "done" else f"crashed: {content}"


def _set_up(pickled_measurer: bytes) -> Handler:
    measurer = pickle.loads(pickled_measurer)
    return lambda job, _: _attempt(measurer, *job[1:])


def _attempt(measurer: Measurer, recording: Recording, task: str) -> Outcome:
    try:
        return measurer.measure(recording, task)
    except InputError as error:
        return str(error)
    except Exception as error:  # a library's error for a file that it did not expect
        return f"crashed: measuring it raised {error!r}."
