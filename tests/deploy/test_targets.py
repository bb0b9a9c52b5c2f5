"""Models of several classes, of a score, and of cases: their cards, predictions and service."""

import io
import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier

import pdbench
from pdbench import InputError
from pdbench.targets import TARGETS
from tests.deploy.bundles import QUICK, edited, trained
from tests.deploy.services import PDBENCH, serving
from tests.deploy.studies import CLASSES, FEATURES, dataset, table

VISITS = table("continuous", visits=3)
NEW = table("continuous", subjects=2, visits=3, seed=1).drop(columns="rating")


@pytest.fixture(scope="module")
def by_visit(tmp_path_factory):
    path = tmp_path_factory.mktemp("visits") / "visits.pdbench"
    trained(dataset("continuous", VISITS, case="visit"), {"ridge": {"alpha": 1e-9}}, output=path)
    return path


def test_several_classes_get_a_column_each_and_the_highest_is_named():
    rows = table("multiclass")
    model = trained(dataset("multiclass"), {"knn": {"n_neighbors": 7}})
    theirs = KNeighborsClassifier(7).fit(rows[FEATURES], rows["rating"])
    expected = pd.DataFrame(theirs.predict_proba(NEW[FEATURES]), columns=theirs.classes_)
    means, prediction = expected.groupby(NEW["patient"]).mean(), model.predict(NEW)
    for name in CLASSES:
        np.testing.assert_allclose(prediction[f"probability_{name}"], expected[name])
        np.testing.assert_allclose(prediction.subjects[f"probability_{name}"], means[name])
        np.testing.assert_allclose(prediction[f"subject_probability_{name}"], means[name][NEW["patient"]])
    assert list(prediction.subjects["predicted_class"]) == list(means.idxmax(axis=1))
    assert (model.card.threshold, sorted(model.card.data.classes)) == (None, CLASSES)
    assert "threshold" not in f"{model}{prediction}".lower()
    lowest = model.predict(NEW.assign(**dict.fromkeys(FEATURES, -3)))
    assert set(pd.read_csv(io.StringIO(lowest.format("csv")))["predicted_class"]) == {"'=HC"}


def test_a_model_of_cases_never_averages_a_persons_visits(by_visit):
    model = pdbench.load_model(by_visit)
    expected = pd.Series(LinearRegression().fit(VISITS[FEATURES], VISITS["rating"]).predict(NEW[FEATURES]))
    means, prediction = expected.groupby([NEW["patient"], NEW["visit"]]).mean(), model.predict(NEW)
    np.testing.assert_allclose(prediction["prediction"], expected)
    np.testing.assert_allclose(prediction.cases["prediction"], means)
    np.testing.assert_allclose(prediction["case_prediction"], means.repeat(2))
    assert list(prediction.cases[["subject", "case"]].itertuples(index=False)) == list(means.index)
    assert prediction.subjects.empty
    assert len(model.predict(NEW[NEW["visit"] == "V2"]).cases) == 2

    renamed = NEW.rename(columns={"visit": "month"})
    pd.testing.assert_frame_equal(model.predict(renamed, case="month").cases, prediction.cases)
    for alone in (model.predict(renamed), model.predict(NEW, case="none")):
        assert list(alone.table) == ["row", "subject", "prediction", "outside_range"]
        assert (alone.subjects.empty, alone.cases.empty) == (True, True)
        assert any("give their subject and visit" in note for note in alone.notes)
    with pytest.raises(InputError, match="a case belongs to a subject"):
        model.predict(renamed, case="month", subject="none")
    with pytest.raises(InputError, match="no value in column 'visit', row 3"):
        model.predict(NEW.assign(visit=NEW["visit"].mask(NEW.index == 3)))


@pytest.mark.parametrize("case", ["visit", "none", {"column": "visit", "pattern": r"\d"}], ids=str)
def test_a_summary_combines_only_one_cases_recordings(case):
    model = trained(dataset("continuous", VISITS, case=case), "ridge", summarize=True)
    moved = NEW.assign(f0=NEW["f0"] + (NEW["visit"] == "V3"))
    changed = model.predict(moved).values != model.predict(NEW).values
    assert list(changed) == list(NEW["visit"] == "V3")
    assert len(model.predict(NEW).cases) == (0 if case == "none" else 6)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("signal", [0, 2])
