"""Sites as folds, each site's scores, the matrix of sites, and what is said of covariates and shifts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import pdbench
from pdbench import InputError
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.fitting.training_fold import TrainingFold

SHARES = {"north": 0.15, "east": 0.4, "south": 0.6, "west": 0.85, "ward": 1.0}


def study(signal=0.0, shares=SHARES, each=40, seed=0):
    """Each site has its own share of patients, and a microphone that follows that share."""
    rng = np.random.default_rng(seed)
    site = np.repeat(list(shares), each)
    share = np.repeat(list(shares.values()), each)
    label = (np.tile(np.arange(each), len(shares)) < share * each).astype(int)
    X = (
        rng.normal(size=(len(site), 5))
        + np.outer(share, [2, 2, 0, 0, 0])
        + np.outer(label, [0, 0, signal, signal, 0])
    )
    table = pd.DataFrame(X, columns=list("abcde")).assign(clinic=site, pd=label)
    table["id"] = [f"p{number}" for number in rng.permutation(len(site))]
    return pdbench.load(table, label="pd", subject="id", site="clinic")


def run(data, **recipe):
    return pdbench.run({"dataset": data, "models": ["logistic"], **recipe}, verbose=False)


def test_no_site_is_on_both_sides_of_an_outer_or_an_inner_split():
    data = study()
    folds = FoldPlan.site_folds(data, None, 0).folds()
    assert len(folds) == len(SHARES)
    for fold in folds:
        training, test = fold.arrange(data)
        assert set(training.covariates["clinic"]) | set(test.covariates["clinic"]) == set(SHARES)
        assert test.covariates["clinic"].nunique() == 1
        assert not set(training.covariates["clinic"]) & set(test.covariates["clinic"])
        masks = TrainingFold(training, 0, fold.by_site).inner_masks
        assert (np.sum(masks, axis=0) == 1).all()
        for mask in masks:
            assert not set(training.covariates["clinic"][mask]) & set(training.covariates["clinic"][~mask])
            assert len(set(training.y[mask])) == 2


def test_a_sites_predictions_do_not_depend_on_its_own_labels():
    data = study(1.0)
    there = (data.covariates["clinic"] == "east").to_numpy()
    recipe = {"steps": ["residualize"], "models": ["auto"], "cv": "site"}
    first, second = (
        run(one, **recipe).predictions.query("entry == 'residualize+auto'")["probability"].to_numpy()
        for one in (data, replace(data, y=np.where(there, 1 - data.y, data.y)))
    )
    assert np.array_equal(first[there], second[there])
    assert not np.allclose(first[~there], second[~there])


def test_a_microphone_scores_in_subject_folds_but_not_adjusted_or_by_site():
    plain = run(study())
    row = plain.table.set_index("entry").loc["logistic"]
    assert row["beats_chance"]
    assert not row["adjusted_beats_chance"]
    assert plain.verdict.startswith("Among people who are alike in clinic")
    assert "does not speak for new sites" in plain.verdict
    by_site = run(study(), cv="site")
    assert not by_site.table.set_index("entry").loc["logistic", "beats_chance"]
    assert "the site ward has only one label" in by_site.verdict
    assert "Scores by site" in repr(by_site)


def test_a_real_signal_is_found_and_reaches_the_export(tmp_path):
    pipelines = [{"models": ["logistic"], "with_covariates": True}]
    board = run(study(1.2), cv="site", pipelines=pipelines)
    table = board.table.set_index("entry")
    assert table.loc["logistic", "adjusted_beats_chance"]
    assert table.loc["covariates+logistic", "added"] == pytest.approx(
        table.loc["covariates+logistic", "auc"] - table.loc["covariates", "auc"]
    )
    assert "The voice adds to the covariates" in board.verdict
    (folder,) = (path for path in board.export(tmp_path / "paper").iterdir() if path.is_dir())
    sites = pd.read_csv(folder / "sites.csv").query("entry == 'logistic'").set_index("site")
    scored = board.predictions.query("entry == 'logistic'")
    east = scored[(study().covariates["clinic"] == "east").to_numpy()]
    assert sites.loc["east", "score"] == pytest.approx(roc_auc_score(east["label"], east["probability"]))
    assert sites.loc["ward", "metric"] == "sensitivity"
    assert pd.read_csv(folder / "balance.csv")["after"].abs().max() < 0.05
    methods = (folder / "methods.txt").read_text(encoding="utf-8")
    assert "each of 5 sites was left out in turn" in methods
    assert "overlap weights" in methods
    assert "DerSimonian" in (tmp_path / "paper" / "references.bib").read_text(encoding="utf-8")


def test_the_matrix_is_scikit_learns_and_is_stored(tmp_path):
    data = study(1.0)
    result = pdbench.sites({"dataset": data, "models": ["logistic"]}, results=tmp_path, verbose=False)
    cells = result.table.set_index(["trained", "tested"])
    east, west = ((data.covariates["clinic"] == name).to_numpy() for name in ("east", "west"))
    model = LogisticRegression(max_iter=1000).fit(data.X[east], data.y[east])
    expected = roc_auc_score(data.y[west], model.predict_proba(data.X[west])[:, 1])
    assert cells.loc[("east", "west"), "score"] == pytest.approx(expected)
    assert cells.loc[("east", "ward"), "metric"] == "sensitivity"
    assert len(cells) == 4 * 5
    assert "Not trained on ward" in repr(result)
    assert pdbench.leaderboard(tmp_path).plot("site_matrix").axes[0].get_ylabel() == "Trained on"


@pytest.mark.parametrize(
    ("shares", "cv", "cause"),
    [
        ({"a": 0.5, "b": 0.5}, {"folds": "site", "repeats": 3}, "Leave cv.repeats out"),
        ({"a": 0.5, "b": 1.0}, "site", "without the site a"),
        ({"a": 0.0, "b": 1.0, "c": 0.0, "d": 1.0}, "site", "the site gives the label away"),
    ],
)
def test_site_folds_that_cannot_work_are_refused(shares, cv, cause):
    with pytest.raises(InputError, match=cause):
        run(study(shares=shares), cv=cv)


def test_without_sites_the_setting_is_named():
    for call in (lambda: run("oxford", cv="site"), lambda: pdbench.sites("classical", verbose=False)):
        with pytest.raises(InputError, match="`site`"):
            call()


def test_an_external_test_names_a_feature_in_other_units(tmp_path):
    training, test = study(1.0), study(1.0, seed=1)
    test = replace(test, name="other", subjects=test.subjects + "x")
    assert "other values" not in run(training, test=test).verdict
    moved = replace(test, X=test.X * [1, 1, 1, 1, 100])
    pdbench.run({"dataset": training, "test": moved, "models": ["logistic"]}, results=tmp_path, verbose=False)
    verdict = pdbench.leaderboard(tmp_path).verdict
    assert "in 1 of the 5 features: e (median" in verdict
    assert "cannot be the same measurement" in verdict


def test_a_trained_model_says_that_only_the_site_made_it_score(tmp_path):
    recipe = {"dataset": study(), "models": ["logistic"]}
    validation = pdbench.train(recipe, verbose=False).card.validation
    assert validation.beats_chance
    assert any(line.startswith("Among people who are alike") for line in validation.cautions(study().target))
    model = pdbench.train(recipe | {"cv": "site"}, verbose=False)
    assert pdbench.load_model(model.save(tmp_path / "model.pdbench")).card.validation.design == "sites"


def test_a_covariate_that_is_dropped_leaves_the_leaderboard(tmp_path):
    data = study(1.5, {"one": 0.5}, each=80)
    table = pd.DataFrame(data.X, columns=data.features).assign(id=data.subjects, pd=data.y, medicine=data.y)
    table.assign(age=np.arange(80) * 37 % 41 + 40.5).to_csv(file := tmp_path / "people.csv", index=False)
    for settings in ({"covariates": ["age", "medicine"]}, {"covariates": "age", "drop": "medicine"}):
        dataset = {"path": file, "label": "pd", "subject": "id", **settings}
        ran = pdbench.run(
            {"dataset": dataset, "models": ["logistic"]}, results=tmp_path / "runs", verbose=False
        )
    stored = pdbench.leaderboard(tmp_path / "runs").table
    assert stored["adjusted_auc"].notna().all()
    pd.testing.assert_frame_equal(stored[["entry", "adjusted_auc"]], ran.table[["entry", "adjusted_auc"]])
