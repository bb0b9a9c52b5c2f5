"""Folders with several tasks and extractors, from loading to the methods paragraph."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml

import pdbench
from pdbench import InputError
from pdbench.audio import choice
from pdbench.audio.decoding import decode
from pdbench.data import load_test
from pdbench.recipe.study import study
from pdbench.report.methods_paragraph import methods
from pdbench.report.references import bibtex
from tests.audio.talkers import TASK_PATTERN, noisy, write_tasks
from tests.audio.voices import wav

SETTINGS = {"pattern": TASK_PATTERN, "positive": "PD"}
QUICK = {"cv": {"folds": 3, "repeats": 1}, "jobs": 1}
LONG_PAUSES = {"speech": {"shortest_pause": 0.4}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write_tasks(tmp_path_factory.mktemp("cohort") / "voices", 12)
    (folder / "PD/s99_vowel.wav").write_bytes(wav(np.zeros(8000)))
    return folder


@pytest.fixture(scope="module")
def data(folder):
    return pdbench.load(folder, **SETTINGS, jobs=1)


def test_each_task_gets_the_extractor_that_suits_it(data):
    assert data.extraction["tasks"] == {"pataka": "ddk", "reading": "speech", "vowel": "vowel"}
    for task, extractor in (("vowel", "praat"), ("reading", "speech"), ("pataka", "ddk")):
        assert data.features_of(task) == data.feature_sets[extractor]
    assert (data.missing, list(data.covariates)) == (0, ["sample_rate_hz", "codec"])
    assert not any("channel" in name for name in data.features)
    quality = pdbench.describe(data).tables["Quality"].set_index(["task", "class"])
    assert quality.loc[("vowel", "PD"), ["used", "left out"]].tolist() == [6, "1 silent"]


def test_the_extracted_table_is_the_same_dataset(data, folder, tmp_path):
    pdbench.extract(folder, tmp_path / "all.csv", pattern=TASK_PATTERN, jobs=1)
    table = pdbench.load(tmp_path / "all.csv", positive="PD")
    assert (table.extraction, table.feature_sets) == (data.extraction, data.feature_sets)
    for name in ("X", "tasks", "channel"):
        np.testing.assert_array_equal(getattr(table, name), getattr(data, name))
    with pytest.raises(InputError, match="Set `task`"):
        pdbench.load(pd.read_csv(tmp_path / "all.csv").drop(columns="task"), positive="PD")


def test_the_tasks_are_ranked_and_the_methods_say_how_they_were_measured(data):
    board = pdbench.compare(
        data, steps=["standard"], models=["logistic"], tasks={"one_of": ["pataka", "all"]}, **QUICK
    )
    auc = board.table.set_index("entry").auc
    assert min(auc["pataka: standard+logistic"], auc["standard+logistic"]) > 0.9
    assert "channel" in auc
    paragraph = methods(board.rankings[0])
    for words in (
        "8,000 Hz",
        "excluded 1 recording (1 silent)",
        "speech (task reading)",
        "not been validated",
    ):
        assert words in paragraph
    assert all(name in bibtex(board.rankings, []) for name in ("jadoul2018", "dejong2009", "rusz2011"))


def test_a_recipes_features_name_extractors_and_change_no_other_entry(data, folder):
    pipelines = [{"models": ["knn"]}, {"features": LONG_PAUSES, "models": ["knn"]}]
    ready = study({"dataset": {"path": folder, **SETTINGS, "jobs": 1}, "pipelines": pipelines})
    usual, other, *_ = ready.entries
    assert usual.features == data.features
    assert other.name == "speech-shortest_pause=0.4: knn"
    assert [task.name for task in other.tasks] == ["reading"]
    with pytest.raises(InputError, match="ranked as a baseline"):
        study({"dataset": {"path": folder, **SETTINGS}, "features": "channel", "models": ["knn"]})


def test_a_task_whose_name_says_nothing_is_heard_or_stated(tmp_path, capsys):
    write_tasks(tmp_path, 2, {"a1": "vowel", "b1": "reading", "d1": "pataka"})
    table = pdbench.extract(tmp_path, pattern=TASK_PATTERN)
    assert table.groupby("task")["ddk:rate_hz"].count().to_dict() == {"a1": 0, "b1": 0, "d1": 2}
    assert "the task 'b1' are not sustained vowels" in capsys.readouterr().err
    stated = pdbench.extract(tmp_path, pattern=TASK_PATTERN, features="speech", task_kinds={"D1": "speech"})
    assert set(stated.task) == {"d1"}
    with pytest.raises(InputError, match="unknown kind 'words'"):
        pdbench.extract(tmp_path, pattern=TASK_PATTERN, task_kinds={"b1": "words"})


def test_a_test_folder_is_measured_as_the_training_data_was(data, tmp_path):
    write_tasks(tmp_path, 2, {"reading": "reading", "story": "reading"}, first=50)
    test = load_test(tmp_path, data, **SETTINGS)
    assert (test.task_names, test.features) == (("reading",), data.features)
    assert any("story" in note for note in test.notes)


def test_auto_compares_the_extractors_that_are_installed(folder, monkeypatch, capsys):
    from pdbench.recipe.automatic import automatic

    monkeypatch.setattr(choice, "library_version", lambda name: None if name == "torch" else "1")
    recipe = automatic(folder, SETTINGS, deep=False, jobs=1)
    assert recipe["pipelines"][-1]["features"] == {"one_of": ["egemaps"]}
    assert recipe["pipelines"][-1]["tasks"] == {"one_of": ["pataka", "reading", "vowel", "all"]}
    assert "Not compared: the extractor 'embedding' needs torch" in capsys.readouterr().err


@pytest.mark.slow
def test_auto_on_a_folder_from_the_command_line(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "voices")
    settings = ["--positive", "PD", "--set", f"pattern={TASK_PATTERN}", "--set", "features=default"]
    command = [sys.executable, "-m", "pdbench", "auto", "voices", *settings]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all(name in done.stdout for name in ("reading: auto", "pataka: auto", "channel"))
    assert yaml.safe_load((tmp_path / "voices-auto.yaml").read_text())["primary"] == "auto"


def test_corpora_may_differ_in_their_tasks(tmp_path):
    both = write_tasks(tmp_path / "both", 6, {"reading": "reading", "monologue": "reading"})
    one = write_tasks(tmp_path / "one", 6, {"reading": "reading"}, first=30)
    for file in both.rglob("*monologue.wav"):
        file.write_bytes(wav(noisy(decode(file.read_bytes()).samples, 25)))
    tables = [
        {"path": pdbench.extract(folder, pattern=TASK_PATTERN), "name": folder.name} for folder in (one, both)
    ]
    data = pdbench.load(tables, positive="PD")
    assert data.extraction["tasks"] == {"reading": "speech", "monologue": "speech"}
    assert (data.task_names, data.channel.shape) == (("monologue", "reading"), (18, 13))
