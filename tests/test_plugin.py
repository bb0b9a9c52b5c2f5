"""The example plugin, installed as a user would: one file, from registration to a served bundle."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.audio.voices import wav
from tests.cohorts import cohort, frame
from tests.deploy.services import PDBENCH, serving

PLUGIN = Path(__file__).with_name("example_plugin")
DATA, NEW = cohort(16), cohort(4, seed=5)
RECIPE = """
dataset: {path: cohort.csv, label: status, subject: patient}
models: [%s]
cv: {folds: 2, repeats: 1}
"""


@pytest.fixture(scope="module")
def with_plugin(tmp_path_factory):
    """The environment variables of a process in which the plugin is installed."""
    site = tmp_path_factory.mktemp("site")
    install = ["install", "--quiet", "--no-index", "--no-build-isolation", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", *install, PLUGIN], check=True)
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))}


def command(folder, environment, *arguments, status=0):
    done = subprocess.run(
        [*PDBENCH, *arguments], cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    return done


def train(folder, environment, model):
    frame(DATA).to_csv(folder / "cohort.csv", index=False)
    (folder / "recipe.yaml").write_text(RECIPE % model)
    command(folder, environment, "train", "recipe.yaml", "-o", "model.pdbench", "--jobs", "1")
    return folder / "model.pdbench"


def assert_serves_as_fitted(bundle, class_name, environment):
    pytest.importorskip("fastapi", reason="the serve extra is not installed")
    estimator = runpy.run_path(PLUGIN / "pdbench_example/__init__.py")[class_name]()
    expected = estimator.fit(DATA.X, DATA.y).predict_proba(NEW.X)[:, 1]
    rows = [dict(zip(NEW.features, row, strict=True)) for row in NEW.X.tolist()]
    with serving(bundle, "--jobs", "1", **environment) as service:
        answer = service.client.post("/predict", json={"features": rows}).raise_for_status().json()
    np.testing.assert_allclose([row["probability"] for row in answer["rows"]], expected, atol=1e-9)


def test_its_methods_are_listed_shown_and_run(with_plugin, tmp_path):
    listed = json.loads(command(tmp_path, with_plugin, "list", "models", "--format", "json").stdout)
    about = {row["name"]: row["about"] for row in listed}
    assert about["naive_bayes"] == "Gaussian naive Bayes."
    assert "cannot load" in about["broken"]
    shown = command(tmp_path, with_plugin, "show", "centroids").stdout
    for text in (
        "libraries: pdbench-example",
        "loads without its package",
        "float[0,1]",
        "How much to take off",
    ):
        assert text in shown
    changes = [
        "--set",
        "steps=[signed_log]",
        "--set",
        "models=[naive_bayes, centroids]",
        "--set",
        "cv.repeats=1",
    ]
    rows = json.loads(command(tmp_path, with_plugin, "run", "classical", *changes, "--format", "json").stdout)
    entries = ["signed_log+naive_bayes", "signed_log+centroids", "majority"]
    assert {row["entry"]: row["status"] for row in rows} == dict.fromkeys(entries, "ok")
    (record,) = tmp_path.rglob("*centroids*/entry.jsonl")
    assert json.loads(record.read_text().splitlines()[1])["versions"]["pdbench-example"] == "1.0"


def test_a_model_with_a_stored_form_is_served_where_the_plugin_is_not_installed(with_plugin, tmp_path):
    assert_serves_as_fitted(train(tmp_path, with_plugin, "centroids"), "ShrunkenCentroids", {})


def test_a_model_stored_as_its_attributes_is_served_only_with_the_plugin(with_plugin, tmp_path):
    bundle = train(tmp_path, with_plugin, "naive_bayes")
    assert_serves_as_fitted(bundle, "NaiveBayes", with_plugin)
    refused = command(tmp_path, {}, "predict", bundle, "cohort.csv", status=2)
    assert "needs the model 'naive_bayes'" in refused.stderr


def test_its_extractor_is_listed_and_measures(with_plugin, tmp_path):
    pytest.importorskip("parselmouth", reason="the audio extra is not installed")
    assert "The peak over" in command(tmp_path, with_plugin, "list", "extractors").stdout
    (tmp_path / "sine.wav").write_bytes(wav(0.5 * np.sin(2 * np.pi * 211 * np.arange(8000) / 8000)))
    command(tmp_path, with_plugin, "extract", ".", "-o", "out.csv", "--features", "crest", "--no-cache")
    assert pd.read_csv(tmp_path / "out.csv")["crest:factor"][0] == pytest.approx(2**0.5, abs=0.001)
