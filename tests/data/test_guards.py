import math

import numpy as np
import pytest
from scipy import stats

from pdbench.data import describe
from pdbench.data.guards import chance
from pdbench.errors import InputError


def each(values, table):
    """A value per subject, on each of their rows."""
    return np.asarray(values)[table.who.factorize()[0]]


def score(table, rng, controls, patients):
    low, high = (each(rng.integers(*ends, 40), table) for ends in (controls, patients))
    return np.where(table.status, high, low)


FAULTS = {
    "row counter": (lambda t, rng: t.index + 1, "only counts the rows"),
    "shuffled counter": (lambda t, rng: rng.permutation(len(t)), "only counts the rows"),
    "counter with gaps": (lambda t, rng: rng.integers(1, 3, len(t)).cumsum(), "only counts the rows"),
    "subject's number": (lambda t, rng: each(range(100, 140), t), "subject's number"),
    "shuffled subject's number": (lambda t, rng: each(rng.permutation(40), t), "subject's number"),
    "copy of the label": (lambda t, rng: 2 - t.status, "is 2 in 100% of controls' rows"),
    "label with noise": (lambda t, rng: t.status + rng.normal(0, 0.05, len(t)), "runs from"),
    "dose": (lambda t, rng: t.status * rng.gamma(2, 200, len(t)), "is 0 in 100% of controls' rows"),
    "years since onset": (lambda t, rng: t.status * each(np.arange(40) % 15, t), "is 0 in 100%"),
    "rating": (lambda t, rng: score(t, rng, (0, 5), (6, 60)), "runs from 0 to 4 in controls"),
    "site": (lambda t, rng: each(np.arange(40) % 2 * 2, t) + t.status, "4 values, each found in one class"),
    "blank for controls": (lambda t, rng: t.f0.where(t.status == 1), "blank for 20 of 20 controls"),
    "mostly blank": (lambda t, rng: t.f0.where(t.who < "S26"), "blank for 14 of 20 patients and 0 of 20"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_column_is_refused_unless_kept(fault, cohort, read):
    table = cohort(40)
    make, message = FAULTS[fault]
    table["extra"] = make(table, np.random.default_rng(0))
    with pytest.raises(InputError, match=f"Column 'extra' .*{message}.*`drop`, or to `keep`"):
        read(table)
    assert "extra" in read(table, keep="Extra").features
    assert "extra" not in read(table, drop="extra").features


def test_a_giveaway_is_found_beyond_the_screened_rows_and_through_blanks(cohort, read):
    table = cohort(600)
    table["extra"] = (table.status * table.f0.abs()).mask(table.index % 7 == 0)
    with pytest.raises(InputError, match="'extra' gives the label away"):
        read(table)


def test_a_number_taken_from_the_id_is_refused(table, read):
    numbers = each(np.random.default_rng(0).choice(9000, 24, replace=False), table)
    with pytest.raises(InputError, match="subject's number"):
        read(table.assign(who=[f"P-{number}" for number in numbers], extra=numbers))


def test_a_count_of_takes_is_refused_only_if_it_tells_the_classes_apart(cohort, read):
    table = cohort(takes=6)
    table["take"] = table.index % 6 + 1
    assert "'take' only counts each subject's recordings" in read(table).notes[0]
    with pytest.raises(InputError, match="one class has more"):
        read(table[(table.status == 1) | (table["take"] <= 3)])


def test_a_tiny_cohort_cannot_show_more_than_chance(cohort, read):
    table = cohort(6)
    assert read(table.assign(f0=table.f0.where(table.status == 1))).missing == 9


def test_a_copied_row_is_refused_only_across_subjects(table, read):
    table.loc[0, "f1"] = np.nan
    table.iloc[1, 2:] = table.iloc[0, 2:]
    assert len(read(table).y) == 72
    table.iloc[50, 2:] = table.iloc[0, 2:].map(lambda value: float(f"{value:.15g}"))
    with pytest.raises(InputError, match=r"identical features: rows 0, 1, 50 \(S00, S16\)"):
        read(table)


def test_coarse_or_blank_rows_may_coincide(cohort, read):
    coarse = cohort(100, features=3).round(1)
    assert (coarse.groupby(["f0", "f1"]).who.nunique() > 1).any()
    assert read(coarse, drop="f2").X.shape == (300, 2)
    blank = cohort()
    blank.iloc[[0, 70], 2:] = np.nan
    assert read(blank).missing == 8


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize(
    ("ids", "fix"),
    [
        (lambda t: t.who, "`subject: code`"),
        (lambda t: each(np.arange(24) * 37 % 101, t), "`subject: code`"),
        (lambda t: t.who + "_" + (t.index % 3).astype(str) + ".wav", "column: code, pattern"),
    ],
)
def test_subject_none_is_refused_when_an_id_repeats(ids, fix, shuffled, table, read):
    table = table.assign(code=ids(table)).drop(columns="who")
    table = table.sample(frac=1, random_state=0) if shuffled else table
    with pytest.raises(InputError, match=f"column 'code' repeats as an id does.*{fix}"):
        read(table, subject="none", drop="code")
    assert len(read(table, subject="none", drop="code", keep="code").subject_ids) == 72


def test_one_repeat_in_a_column_named_as_an_id_is_enough(cohort, read):
    table = cohort(takes=1).rename(columns={"who": "Patient ID"}).replace("S01", "S00")
    with pytest.raises(InputError, match="'Patient ID' repeats"):
        read(table, subject="none", drop="patient id")


def test_a_subject_column_that_names_recordings_is_refused(table, read):
    with pytest.raises(InputError, match=r"part of column 'who' repeats.*pattern"):
        read(table.assign(who=table.who + "_" + (table.index % 3).astype(str)))


def test_classes_numbered_on_their_own_are_not_repeats(cohort, read):
    table = cohort(takes=1).assign(id=np.arange(24) % 12)
    assert len(read(table, subject="none", drop=["id", "who"]).subject_ids) == 24


def ordinary(cohort, seed):
    """A small cohort with strong, skewed, rounded, per-subject and partly missing features."""
    rng = np.random.default_rng(seed)
    subjects, takes = rng.integers(20, 41), rng.choice([1, 3, 6])
    table = cohort(subjects, takes, features=8, shift=rng.uniform(1, 3, 8), seed=seed)
    table["f1"] = np.exp(table.f1 / 2)
    table["f2"] = (200 + 30 * table.f2).round()
    table["f3"] = table.groupby("who").f3.transform("first")
    table["f4"] = table.f4.mask(rng.random(len(table)) < 0.15)
    table["age"] = each(rng.normal(60, 9, subjects).round(), table) + 9 * table.status
    table["male"] = each(rng.random(subjects), table) < 0.35 + 0.3 * table.status
    table["breaks"] = rng.poisson(0.3 + 1.5 * table.status)
    anonymous = takes == 1 and seed % 2
    return table, {"subject": "none", "drop": "who"} if anonymous else {"subject": "who"}


@pytest.mark.parametrize("cohorts", [150, pytest.param(3000, marks=pytest.mark.slow)])
def test_false_alarms_are_rare(cohorts, cohort):
    drawn = (ordinary(cohort, seed) for seed in range(cohorts))
    alarms = [found for t, given in drawn if (found := describe(t, label="status", **given).findings)]
    print(f"{len(alarms)} false alarms in {cohorts} cohorts", *alarms, sep="\n")
    assert len(alarms) <= 0.01 * cohorts


def test_many_strong_features_pass_in_a_small_cohort(cohort):
    tables = (cohort(20, takes=1, features=20, shift=3, seed=seed) for seed in range(100))
    assert not any(describe(table, label="status", subject="who").findings for table in tables)


def test_a_strong_feature_passes_in_a_large_cohort(cohort, read):
    assert len(read(cohort(1000, shift=4)).features) == 4


def test_chances_agree_with_outside_values():
    marked, members = np.arange(30) < 9, np.arange(30) % 23 < 8
    counts = [[(marked & members).sum(), (marked & ~members).sum()]]
    counts += [[(~marked & members).sum(), (~marked & ~members).sum()]]
    assert chance.of_overlap(marked, members) == pytest.approx(stats.fisher_exact(counts, "greater").pvalue)
    assert chance.of_separation(8, 24, 0) == pytest.approx(1 / math.comb(32, 8), rel=1e-3)
    draws = np.random.default_rng(0).normal(size=(2, 20_000, 10))
    apart = (draws[0].max(axis=1) < draws[1].min(axis=1) + 3).mean()
    assert chance.of_separation(10, 10, 3) == pytest.approx(apart, abs=0.01)
    assert chance.of_no_repeat(np.r_[1:23, 365]) == pytest.approx(1 - 0.5073, abs=1e-4)


@pytest.mark.parametrize(("column", "code"), [("f1", -999), ("f1", 9999), ("age", -99), ("age", 999)])
def test_an_undeclared_code_for_a_missing_value_is_refused(cohort, read, column, code):
    table = cohort(40)
    table["age"] = each(np.random.default_rng(0).uniform(30, 90, 40), table)
    table.loc[table.who == "S03", column] = code
    with pytest.raises(InputError, match=rf"values of '{column}'.*`missing` to \[{code}\]"):
        read(table, covariates="age")
    assert (
        read(table, covariates="age", missing=code).features
        == read(table, covariates="age", keep=column).features
    )


def test_nines_among_their_neighbours_are_measurements(cohort, read):
    table = cohort(40)
    table["f1"] = np.random.default_rng(0).uniform(-900, 900, len(table))
    table.loc[[3, 4], "f1"] = -999, 999
    assert read(table).missing == 0
