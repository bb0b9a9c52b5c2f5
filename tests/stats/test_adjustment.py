"""The concordance among comparable people, features that moved, and a small part of the simulation of studies."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.studies import confounds, labels
from pdbench import stats
from pdbench.stats.adjustment import Adjustment
from pdbench.stats.covariate_model import class_chances, terms
from pdbench.stats.shift import shifts
from pdbench.stats.sites import spread
from tests.stats.examples import predicted


def confounded(n=300, seed=0):
    rng = np.random.default_rng(seed)
    age, sex = rng.normal(60, 10, n), rng.choice(["F", "M"], n)
    label = (rng.random(n) < expit((age - 60) / 7 + (sex == "M") - 0.5)).astype(int)
    return stats.Cohort(np.arange(n), label, pd.DataFrame({"age": age, "sex": sex})), rng


@pytest.mark.parametrize("classes", [2, 3])
def test_the_propensity_is_scikit_learns(classes):
    cohort, rng = confounded()
    label = (cohort.label + (rng.random(300) < 0.3)) % classes
    model = terms(cohort)
    X = model.matrix[:, 1:] / np.sqrt(model.penalty[1:])
    expected = LogisticRegression(C=1 if classes == 2 else 0.5, tol=1e-10, max_iter=9999).fit(X, label)
    np.testing.assert_allclose(class_chances(model, label), expected.predict_proba(X), atol=1e-4)


def test_it_is_the_auc_under_overlap_weights_with_kishs_sizes():
    cohort, rng = confounded()
    probability = expit((cohort.covariates["age"].to_numpy() - 60) / 10 + rng.normal(size=300))
    comparison = stats.compare(cohort, {"model": predicted(cohort, probability)}, "external")
    found = comparison.table.iloc[0]
    weight = np.abs(cohort.label - class_chances(terms(cohort), cohort.label)[:, 1])
    assert found["adjusted_auc"] == pytest.approx(
        roc_auc_score(cohort.label, probability, sample_weight=weight)
    )
    kish = sum(weight[cohort.label == y].sum() ** 2 / (weight[cohort.label == y] ** 2).sum() for y in (0, 1))
    assert found["adjusted_subjects"] == pytest.approx(kish)
    assert found["beats_chance"]
    assert not found["adjusted_beats_chance"]
    assert comparison.verdict.startswith("Among people who are alike in age and sex")
    balance = comparison.adjustment.balance.set_index(["covariate", "level"])
    assert balance.loc[("age", ""), "before"] > 0.8
    assert balance["after"].abs().max() < 0.01


@pytest.mark.parametrize("column", [np.r_[40:70, 72:102].astype(float), np.repeat(["here", "there"], 30)])
def test_classes_that_do_not_overlap_cannot_answer(column):
    cohort = stats.Cohort(np.arange(60), np.repeat([0, 1], 30), pd.DataFrame({"fact": column}))
    comparison = stats.compare(cohort, {"model": predicted(cohort, 0.2 + 0.6 * cohort.label)}, "folds")
    assert comparison.table[["adjusted_auc", "adjusted_beats_chance"]].isna().all(axis=None)
    assert comparison.verdict.startswith(
        "This cohort cannot show whether a model tells patients from controls"
    )


def test_units_constants_and_letter_case_change_nothing():
    cohort, rng = confounded()
    other = cohort.covariates.assign(age=lambda table: table["age"] * 3e7 + 1e9, one=1.0, none=np.nan)
    other["sex"] = np.where(rng.random(300) < 0.5, other["sex"].str.lower(), other["sex"])
    changed = stats.Cohort(cohort.subject, cohort.label, other)
    np.testing.assert_allclose(
        Adjustment.of(changed).cohort.weight, Adjustment.of(cohort).cohort.weight, atol=1e-6
    )
    assert Adjustment.of(stats.Cohort(cohort.subject, cohort.label, other[["one", "none"]])) is None


@pytest.mark.parametrize(
    "setting",
    [
        *(confounds.Setting(confound, 120) for confound in confounds.CONFOUNDS),
        *(confounds.Setting("curved", 150, kind=kind) for kind in ("three classes", "score", "rating")),
    ],
    ids=lambda setting: f"{setting.confound}, {setting.kind}",
)
def test_a_voice_that_tells_only_the_covariates_is_no_finding(setting):
    figures = setting.figures(30, np.random.default_rng(0))
    assert figures["p_plain"] > 0.8
    assert figures["p_adjusted"] <= 0.07
    assert figures["adjusted"] == pytest.approx(0.5, abs=0.025)


def test_a_real_signal_is_found_more_often_than_by_matching():
    figures = confounds.Setting("linear", 120, signal=0.6).figures(80, np.random.default_rng(0))
    assert figures["p_adjusted"] > max(figures["p_matched"], 0.5)
    assert figures["held"] >= 0.9


@pytest.mark.parametrize(
    "setting",
    [
        labels.Setting("three classes", 40),
        labels.Setting("score", 42),
        labels.Setting("two classes", 14, 8, stable=0),
    ],
    ids=lambda setting: setting.kind,
)
def test_noise_is_seldom_a_finding_for_any_label(setting):
    figures = setting.figures(150, np.random.default_rng(0))
    assert max(figures.get(name, 0) for name in ("p_chance", "p_constant", "p_within", "p_tracks")) <= 0.08
    assert min(figures["held"], figures["others_held"]) >= 0.89


def test_only_features_that_moved_within_a_class_are_named():
    rng = np.random.default_rng(0)
    is_test = np.arange(200) >= 100
    label = (rng.random(200) < np.where(is_test, 0.9, 0.1)).astype(int)
    noise = rng.normal(size=(5, 200))
    values = {"same": noise[0], "disease": noise[1] + 5 * label, "moved": noise[2] + 2 * is_test}
    values |= {
        "apart": noise[3] + 9 * is_test,
        "units": noise[4] * np.where(is_test, 1000, 1),
        "flat": np.ones(200),
    }
    table = pd.DataFrame(values).mask(rng.random((200, 6)) < 0.05)
    found = shifts(table, is_test, label, (100, 100)).set_index("feature")["another_measurement"]
    assert found.to_dict() == {"apart": True, "units": True, "moved": False}


def test_the_spread_of_sites_by_hand():
    # Q = 8 on 2 degrees of freedom, and the weights are 400 each: (8 - 2) / (1200 - 400).
    assert spread(np.array([0.6, 0.7, 0.8]), np.full(3, 0.05)) == pytest.approx(np.sqrt(6 / 800))
    assert spread(np.array([0.69, 0.7, 0.71]), np.full(3, 0.05)) == 0


def adjusted(cohort, probability, **entries):
    comparison = stats.compare(cohort, {"model": predicted(cohort, probability), **entries}, "external")
    return comparison.table.set_index("entry")


@pytest.mark.parametrize(("count", "spell"), [(8, float), (100, str)])
def test_sites_are_adjusted_for_if_they_are_numbers_or_many(count, spell):
    rng = np.random.default_rng(0)
    site = rng.integers(0, count, 1000)
    share = rng.permutation(np.linspace(0.1, 0.9, count))[site]
    label = (rng.random(1000) < share).astype(int)
    found = adjusted(
        stats.Cohort(np.arange(1000), label, pd.DataFrame({"clinic": list(map(spell, site))})), share
    )
    assert found.loc["model", "auc"] > 0.7
    assert found.loc["model", "adjusted_auc"] == pytest.approx(0.5, abs=0.01)


def test_a_second_site_of_some_recordings_is_adjusted_for():
    rng, label = np.random.default_rng(0), np.arange(200) % 2
    visited = rng.random(200) < np.where(label, 0.8, 0.2)
    subject = np.repeat(np.arange(200), 5)
    at_clinic = visited[subject] & (np.arange(1000) % 5 < 2)
    cohort = stats.Cohort(subject, label).with_covariates(
        pd.DataFrame({"site": np.where(at_clinic, "clinic", "home")})
    )
    found = adjusted(cohort, 0.3 + 0.4 * at_clinic).loc["model"]
    assert (found["auc"] > 0.7, found["adjusted_auc"]) == (True, pytest.approx(0.5, abs=0.01))


def test_a_better_model_of_the_covariates_is_not_the_voice():
    rng = np.random.default_rng(0)
    age, sex = rng.normal(size=400), rng.choice([-1.0, 1.0], 400)
    chance = expit(1.5 * age * sex)
    cohort = stats.Cohort(
        np.arange(400), (rng.random(400) < chance).astype(int), pd.DataFrame({"age": age, "sex": sex})
    )
    entries = {
        "covariates": predicted(cohort, expit(age)),
        "both": predicted(cohort, chance, role="combined"),
    }
    found = adjusted(cohort, rng.random(400), **entries).loc["both"]
    assert found["added_low"] > 0.1
    assert not found["beats_covariates"]


def test_an_irrelevant_covariate_does_not_lower_a_ratings_concordance():
    rng = np.random.default_rng(0)
    rating = rng.integers(0, 4, 600).astype(float)
    cohort = stats.Cohort(
        np.arange(600), rating, pd.DataFrame({"sex": rng.choice(["F", "M"], 600)}), target="continuous"
    )
    found = adjusted(cohort, rating + 0.6 * rng.normal(size=600)).loc["model"]
    assert found["adjusted_concordance"] == pytest.approx(found["concordance"], abs=0.02)


@pytest.mark.parametrize("seed", range(10))
def test_three_small_classes_that_are_alike_can_answer(seed):
    rng = np.random.default_rng(seed)
    covariates = pd.DataFrame({"age": rng.normal(60, 9, 60), "sex": rng.choice(["F", "M"], 60)})
    assert Adjustment.of(
        stats.Cohort(np.arange(60), np.arange(60) % 3, covariates, target="multiclass")
    ).answers


def test_a_subject_in_two_classes_counts_once():
    cohort = stats.Cohort.of(np.repeat(np.arange(30), 2), np.arange(60) % 2, cases=np.arange(60) % 2)
    cohort = cohort.with_covariates(pd.DataFrame({"age": np.repeat(np.linspace(50, 80, 30), 2)}))
    assert Adjustment.of(cohort).subjects == pytest.approx(30)
