import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.naive_bayes import GaussianNB

import pdbench
from pdbench.methods import registry
from tests.cohorts import cohort


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    for kind in registry.KINDS:
        registry.methods(kind)
    monkeypatch.setattr(registry, "_methods", dict(registry._methods))


def test_a_decorated_model_is_named_in_a_recipe_and_tuned():
    for _ in range(2):  # as when a cell is run again

        @pdbench.register_model("bayes", space={"var_smoothing": {"log": [1e-9, 1]}})
        class Bayes(GaussianNB):
            pass

    recipe = {"dataset": cohort(signal=2), "models": ["bayes"], "tune": 2, "cv": {"repeats": 1}}
    assert pdbench.run(recipe, jobs=1).table.set_index("entry").loc["tuned_bayes", "auc"] > 0.9


@pytest.mark.parametrize("name", ["svm", "smote", "none", "My Model"])
def test_a_name_that_is_taken_or_odd_is_refused(name):
    with pytest.raises(pdbench.InputError, match="name"):
        pdbench.register_model(name)(GaussianNB)


def test_an_installed_package_adds_methods_by_entry_point(tmp_path):
    install = ["install", "--quiet", "--no-index", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run(
        [sys.executable, "-m", "pip", *install, Path(__file__).with_name("example_plugin")], check=True
    )

    def command(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        arguments = [sys.executable, "-m", "pdbench", *arguments, "--format", "json"]
        return json.loads(
            subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True).stdout
        )

    about = {row["name"]: row["about"] for row in command("list", "models")}
    assert about["naive_bayes"] == "Gaussian naive Bayes."
    assert "cannot load" in about["broken"]
    rows = command("run", "classical", "--set", "steps=[signed_log]", "--set", "models=[naive_bayes]")
    assert {row["entry"]: row["status"] for row in rows} == {"signed_log+naive_bayes": "ok", "majority": "ok"}
