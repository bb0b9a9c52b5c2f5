"""The table, the winner and the verdict."""

import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from pdbench.errors import InputError
from pdbench.stats import COLUMNS, COVARIATES, MAJORITY, compare
from tests.stats.examples import cohort_of, noisy, predicted

pytestmark = pytest.mark.filterwarnings("error")


def test_the_table_agrees_with_scikit_learn():
    cohort = cohort_of(12, 20, recordings=5)
    entry, expected = noisy(cohort, 1, 0, range(3), threshold=0.4), []
    for probability, fold in zip(entry.probability, entry.fold, strict=True):
        rows = pd.DataFrame({"y": cohort.label[cohort.subject], "p": probability, "fold": fold})
        subjects = rows.groupby(cohort.subject).mean()
        expected.append(
            {
                "auc": np.mean([metrics.roc_auc_score(f.y, f.p) for _, f in subjects.groupby("fold")]),
                "auc_pooled": metrics.roc_auc_score(subjects.y, subjects.p),
                "mcc": metrics.matthews_corrcoef(subjects.y, subjects.p > 0.4),
                "rmse": metrics.root_mean_squared_error(subjects.y, subjects.p),
                "recording_accuracy": metrics.accuracy_score(rows.y, rows.p > 0.4),
                "recording_brier": metrics.brier_score_loss(rows.y, rows.p),
            }
        )
    means = pd.DataFrame(expected).mean()
    row = compare(cohort, {"m": entry}, "folds").table.iloc[0]
    assert row[means.index].to_dict() == pytest.approx(means.to_dict())


@pytest.mark.parametrize("constant", [0.1, 1 / 3, 0.5, 0.7, 23 / 31])
def test_a_constant_at_its_threshold_scores_one_half_and_calls_nobody(constant):
    cohort = cohort_of(8, 24, recordings=7)
    row = compare(cohort, {"m": predicted(cohort, constant, threshold=constant)}, "folds").table.iloc[0]
    assert (row.auc, row.recording_auc, row.sensitivity, row.specificity) == (0.5, 0.5, 0, 1)


def test_the_order_of_entries_changes_nothing_and_a_tie_goes_to_the_baseline():
    cohort = cohort_of(20, 30, recordings=3)
    entries = {name: noisy(cohort, 2, 0) for name in ("b", "a")} | {"c": noisy(cohort, 1, 1, range(2))}
    entries |= {name: predicted(cohort, 0.6, range(5)) for name in ("flat", MAJORITY)}
    forward, backward = (compare(cohort, dict(way(entries.items())), "folds") for way in (list, reversed))
    assert list(forward.table.entry) == ["a", "b", "c", MAJORITY, "flat"]
    assert forward.table.equals(backward.table)
    assert (forward.winner, forward.verdict) == (backward.winner, backward.verdict)


@pytest.mark.parametrize(("rarer", "repeats", "named"), [(8, 1, False), (8, 2, True), (64, 1, True)])
def test_one_repeat_on_a_small_cohort_names_no_winner(rarer, repeats, named):
    cohort = cohort_of(rarer, 3 * rarer)
    entries = {name: noisy(cohort, s, 0, range(repeats)) for name, s in {"forest": 3, "knn": 0}.items()}
    result = compare(cohort, entries, "folds")
    assert (result.winner is not None) == ("forest" in result.verdict) == named
    assert ("raise cv.repeats" in result.verdict) != named


def test_leaving_one_out_pools_and_keeps_the_majority_at_chance():
    cohort = cohort_of(8, 24)
    entry = noisy(cohort, 1, 0, range(1), folds=32)
    result = compare(
        cohort, {"m": entry, MAJORITY: predicted(cohort, (24 - cohort.label) / 31, folds=32)}, "loso"
    )
    table = result.table.set_index("entry")
    assert table.auc["m"] == pytest.approx(metrics.roc_auc_score(cohort.label, entry.probability[0]))
    assert list(table.loc[MAJORITY, ["auc", "recording_auc", "auc_pooled"]]) == [0.5, 0.5, 0]
    assert "pooled" in result.verdict


