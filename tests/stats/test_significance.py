"""The tests and their corrections, and the corrected winner."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks.simulation.bootstrap import plain_correction
from pdbench.errors import InputError
from pdbench.stats import COVARIATES, MAJORITY, Attempt, compare, differences
from pdbench.stats.pairs import paired
from pdbench.stats.panel import Panel
from pdbench.stats.winner import attempts
from tests.stats.examples import cohort_of, noisy, predicted

pytestmark = pytest.mark.filterwarnings("error")


def test_one_fit_against_chance_is_mann_whitney_corrected_for_the_entries():
    cohort = cohort_of(15, 25)
    entry = noisy(cohort, 1, 0, range(1), folds=1)
    entries = {"m": entry, "flat": predicted(cohort, 0.3, folds=1), MAJORITY: predicted(cohort, 0.6, folds=1)}
    score = entry.probability[0]
    expected = stats.mannwhitneyu(score[15:], score[:15], alternative="greater", use_continuity=False).pvalue
    assert compare(cohort, entries, "external").table.p_chance[0] == pytest.approx(2 * expected, rel=0.3)
    assert compare(cohort, {"m": entry}, "external").table.p_chance[0] == pytest.approx(expected)


def test_the_paired_test_of_fixed_models_is_close_to_delongs():
    cohort, rng = cohort_of(300, 300), np.random.default_rng(0)
    a = cohort.label + rng.normal(size=600)
    b = a + 0.6 * rng.normal(size=600)
    entries = {name: predicted(cohort, stats.norm.cdf(x), folds=1) for name, x in {"a": a, "b": b}.items()}
    gain = np.greater.outer(a[300:], a[:300]) * 1.0 - np.greater.outer(b[300:], b[:300])
    delong = gain.mean() / np.sqrt((gain.mean(0).var(ddof=1) + gain.mean(1).var(ddof=1)) / 300)
    result = paired(Panel.of(cohort, entries, "external"), 1)
    assert result.gain[0] == pytest.approx(gain.mean())
    # Two fits also differ by the luck of their training, for which the variance is raised by 1.3.
    assert result.z[0] == pytest.approx(delong / np.sqrt(1.3), rel=0.1)


def test_marks_separate_good_from_useless_entries():
    cohort = cohort_of(80, 120)
    entries = {"good": noisy(cohort, 2, 1), "twin": noisy(cohort, 2, 1), "useless": noisy(cohort, 0, 2)}
    entries |= {COVARIATES: noisy(cohort, 0, 3), MAJORITY: predicted(cohort, 0.6, range(5))}
    table = compare(cohort, entries, "folds").table.set_index("entry")
    for mark in ("beats_chance", "tied_with_best", "beats_covariates"):
        assert list(table.index[table[mark]]) == ["good", "twin"]
    assert table.beats_covariates[[MAJORITY, COVARIATES]].isna().all()


def by_entry(cohort, entries, **more):
    return compare(cohort, entries, "folds", **more).table.set_index("entry")


def tried_before(cohort, entries):
    return attempts(Panel.of(cohort, entries, "folds"))


@pytest.mark.parametrize("shown", [True, False])
def test_copies_of_an_entry_cost_little_and_unrelated_entries_cost_much(shown):
    cohort = cohort_of(60, 60)
    entry = {"m": noisy(cohort, 0.6, 0)}
    alone = by_entry(cohort, entry).p_chance["m"]

    def cost(more):
        table = (
            by_entry(cohort, entry | more)
            if shown
            else by_entry(cohort, entry, others=tried_before(cohort, more))
        )
        return table.p_chance["m"] / alone

    assert 0.002 < alone < 0.03
    assert 1 < cost({str(seed): noisy(cohort, 0.59, 0) for seed in range(9)}) < 2.5
    assert 6 < cost({str(seed): noisy(cohort, -0.5, seed + 1) for seed in range(9)}) < 10.001


def test_runs_multiply_the_p_values_against_both_baselines():
    cohort = cohort_of(60, 60)
    entries = {"a": noisy(cohort, 1.5, 0), "b": noisy(cohort, 1.5, 1), COVARIATES: noisy(cohort, 0, 2)}
    once, thrice = (by_entry(cohort, entries, runs=runs).loc[["a", "b"]] for runs in (1, 3))
    np.testing.assert_allclose(thrice[["p_chance", "p_covariates"]], 5 * once[["p_chance", "p_covariates"]])


def test_the_primary_entry_pays_a_quarter_more_whatever_else_was_tried():
    cohort = cohort_of(40, 40)
    first = {"first": replace(noisy(cohort, 1, 0), primary=True)}
    baseline = {COVARIATES: noisy(cohort, 0, 99)}
    rest = {str(seed): noisy(cohort, 0, seed + 1) for seed in range(20)}
    table = by_entry(cohort, first | baseline | rest, others=tried_before(cohort, rest), runs=4)
    assert list(table.index[table.primary]) == ["first"]
    assert table.p_chance["first"] == pytest.approx(by_entry(cohort, first).p_chance["first"] / 0.8)
    assert table.p_covariates["first"] == pytest.approx(
        by_entry(cohort, first | baseline).p_covariates["first"] / 0.8
    )


@pytest.mark.parametrize(("signal", "factor"), [(4, 1), (-1, 5)])
def test_the_primary_entry_passes_its_level_on_only_if_it_is_found(signal, factor):
    cohort = cohort_of(60, 60)
    entry, first = {"m": noisy(cohort, 0.6, 0)}, {"first": replace(noisy(cohort, signal, 1), primary=True)}
    alone = by_entry(cohort, entry).p_chance["m"]
    assert by_entry(cohort, entry | first).p_chance["m"] == pytest.approx(factor * alone)


def test_two_primary_entries_are_refused():
    cohort = cohort_of(8, 8)
    with pytest.raises(InputError, match="only one entry can be primary"):
        compare(cohort, {name: noisy(cohort, 1, 0, primary=True) for name in "ab"}, "folds")


@pytest.mark.parametrize("seed", range(25))
def test_what_holds_of_any_table(seed):
    rng = np.random.default_rng(seed)
    cohort = cohort_of(*rng.choice([4, 12, 50], 2))
    entries = {
        f"m{number}": noisy(cohort, rng.choice([0, 1, 3, 90]), rng, range(rng.integers(1, 4)))
        for number in range(rng.integers(2, 9))
    } | {COVARIATES: noisy(cohort, 0.3, rng)}
    others = [Attempt(rng.random(), rng.normal(size=len(cohort.label)), np.nan) for _ in range(seed % 4)]
    table = by_entry(cohort, entries, others=others)
    assert table.equals(by_entry(cohort, dict(reversed(entries.items())), others=others[::-1]))

    voice = table[table.role == "candidate"]
    assert voice[["p_chance", "p_best", "p_covariates"]].stack().between(0, 1).all()
    assert voice.p_best.iloc[0] == 1
    for name, row in voice.iterrows():
        assert row.p_chance >= by_entry(cohort, {name: entries[name]}).p_chance[name] - 1e-12
    behind = differences(cohort, entries, voice.index[0], "folds").set_index("entry")
    assert (behind.high[voice.index[~voice.tied_with_best]] < 0).all()


def test_a_baseline_far_below_chance_is_not_beaten_by_a_useless_entry():
    cohort = cohort_of(80, 120)
    entries = {"useless": noisy(cohort, 0, 1), COVARIATES: noisy(cohort, -3, 2)}
    assert not compare(cohort, entries, "folds").table.beats_covariates[0]


def test_entries_are_compared_on_the_repeats_they_share():
    cohort = cohort_of(60, 60)
    good, bad = noisy(cohort, 3, 0, range(1)).probability[0], noisy(cohort, 0, 1, range(1)).probability[0]
    entries = {
        "short": predicted(cohort, good, [1]),
        "long": predicted(cohort, [bad, good, bad], range(3)),
        "apart": predicted(cohort, bad, [7]),
    }
    table = compare(cohort, entries, "folds").table.set_index("entry")
    assert table.auc["short"] - table.auc["long"] > 0.2
    assert table.p_best["long"] == 1
    assert table.tied_with_best.isna().to_dict() == {"short": False, "long": False, "apart": True}


def test_no_winner_leads_only_by_having_other_repeats():
    cohort = cohort_of(60, 60)
    good, bad = (noisy(cohort, signal, 0, range(1)).probability[0] for signal in (2, 0))
    entries = {"short": predicted(cohort, good), "long": predicted(cohort, [cohort.label, bad], range(2))}
    result = compare(cohort, entries, "folds")
    assert result.table.entry[0] == "short"
    assert result.winner is None
    assert "same cv.repeats" in result.verdict


def test_the_permutation_test_uses_the_first_repeat():
    cohort = cohort_of(8, 8)
    probability = [np.full(16, 0.5), cohort.label]
    entry = predicted(cohort, probability, range(2), permuted_aucs=np.array([0.4, 0.5, 0.6, 0.3, np.nan]))
    result = compare(cohort, {"m": entry, MAJORITY: predicted(cohort, 0.5)}, "folds")
    assert list(result.table.permutations) == [4, 0]
    np.testing.assert_allclose(result.table.p_permutation, [3 / 5, np.nan])
    assert "permutation p-value is 0.6" in result.verdict


@pytest.mark.parametrize("rivals", [{}, {"far behind": -3}])
def test_a_winner_without_a_rival_is_not_corrected(rivals):
    cohort = cohort_of(40, 40)
    entries = {name: noisy(cohort, signal, 0) for name, signal in ({"m": 2} | rivals).items()}
    winner = compare(cohort, entries, "folds").winner
    assert winner.corrected_auc == pytest.approx(winner.auc)


def test_on_fixed_models_the_correction_is_close_to_the_published_one():
    cohort, ours, published, raw = cohort_of(50, 50), [], [], []
    for seed in range(20):
        entries = {str(i): noisy(cohort, 0.7, [seed, i], range(1), folds=1) for i in range(10)}
        winner = compare(cohort, entries, "external").winner
        ours.append(winner.corrected_auc)
        raw.append(winner.auc)
        published.append(plain_correction(np.random.default_rng(seed), Panel.of(cohort, entries, "external")))
    assert np.mean(raw) - np.mean(published) > 0.05
    assert np.mean(ours) == pytest.approx(np.mean(published), abs=0.025)
