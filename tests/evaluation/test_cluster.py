"""A real Dask scheduler and worker processes, on loopback."""

import json
import socket
import subprocess
import sys

import pandas as pd
import psutil
import pytest

import pdbench
from pdbench.evaluation import cluster as clustering
from pdbench.evaluation import progress
from tests.cohorts import cohort, probabilities

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow
MODELS, STEPS = ["svm", "random_forest", {"gru": {"epochs": 5}}], ["minmax", {"one_of": ["none", "smote"]}]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "local_directory": tmp_path_factory.mktemp("dask"),
    }
    with distributed.LocalCluster(2, 1, **settings) as cluster, distributed.Client(cluster) as client:
        yield client


def test_results_equal_the_local_ones_with_a_worker_killed_midway(client, monkeypatch):
    local = pdbench.compare(cohort(), MODELS, STEPS, cv={"repeats": 1}, verbose=False)
    pids, finished = client.run(lambda: psutil.Process().pid), progress.Progress.finished

    def kill_one(self, task):
        if self.folds_done == 2:
            psutil.Process(min(pids.values())).kill()
        finished(self, task)

    monkeypatch.setattr(progress.Progress, "finished", kill_one)
    remote = pdbench.compare(cohort(), MODELS, STEPS, cv={"repeats": 1}, client=client, verbose=False)
    assert not psutil.pid_exists(min(pids.values()))
    pd.testing.assert_frame_equal(probabilities(remote), probabilities(local), check_exact=True)


def test_the_command_line_takes_an_address(client, tmp_path):
    arguments = [
        "run",
        "classical",
        "--set",
        "models=[knn]",
        "--scheduler",
        client.scheduler.address,
        "--format",
        "json",
    ]
    done = subprocess.run(
        [sys.executable, "-m", "pdbench", *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert [row["status"] for row in json.loads(done.stdout)] == ["ok"] * 3, done.stderr


def test_workers_with_other_versions_are_refused(client, monkeypatch):
    monkeypatch.setattr(clustering.software, "_version", lambda library: "0.1")
    assert "not 0.1" in pdbench.compare(cohort(), ["knn"], cv=2, client=client, verbose=False).failed["knn"]


def test_an_address_with_no_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(clustering, "CONNECT_SECONDS", 1)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(pdbench.InputError, match="no Dask scheduler answers"):
            pdbench.compare(cohort(), ["knn"], client=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")


@pytest.mark.parametrize("function", [pdbench.explain, pdbench.curve])
def test_explanations_and_curves_equal_the_local_ones(client, function):
    recipe = {"dataset": cohort(), "models": ["logistic"], "cv": {"folds": 2, "repeats": 1}}
    local, remote = (function(recipe, client=where, verbose=False).table for where in (None, client))
    pd.testing.assert_frame_equal(remote, local, check_exact=True)
