"""Measuring many recordings, in this process or in workers."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from pdbench.audio import Extraction, measuring
from pdbench.audio.extractors.praat import Praat
from pdbench.audio.measuring import Work, measure_all
from pdbench.runtime.pool import Pool, stop_idle_workers
from pdbench.runtime.worker import WorkerSettings
from tests.audio.voices import vowel, wav, write_cohort
from tests.runtime import tasks

# It has no `__main__` guard. It stays alive after the work, as a notebook does, and so do its idle workers.
SCRIPT = "import sys, pdbench; print(len(pdbench.extract(sys.argv[1], jobs=2)), flush=True); input()"


def recording(hertz=120, seconds=0.6):
    return wav(vowel(hertz, seconds, 8000).samples, 8000)


def measured(recordings, jobs=2):
    return measure_all(recordings, Extraction(8000), Work(jobs=jobs))


@pytest.fixture
def a_worker_for_each_recording(monkeypatch):
    monkeypatch.setattr(measuring, "RECORDINGS_PER_WORKER", 1)
    stop_idle_workers()
    yield
    stop_idle_workers()


class Fatal(bytes):
    """A recording that ends the worker which receives it."""

    def __reduce__(self):
        return os._exit, (3,)


def test_results_keep_their_order_and_a_crash_fails_one_recording(a_worker_for_each_recording):
    recordings = {
        "long": recording(110, 3),
        "a": Fatal(),
        "b": recording(150),
        "c": recording(200),
        "d": Fatal(),
    }
    batch = measured(recordings)
    pitches = [(name, round(item.measures["f0_mean_hz"], -1)) for name, item in batch.measured.items()]
    assert pitches == [("long", 110), ("b", 150), ("c", 200)]
    assert list(batch.failed) == ["a", "d"]
    assert batch.failed["a"].startswith("crashed: its worker process died")


def test_an_unexpected_error_fails_one_recording(monkeypatch):
    errors, extract = [KeyError("odd")], Praat.extract

    def fail_once(*arguments):
        if errors:
            raise errors.pop()
        return extract(*arguments)

    monkeypatch.setattr(Praat, "extract", fail_once)
    batch = measured({"a": recording(), "b": recording()})
    assert batch.failed == {"a": "crashed: measuring it raised KeyError('odd')."}
    assert list(batch.measured) == ["b"]


def test_few_recordings_start_no_process():
    stop_idle_workers()
    others = set(psutil.Process().children())
    assert len(measured(dict.fromkeys(map(str, range(15)), b"")).failed) == 15
    assert set(psutil.Process().children()) <= others
    measured(dict.fromkeys(map(str, range(16)), b""))
    assert len(set(psutil.Process().children()) - others) == 2


def test_workers_import_no_large_library(a_worker_for_each_recording):
    assert len(measured({"a": recording(), "b": recording()}).measured) == 2
    with closing(Pool(tasks.set_up)) as pool:
        pool.submit(pool.acquire(WorkerSettings(measuring.__name__)), lambda _: set(sys.modules))
        imported = pool.receive().content
    assert "parselmouth" in imported
    assert not imported & {"sklearn", "scipy", "pandas", "joblib", "rich"}


def test_reused_workers_follow_the_working_folder(a_worker_for_each_recording, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [path for path in sys.path if path])
    for hertz in (120, 200):
        (tmp_path / str(hertz)).mkdir()
        monkeypatch.chdir(tmp_path / str(hertz))
        Path("aah.wav").write_bytes(recording(hertz))
        batch = measured({"a": "aah.wav", "b": "aah.wav"})
        assert round(batch.measured["a"].measures["f0_mean_hz"], -1) == hertz


@pytest.mark.slow
def test_workers_end_when_their_parent_is_killed(tmp_path):
    write_cohort(tmp_path, 16)
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, tmp_path / "script.py", tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        rows = parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert tasks.survivors(children) == []
    assert int(rows) == 16
    assert len(children) >= 2
