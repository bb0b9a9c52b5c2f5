"""A model that needs covariates lists them, asks for them, and names the one that is missing."""

import subprocess

import numpy as np
import pandas as pd
import pytest

import pdbench
from pdbench import InputError
from pdbench.fitting.fit import fit
from pdbench.fitting.splits import derived_seed
from pdbench.fitting.training_fold import TrainingFold
from pdbench.recipe.study import study
from pdbench.targets import TARGETS
from tests.deploy.bundles import QUICK, edited, trained
from tests.deploy.services import PDBENCH, serving
from tests.deploy.studies import FEATURES, dataset, table
from tests.deploy.voices import vowel, wav


def people(target="binary", seed=0, **options):
    rows, rng = table(target, subjects=40, seed=seed, **options), np.random.default_rng(seed)
    each = {"age": rng.permutation(np.linspace(45, 84, 40)), "sex": rng.permutation(["F", "M"] * 20)}
    rows = rows.assign(**{name: np.repeat(values, len(rows) // 40) for name, values in each.items()})
    return rows.assign(f0=rows["f0"] + rows["age"] / 5, clinic=np.where(rows.index < len(rows) / 2, "A", "B"))


KNOWN = dataset("binary", people(), covariates=["age", "sex"], site="clinic")
NEW = people(seed=1)[:6].drop(columns="rating")


@pytest.fixture(scope="module")
def combined(tmp_path_factory):
    path = tmp_path_factory.mktemp("combined") / "combined.pdbench"
    trained(KNOWN, "logistic", output=path, with_covariates=True)
    return path


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("recipe", "needed"),
    [
        ({"with_covariates": True}, ["age", "sex"]),
        ({"with_covariates": True, "summarize": True}, ["age", "sex"]),
        ({"steps": [{"residualize": {"covariates": "age"}}]}, ["age"]),
    ],
    ids=["combined", "summaries", "residualize"],
)
def test_a_reopened_model_predicts_as_the_fit_did(target, recipe, needed, tmp_path):
    settings = dataset(target, people(target), covariates=["age", "sex"])
    trained(settings, "svm", output=tmp_path / "model", **recipe)
    model, planned = (
        pdbench.load_model(tmp_path / "model"),
        study({"dataset": settings, "models": ["svm"], **recipe}),
    )
    (pipeline,) = fit(planned.entries[0], [TrainingFold(planned.data, derived_seed(0))])
    assert [covariate.name for covariate in model.card.covariates] == needed
    for source in (planned.data, settings["path"][[*FEATURES, "patient", *needed]]):
        np.testing.assert_allclose(model.predict(source).values, pipeline.prediction(planned.data), rtol=1e-6)


def test_a_model_of_the_voice_alone_asks_for_nothing():
    model = trained(KNOWN, "logistic")
    assert (model.card.covariates, len(model.predict(NEW[FEATURES]))) == ([], 6)


def test_the_card_lists_them_and_bad_values_are_named(combined, tmp_path):
    model = pdbench.load_model(combined)
    assert (
        "age (a number, 45 to 84 in training), sex (one of F, M) and clinic (one of A, B, or another)"
        in repr(model)
    )
    respelled = NEW.assign(sex=" " + NEW["sex"].str.lower()).rename(columns={"age": "AGE"})
    assert list(model.predict(respelled).values) == list(model.predict(NEW).values)
    with pytest.raises(InputError, match=r"also needs sex \(one of F, M\)\. Add a column"):
        model.predict(NEW.drop(columns="sex"))
    for name, cell, cause in [
        ("sex", "male", "'male' cannot be used. Give one of F, M"),
        ("sex", None, "the value is missing"),
        ("age", "old", "'old' cannot be used"),
        ("age", np.inf, "'inf' cannot be used"),
        ("age", None, "the value is missing"),
    ]:
        rows = NEW.astype(object)
        rows.loc[3, name] = cell
        with pytest.raises(InputError, match=f"row 3, column '{name}': {cause}"):
            model.predict(rows)
    elsewhere = model.predict(NEW.assign(clinic="C", age=NEW["age"] * 12))
    assert all("age" in names for names in elsewhere["outside_range"])
    assert any("does not know the clinic 'C'" in note for note in elsewhere.notes)
    with pytest.raises(InputError, match="are for one recording"):
        model.predict(NEW, covariates={"age": 60})
    with pytest.raises(InputError, match="covariates are not the model's"):
        pdbench.load_model(edited(combined, tmp_path / "model", ["card", "covariates"], []))


def test_dates_and_gaps_are_read_as_in_training():
    rows = people("continuous", visits=2)
    rows = rows.assign(
        day=rows["visit"].map({"V1": "2024-01-31", "V2": "2024-07-31"}),
        age=rows["age"].mask(rows["patient"] == "p00"),
    )
    settings = dataset("continuous", rows, covariates=["age"], case="visit", time="day")
    model = trained(settings, "ridge", with_covariates=True)
    data = pdbench.load(settings.pop("path"), **settings)
    assert {covariate.name for covariate in model.card.covariates} == {"age", "day"}
    np.testing.assert_allclose(model.predict(rows).values, model.predict(data).values)


def test_a_voice_that_adds_nothing_and_a_pick_are_on_the_card():
    rows = people(signal=0)
    settings = dataset("binary", rows.assign(rating=(rows["age"] > 65).astype(int)), covariates=["age"])
    recipe = {"dataset": settings, "models": ["logistic", "svm"], "with_covariates": True, "cv": QUICK}
    card = pdbench.train(recipe, jobs=1, verbose=False).card
    assert card.validation.picked_among == 2
    assert "not shown to do better than the covariates alone" in card.cautions()[0]


def test_the_service_takes_them_in_json_and_in_tables(combined):
    rows, expected = NEW.to_dict("records"), list(pdbench.load_model(combined).predict(NEW).values)
    with serving(combined, "--jobs", "1") as service:
        post, schema = service.client.post, service.client.get("/openapi.json").json()
        for answer in (
            post("/predict", json={"features": rows}),
            post("/predict/table", content=NEW.to_csv()),
        ):
            assert [row["probability"] for row in answer.json()["rows"]] == pytest.approx(expected)
        del rows[1]["age"]
        assert post("/predict", json={"features": rows}).json()["detail"] == "row 1 lacks 'age'."
        assert (
            "also needs age"
            in post("/predict/table", content=NEW.drop(columns="age").to_csv()).json()["plain"]
        )
    assert schema["components"]["schemas"]["Features"]["properties"]["sex"]["enum"] == ["F", "M"]


def test_a_recording_and_a_folder(asker, tmp_path):
    model, recording = pdbench.load_model(asker), tmp_path / "voices" / "a.wav"
    recording.parent.mkdir()
    recording.write_bytes(wav(vowel()))
    young, old = (model.predict(recording, covariates={"Age": age, "sex": "f"}).values for age in (50, 70))
    assert young != old

    pd.DataFrame([{"file": "a.wav", "age": 70, "sex": "F"}]).to_csv(tmp_path / "people.csv", index=False)
    assert model.predict(recording.parent, manifest=tmp_path / "people.csv").values == pytest.approx(old)
    with pytest.raises(InputError, match=r"also needs age .* `manifest`"):
        model.predict(recording.parent)
    with pytest.raises(InputError, match="unknown covariate 'agee'"):
        model.predict(recording, covariates={"agee": 50})

    command = [*PDBENCH, "predict", asker, recording, "--covariate", "age=70"]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert (refused.returncode, "--covariate sex=VALUE" in refused.stderr) == (2, True)
    assert (
        f"{old[0]:.3f}"
        in subprocess.run([*command, "--covariate", "sex=F"], capture_output=True, text=True).stdout
    )

    with serving(asker, "--jobs", "1") as service:
        scored, lacking = (
            service.client.post(
                "/predict/audio", content=recording.read_bytes(), headers={"Covariates": given}
            ).json()
            for given in ("age=70&sex=F", "age=70")
        )
    assert scored["rows"][0]["probability"] == pytest.approx(old[0])
    assert lacking["plain"] == "the model also needs sex (one of F, M)."
