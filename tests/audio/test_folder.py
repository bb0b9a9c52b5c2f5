"""A folder of recordings as a dataset."""

import io
import json
import os
import pickle
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pdbench
from pdbench import InputError, audio
from pdbench.data import limits, load_test
from pdbench.data.download import recordings_digest
from tests.audio.voices import vowel, wav, write_cohort

PATTERN = r"(?P<label>PD|HC)/(?P<subject>[^_]+)"
SETTINGS = {"positive": "PD", "covariates": "age"}


@pytest.fixture
def folder(tmp_path):
    people = pd.DataFrame(write_cohort(tmp_path / "voices", 4))
    people.assign(updrs=[0, 30, 0, 12]).to_csv(tmp_path / "people.csv", index=False)
    return tmp_path / "voices"


def test_a_folder_gives_measures_plots_and_covariates(folder, cache):
    data = pdbench.load(folder, manifest="people.csv", **SETTINGS)
    assert (data.name, data.features) == ("voices", audio.MEASURES)
    assert (data.subjects.tolist(), data.y.tolist()) == (["000", "002", "001", "003"], [0, 0, 1, 1])
    assert data.covariates.iloc[2].to_dict() == {
        "age": 51.5,
        "sample_rate_hz": 8000,
        "codec": "pcm_s16le",
        "duration_s": 0.6,
    }
    assert "'updrs'" in data.notes[0]
    extraction, recording = json.loads(json.dumps(data.extraction)), folder / "PD/s01_0.wav"
    part = pickle.loads(pickle.dumps(data.take(np.array([2]))))
    assert part.X[0].tolist() == list(audio.measure(recording, extraction).values())
    np.testing.assert_array_equal(part.recordings[0], audio.plots(recording, extraction))
    assert replace(data, recordings=data.recordings[::-1]).fingerprint != data.fingerprint
    assert not cache.exists()


def test_the_extracted_file_is_the_same_dataset_but_for_the_plots(folder, tmp_path):
    frame = pdbench.extract(folder, tmp_path / "features.csv", manifest="people.csv")
    data = replace(pdbench.load(folder, manifest="people.csv", **SETTINGS), recordings=None)
    for source in (frame, tmp_path / "features.csv"):
        table = pdbench.load(source, **SETTINGS)
        assert (table.fingerprint, table.extraction, table.recordings) == (
            data.fingerprint,
            data.extraction,
            None,
        )
    other = pdbench.load(frame, positive="PD", keep="age", drop=["codec", "d2"])
    assert set(other.features) == {"age", *audio.MEASURES} - {"d2"}
    assert list(other.covariates) == ["sample_rate_hz", "duration_s", "age"]
    assert pdbench.load("oxford").extraction is None


def test_rows_that_are_left_out_take_their_plots_with_them(folder, tmp_path):
    (folder / "HC/s00_0.wav").write_bytes(wav(np.zeros(8000)))
    people = pd.read_csv(tmp_path / "people.csv", dtype=str)
    people.loc[1, "label"] = "MSA"
    people.to_excel(folder / "people.xlsx", index=False)
    data = pdbench.load(folder, manifest="people.xlsx", positive="PD", negative="HC")
    assert data.subjects.tolist() == ["002", "003"]
    assert any("HC/s00_0.wav (silent)" in note for note in data.notes)
    np.testing.assert_array_equal(data.recordings[1], audio.plots(folder / "PD/s03_0.wav", data.extraction))


@pytest.mark.slow
def test_the_guards_see_recordings_too(tmp_path):
    write_cohort(tmp_path, 12, takes=2)
    table = pdbench.extract(tmp_path, pattern=PATTERN, jobs=1)
    with pytest.raises(InputError, match="part of column 'file' repeats"):
        pdbench.load(table.drop(columns="subject"), positive="PD", subject="none")
    shutil.copy(tmp_path / "HC/s00_0.wav", tmp_path / "HC/s99_0.wav")
    with pytest.raises(InputError, match=r"identical features: rows HC/s00_0\.wav, HC/s99_0\.wav"):
        pdbench.load(tmp_path, pattern=PATTERN, positive="PD", jobs=1)


