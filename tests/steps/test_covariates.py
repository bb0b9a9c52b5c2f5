"""`residualize`, `with_covariates` and the covariates baseline."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score

import pdbench
from pdbench import Dataset, InputError
from pdbench.deploy import archive
from pdbench.deploy.conversion import convert
from pdbench.deploy.stored import StoredPipeline
from pdbench.evaluation.entry_recipe import entry_recipe, why_not_runnable
from pdbench.fitting.fit import fit
from pdbench.fitting.training_fold import TrainingFold
from pdbench.recipe.study import study
from pdbench.steps.residualize import Residualize
from tests.cohorts import LABELS, cohort, with_covariates

DATA = with_covariates(cohort(40))


def people(y, covariates, X=None):
    X = np.zeros((len(y), 1)) if X is None else X
    ids, names = np.arange(len(y)).astype(str), tuple(map(str, range(X.shape[1])))
    return Dataset("people", X, y.astype(int), ids, names, pd.DataFrame(covariates))


def older_patients(subjects, features, by_age, by_disease=0.0, seed=0):
    rng, y = np.random.default_rng(seed), np.arange(subjects) % 2
    age = rng.normal(55 + 12 * y, 8)
    X = rng.normal(size=(subjects, features)) + (by_age * (age - 60) + by_disease * y)[:, None]
    return people(y, {"age": age}, X)


def fitted(data, place=0, **recipe):
    entry = study({"dataset": data, "models": ["logistic"], **recipe}).entries[place]
    return fit(entry, [TrainingFold(data, 0)])[0]


def unseen_auc(data, place=0, training=200, **recipe):
    first = np.arange(len(data.y)) < training
    return roc_auc_score(
        data.y[~first], fitted(data.take(first), place, **recipe).prediction(data.take(~first))
    )


@pytest.mark.parametrize("reference", ["controls", "all"])
def test_clear_effects_are_those_of_least_squares(reference):
    rng, y = np.random.default_rng(0), np.arange(28) % 2
    covariates = pd.DataFrame({"age": rng.normal(60, 9, 28), "sex": rng.choice(["F", "M"], 28)})
    plain = np.column_stack([covariates["age"], covariates["sex"] == "M"])
    X = plain @ [[1, -2], [30, 20]] + rng.normal(size=(28, 2)) + 5 * y[:, None]
    rows = y == 0 if reference == "controls" else y >= 0
    expected = X - LinearRegression().fit(plain[rows], X[rows]).predict(plain)
    residual = Residualize(reference=reference).fit_transform(X, y, covariates)
    np.testing.assert_allclose(residual - residual.mean(0), expected - expected.mean(0), atol=1e-8)


def test_it_removes_age_and_keeps_the_disease():
    by_age = older_patients(2000, 5, by_age=0.1)
    assert unseen_auc(by_age) > 0.8
    assert abs(unseen_auc(by_age, steps=["residualize"]) - 0.5) < 0.1
    both = older_patients(2000, 5, by_age=0.1, by_disease=1)
    # Five features, each one standard deviation higher, allow an AUC of Φ(√5 / √2) = 0.94.
    assert unseen_auc(both, steps=["residualize"]) > 0.92
    assert unseen_auc(both, steps=[{"residualize": {"reference": "all"}}]) < 0.85


def test_it_does_not_write_the_age_into_pure_noise():
    data = older_patients(1000, 600, by_age=0)
    assert abs(unseen_auc(data, training=60, steps=["residualize"]) - 0.5) < 0.06
    # Plain least squares on the controls does, so this cohort can show the fault.
    controls, age = (data.y == 0) & (np.arange(1000) < 60), data.covariates.to_numpy()
    plain = data.X - LinearRegression().fit(age[controls], data.X[controls]).predict(age)
    assert unseen_auc(replace(data, X=plain), training=60) > 0.75


@pytest.mark.parametrize("y", [np.arange(300) % 3, np.arange(300) % 3 * 1.0], ids=["classes", "score"])
def test_without_controls_the_label_s_effect_stays(y):
    rng = np.random.default_rng(0)
    age = rng.normal(60 + 8 * y, 5)
    X = (2 * y + 0.5 * age + 0.1 * rng.normal(size=300))[:, None]
    residual = Residualize().fit_transform(X, y, pd.DataFrame({"age": age}))[:, 0]
    assert np.std(residual - 2 * y) < 0.11


def test_curves_missing_values_and_unseen_levels():
    rng = np.random.default_rng(0)
    age, site = rng.uniform(40, 80, 400), rng.choice(["a", "B", None], 400)
    missing = np.arange(400) % 9 == 0
    X = (np.where(missing, 9, ((age - 60) / 10) ** 2) + 3 * (site == "B") - 2 * pd.isna(site))[:, None]
    covariates = pd.DataFrame({"age": np.where(missing, np.nan, age), "site": site})
    step = Residualize(reference="all").fit(X, np.arange(400) % 2, covariates)
    assert step.transform(X, covariates).std() < 0.1
    new = pd.DataFrame({"age": 60.0, "site": ["a", " b", None, "elsewhere"]})
    by_site = step.transform(np.zeros((4, 1)), new)[:, 0]
    shares = [np.mean(site == "a"), np.mean(site == "B"), np.mean(pd.isna(site))]
    np.testing.assert_allclose(by_site[1:3] - by_site[0], [-3, 2], atol=0.03)
    assert by_site[3] == pytest.approx(by_site[:3] @ shares)
    with pytest.raises(InputError, match="'age' must be a finite number, not 'old'"):
        step.transform(np.zeros((4, 1)), new.assign(age="old"))


def test_more_recordings_give_a_subject_no_more_weight():
    data = older_patients(20, 3, by_age=0.1)
    rows = np.append(np.arange(20), [0] * 30)
    once, again = (fitted(own, steps=["residualize"]).steps[0] for own in (data, data.take(rows)))
    first, second = (step.transform(data.X, data.covariates) for step in (once, again))
    np.testing.assert_allclose(first - first.mean(0), second - second.mean(0), atol=1e-9)


def test_too_few_controls_are_named():
    with pytest.raises(ValueError, match="has 3 subjects to learn"):
        fitted(older_patients(6, 2, by_age=0.1), steps=["residualize"])


def test_the_baseline_sees_a_curve_and_a_missing_value():
    rng = np.random.default_rng(0)
    age, y = rng.uniform(40, 80, 600), rng.random(600) < 0.5
    assert unseen_auc(people(np.abs(age - 60) < 10, {"age": age}), place=2) > 0.97
    assert unseen_auc(people(y, {"age": np.where(y, age, np.nan)}), place=2) > 0.99


def test_a_combined_entry_has_both_and_is_no_voice_model():
    data = older_patients(300, 1, by_age=0, by_disease=1.5)
    pipelines = [{"models": ["logistic"], "with_covariates": True}]
    recipe = {"dataset": data, "models": ["logistic"], "pipelines": pipelines, "cv": {"repeats": 1}}
    table = pdbench.run(recipe, jobs=1, verbose=False).table.set_index("entry")
    assert table.at["covariates+logistic", "role"] == "combined"
    assert table.at["covariates+logistic", "auc"] > table.loc[["covariates", "logistic"], "auc"].max() + 0.03


def test_the_covariates_join_after_selection_and_before_a_sampler():
    recipe = {"steps": [{"pca": {"n_components": 1}}, "smote"], "models": ["knn", "majority"]}
    ready = study({"dataset": DATA, "with_covariates": True, **recipe})
    entry = ready.entries[0]
    assert [step.name for step in entry.steps] == ["pca", "covariates", "smote"]
    again = study(entry_recipe(entry, ready) | {"dataset": DATA}).entries[0]
    assert (again.name, again.digest) == ("covariates+pca(n_components=1)+smote+knn", entry.digest)
    assert "built in Python" in why_not_runnable(entry, ready)


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize(
    ("recipe", "needed"),
    [
        ({"steps": [{"residualize": {"covariates": "age", "reference": "all"}}]}, {"age": None}),
        ({"with_covariates": True, "summarize": True}, {"age": None, "sex": ("F", "M")}),
        ({"steps": ["residualize"], "models": ["auto"]}, {"age": None, "sex": ("F", "M")}),
    ],
    ids=["residualize", "combined", "auto"],
)
def test_a_stored_pipeline_names_its_covariates_and_predicts_alike(recipe, needed, label, tmp_path):
    data, new = (with_covariates(cohort(40, label=label, seed=seed), seed) for seed in (0, 1))
    pipeline = fitted(data, **recipe)
    (tmp_path / "bundle").write_bytes(archive.pack(convert(pipeline, [data], {}).model_dump()))
    stored = StoredPipeline.model_validate(archive.unpack(tmp_path / "bundle")).pipeline
    assert pipeline.covariates == stored.covariates == needed
    np.testing.assert_allclose(stored.prediction(new), pipeline.prediction(new), rtol=1e-5, atol=1e-5)
    with pytest.raises(InputError, match="needs the covariate 'age'"):
        stored.prediction(replace(new, covariates=pd.DataFrame()))


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (
            {"dataset": cohort(), "steps": ["residualize"]},
            "residualize needs covariates, and cohort has none",
        ),
        ({"dataset": cohort(), "with_covariates": True}, "with_covariates needs covariates"),
        ({"steps": ["smote", "residualize"]}, "Put residualize before it"),
        ({"steps": [{"residualize": {"covariates": ["agee"]}}]}, "covariate 'agee'.*age"),
    ],
)
def test_what_cannot_get_its_covariates_is_refused(recipe, message):
    with pytest.raises(InputError, match=message):
        study({"dataset": DATA, "models": ["knn"], **recipe})
