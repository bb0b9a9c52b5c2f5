import math

import numpy as np
import pytest
from scipy import stats

from pdbench.data import describe, load, load_test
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
    "copy of the label": (lambda t, rng: 2 - t.status, "is 2 in 100% of status 0 subjects' rows"),
    "label with noise": (lambda t, rng: t.status + rng.normal(0, 0.05, len(t)), "runs from"),
    "dose": (lambda t, rng: t.status * rng.gamma(2, 200, len(t)), "is 0 in 100% of status 0 subjects' rows"),
    "years since onset": (lambda t, rng: t.status * each(np.arange(40) % 15, t), "is 0 in 100%"),
    "rating": (lambda t, rng: score(t, rng, (0, 5), (6, 60)), "runs from 0 to 4 in status 0 subjects"),
    "site": (lambda t, rng: each(np.arange(40) % 2 * 2, t) + t.status, "4 values, each found in one class"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_column_is_refused_unless_kept(fault, cohort, read):
    table = cohort(40)
    make, message = FAULTS[fault]
    table["extra"] = make(table, np.random.default_rng(0))
    with pytest.raises(InputError, match=f"Column 'extra' .*{message}.*`drop`, or to `keep`"):
        read(table)
    kept = read(table, keep="Extra")
    assert "extra" in kept.features
    np.testing.assert_array_equal(kept.covariates["extra"], table["extra"])
    assert "extra" not in read(table, drop="extra").features


@pytest.mark.parametrize(
    ("known", "shares"),
    [
        ("status == 1", "100% of status 0 subjects' rows have one, and 0%"),
        ("who < 'S26'", "70% of status 1 subjects' rows"),
    ],
)
def test_a_column_that_is_blank_for_one_class_is_refused_unless_kept(known, shares, cohort, read):
    table = cohort(40)
    table["extra"] = table.f0.where(table.eval(known))
    with pytest.raises(InputError, match=f"blanks in 'extra' give the label away: {shares}.*`drop`"):
        read(table)
    assert "extra" in read(table, keep="Extra").features
    assert "extra" not in read(table, drop="extra").features


def test_a_few_more_blanks_in_every_column_are_refused_together(cohort, read):
    table = cohort(60, features=12)
    holes = np.random.default_rng(0).random((180, 12)) < (0.01 + 0.07 * table[["status"]].to_numpy())
    table.iloc[:, 2:] = table.iloc[:, 2:].mask(holes)
    with pytest.raises(InputError, match=r"blanks in 'f0', .*'f11' give the label away"):
        read(table)
    assert read(table.dropna()).missing == 0


def test_a_copy_of_the_label_is_refused_however_small_the_class(cohort, read):
    table = cohort(21, takes=1, features=60)
    table["status"] = (table.index > 18).astype(int)
    with pytest.raises(InputError, match="'extra' gives the label away"):
        read(table.assign(extra=table.status))


@pytest.mark.parametrize(
    "name",
    [
        "UPDRS",
        "motorUPDRS",
        "mds_updrs3",
        "H&Y",
        "HYstage",
        "NHY",
        "NP3TOT",
        "years_since_dx",
        "Hoehn-Yahr",
        "LEDD",
        "dose (mg)",
    ],
)
def test_a_clinical_rating_is_refused_although_the_classes_overlap(name, table, read):
    with pytest.raises(InputError, match="named like a clinical rating"):
        read(table.rename(columns={"f0": name}))


def test_names_that_only_look_clinical_or_personal_pass(table, read):
    names = {"f0": "hypophonia_at_onset", "f1": "scaled_energy", "f2": "average", "f3": "voltage_percentage"}
    assert read(table.rename(columns=names)).covariates.empty


def test_age_among_the_features_is_a_covariate_too_in_training_and_test(cohort, read):
    first, second = (cohort(seed=seed).rename(columns={"f0": "Age (years)"}) for seed in (0, 1))
    data = read(first)
    test = load_test(second, data, label="status", subject="who", subject_prefix="t")
    for own in (data, test):
        assert own.features[0] == "Age (years)"
        np.testing.assert_array_equal(own.covariates, own.X[:, :1])


def test_a_kept_covariate_of_a_public_dataset_stays_in_the_baseline(published):
    published("sakar2018/pd_speech_features.csv")
    data = load("sakar2018", keep="gender")
    assert ("gender" in data.features, list(data.covariates)) == (True, ["gender"])


def test_a_value_too_large_to_fit_is_named(table, read):
    table.loc[5, "f2"] = -1e200
    with pytest.raises(InputError, match=r"row 5, column 'f2': -1e\+200 is past"):
        read(table)


def test_praats_values_for_no_voice_are_refused_and_the_advice_spares_other_zeros(table, read):
    table = table.assign(f0=150 + 20 * table.f0, hnr=20 + table.f1, breaks=table.index % 5)
    table.loc[[4, 40], ["f0", "hnr"]] = 0, -200
    with pytest.raises(InputError, match=r"values of 'f0', 'hnr'.*`missing` to \[-200, 'f0=0'\]"):
        read(table)
    assert read(table, missing=[-200, "F0=0"]).missing == 4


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
    with pytest.raises(InputError, match="one class has more"):
        read(table[(table.status == 1) | (table["take"] <= 5)].drop(index=[2, 100]))


def test_tasks_that_only_one_class_did_are_refused(cohort, read):
    table = cohort(40, takes=6, shift=0)
    uneven = (table.status == 1) | (table.index % 6 < 2)
    assert read(table[uneven])
    assert read(table[uneven].sort_values("f0"))
    table.iloc[:, 2:] += np.random.default_rng(0).normal(size=(6, 4))[table.index % 6]
    with pytest.raises(InputError, match="after the first 2 differ"):
        read(table[uneven])
    assert read(table[table.index % 6 < 2])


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
