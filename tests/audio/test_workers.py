import subprocess
import sys
import time

import psutil
import pytest

from tests.audio.voices import write_cohort

# It stays alive after the work, as a notebook does, and so do its idle workers.
SCRIPT = "import sys, pdbench; pdbench.extract(sys.argv[1], jobs=2); print(flush=True); input()"


def running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_workers_end_when_their_parent_is_killed(tmp_path):
    write_cohort(tmp_path, 16)
    command = [sys.executable, "-c", SCRIPT, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(children) >= 2
    deadline = time.monotonic() + 20
    while (left := list(filter(running, children))) and time.monotonic() < deadline:
        time.sleep(0.05)
    for child in left:
        child.kill()
    assert left == []
