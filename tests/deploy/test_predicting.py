"""Tables, recordings and folders as input, and what the result says."""

import io
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pdbench
from pdbench import InputError
from tests.cohorts import cohort
from tests.deploy.bundles import trained
from tests.deploy.services import PDBENCH
from tests.deploy.voices import PATTERN, vowel, wav


@pytest.fixture(scope="module")
def model(forest):
    return pdbench.load_model(forest)


def test_columns_match_by_name_and_no_label_is_needed(model, newcomers, tmp_path):
    expected = model.predict(newcomers).probability
    other = newcomers.drop(columns="status").iloc[::-1, ::-1].rename(columns=str.upper).assign(remark="a b")
    other.to_csv(tmp_path / "new.csv", sep=";", decimal=",")
    other.to_excel(tmp_path / "new.xlsx")
    other.to_parquet(tmp_path / "new.parquet")
    for source in (other, *tmp_path.iterdir()):
        assert list(model.predict(source)["probability"]) == list(expected[::-1])


def test_subjects(model, newcomers, tmp_path):
    prediction = model.predict(newcomers)
    means = prediction.table.groupby("subject")["probability"].mean()
    np.testing.assert_allclose(prediction.subjects["probability"], means)
    np.testing.assert_allclose(prediction["subject_probability"], means[newcomers["patient"]])
    assert not any("per subject" in note for note in prediction.notes)
    for alone in (model.predict(newcomers.drop(columns="patient")), model.predict(newcomers, subject="none")):
        assert alone.subjects.empty
        assert "tested on about 3 recordings per subject" in alone.notes[0]
    newcomers.drop(columns="patient").assign(subject=["007", "7"] * 4).to_csv(tmp_path / "new.csv")
    assert list(model.predict(tmp_path / "new.csv").subjects["subject"]) == ["007", "7"]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (np.nan, "missing"),
        (-999, "missing"),
        (np.inf, "infinite"),
        (1e300, "too large"),
        ("n.d.", "not a number"),
    ],
)
def test_a_bad_cell_is_named(model, newcomers, cell, cause):
    table = newcomers.astype(object)
    table.loc[3, "f2"] = cell
    with pytest.raises(InputError, match=f"row 3, column 'f2'.*{cause}"):
        model.predict(table)


def test_the_training_datas_missing_value_is_never_scored_as_a_number(model, newcomers):
    newcomers.loc[3, "f2"] = -999
    with pytest.raises(InputError, match=r"row 3, column 'f2'.*missing"):
        model.predict(newcomers, missing="n.d.")
    with pytest.raises(InputError, match=r"row 3, column 'f0'.*missing"):
        model.predict(newcomers.assign(f0=newcomers["f2"].replace(-999, -888), f2=0), missing=-888)
    data = cohort()
    data.X[3, 2] = -999
    with pytest.raises(InputError, match=r"row 3, column 'f2'.*missing"):
        model.predict(data)
    assert data.X[3, 2] == -999


def test_missing_columns_are_named(model, newcomers):
    with pytest.raises(InputError, match="lacks 2 of the model's 6 features: 'f1', 'f4'"):
        model.predict(newcomers.drop(columns=["f1", "f4"]))
    with pytest.raises(InputError, match="unknown column 'who'"):
        model.predict(newcomers, subject="who")


def test_a_model_that_was_trained_with_gaps_fills_them_and_says_so(newcomers):
    data = cohort()
    data.X[0, 0] = np.nan
    model = trained(data, "logistic")
    gap, median = (model.predict(newcomers.assign(f1=value)) for value in (np.nan, np.median(data.X[:, 1])))
    assert list(gap.probability) == list(median.probability)
    assert list(gap["imputed"]) == [1] * 8
    with pytest.raises(InputError, match="every feature in this row is missing"):
        model.predict(newcomers.assign(**dict.fromkeys(data.features, np.nan)))


def test_other_units_are_marked():
    data = cohort()
    data = replace(data, X=np.exp(data.X / 2))
    model, table = trained(data, "logistic"), pd.DataFrame(data.X[:3], columns=data.features)
    table.loc[1, "f0"] *= 100
    table.loc[2, ["f3", "f5"]] /= 1000
    prediction = model.predict(table)
    assert list(prediction["outside_range"]) == ["", "f0", "f3; f5"]
    assert "2 of 3 recordings are far outside" in repr(prediction)
    assert repr(prediction).count("not diagnosis") == 1


def test_a_table_model_refuses_audio(model):
    with pytest.raises(InputError, match="takes a table, not audio"):
        model.predict(wav(vowel()))