def test_patients_alone_give_a_sensitivity_that_is_not_praised():
    cohort = cohort_of(0, 28, recordings=3)
    result = compare(cohort, {name: predicted(cohort, 0.9, folds=1) for name in ("m", MAJORITY)}, "external")
    row = result.table.iloc[1]
    assert (row.entry, row.sensitivity, result.winner) == ("m", 1, None)
    assert row.sensitivity_low == pytest.approx(28 / (28 + 1.96**2))
    assert row[["auc", "auc_low", "precision", "beats_chance", "tied_with_best"]].isna().all()
    assert "no better than the majority baseline's 1.00" in result.verdict


@pytest.mark.parametrize(("voice", "covariates", "first"), [(1.5, 2, True), (1.5, 1.3, True), (3, 1, False)])
def test_covariates_that_do_as_well_as_the_voice_come_first(voice, covariates, first):
    cohort = cohort_of(60, 60)
    result = compare(
        cohort, {"m": noisy(cohort, voice, 0), COVARIATES: noisy(cohort, covariates, 1)}, "folds"
    )
    assert result.verdict.startswith("The covariates alone") == first
    assert ("it beats the covariates" in result.verdict.lower()) != first
    assert result.winner.name == "m"


@pytest.mark.parametrize("seed", range(60))
def test_any_table_is_whole_and_has_a_short_verdict(seed):
    rng = np.random.default_rng(seed)
    design = ("folds", "loso", "external")[seed % 3]
    sizes = [rng.choice([1, 4, 60]), rng.choice([1, 5, 70])]
    if design == "external" and seed % 2:
        sizes[rng.integers(2)] = 0
    cohort = cohort_of(*sizes, recordings=2)
    folds = {"folds": 4, "loso": sum(sizes), "external": 1}[design]
    names = ["a", *(name for name in ("b", "c", MAJORITY, COVARIATES) if rng.random() < 0.5)]
    entries = {
        name: noisy(cohort, rng.choice([0, 2, 90]), rng, range(rng.integers(1, 3)), folds=folds)
        for name in names
    }
    result = compare(cohort, entries, design)
    assert tuple(result.table) == COLUMNS
    assert sorted(result.table.entry) == sorted(names)
    assert len(re.findall(r"\.(?: |$)", result.verdict)) in (3, 4, 5)
    assert ". Next, " in result.verdict
    assert "nan" not in result.verdict


@pytest.mark.parametrize("names", [[], [MAJORITY], [MAJORITY, COVARIATES]])
def test_baselines_alone_have_no_winner(names):
    cohort = cohort_of(60, 60)
    result = compare(cohort, {name: predicted(cohort, 0.5) for name in names}, "folds")
    assert (result.winner, tuple(result.table), len(result.table)) == (None, COLUMNS, len(names))
    assert "nothing to rank" in result.verdict


def test_a_missing_probability_is_refused():
    cohort = cohort_of(4, 4)
    with pytest.raises(InputError, match="'broken'"):
        compare(cohort, {"a": predicted(cohort, 0.5), "broken": predicted(cohort, np.nan)}, "folds")


def test_a_large_cohort_needs_little_memory():
    cohort = cohort_of(2500, 2500, recordings=39)
    entries = {str(seed): noisy(cohort, 1, seed, range(2)) for seed in range(2)}
    tracemalloc.start()
    try:
        assert compare(cohort, entries, "folds").winner
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


def test_importing_loads_no_heavy_library():
    code = "import sys, pdbench.stats; print([name for name in ('sklearn', 'scipy') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(("voice", "covariates"), [(-1.5, -1), (-1, 0)])
def test_covariates_that_predict_nothing_are_not_said_to_do_as_well_as_the_voice(voice, covariates):
    cohort = cohort_of(60, 60)
    result = compare(
        cohort, {"m": noisy(cohort, voice, 0), COVARIATES: noisy(cohort, covariates, 1)}, "folds"
    )
    auc = result.table.set_index("entry")["auc"]
    assert auc["m"] < auc[COVARIATES] < 0.6
    assert "as well as" not in result.verdict
    assert "m cannot be told from chance" in result.verdict
