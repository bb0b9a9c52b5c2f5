"""Every kind of label, against scikit-learn, SciPy and pairs that are listed one by one."""

import itertools

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import somersd, spearmanr
from sklearn import metrics

from pdbench import InputError, stats
from pdbench.stats.concordance import placements
from pdbench.stats.scoring import scoring_of
from pdbench.targets import Binary, Continuous, Multiclass


def entry(prediction, fold=0, **more):
    shape = (1, len(prediction))
    return stats.Predictions(
        (0,), prediction[None], np.broadcast_to(fold, shape), np.full(shape, 0.5), **more
    )


def row(cohort, prediction, design="external", fold=0):
    return stats.compare(cohort, {"model": entry(prediction, fold)}, design).table.iloc[0]


def listed_pairs(label, score, allowed):
    pairs = [
        (i, j)
        for i, j in itertools.permutations(range(len(label)), 2)
        if label[i] > label[j] and allowed(i, j)
    ]
    return np.mean([(np.sign(score[i] - score[j]) + 1) / 2 for i, j in pairs])


@pytest.mark.parametrize("seed", range(20))
def test_sorting_counts_the_pairs_that_listing_does(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 25)
    label, weight = rng.integers(0, rng.integers(1, 12), n), rng.random(n)
    score, fold = rng.integers(0, 6, (2, n)).astype(float), rng.integers(0, 3, (2, n))
    right, pairs = placements(label, score, fold, weight)
    for r in range(2):
        counts = np.outer(weight, weight) * (fold[r, :, None] == fold[r]) * (label[:, None] != label)
        agree = (np.sign(label[:, None] - label) * np.sign(score[r, :, None] - score[r]) + 1) / 2
        np.testing.assert_allclose([right[r], pairs[r]], [(counts * agree).sum(1), counts.sum(1)], atol=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_a_score_has_the_metrics_of_scikit_learn_and_scipy(seed):
    rng = np.random.default_rng(seed)
    label = rng.integers(0, 12, 60) * 10.0 ** (seed - 2)
    prediction = label + rng.integers(-5, 5, 60) * 2.0 ** (3 * seed - 6)
    found = row(stats.Cohort(np.arange(60), label, target="continuous"), prediction)
    expected = {
        "concordance": (1 + somersd(label, prediction.round(9)).statistic) / 2,
        "mae": metrics.mean_absolute_error(label, prediction),
        "rmse": metrics.root_mean_squared_error(label, prediction),
        "r2": metrics.r2_score(label, prediction),
        "spearman": spearmanr(label, prediction.round(9)).statistic,
    }
    for name, value in expected.items():
        assert found[name] == pytest.approx(value)
        assert found[f"{name}_low"] < value < found[f"{name}_high"]
    assert (found["metric"], found["score"]) == ("concordance", found["concordance"])
    assert np.isnan(found["auc"])


@pytest.mark.parametrize("classes", [3, 5])
def test_several_classes_have_the_metrics_of_scikit_learn(classes):
    rng = np.random.default_rng(classes)
    label = rng.choice(classes, 90, p=softmax(np.arange(classes) / 3))
    probability = softmax(np.eye(classes)[label] + rng.normal(size=(90, classes)), axis=1)
    found, called = (
        row(stats.Cohort(np.arange(90), label, target="multiclass"), probability),
        probability.argmax(1),
    )
    expected = {
        "auc": metrics.roc_auc_score(label, probability, multi_class="ovo"),
        "accuracy": metrics.accuracy_score(label, called),
        "balanced_accuracy": metrics.balanced_accuracy_score(label, called),
        "macro_f1": metrics.f1_score(label, called, average="macro"),
        "mcc": metrics.matthews_corrcoef(label, called),
        "kappa": metrics.cohen_kappa_score(label, called),
        "brier": metrics.brier_score_loss(label, probability),
    }
    for name, value in expected.items():
        assert (found[name], found[f"recording_{name}"]) == pytest.approx((value, value))
        assert found[f"{name}_low"] < value < found[f"{name}_high"]


def visits(rng, subjects=20, each=6):
    subject = np.repeat(np.arange(subjects), each)
    usual, change = rng.normal(size=subjects)[subject], rng.normal(size=len(subject))
    return (
        Continuous().cohort(subject, usual + 0.02 * change, np.tile(np.arange(each), subjects)),
        usual,
        change,
    )


def test_the_two_questions_use_different_pairs():
    cohort, _, _ = visits(rng := np.random.default_rng(0), 8, 4)
    score, subject = rng.integers(0, 9, 32).astype(float), cohort.subject
    found = row(cohort, score, "folds", subject % 2)
    others = listed_pairs(
        cohort.label, score, lambda i, j: subject[i] != subject[j] and (subject[i] - subject[j]) % 2 == 0
    )
    own = [
        listed_pairs(cohort.label[subject == one], score[subject == one], lambda i, j: True)
        for one in range(8)
    ]
    assert (found["concordance"], found["within"]) == pytest.approx((others, np.mean(own)))


def test_a_model_can_answer_either_question_without_the_other():
    cohort, usual, change = visits(np.random.default_rng(1))
    table = stats.compare(cohort, {"people": entry(usual), "change": entry(change)}, "external").table
    marks = table.set_index("entry")[["beats_chance", "tracks"]]
    assert marks.loc["people"].tolist() == [True, False]
    assert marks.loc["change"].tolist() == [False, True]


def test_following_the_time_is_not_tracking():
    rng = np.random.default_rng(2)
    cohort, _, time = visits(rng)
    entries = {"drift": entry(time + 0.1 * rng.normal(size=len(time))), stats.TIME: entry(time)}
    comparison = stats.compare(cohort, entries, "external")
    found = comparison.table.set_index("entry").loc["drift"]
    assert found["within_beats_chance"]
    assert not found["tracks"]
    assert "none is shown to beat time alone" in comparison.verdict


def test_copies_of_a_case_do_not_narrow_an_interval():
    rng = np.random.default_rng(3)
    label = rng.normal(size=30)
    prediction, subject = label + rng.normal(size=30), np.repeat(np.arange(30), 50)
    once = row(Continuous().cohort(np.arange(30), label), prediction)
    copied = row(Continuous().cohort(subject, label[subject], np.arange(1500)), prediction[subject])
    for name in ("concordance", "mae", "r2"):
        assert copied[name] == pytest.approx(once[name])
        assert copied[f"{name}_high"] - copied[f"{name}_low"] > 0.85 * (
            once[f"{name}_high"] - once[f"{name}_low"]
        )


def test_the_median_of_a_skewed_score_does_not_beat_a_constant():
    label = np.random.default_rng(4).lognormal(size=2000)
    entries = {
        "median": entry(np.full(2000, np.median(label))),
        "majority": entry(np.full(2000, label.mean())),
    }
    comparison = stats.compare(Continuous().cohort(np.arange(2000), label), entries, "external")
    table = comparison.table.set_index("entry")
    assert table.loc["median", "mae"] < table.loc["majority", "mae"]
    assert not table.loc["median", "beats_constant"]
    assert "No model's error is shown to be lower than a constant's" in comparison.verdict


@pytest.mark.parametrize("target", [Binary(), Multiclass(("a", "b", "c")), Continuous()])
def test_a_constant_for_each_fold_scores_one_half(target):
    rng = np.random.default_rng(5)
    subject = rng.permutation(np.repeat(np.arange(30), 3))
    cohort = target.cohort(subject, rng.integers(0, len(target.nouns) or 40, 90), np.arange(90))
    fold = cohort.case_subject % 4
    levels = softmax(rng.normal(size=(4, 3)), axis=1)[fold]
    prediction = levels if len(target.output_columns) > 1 else levels[:, 0]
    assert target.concordance(cohort, prediction, fold) == pytest.approx(0.5, abs=1e-12)
    assert np.nanmax(np.abs(scoring_of(cohort).own_concordance(cohort, prediction[None]) - 0.5)) == 0


def test_a_label_that_changes_within_a_person_names_case():
    with pytest.raises(InputError, match="keep the ids and set `case`"):
        stats.Cohort.of(["a", "a", "b"], [0, 1, 1])
    with pytest.raises(InputError, match="set `target`"):
        row(stats.Cohort(np.arange(3), np.arange(3)), np.full(3, 0.5))
