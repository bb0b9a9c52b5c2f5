"""Which entry `train` fits, what its card says, and what it writes."""

from dataclasses import replace

import pytest

import pdbench
from pdbench import InputError
from pdbench.errors import TrainingError
from tests.cohorts import cohort
from tests.deploy.bundles import QUICK, trained

DATA = cohort(signal=0.5)
RECIPE = {"dataset": DATA, "steps": ["minmax"], "models": ["logistic", "knn", "decision_tree"], "cv": QUICK}
QUIET = {"jobs": 1, "verbose": False}


def test_the_leader_gets_the_leaderboards_scores_and_a_correction(tmp_path):
    recipe = RECIPE | {"cv": {"folds": 2, "repeats": 2}}
    board = pdbench.run(recipe, results=tmp_path, **QUIET)
    folds = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("folds/*")}
    winner = board.rankings[0].comparison.winner
    card = pdbench.train(recipe, results=tmp_path, **QUIET).card
    row = board.table.set_index("entry").loc[card.entry]
    assert (card.entry, card.validation.picked_among) == (winner.name, 3)
    assert card.validation.corrected_auc == winner.corrected_auc < row["auc"]
    for name, score in card.validation.scores.items():
        assert (score.value, score.low, score.high) == (row[name], row[f"{name}_low"], row[f"{name}_high"])
    assert folds == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("folds/*")}

    named = pdbench.train(recipe, entry=winner.name, results=tmp_path, **QUIET).card.validation
    assert named.corrected_auc == winner.corrected_auc
    other = pdbench.train(recipe, entry=board.rankings[0].voice[1], results=tmp_path, **QUIET).card.validation
    assert (other.picked_among, other.corrected_auc) == (None, None)


def test_a_named_entry_is_the_only_one_run_and_nothing_is_written_unasked(scratch):
    assert pdbench.train(RECIPE, entry="knn", **QUIET).card.entry == "minmax+knn"
    assert not list(scratch.iterdir())
    pdbench.train(RECIPE, entry="knn", results="store", **QUIET)
    assert set(pdbench.leaderboard("store").table["entry"]) == {"minmax+knn", "majority"}
    with pytest.raises(InputError, match=r"Did you mean 'minmax\+knn'"):
        pdbench.train(RECIPE, entry="minmax+kn", **QUIET)


@pytest.mark.parametrize(
    ("model", "rows"),
    [("knn", True), ("svm", True), ({"svm": {"kernel": "linear"}}, False), ("logistic", False)],
)
def test_the_card_says_truly_whether_training_rows_are_inside_and_no_id_is(model, rows, tmp_path):
    card = trained(DATA, model, output=tmp_path / "model").card
    content = (tmp_path / "model").read_bytes()
    assert card.contains_training_rows == any(row.tobytes() in content for row in DATA.X) == rows
    assert not [own for own in DATA.subject_ids if own.encode() in content]
    assert str(tmp_path).encode() not in content


def test_the_card_has_the_ranges_and_the_chosen_threshold():
    model = trained(DATA, "logistic", threshold={"sensitivity": 0.99})
    assert [(own.low, own.high) for own in model.card.features] == list(
        zip(DATA.X.min(0), DATA.X.max(0), strict=True)
    )
    assert model.card.threshold < 0.5
    subjects = model.predict(DATA).subjects
    assert list(subjects["above_threshold"]) == list(subjects["probability"] > model.card.threshold)


def test_only_an_earlier_model_is_replaced(forest, tmp_path):
    path = tmp_path / "model"
    path.write_text("my notes")
    with pytest.raises(InputError, match="left alone"):
        trained(DATA, "logistic", output=path)
    assert path.read_text() == "my notes"

    path.write_bytes(forest.read_bytes())
    with pytest.raises(TrainingError, match="n_neighbors"):
        trained(DATA, {"knn": {"n_neighbors": 5000}}, output=path)
    assert path.read_bytes() == forest.read_bytes()
    trained(DATA, "logistic", output=path)
    assert pdbench.load_model(path).card.entry == "logistic"


def test_with_a_test_set_the_scores_are_its_own():
    patients = cohort(seed=3, patients=1)
    patients = replace(patients, name="clinic", subjects="new-" + patients.subjects)
    model = trained(DATA, "logistic", test=patients, cv=None)
    tested = model.card.validation
    assert (tested.design, model.card.data.subjects, "specificity" in tested.scores) == (
        "external",
        24,
        False,
    )
    assert tested.scores["sensitivity"].value == pytest.approx(
        model.predict(patients).subjects["above_threshold"].mean()
    )


def test_a_failed_rival_is_on_the_card():
    card = pdbench.train(RECIPE | {"models": ["logistic", {"knn": {"n_neighbors": 500}}]}, **QUIET).card
    assert (card.entry, list(card.validation.failed)) == ("minmax+logistic", ["minmax+knn(n_neighbors=500)"])
