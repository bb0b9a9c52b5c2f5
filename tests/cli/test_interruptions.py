"""Runs that are stopped, killed, or share a folder."""

import os
import random
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pandas as pd
import psutil
import pytest

import pdbench

pytestmark = pytest.mark.slow
FORESTS = ["classical", "--set", "models=[random_forest, extra_trees, svm]"]


def start(*arguments, **streams):
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | streams
    return subprocess.Popen([sys.executable, "-m", "pdbench", "run", *map(str, arguments)], **streams)


def alive(processes):
    def running(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return list(filter(running, processes))


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_the_bar_moves_during_a_long_fit_and_ctrl_c_leaves_no_process(tmp_path):
    screen, terminal = os.openpty()
    only_network = ["--set", "models=[lstm_gru: {epochs: 2000}]"]
    process = start(
        "hybrid_lstm_gru",
        *only_network,
        "--results",
        tmp_path,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(terminal)
    try:
        shown = b""
        while len(set(re.findall(rb"(\d+)%\S* 0/10 fits", shown))) < 3:
            shown += os.read(screen, 4096)
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert workers
        assert not alive(workers)
    finally:
        process.kill()
        os.close(screen)


def test_a_killed_run_loses_only_unfinished_folds(tmp_path):
    expected = pdbench.run(
        FORESTS[0], overrides={"models": ["random_forest", "extra_trees", "svm"]}, verbose=False
    )
    rng, kept = random.Random(0), set()
    for _ in range(20):
        process, target = start(*FORESTS, "--results", tmp_path), len(kept) + rng.randint(1, 4)
        while len(list(tmp_path.rglob("r*.jsonl"))) < target and process.poll() is None:
            time.sleep(rng.random() / 50)
        workers = psutil.Process(process.pid).children()
        process.kill()
        process.wait()
        now = {(file, file.stat().st_mtime_ns) for file in tmp_path.rglob("r*.jsonl")}
        assert kept < now
        kept, deadline = now, time.monotonic() + 30
        while alive(workers) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not alive(workers)
    assert start(*FORESTS, "--results", tmp_path).wait() == 0
    assert_same(pdbench.leaderboard(tmp_path), expected)


def test_two_runs_share_a_folder(tmp_path):
    runs = [
        start(*FORESTS, "--set", "cv.repeats=1", "--results", tmp_path / name)
        for name in ("both", "both", "one")
    ]
    assert [process.wait() for process in runs] == [0, 0, 0]
    assert_same(pdbench.leaderboard(tmp_path / "both"), pdbench.leaderboard(tmp_path / "one"))


def assert_same(*boards):
    tables = (
        board.predictions.sort_values(["entry", "repeat", "row"], ignore_index=True) for board in boards
    )
    pd.testing.assert_frame_equal(*tables, check_exact=True)
