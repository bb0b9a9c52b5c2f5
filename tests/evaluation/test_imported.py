"""`folds` and `score`: the round trip of a model that is trained outside pdbench."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import pdbench
from pdbench import InputError
from pdbench.report.methods_paragraph import methods
from tests.cli.test_commands import pdbench as command
from tests.cohorts import cohort

DATA = cohort(30)
RECIPE = {"dataset": DATA, "cv": {"folds": 3, "repeats": 2}}
NAME = "mine (imported)"


@pytest.fixture(scope="module")
def outside():
    """Predictions for each recording, made with scikit-learn alone."""
    plan = pdbench.folds(RECIPE, rows=True)
    for _, test in plan.groupby(["repeat", "fold"]):
        training = np.setdiff1d(np.arange(len(DATA.y)), test["row"])
        model = LogisticRegression(tol=1e-10).fit(DATA.X[training], DATA.y[training])
        plan.loc[test.index, "probability"] = model.predict_proba(DATA.X[test["row"]])[:, 1]
    return plan


def score(predictions, recipe=RECIPE, **options):
    return pdbench.score(recipe, predictions, "mine", verbose=False, **options)


def test_the_folds_are_those_that_a_run_uses():
    used = pdbench.run(RECIPE | {"models": ["knn"]}, verbose=False).predictions
    columns = ["subject", "repeat", "fold"]
    assert set(map(tuple, pdbench.folds(RECIPE).to_numpy())) == set(map(tuple, used[columns].to_numpy()))


def test_imported_predictions_get_the_figures_of_the_same_model_inside(outside):
    table = score(outside, RECIPE | {"models": ["logistic"]}).table.set_index("entry")
    figures = ["auc", "auc_low", "auc_high", "balanced_accuracy", "p_chance"]
    np.testing.assert_allclose(
        table.loc[NAME, figures].astype(float), table.loc["logistic", figures].astype(float)
    )
    assert table["imported"].to_dict() == {NAME: True, "logistic": False, "majority": False}
    assert pd.isna(table["fit_seconds"][NAME])


def test_one_prediction_per_subject_in_any_order_gives_the_same_auc(outside):
    by_subject = outside.groupby(["repeat", "fold", "subject"], as_index=False)[
        ["probability", "label"]
    ].mean()
    folds = [fold for _, fold in by_subject.groupby(["repeat", "fold"])]
    aucs = [roc_auc_score(fold["label"], fold["probability"]) for fold in folds]
    pairs = [fold["label"].sum() * (1 - fold["label"]).sum() for fold in folds]
    board = score(by_subject[["probability", "subject", "repeat"]].sample(frac=1, random_state=0))
    assert board.table.set_index("entry")["auc"][NAME] == pytest.approx(np.average(aucs, weights=pairs))
    assert "No test folds were stated for mine (imported)" in methods(board.rankings[0])


def test_nothing_vouches_for_their_training(outside, tmp_path):
    score(outside, results=tmp_path / "runs")
    board = pdbench.leaderboard(tmp_path / "runs")
    text = methods(board.rankings[0])
    assert "cannot confirm that test subjects were kept out" in text
    assert "Every step and model was fitted on training subjects only" not in text
    assert "parameters were fixed" not in text
    assert "which pdbench did not see" in board.verdict
    assert "pdbench could not check" in board.report(tmp_path / "report.html").read_text()
    board.export(tmp_path / "paper")
    assert NAME in next(tmp_path.rglob("roc.svg")).read_text()
    assert not list(tmp_path.rglob("*.yaml"))


def test_importing_again_supersedes_and_counts_as_another_try(outside, tmp_path):
    score(outside, results=tmp_path)
    score(outside.assign(probability=outside["probability"] ** 2), results=tmp_path)
    board = pdbench.leaderboard(tmp_path, all=True)
    assert f"{NAME} [other predictions]" in set(board.table["entry"])
    assert len(board.rankings[0].others) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table[1:], "have no prediction"),
        (lambda table: table[table["subject"] != "s004"].drop(columns="row"), "s004"),
        (lambda table: pd.concat([table, table[:1]]), "twice"),
        (lambda table: table[table["repeat"] == 0], "set cv.repeats to 1"),
        (lambda table: table.assign(repeat=table["repeat"] + 1), "numbered as"),
        (lambda table: table.drop(columns="repeat"), "no column repeat"),
        (lambda table: table.assign(probability=table["probability"] * 100), "between 0 and 1"),
        (lambda table: table.assign(probability=table["probability"].mask(table.index == 5)), "not a number"),
        (lambda table: table.assign(fold=table["row"] % 3), "more than one fold"),
        (lambda table: table.assign(fold=table["row"] // 30), "not the recipe's"),
        (lambda table: table.assign(subject=table["subject"].to_numpy()[::-1]), "is of subject"),
        (lambda table: table.assign(label=table["row"] // 45), "labels are not those"),
        (lambda table: table.assign(label=1 - table["label"]), "reverse"),
        (lambda table: table.drop(columns="probability"), "needs the columns"),
    ],
)
def test_predictions_that_do_not_fit_are_refused_and_nothing_is_stored(outside, tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        score(change(outside), results=tmp_path / "runs")
    assert not list(tmp_path.rglob("*.*"))


def test_random_predictions_seldom_beat_chance():
    plan, rng = pdbench.folds(RECIPE), np.random.default_rng(0)
    boards = (score(plan.assign(probability=np.tile(rng.uniform(size=30), 2))) for _ in range(40))
    assert sum(board.table["beats_chance"].any() for board in boards) <= 4


def test_the_commands_make_the_round_trip(tmp_path):
    (tmp_path / "recipe.yaml").write_text("dataset: oxford\ncv: {repeats: 2}\n")
    plan = pd.read_csv(io.StringIO(command(tmp_path, "folds", "recipe.yaml").stdout))
    assert list(plan) == ["subject", "repeat", "fold"]
    plan.assign(Probability=0.25).to_csv(tmp_path / "net.csv", sep=";", decimal=",", index=False)
    assert "net (imported)" in command(tmp_path, "score", "recipe.yaml", "net.csv").stdout
    assert "net (imported)" in command(tmp_path, "predictions").stdout
    assert "repeats" in command(tmp_path, "score", "oxford", "net.csv", status=2).stderr
