"""The statistics on cross-validated models with a known truth, and the simulation's own parts."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import ExtraTreesClassifier

from benchmarks.simulation.__main__ import main
from benchmarks.simulation.cohorts import HEAVY, NARROW, VIEWS, WIDE
from benchmarks.simulation.equal import Equal
from benchmarks.simulation.forests import DEPTH, SPLITS, TREES, Forests
from benchmarks.simulation.linear import METHODS, fit, true_scores
from benchmarks.simulation.plans import LINEAR, PLANS, Plan
from benchmarks.simulation.study import Study
from pdbench.stats import METRICS, auc, scores
from pdbench.stats.designs import LOSO
from pdbench.stats.estimates import estimates


@pytest.mark.parametrize("repeats", [1, 5])
def test_32_subjects_without_signal(repeats):
    figures = Study(Plan("null", repeats=repeats), subjects=32, auc=0.5, seed=[1]).run(300)
    assert figures["true"] == 0.5
    assert min(figures[f"fits_{name}"] for name in METRICS) >= 0.9
    assert figures["width"] < 0.55
    assert max(figures["any_found"], figures["false_worse"], figures["false_beats"]) <= 0.07
    assert figures["bias_raw"] > 0.1
    assert abs(figures["bias_corrected"]) < 0.03


def test_a_real_signal_is_found():
    figures = Study(LINEAR, subjects=80, auc=0.8, seed=[1]).run(60)
    assert figures["true"] == pytest.approx(0.8, abs=0.03)
    assert figures["power_among"] > 0.7
    assert figures["power_worse"] > 0.45
    assert figures["planned_among"] == pytest.approx(figures["power_among"], abs=0.1)


@pytest.mark.parametrize("stumps", [False, True])
def test_equal_entries_are_seldom_told_apart(stumps):
    figures = Study(Plan("equal", Equal(20, stumps=stumps)), subjects=32, auc=0.8, seed=[1]).run(200)
    assert max(figures["false_worse"], figures["false_beats"]) <= 0.07
    assert figures["difference_held"] >= 0.9


def test_loso_has_none_of_the_bias_of_one_subject_a_fold():
    def bias(**settings):
        plan, rng = Plan("null", Equal(50), **settings), np.random.default_rng(0)
        return np.mean([plan.cross_validate(rng, 32, 0)[0].auc for _ in range(40)]) - 0.5

    assert abs(bias(folds=None)) < 0.01
    assert bias(design=LOSO) < -0.05


@pytest.mark.parametrize("signal", [0, 1])
def test_intervals_hold_within_a_subgroup(signal):
    rng, held = np.random.default_rng(1), []
    for _ in range(150):
        panel, truth = LINEAR.cross_validate(rng, 32, signal)
        true = truth["auc"]
        within = estimates(panel.among(rng.random(32) < 0.5))
        given = ~np.isnan(within["auc"])
        held.extend(((within["auc_low"] <= true) & (true <= within["auc_high"]))[given])
    assert np.mean(held) >= 0.9


@pytest.mark.parametrize("components", [1, 2, 6])
def test_the_simulated_models_are_scikit_learns_on_the_training_rows(components):
    rng, label = np.random.default_rng(0), LINEAR.labels(40)
    x, train, view = WIDE.draw(rng, label, 1), np.arange(40) % 5 > 0, WIDE.views[1]
    ours = fit(x, label, train[None] * 1.0, WIDE.views).weight[
        VIEWS * METHODS.index(f"pls{components}") + 1, 0
    ]
    theirs = PLSRegression(components, scale=False).fit(x[train][:, view], label[train]).coef_[0]
    np.testing.assert_allclose(ours[view] / np.linalg.norm(ours), theirs / np.linalg.norm(theirs), atol=1e-8)
    assert not ours[~view].any()


@pytest.mark.parametrize("name", ["pls6", "stump"])
def test_the_truth_is_what_many_new_subjects_give(name):
    rng, label, entry = np.random.default_rng(0), LINEAR.labels(32), VIEWS * METHODS.index(name)
    fits = fit(NARROW.draw(rng, label, 1), label, np.ones((1, 32)), NARROW.views)
    label = LINEAR.labels(100_000)
    odds = NARROW.draw(rng, label, 1) @ fits.weight[entry, 0] + fits.bias[entry, 0]
    truth = {metric: values[entry] for metric, values in true_scores(fits, NARROW, 0.75, 1).items()}
    assert truth == pytest.approx(scores(label, odds > 0 if "stump" in name else expit(odds)), abs=0.01)


def test_the_simulated_forest_scores_as_scikit_learns_does():
    rng, label, view, ours, theirs = np.random.default_rng(0), np.arange(480) % 2, HEAVY.views[0], [], []
    train = np.arange(480) < 80
    for seed in range(10):
        x = HEAVY.draw(rng, label, 1.5)
        probability, truth = Forests(HEAVY).predict(rng, x, label, train[None] * 1.0, 1.5)
        forest = ExtraTreesClassifier(
            TREES, max_depth=DEPTH, max_features=SPLITS, bootstrap=True, random_state=seed
        )
        forest.fit(x[train][:, view], label[train])
        ours.append([auc(label[~train], probability[0, 0, ~train]), truth["auc"][0]])
        theirs.append(auc(label[~train], forest.predict_proba(x[~train][:, view])[:, 1]))
    assert np.mean(ours, 0) == pytest.approx([np.mean(theirs)] * 2, abs=0.03)


def test_the_simulated_forest_never_reads_a_test_label():
    label, train = np.arange(40) % 2, np.arange(40) >= 8
    x = HEAVY.draw(np.random.default_rng(0), label, 1)
    first, flipped = (
        Forests(HEAVY).predict(np.random.default_rng(1), x, labels, train[None] * 1.0, 1)[0]
        for labels in (label, np.where(train, label, 1 - label))
    )
    np.testing.assert_array_equal(first, flipped)


@pytest.mark.slow
def test_the_command_prints_every_plan(capsys, tmp_path):
    status = main(["--cohorts", "2", "--csv", str(tmp_path / "figures.csv")])
    printed = capsys.readouterr().out
    assert all(f"| {plan.name} | 32 |" in printed for plan in PLANS)
    assert status == ("| no |" in printed)
    assert len((tmp_path / "figures.csv").read_text().splitlines()) == 1 + 3 * sum(
        len(p.sizes) for p in PLANS
    )
