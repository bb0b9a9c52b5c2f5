import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from pdbench.runtime import pool as pools
from pdbench.runtime.pool import Pool, start_idle_workers, stop_idle_workers
from pdbench.runtime.worker import WorkerSettings
from pdbench.runtime.worker_main import SECONDS_BETWEEN_REPORTS
from tests.runtime import tasks

ROOT = Path(__file__).parents[2]


def settings():
    return WorkerSettings(tasks.__name__)


@pytest.fixture
def pool():
    with closing(Pool(tasks.set_up)) as pool:
        yield pool
    stop_idle_workers()


def outcome(pool, worker, task, seconds=None):
    pool.submit(worker, task, seconds)
    while (message := pool.receive()).status == "progress":
        pass
    assert (message.worker, message.task) == (worker, task)
    return message.status, message.content


@pytest.mark.parametrize(
    ("task", "seconds", "expected"),
    [
        (lambda _: os._exit(3), None, "died"),
        (lambda _: sys.exit(3), None, "died"),
        (lambda _: 1 / 0, None, "died"),
        (tasks.report_and_hang, 0, "timeout"),
    ],
)
def test_a_crash_or_a_timeout_ends_only_its_task(pool, tmp_path, task, seconds, expected):
    def wait_for_file(_):
        while not (tmp_path / "go").exists():
            time.sleep(0.01)
        return "finished"

    failing, healthy = pool.acquire(settings()), pool.acquire(settings())
    pool.submit(healthy, wait_for_file)
    assert outcome(pool, failing, task, seconds)[0] == expected
    assert not failing.alive
    (tmp_path / "go").touch()
    assert pool.receive() == (healthy, wait_for_file, "done", "finished")
    assert not pool.busy


def test_a_task_that_cannot_be_rebuilt_leaves_its_worker_usable(pool):
    class Broken:
        def __reduce__(self):
            return int, ("no number",)

    worker = pool.acquire(settings())
    status, cause = outcome(pool, worker, Broken())
    assert status == "failed"
    assert "no number" in cause
    assert outcome(pool, worker, lambda _: 7) == ("done", 7)


def test_progress_arrives_while_the_task_runs(pool):
    def long_task(progress):
        progress(0)
        time.sleep(2 * SECONDS_BETWEEN_REPORTS)
        progress(0.5)
        time.sleep(600)

    pool.submit(pool.acquire(settings()), long_task)
    assert [pool.receive()[2:] for _ in range(2)] == [("progress", 0), ("progress", 0.5)]


def test_the_time_limit_starts_with_the_first_report(pool):
    worker = pool.acquire(settings())
    assert outcome(pool, worker, lambda _: time.sleep(0.1), seconds=0) == ("done", None)
    assert outcome(pool, worker, tasks.report_and_hang, seconds=0) == ("timeout", None)


def test_what_a_task_prints_or_reads_stays_out_of_the_messages_and_the_terminal(pool, capfd, monkeypatch):
    def noisy(_):
        for stream in (1, 2):
            os.write(stream, b"private")
        return sys.stdin.read()

    monkeypatch.delenv("PDBENCH_DEBUG", raising=False)
    assert outcome(pool, pool.acquire(settings()), noisy) == ("done", "")
    assert capfd.readouterr() == ("", "")
    monkeypatch.setenv("PDBENCH_DEBUG", "1")
    assert outcome(pool, pool.acquire(settings()), noisy) == ("done", "")
    assert capfd.readouterr() == ("", "privateprivate")


def test_numerical_libraries_have_one_thread(pool, monkeypatch):
    def threads(_):
        import numpy  # noqa: F401
        from threadpoolctl import threadpool_info

        return {library["num_threads"] for library in threadpool_info()} | {
            int(os.environ["OMP_NUM_THREADS"])
        }

    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(variable, "2")
    assert outcome(pool, pool.acquire(settings()), threads) == ("done", {1})


def test_an_idle_worker_is_reused_only_alive_and_with_equal_settings(pool):
    worker = pool.acquire(settings())
    pool.release(worker)
    with closing(Pool(tasks.set_up)) as later:
        assert later.acquire(WorkerSettings("json")) is not worker
        assert later.acquire(settings()) is worker
        pool.close()
        assert outcome(later, worker, lambda _: 7) == ("done", 7)
        later.release(worker)
        worker.stop()
        assert outcome(later, later.acquire(settings()), lambda _: 8) == ("done", 8)


def test_without_reuse_a_worker_has_no_earlier_and_no_later_work(pool):
    used = pool.acquire(settings())
    pool.release(used)
    others = set(psutil.Process().children())
    start_idle_workers(settings(), 2)
    (early,) = set(psutil.Process().children()) - others
    with closing(Pool(tasks.set_up, reuse=False)) as isolated:
        worker = isolated.acquire(settings())
        assert worker.process.pid == early.pid
        isolated.release(worker)
        assert not worker.alive


def test_an_idle_worker_is_stopped_in_the_end(pool, monkeypatch):
    monkeypatch.setattr(pools, "IDLE_SECONDS", 0)
    worker = pool.acquire(settings())
    process = psutil.Process(worker.process.pid)
    pool.release(worker)
    assert tasks.survivors([process]) == []


def test_closing_stops_busy_workers_and_removes_their_folders(pool, tmp_path):
    worker = pool.acquire(WorkerSettings(tasks.__name__, folder=tmp_path))
    pool.submit(worker, tasks.report_and_hang)
    pool.receive()
    pool.close()
    assert not worker.alive
    assert not tmp_path.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="there, Ctrl-C cannot be sent to one process")
def test_a_worker_leaves_ctrl_c_to_its_parent(pool):
    worker = pool.acquire(settings())
    assert outcome(pool, worker, lambda _: os.kill(os.getpid(), signal.SIGINT)) == ("done", None)


# It has no `__main__` guard, so a worker that ran it again would start workers without end.
SCRIPT = """
import sys
from pathlib import Path
from pdbench.runtime.pool import Pool
from pdbench.runtime.worker import WorkerSettings
from tests.runtime import tasks

def defined_in_the_script(progress):
    tasks.report_and_hang(progress)

pool = Pool(tasks.set_up)
pool.acquire(WorkerSettings("json"))
pool.submit(pool.acquire(WorkerSettings("json", folder=Path(sys.argv[1]))), defined_in_the_script)
print(pool.receive().status, flush=True)
input()
"""


def test_busy_and_waiting_workers_end_when_their_parent_is_killed(tmp_path):
    script, folder = tmp_path / "script.py", tmp_path / "private"
    script.write_text(SCRIPT)
    folder.mkdir()
    (folder / "upload").touch()
    with subprocess.Popen(
        [sys.executable, script, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    ) as parent:
        status = parent.stdout.readline()
        workers = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert tasks.survivors(workers) == []
    assert status.strip() == b"progress"
    assert len(workers) >= 2
    assert not folder.exists()