def test_tables_measured_differently_are_never_mixed(folder, tmp_path):
    training = pdbench.load(folder, pattern=PATTERN, positive="PD", pitch_floor=70)
    (tmp_path / "new/PD").mkdir(parents=True)
    (tmp_path / "new/PD/t1_0.wav").write_bytes(wav(vowel(rate=16000).samples, 16000))
    labels = {"positive": "PD", "negative": "HC"}
    test = load_test(tmp_path / "new", training, pattern=PATTERN, **labels)
    assert (test.extraction, len(test.recordings)) == (training.extraction, 1)
    assert list(test.covariates) == list(training.covariates)
    apart = pdbench.extract(tmp_path / "new", pattern=PATTERN)
    with pytest.raises(InputError, match="same settings"):
        load_test(apart, training, **labels)
    with pytest.raises(InputError, match="not measured alike"):
        pdbench.load(pd.concat([apart, pdbench.extract(folder, pattern=PATTERN)]), positive="PD")


def test_what_a_folder_lacks_is_said(folder, monkeypatch):
    with pytest.raises(InputError, match="Set `manifest`"):
        pdbench.load(folder)
    with pytest.raises(InputError, match="Did you mean 'label'"):
        pdbench.load(folder, pattern=PATTERN, label="lable")
    with pytest.raises(InputError, match="`manifest` is for a folder"):
        pdbench.load("oxford", manifest="people.csv")
    monkeypatch.setattr(limits, "PLOTTED_RECORDINGS", 3)
    data = pdbench.load(folder, pattern=PATTERN, positive="PD")
    assert data.recordings is None
    assert "cnn_rnn cannot read it" in data.notes[0]


def test_an_archives_hash_is_of_its_recordings_and_not_its_packing():
    def packed(members, compression):
        with zipfile.ZipFile(content := io.BytesIO(), "w", compression) as archive:
            for name, member in members.items():
                archive.writestr(name, member)
        return recordings_digest(content.getvalue())

    plain = packed({"a.wav": "1", "b.wav": "2"}, zipfile.ZIP_STORED)
    assert packed({"b.wav": "2", "readme.txt": "", "a.wav": "1"}, zipfile.ZIP_DEFLATED) == plain
    assert plain not in (
        packed({"a.wav": "2", "b.wav": "1"}, zipfile.ZIP_STORED),
        recordings_digest(b"<html>"),
    )


@pytest.mark.slow
def test_a_sample_rate_that_separates_the_classes_is_caught(tmp_path):
    write_cohort(tmp_path, 20, rate={"HC": 8000, "PD": 16000}.get)
    data = pdbench.load(tmp_path, pattern=PATTERN, positive="PD")
    models = ["logistic", {"cnn_rnn": {"epochs": 2, "units": 4}}]
    board = pdbench.compare(data, models=models, steps=["standard"], cv={"folds": 2, "repeats": 1})
    assert not board.failed
    assert set(board.table.model) >= {"logistic", "cnn_rnn"}
    assert board.table.set_index("entry").auc["covariates"] == 1
    assert board.predictions.groupby("subject").fold.nunique().eq(1).all()


@pytest.mark.slow
def test_iyer2023_is_as_published():
    if not Path(os.environ.get("PDBENCH_DATA", ""), "iyer2023").is_dir():
        pytest.skip("set PDBENCH_DATA to a folder that holds iyer2023")
    data = pdbench.load("iyer2023")
    age = data.covariates.Age
    assert (np.bincount(data.y).tolist(), data.notes) == ([41, 40], ())
    assert round(data.covariates.duration_s.sum()) == 269
    assert (age % 1 == 0).all()
    assert [age[data.y == 0].mean(), age[data.y == 1].mean() + 0.5] == pytest.approx([47.7, 67.0], abs=0.1)
    assert np.concatenate(data.recordings).mean() / 255 == pytest.approx(0.35, abs=0.005)