def test_a_file_a_folder_and_the_training_measures_agree(listener, voice_folder, tmp_path):
    model, folder = pdbench.load_model(listener), tmp_path / "new"
    expected = model.predict(pdbench.load(**voice_folder)).probability
    shutil.copytree(Path(voice_folder["path"], "HC"), folder / "HC")
    (folder / "HC" / "quiet_a.wav").write_bytes(wav(np.zeros(16_000)))
    prediction = model.predict(folder, pattern=PATTERN)
    np.testing.assert_allclose(prediction.probability, expected[:6])
    assert prediction.subjects["subject"][0] == "s00"
    assert prediction.notes[0].startswith("Skipped HC/quiet_a.wav: silent")
    assert model.predict(folder / prediction["file"][1]).probability[0] == pytest.approx(expected[1])


def test_audio_goes_through_the_models_own_settings(listener, tmp_path):
    from pdbench.audio import measure

    model, recording = pdbench.load_model(listener), wav(vowel(rate=48_000), 48_000)
    assert model.card.extraction["sample_rate"] == 16_000
    table = pd.DataFrame([measure(recording, model.card.extraction)])
    (tmp_path / "a.wav").write_bytes(recording)
    for source in (recording, tmp_path):
        assert model.predict(source).probability == pytest.approx(model.predict(table).probability)
    with pytest.raises(InputError, match="sampled too low"):
        model.predict(wav(vowel(rate=8000), 8000))
    stamp = "pdbench version=1 sample_rate=44100 pitch_floor=75.0 pitch_ceiling=600.0"
    with pytest.raises(InputError, match="sample_rate=44100"):
        model.predict(table.assign(extractor=stamp))


def test_train_on_the_command_line(tmp_path):
    (tmp_path / "recipe.yaml").write_text(
        "{dataset: oxford, models: [logistic, knn: {n_neighbors: 999}], cv: {folds: 2}}"
    )
    command = [*PDBENCH, "train", "recipe.yaml", "--set", "cv.repeats=1", "--jobs", "1", "-o", "mine"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, "knn(n_neighbors=999) failed" in done.stderr) == (1, True)
    assert done.stdout.strip() == repr(pdbench.load_model(tmp_path / "mine"))
    assert (tmp_path / "results" / "runs").is_dir()


def test_the_command_line_agrees_and_keeps_text_as_text(model, forest, newcomers, tmp_path):
    newcomers.assign(patient="=Zoë").to_csv(tmp_path / "new.csv", index=False)
    command = [*PDBENCH, "predict", forest, tmp_path / "new.csv", "--format", "csv"]
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, env=ascii_only)
    table = pd.read_csv(io.StringIO(done.stdout))
    assert list(table["probability"]) == pytest.approx(model.predict(newcomers).probability, abs=1e-15)
    assert set(table["subject"]) == {"'=Zoë"}
    assert "not diagnosis" in done.stderr


def test_an_unknown_setting_is_named_on_the_command_line(forest):
    command = [*PDBENCH, "predict", forest, "new.csv", "--set", "source=clinic"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "unknown setting 'source'" in done.stderr) == (2, True)


def test_a_loaded_dataset_passes_on_its_missing_value_and_subject_column():
    data = cohort()
    table = pd.DataFrame(data.X, columns=data.features).assign(status=data.y, person=data.subjects)
    loaded = pdbench.load(table, label="status", subject="person", missing=-999)
    own = pdbench.train({"dataset": loaded, "models": ["logistic"], "cv": {"repeats": 1}}, verbose=False)
    assert len(own.predict(table).subjects) == len(data.subject_ids)
    table.loc[3, "f2"] = -999
    with pytest.raises(InputError, match=r"row 3, column 'f2'.*missing"):
        own.predict(table)


def test_an_output_that_cannot_be_written_is_refused_before_the_recipe_is_read(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot write there"):
        pdbench.train("no_such_recipe", tmp_path / "file" / "model.pdbench")


@pytest.mark.parametrize("name", ["voices", "new/voices", "new.csv", "new.wav"])
def test_a_path_that_does_not_exist(forest, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=f"^{name}: there is no such file or folder"):
        pdbench.load_model(forest).predict(name)


@pytest.mark.parametrize("subjects", [{}, {"subject": ["a", "a", "b"]}])
def test_rename_matches_a_tables_names_to_the_models(subjects, model):
    first = model.card.names[0]
    table = pd.DataFrame(np.arange(3.0)[:, None] + np.zeros(len(model.card.names)), columns=model.card.names)
    table = table.assign(**subjects)
    renamed = model.predict(table.rename(columns={first: "theirs"}), rename={"theirs": first})
    pd.testing.assert_frame_equal(renamed.table, model.predict(table).table)
