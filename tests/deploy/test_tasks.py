"""Models with tasks and other extractors: training, predicting and serving."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import pdbench
from pdbench import InputError
from tests.audio.talkers import TASK_PATTERN, write_tasks
from tests.cohorts import task_table
from tests.deploy.bundles import edited, trained
from tests.deploy.services import serving

TABLE = task_table({"vowel": 1.5, "reading": -1.5}, takes={"vowel": 2}).rename(columns={"task": "exercise"})
DATASET = {"path": TABLE, "label": "status", "subject": "patient", "task": "exercise"}
NEW = task_table({"vowel": 1, "reading": 1}, 4, takes={"vowel": 2}, seed=1).rename(
    columns={"task": "exercise"}
)
TASKS = ("pataka", "reading", "vowel")


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    trained(
        DATASET, {"lr": LogisticRegression()}, output=(path := tmp_path_factory.mktemp("tasks") / "model")
    )
    return path


@pytest.fixture(scope="module")
def voices(tmp_path_factory):
    """A bundle of three tasks, the table that it learned from, and a folder of two new speakers."""
    pytest.importorskip("parselmouth", reason="the audio extra is not installed")
    root = tmp_path_factory.mktemp("voices")
    table = pdbench.extract(write_tasks(root / "training", 10), pattern=TASK_PATTERN, jobs=1)
    trained({"path": table, "positive": "PD"}, "logistic", ["standard"], root / "model")
    return root / "model", table, write_tasks(root / "new", 2, first=20)


def by_scikit_learn(task):
    known, new = (table[table.exercise == task] for table in (TABLE, NEW))
    model = LogisticRegression().fit(known.filter(like=task), known.status)
    return pd.Series(model.predict_proba(new.filter(like=task))[:, 1]).groupby(new.patient.to_numpy()).mean()


def test_a_subject_gets_the_mean_over_their_tasks(bundle):
    prediction = pdbench.load_model(bundle).predict(NEW)
    expected = (by_scikit_learn("vowel") + by_scikit_learn("reading")) / 2
    np.testing.assert_allclose(prediction.subjects.probability, expected, atol=1e-6)
    assert not any("wrong more often" in note or "Filled in" in note for note in prediction.notes)


def test_a_table_may_lack_a_task_or_hold_others(bundle):
    reading = NEW[NEW.exercise == "reading"].dropna(axis=1)
    prediction = pdbench.load_model(bundle).predict(pd.concat([reading.assign(exercise="song"), reading]))
    np.testing.assert_allclose(prediction.subjects.probability, by_scikit_learn("reading"), atol=1e-6)
    assert prediction["row"].tolist() == [4, 5, 6, 7]
    assert "does not use: song" in prediction.notes[0]
    assert any("no recording of vowel for 4 of 4" in note for note in prediction.notes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.drop(columns="exercise"), "no column says which"),
        (lambda table: table.assign(exercise="song"), "its tasks are song"),
        (lambda table: table.assign(vowel0=np.nan), "'vowel0': the value is missing"),
    ],
)
def test_an_unclear_table_is_refused(change, message, bundle):
    with pytest.raises(InputError, match=message):
        pdbench.load_model(bundle).predict(change(NEW))


def test_a_card_whose_tasks_are_not_the_models_is_refused(bundle, tmp_path):
    with pytest.raises(InputError, match="damaged"):
        pdbench.load_model(edited(bundle, tmp_path / "edited", ("card", "tasks", 0, "name"), "song"))


@pytest.mark.parametrize("target", ["multiclass", "continuous"])
def test_other_targets_round_trip(target, tmp_path):
    table = task_table({"vowel": 0, "reading": 0}).rename(columns={"task": "exercise"})
    table = table.assign(status=table.patient.str[1:].astype(int) % 3)
    model = trained(DATASET | {"path": table, "target": target}, "knn", output=tmp_path / "model")
    np.testing.assert_array_equal(
        pdbench.load_model(tmp_path / "model").predict(NEW).values, model.predict(NEW).values
    )


def test_recordings_a_folder_and_their_table_agree(voices):
    bundle, _, new = voices
    model = pdbench.load_model(bundle)
    folder = model.predict(new, pattern=TASK_PATTERN)
    assert folder.subjects.above_threshold.tolist() == [False, True]
    table = model.predict(pdbench.extract(new, pattern=TASK_PATTERN))
    np.testing.assert_allclose(table.probability, folder.probability)
    alone = [model.predict(new / f"PD/s21_{task}.wav", task=task.upper()).probability[0] for task in TASKS]
    assert np.mean(alone) == pytest.approx(folder.subjects.probability[1])
    with pytest.raises(InputError, match="Say which this is"):
        model.predict(new / "PD/s21_reading.wav")
    with pytest.raises(InputError, match="few syllables"):
        model.predict(new / "PD/s21_vowel.wav", task="reading")


def test_a_model_of_one_task_records_and_needs_only_that(voices):
    _, table, new = voices
    model = trained({"path": table, "positive": "PD"}, "logistic", ["standard"], tasks="pataka")
    assert (list(model.card.extraction["extractors"]), model.card.kinds) == (["ddk"], {"pataka": "ddk"})
    folder = model.predict(new, pattern=TASK_PATTERN)
    assert folder["file"].tolist() == ["HC/s20_pataka.wav", "PD/s21_pataka.wav"]
    assert model.predict(new / "PD/s21_pataka.wav").probability[0] == pytest.approx(folder.probability[1])


def test_the_service_combines_a_speakers_recordings_or_rows(voices):
    pytest.importorskip("fastapi", reason="the serve extra is not installed")
    bundle, _, new = voices
    model, files = pdbench.load_model(bundle), [(new / f"PD/s21_{task}.wav").read_bytes() for task in TASKS]
    expected = model.predict(new, pattern=TASK_PATTERN).subjects.probability[1]
    query = {"task": TASKS, "size": list(map(len, files))}
    measured = pdbench.extract(new, pattern=TASK_PATTERN).query("subject == 's21'")
    rows = [row.dropna().to_dict() for _, row in measured[["task", *model.card.names]].iterrows()]
    with serving(bundle, "--jobs", "1") as service:
        post = service.client.post
        assert [prompt["task"] for prompt in service.client.get("/model").json()["prompts"]] == list(TASKS)
        for answer in (
            post("/predict/audio", params=query, content=b"".join(files)),
            post("/predict", json={"features": rows, "subject": "s21"}),
            post("/predict/table", content=measured.to_csv(index=False)),
        ):
            assert answer.json()["subjects"][0]["probability"] == pytest.approx(expected)
        assert (
            post("/predict/audio", params={"task": "reading"}, content=files[1]).json()["rows"][0]["task"]
            == "reading"
        )
        swapped = post("/predict/audio", params=query | {"task": TASKS[::-1]}, content=b"".join(files))
        assert (swapped.status_code, swapped.json()["detail"][:15]) == (422, "vowel: unvoiced")
        for wrong in ({}, {"task": "song"}, {"task": TASKS}, {"task": "vowel", "size": 1}, {"size": 1}):
            assert post("/predict/audio", params=wrong, content=files[2]).status_code == 422


def test_a_folder_of_other_tasks_or_with_other_extractors_is_refused(voices, tmp_path):
    model = pdbench.load_model(voices[0])
    with pytest.raises(InputError, match=r"wanted: pataka, reading, vowel.*story"):
        model.predict(write_tasks(tmp_path, 1, {"story": "reading"}), pattern=TASK_PATTERN)
    with pytest.raises(InputError, match="Leave `features` out"):
        model.predict(voices[2], pattern=TASK_PATTERN, features="egemaps")
