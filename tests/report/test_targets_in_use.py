"""Real runs of every target: importing, explaining, the learning curve and the audit."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import pdbench
from pdbench import Dataset
from pdbench.errors import InputError
from pdbench.report.methods_paragraph import methods
from pdbench.targets import Binary, Continuous, Multiclass

TARGETS = {
    "continuous": Continuous(quantity="UPDRS"),
    "multiclass": Multiclass(("HC", "PD", "RBD")),
    "binary": Binary(),
}


def visits(target, signal=1.0):
    """30 subjects with four visits. Only `f0` follows the label, the rest tell the speaker, and so does age."""
    rng = np.random.default_rng(0)
    subject, visit = np.divmod(np.arange(120), 4)
    if target == "continuous":
        y = 30 + 10 * rng.normal(size=30)[subject] + visit / 2
    else:
        y = (subject + visit // 2) % len(TARGETS[target].nouns)
    X = rng.normal(size=(30, 4))[subject] + 0.05 * rng.normal(size=(120, 4))
    X[:, 0] += 4 * signal * (y - y.mean()) / y.std()
    return Dataset(
        target,
        X,
        y,
        np.array([f"s{number:02}" for number in subject], dtype=object),
        ("f0", "f1", "f2", "f3"),
        pd.DataFrame({"age": 50.0 + rng.permutation(30)[subject], "day": 30.0 * visit}),
        target=TARGETS[target],
        cases=visit.astype(str).astype(object),
        time="day",
    )


def recipe(target, **keys):
    return {"dataset": visits(target), "models": ["knn"], "cv": {"repeats": 1}} | keys


@pytest.mark.parametrize("target", TARGETS)
def test_stored_predictions_score_the_same_when_imported_on_the_printed_folds(tmp_path, target):
    board = pdbench.run(recipe(target), results=tmp_path, verbose=False)
    own = board.predictions.query("entry == 'knn'")[["row", *TARGETS[target].output_columns]]
    plan = pdbench.folds(recipe(target), rows=True)
    assert list(plan) == ["row", "subject", "case", "repeat", "fold", "label"]
    plan.merge(own).to_csv(tmp_path / "own.csv", index=False)
    table = pdbench.score(recipe(target), tmp_path / "own.csv", "own", results=tmp_path, verbose=False).table
    figures = table.set_index("entry")[["score", "within"]]
    assert figures.loc["own (imported)"].tolist() == pytest.approx(figures.loc["knn"].tolist())
    assert ("KNeighborsRegressor for knn" in methods(board.rankings[0])) == (target == "continuous")


@pytest.mark.parametrize(
    ("target", "change"),
    [
        ("continuous", lambda label: 100 - label),
        ("multiclass", lambda label: label.replace({"HC": "PD", "PD": "HC"})),
    ],
)
def test_imported_labels_must_be_the_datas(target, change):
    columns = TARGETS[target].output_columns
    plan = pdbench.folds(recipe(target), rows=True).assign(**dict.fromkeys(columns, 1 / len(columns)))
    with pytest.raises(InputError, match="its labels are not those"):
        pdbench.score(recipe(target), plan.assign(label=change(plan["label"])), "own", verbose=False)


@pytest.mark.parametrize(("target", "column"), [("continuous", "concordance"), ("multiclass", "auc")])
def test_explain_and_curve_use_the_targets_measure(tmp_path, target, column):
    name = TARGETS[target].concordance_name
    explained = pdbench.explain(recipe(target), results=tmp_path, verbose=False)
    assert explained.table.at[0, "feature"] == "f0"
    assert f"| Fall in {name} |" in explained.format("markdown")
    curve = pdbench.curve(recipe(target), results=tmp_path, verbose=False)
    assert curve.table[column].iloc[-1] == pytest.approx(curve.ranking.scores.at["knn", "score"])
    assert f"the {name} of knn" in curve.verdict


def test_an_audit_of_a_score_shows_that_age_can_stand_in_for_the_voice():
    data = visits("continuous", signal=0)
    claim = {"model": "decision_tree", "scores": {"mae": 7.5}, "same_model": False}
    audit = pdbench.audit(
        {"dataset": data, "models": ["decision_tree"], "paper": {"claims": [claim]}}, verbose=False
    )
    mae = audit.table.set_index(["entry", "protocol"])["mae"]
    constant = metrics.mean_absolute_error(data.y, np.full(120, data.y.mean()))
    assert mae["majority", "rows"] == pytest.approx(constant, rel=0.1)
    assert (
        mae["no voice: decision_tree", "rows"]
        < constant / 2
        < constant
        < mae["no voice: decision_tree", "subjects"]
    )
    assert audit.verdict.startswith("The paper claims 7.5 MAE for a model of its own.")
    assert "sees only age and day" in audit.verdict
    assert audit.verdict.endswith("holds only for the people that it was trained on.")
    assert "esampled" not in repr(audit) + audit.format("csv")
    assert audit.plot().axes[0].get_ylim()[1] > mae.max()


@pytest.mark.parametrize("target", ["multiclass", "binary"])
def test_an_audit_of_classes_with_cases_resamples_first_only_with_a_sampler(target):
    plain = pdbench.audit(recipe(target, paper={"splits": 2}), verbose=False)
    assert not plain.failed
    assert "Resampled first" not in repr(plain)
    assert "needs no voice" not in plain.verdict
    uneven = visits(target, signal=0).take(np.flatnonzero((visits(target).y > 0) | (np.arange(120) % 2 == 0)))
    sampled = pdbench.audit(recipe(target, dataset=uneven, steps=["ros"], paper={"splits": 2}), verbose=False)
    assert not sampled.failed
    assert "| Resampled first (leaky) |" in sampled.format("markdown")


@pytest.mark.parametrize(
    ("paper", "words"),
    [
        (
            {"metric": "accuracy"},
            "continuous target, which has no accuracy. Its metrics are concordance, mae",
        ),
        ({"claims": [{"model": "knn", "scores": {"auc": 0.9}}]}, "has no auc"),
        ({"claims": [{"model": "knn", "scores": {"mae": -1}}]}, "mae cannot be -1"),
        ({"claims": [{"model": "knn", "scores": {"r2": 95}}]}, "Give 95% as 0.95"),
    ],
)
def test_a_papers_metrics_must_suit_the_target(paper, words):
    with pytest.raises(InputError, match=words):
        pdbench.audit(recipe("continuous", paper=paper), verbose=False)