def test_the_card_has_the_leaderboards_figures_and_says_what_was_not_shown(target, signal, tmp_path):
    rows = table(target, subjects=30, visits=3, signal=signal)
    recipe = {"dataset": dataset(target, rows, case="visit"), "models": ["knn"], "cv": QUICK}
    quiet = {"results": tmp_path, "jobs": 1, "verbose": False}
    row = pdbench.run(recipe, **quiet).table.set_index("entry").loc["knn"]
    model = pdbench.train(recipe, **quiet)
    tested = model.card.validation
    assert (
        set(tested.scores) >= {"concordance", "mae", "r2"}
        if target == "continuous"
        else "auc" in tested.scores
    )
    for name, score in (tested.scores | {"within": tested.within.concordance}).items():
        assert (score.value, score.low, score.high) == (row[name], row[f"{name}_low"], row[f"{name}_high"])
    for shown in (repr(model), repr(model.predict(NEW[:1]))):
        assert ("could not be told from chance" in shown) == (not signal)
        assert ("not shown to order one person's own cases" in shown) == (not signal)
        assert ("It orders one person's own cases better than chance:" in shown) == bool(signal)
        assert ("not shown to be lower than a constant's" in shown) == (target == "continuous" and not signal)
        assert "not diagnosis" in shown


def test_a_voice_that_only_follows_time_is_not_said_to_track():
    rows = table("continuous", subjects=30, visits=3, signal=0)
    number, start = rows["visit"].str[1].astype(int), rows.groupby("patient")["rating"].transform("first")
    rows = rows.assign(rating=start + 300 * number, f0=rows["f0"] + number)
    card = trained(dataset("continuous", rows, case="visit"), "ridge").card
    assert "better than chance, but is not shown to beat the time" in card.summary()


@pytest.mark.parametrize(
    ("place", "value"),
    [(["data", "target"], "ordinal"), (["data", "target"], "multiclass"), (["threshold"], 0.5)],
)
def test_a_card_that_does_not_fit_its_model_is_refused(by_visit, place, value, tmp_path):
    with pytest.raises(InputError, match="damaged"):
        pdbench.load_model(edited(by_visit, tmp_path / "model", ["card", *place], value))


def test_show_and_predict_on_the_command_line(by_visit, tmp_path):
    def output(*arguments):
        return subprocess.run([*PDBENCH, *arguments], capture_output=True, text=True, check=True).stdout

    shown = output("show", by_visit)
    for fact in ("18 subjects, in 54 cases (rating from 1800 to 4200)", "the same visit", "RMSE", "f4"):
        assert fact in shown
    NEW.rename(columns={"visit": "month"}).to_csv(tmp_path / "new.csv")
    rows = json.loads(
        output("predict", by_visit, tmp_path / "new.csv", "--set", "case=month", "--format", "json")
    )
    expected = pdbench.load_model(by_visit).predict(NEW)["case_prediction"]
    assert [row["case_prediction"] for row in rows] == pytest.approx(list(expected))


@pytest.mark.parametrize("target", TARGETS)
def test_the_service_agrees_with_python_and_with_its_schema(target, tmp_path):
    jsonschema = pytest.importorskip("jsonschema")
    model = trained(dataset(target, table(target, visits=3), case="visit"), "knn", output=tmp_path / "model")
    expected, features = model.predict(NEW), NEW[:2].to_dict("records")
    with serving(tmp_path / "model", "--jobs", "1") as service:
        post, components = service.client.post, service.client.get("/openapi.json").json()["components"]
        whole = post("/predict/table", content=NEW.to_csv()).json()
        one = post("/predict", json={"features": features, "subject": "p00", "case": "V1"}).json()
        apart = post("/predict", json={"features": features, "subject": "p00"}).json()
        assert post("/predict", json={"features": features, "case": "V1"}).status_code == 422
    assert whole["cases"] == expected.case_records
    assert (one["cases"], apart["cases"], apart["subjects"]) == (expected.case_records[:1], [], [])
    assert whole["cautions"] == model.card.cautions()
    for name in ("RowResult", "CaseResult", "Answer"):
        components["schemas"][name]["additionalProperties"] = False
    for answer in (whole, one, apart):
        jsonschema.validate(answer, {"$ref": "#/components/schemas/Answer", "components": components})
