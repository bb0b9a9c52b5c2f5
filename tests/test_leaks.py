"""No registered step or model, with any way of fitting, learns from a test subject."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pdbench
from pdbench.fitting import splits
from tests.cohorts import cohort, fingerprints, probabilities, with_covariates, with_recordings
from tests.registered import METHODS, is_network, needs_covariates, on_each_label, small

LEARNERS = [method for method in METHODS if method.name != "majority"]


def pipeline(method, after="logistic", **wanted):
    item = {method.name: small(method, **wanted)}
    if method.kind == "step":
        return {"steps": [item], "models": [after]}
    return {"steps": ["standard"], "models": [item]}


def by_protocol(audit_table, metric):
    """The figures of the recipe's entry, which comes before the baselines."""
    return audit_table[audit_table["entry"] == audit_table["entry"].iloc[0]].set_index("protocol")[metric]


def assert_sealed(recipe, tmp_path, label="binary", missing=0.0):
    data = with_covariates(cohort(subjects=48, recordings=3, label=label))
    data = replace(data, X=np.where(np.random.default_rng(0).random(data.X.shape) < missing, np.nan, data.X))
    fold, path = splits.stratified(data, 2, seed=0), tmp_path / "folds.csv"
    pd.DataFrame({"subject": data.subject_ids, "repeat": 0, "fold": fold}).to_csv(path, index=False)
    tested, watched = fold[data.subject_index] == 0, data.subject_index == np.flatnonzero(fold == 0)[0]

    def predicted(**changes):
        dataset = with_recordings(replace(data, **changes))
        recipe_of_data = {"dataset": dataset, "cv": {"file": str(path)}, **recipe}
        return probabilities(pdbench.run(recipe_of_data, jobs=1, verbose=False))

    before = predicted()
    relabelled = predicted(y=np.where(tested, data.y.max() + data.y.min() - data.y, data.y))
    others, covariates = tested & ~watched, data.covariates.copy()
    covariates.loc[others, "age"] += 100
    covariates.loc[others, "sex"] = "unknown"
    moved = predicted(X=np.where(others[:, None], data.X * 50 + 7, data.X), covariates=covariates)
    pd.testing.assert_frame_equal(relabelled[tested], before[tested], check_exact=True)
    pd.testing.assert_frame_equal(moved[watched], before[watched], check_exact=True)
    # The other fold trains on the changed subjects, so the check above could have failed.
    assert not relabelled[~tested].equals(before[~tested])


@pytest.mark.parametrize(("method", "label"), on_each_label(METHODS))
def test_a_test_fold_changes_nothing(method, label, tmp_path):
    assert_sealed(pipeline(method, patience=2), tmp_path, label)


@pytest.mark.parametrize(
    ("method", "label"),
    on_each_label(
        [method for method in METHODS if method.space],
        ["binary", "multiclass", "continuous-cases"],
        ["binary"],
    ),
)
def test_nor_with_search_on(method, label, tmp_path):
    assert_sealed(pipeline(method, patience=2) | {"tune": {"trials": 2}}, tmp_path, label)


@pytest.mark.parametrize(
    ("extra", "label"),
    [
        ({"threshold": "balanced", "calibrate": True}, "binary"),
        ({"threshold": "balanced", "calibrate": True}, "binary-cases"),
        ({"calibrate": True}, "multiclass"),
        ({"summarize": True}, "binary"),
        ({"summarize": True, "tune": 2}, "continuous-cases"),
        ({"steps": ["standard", "smote", "mrmr"]}, "binary"),
        ({"steps": ["standard", "smote", "mrmr"], "with_covariates": True}, "multiclass"),
        ({"steps": [{"residualize": {"reference": "all"}}], "summarize": True}, "binary"),
        ({"steps": ["residualize"], "with_covariates": True, "models": ["auto"]}, "continuous"),
    ],
    ids=lambda value: value if isinstance(value, str) else "+".join(value),
)
def test_nor_with_missing_values_or_any_way_of_fitting(extra, label, tmp_path):
    assert_sealed({"steps": ["standard"], "models": ["svm"]} | extra, tmp_path, label, missing=0.1)


def test_the_networks_that_the_flagship_uses_are_sealed_too(tmp_path):
    """The quick run's share of the networks, which are otherwise left to CI."""
    (method,) = [method for method in METHODS if method.name == "lstm_gru"]
    assert_sealed(pipeline(method, patience=2) | {"steps": ["minmax", "ros"]}, tmp_path)


@pytest.mark.parametrize(("method", "label"), on_each_label(LEARNERS))
def test_knowing_the_voice_scores_high_on_rows_and_at_chance_on_subjects(method, label):
    enough = {"epochs": 30, "learning_rate": 0.01, "units": 16, "layers": 1} if is_network(method) else {}
    # A network that reads a feature at a time gets few, each of which still tells the speaker.
    data = fingerprints(features=12 if method.parameters.get("layout") == "sequence" else 64, label=label)
    if method.name == "cnn_rnn":  # whose defaults are for real recordings, and would need far more epochs
        enough |= {"units": 64, "epochs": 80, "dropout": 0.0, "weight_decay": 0.0, "patience": None}
    if method.name == "rnn_sh":  # which forgets all but the last few steps
        enough |= {"layers": 2, "units": 64, "epochs": 60, "activation": "relu"}
    if needs_covariates(method):
        data = with_covariates(data)
    recipe = pipeline(method, after="knn", iterations=200, **enough)
    table = pdbench.audit(
        recipe | {"dataset": with_recordings(data), "paper": {"test_share": 0.25, "splits": 4}},
        jobs=1,
        verbose=False,
    ).table
    concordance = by_protocol(table, "auc" if "auc" in table else "concordance")
    # With 30 subjects in each class, chance has a standard deviation of about 0.1.
    assert abs(concordance["subjects"] - 0.5) < 0.25
    assert concordance["rows"] > (0.8 if label == "binary" else 0.66)


@pytest.mark.parametrize("model", ["knn", "random_forest", "svm", "auto"])
def test_fingerprints_explain_a_score_on_rows_and_not_on_subjects(model):
    recipe = {"dataset": fingerprints(label="continuous"), "steps": ["standard"], "models": [model]}
    table = pdbench.audit(recipe | {"paper": {"test_share": 0.25, "splits": 4}}, jobs=1, verbose=False).table
    r2 = by_protocol(table, "r2")
    assert r2["subjects"] < 0.05
    assert r2["rows"] > 0.7
