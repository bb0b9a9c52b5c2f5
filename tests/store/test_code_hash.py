"""The code hash covers every file of pdbench that a fit runs."""

import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import LinearSVC

import pdbench
from pdbench.evaluation import software
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.evaluation.task import Task, TaskRunner
from pdbench.recipe.study import study
from tests.cohorts import cohort, with_recordings
from tests.registered import METHODS, is_network, small

PACKAGE = Path(pdbench.__file__).parent
# It only decides how libraries are imported.
HARMLESS = {PACKAGE / "imports.py"}


def files_run(recipe):
    """The files whose functions are called from drawing the folds to predicting, seen by a profiler."""
    data = cohort(32, features=6)
    data.X[0, 0] = np.nan
    data = replace(
        data.take(np.arange(len(data.y)) % 7 > 0), covariates=pd.DataFrame({"age": np.arange(82.0) % 5})
    )
    ready, called = (
        study({"dataset": with_recordings(data), "cv": {"folds": 2, "repeats": 1}} | recipe),
        set(),
    )

    def fit_each():
        fold, _ = FoldPlan.of(ready).folds()
        for entry in ready.entries:
            (result,) = TaskRunner(ready.data).run(Task(entry, (fold,), 0), lambda share: None)
            assert not result.error

    def note(frame, event, argument):
        # Not what a module runs as it is imported: a fit imports more than it uses.
        if event == "call" and frame.f_code.co_filename.startswith(str(PACKAGE)):
            caller = frame
            while caller and caller.f_code.co_name != "<module>" and caller.f_code is not fit_each.__code__:
                caller = caller.f_back
            if not caller or caller.f_code is fit_each.__code__:
                called.add(Path(frame.f_code.co_filename))

    sys.setprofile(note), threading.setprofile(note)
    try:
        fit_each()
    finally:
        sys.setprofile(None), threading.setprofile(None)
    return called


def pipelines(networks):
    methods = [method for method in METHODS if is_network(method) == networks]
    items = {method.kind: [] for method in METHODS}
    for method in methods:
        items[method.kind].append({method.name: small(method)})
    return {
        "pipelines": [{"models": items["model"]}, {"steps": [{"one_of": items["step"]}], "models": ["knn"]}]
    }


@pytest.mark.parametrize(
    "recipe",
    [
        pytest.param(pipelines(networks=False), id="classical"),
        pytest.param(
            {
                "models": ["knn"],
                "tune": 2,
                "summarize": True,
                "calibrate": True,
                "threshold": "balanced",
            },
            id="options",
        ),
        pytest.param({"models": [LinearSVC()]}, id="estimator"),
        pytest.param(pipelines(networks=True), id="networks", marks=pytest.mark.slow),
    ],
)
def test_every_file_that_a_fit_runs_is_hashed(recipe, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "tensorflow")
    run = files_run(recipe)
    assert PACKAGE / "fitting/fit.py" in run
    assert run - HARMLESS - set(software.hashed_files()) == set()


def test_an_edit_to_a_hashed_file_fits_again(run, monkeypatch, request):
    run()
    read = Path.read_bytes
    monkeypatch.setattr(
        Path, "read_bytes", lambda path: read(path) + b"#" * (path == PACKAGE / "fitting/fit.py")
    )
    software.own_code.cache_clear()
    request.addfinalizer(software.own_code.cache_clear)
    assert run()[1] == 2
