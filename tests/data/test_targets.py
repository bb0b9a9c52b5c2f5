"""Several classes, scores, cases, time and site."""

import numpy as np
import pandas as pd
import pytest

from pdbench import InputError
from pdbench.data import describe, load, load_test
from tests.audio.voices import write_cohort

SCORE = {"label": "score", "target": "continuous", "subject": "who"}
GROUPS = {"label": "group", "target": "multiclass", "subject": "who"}
VISITS = SCORE | {"case": "visit"}


def study(people=30, visits=3, takes=2, seed=0, prefix="S"):
    """Each person has a voice and a group, and each visit a score, which the feature f0 follows."""
    rng = np.random.default_rng(seed)
    case = np.repeat(np.arange(people * visits), takes)
    who, visit = np.divmod(case, visits)
    score = (rng.normal(30, 9, people)[who] + rng.normal(0, 3, people * visits)[case]).round(1)
    X = rng.normal(size=(people, 8))[who] + 0.5 * rng.normal(size=(len(who), 8))
    X[:, 0] += score / 6
    known = {"who": [f"{prefix}{at:02}" for at in who], "visit": visit + 1, "score": score}
    return pd.DataFrame(X).add_prefix("f").assign(**known, group=np.take(["PD", "HC", "RBD"], who % 3))


def scored(**settings):
    return study(**settings).drop(columns="group")


def grouped(**settings):
    return study(visits=1, **settings).drop(columns=["score", "visit"])


def refusal(table, **settings):
    with pytest.raises(InputError) as error:
        load(table, **settings)
    return str(error.value)


def test_classes_have_one_order_and_spelling_whatever_the_rows():
    table = grouped().replace({"group": {"PD": "stage 10", "HC": "Stage 2", "RBD": "none yet"}})
    table.loc[0, "group"] = "STAGE  10"
    for rows in (table, table[::-1]):
        data = load(rows, **GROUPS)
        assert data.target.classes == ("none yet", "Stage 2", "stage 10")
        assert dict(zip(data.subjects, data.y, strict=True))["S00"] == 2


def test_numbered_classes_are_sorted_by_size_and_spoken_of_with_their_column():
    target = load(grouped().replace({"group": {"PD": 10, "HC": 2, "RBD": -1}}), **GROUPS).target
    assert (target.classes, target.noun(1)) == (("-1", "2", "10"), "group 2")


def test_a_score_with_decimal_commas_and_gaps(saved):
    table = scored()
    table.loc[[0, 1], "score"] = np.nan
    data = load(saved(table.to_csv(sep=";", decimal=",", index=False)), **VISITS)
    assert data.y.tolist() == table["score"].dropna().tolist()
    assert "Left out 2 rows with no 'score': rows 2, 3." in data.notes
    assert (len(data.cohort.label), len(data.features), data.time) == (89, 8, "visit")


@pytest.mark.parametrize("blanked", [["score"], ["score", "visit"]])
def test_a_score_on_each_cases_first_row(blanked):
    table = scored()
    data = load(table.assign(**table[blanked].mask(table.duplicated(["who", "visit"]), axis=0)), **VISITS)
    assert data.y.tolist() == table["score"].tolist()


def test_a_persons_only_class_holds_for_all_visits_but_their_only_score_does_not():
    table = study()
    once = table.assign(**table[["score", "group"]].mask(table.duplicated("who"), axis=0))
    assert len(load(once, **GROUPS, case="visit", drop="score").y) == 180
    assert len(load(once, **VISITS, drop="group").y) == 60


def test_cases_of_single_rows_sort_in_row_order():
    data = load(scored(takes=4).drop(columns="visit"), **SCORE, case="none")
    assert data.cohort.case.tolist() == list(range(360))
    assert data.cohort.subject_count == 30


def test_the_label_can_be_its_own_case_and_rows_can_be_people():
    table = scored(visits=2).drop(columns="score").replace({"visit": {1: "OFF", 2: "on"}})
    table.loc[2, "visit"] = "ON"
    data = load(table, label="visit", positive="on", subject="who", case="visit")
    assert (len(data.cohort.label), data.time) == (60, "")
    alone = scored(visits=1, takes=1).drop(columns=["who", "visit"])
    assert not load(alone, **SCORE | {"subject": "none", "case": "none"}).cohort.has_cases


@pytest.mark.parametrize(
    ("spelled", "steps"),
    [
        (["2024-01-31", "2024-02-01", "2024-03-01 12:00"], [1, 29.5]),
        (["31/01/2024", "1/2/2024", "01/03/2024"], [1, 29]),
        (["1/31/24", "2/1/24", "3/1/24"], [1, 29]),
        (["01.02.2024", "02.02.2024", "02.03.2024"], [1, 29]),
        (["31-Jan-2024", "Feb 1, 2024", "1 March 2024"], [1, 29]),
        ([20240131, 20240201, 20240301], [1, 29]),
        (pd.to_datetime(["2024-01-31", "2024-02-01", "2024-03-01"]), [1, 29]),
        (["V1", "v2", "V10"], [1, 8]),
        (["0", "0,5", "6"], [0.5, 5.5]),
    ],
)
def test_a_lone_case_column_is_the_time(spelled, steps):
    table = scored()
    data = load(table.assign(visit=pd.Series(spelled).take(table["visit"] - 1).to_numpy()), **VISITS)
    assert np.diff(data.covariates[data.time][:6:2]).tolist() == steps


def test_words_are_cases_but_no_time():
    table = scored().replace({"visit": {1: "before", 2: "during", 3: "may"}})
    assert load(table, **VISITS).time == ""
    assert "'before' is not a number or a date" in refusal(table, **VISITS, time="visit")
    dates = scored().replace({"visit": {1: "01/02/2024", 2: "01/03/2024", 3: "01/04/2024"}})
    assert "the day or the month first" in refusal(dates, **VISITS)


def test_a_site_is_each_recordings_own_and_a_blank_is_unknown():
    table = grouped().assign(room=["A", "b", "a", None, "A", 7] * 10)
    data = load(table, **GROUPS, site="room")
    assert data.covariates[data.site][:6].tolist() == ["A", "b", "A", "unknown", "A", "7"]
    assert data.notes == ("The site is 'unknown' in 10 rows with no value for it.",)
    assert "room" not in data.features
    data = load(grouped(), **GROUPS, site={"column": "who", "pattern": r"S(\d)"})
    assert set(data.covariates[data.site]) == {"0", "1", "2"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"label": "group"}, "`target: multiclass`"),
        ({"label": "group", "positive": "PD"}, "`target: multiclass`"),
        ({"label": "score"}, "`target: continuous`"),
        ({"label": "visit"}, "`target: continuous` if they are a score, or `target: multiclass`"),
        ({"label": "group", "target": "continuous"}, "If those are classes, set `target: multiclass`"),
        ({"label": "score", "target": "multiclass"}, "at most 20. For a score, set `target: continuous`"),
        (GROUPS | {"where": {"group": ["PD", "HC"]}, "only": "f*"}, "three classes or more"),
        (GROUPS | {"positive": "PD"}, "`positive` names one of two classes, and `target` is multiclass"),
        (SCORE, "keep the ids and set `case: visit`, or `case: none`"),
        (SCORE | {"case": "group"}, "`case: [group, visit]`"),
        (SCORE | {"case": ["visit", "none"]}, "columns or none"),
        (VISITS | {"time": "score"}, "both `label` and `time`"),
    ],
)
def test_a_label_that_does_not_fit_names_the_setting(settings, message):
    assert message in refusal(study(), **{"subject": "who"} | settings)


def test_one_mistyped_label_is_shown():
    table = grouped(people=9)
    table.loc[0, "group"] = "PD."
    assert "such as 'PD', 'PD.'. Correct the labels" in refusal(table, **GROUPS)


def states(**settings):
    table = scored(people=14, visits=2, takes=3, **settings).drop(columns="score")
    return table.assign(on=table.pop("visit") - 1)


def test_different_ids_are_advised_only_where_sex_or_age_shows_strangers():
    table, settings = states(), {"label": "on", "subject": "who"}
    person = np.arange(84) // 6
    for same in ({}, {"sex": person % 2}, {"age": 50 + person + 6 * table["on"]}):
        assert "different ids" not in refusal(table.assign(**same), **settings)
    for differs in ({"sex": np.arange(84) // 9 % 2}, {"age": 60 + (person - 7) * table["on"]}):
        assert "give different people different ids" in refusal(table.assign(**differs), **settings)
        data = load(table.assign(**differs), **settings, case="on", drop=list(differs))
        assert "give each their own id" in data.notes[0]


@pytest.mark.parametrize("scheme", ["{who}_{on}", "{who}_{on}_{take}.wav"])
def test_one_person_under_an_id_for_each_state_is_led_back_to_one_id(scheme):
    table = states().assign(take=np.arange(84) % 3)
    table["file"] = [scheme.format(**row) for row in table.to_dict("records")]
    message = refusal(table.drop(columns=["who", "take"]), label="on", subject="file")
    assert "(14 people), and `case`" in message
    assert "28 people" not in message


def test_rows_as_people_are_refused_for_a_score():
    assert "`subject: who` (30 people)" in refusal(
        scored(), **SCORE | {"subject": "none"}, drop=["who", "visit"]
    )


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (lambda t, rng: t["score"] / 108, "rank correlation of 1.00"),
        (lambda t, rng: -np.log(t["score"] + 20), "rank correlation of -1.00"),
        (lambda t, rng: t["score"] + rng.normal(0, 4, 90).repeat(2), "same in all takes"),
        (lambda t, rng: t["score"].rank(method="first"), "counts the rows"),
        (lambda t, rng: t["f1"].mask(t["score"] > 33), "blanks in 'x'"),
        (lambda t, rng: t["visit"] * 30.4 + rng.normal(size=30).repeat(6), "never within one"),
    ],
)
def test_a_column_that_gives_a_score_away_is_refused(column, cause):
    table = scored()
    assert cause in refusal(table.assign(x=column(table, np.random.default_rng(1))), **VISITS)


def test_a_strong_measure_of_a_score_is_not():
    table = scored()
    assert (
        "x"
        in load(
            table.assign(x=table["score"] + np.random.default_rng(1).normal(0, 2, 180)), **VISITS
        ).features
    )


def test_a_code_for_a_missing_score_is_refused():
    table = scored()
    table.loc[[0, 1], "score"] = -999
    assert "Set `missing` to [-999]" in refusal(table, **VISITS)
    assert len(load(table, **VISITS, missing=-999).y) == 178


def test_a_column_that_marks_one_of_several_classes_is_refused():
    table = grouped()
    assert "1 in 100% of RBD subjects" in refusal(table.assign(x=(table["group"] == "RBD") * 1), **GROUPS)


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_visits_number_cannot_pass_as_voice(shuffled):
    table = scored().rename(columns={"visit": "x"})
    table = table.sample(frac=1, random_state=0) if shuffled else table
    assert "set `time` to it" in refusal(table, **SCORE, case="none")
    assert "x" not in load(table, **SCORE, case="none", time="x").features


def test_nor_can_days_that_differ_between_people():
    table = scored(visits=4, takes=1).drop(columns="visit")
    table["x"] = np.random.default_rng(1).exponential(30, (30, 4)).cumsum(axis=1).ravel()
    assert "moves one way" in refusal(table, **SCORE, case="none")
    table["y"] = 60 + table["x"] / 365 + np.arange(30).repeat(4)
    assert "is 'x' in other units" in refusal(table, **SCORE, case="none", time="x")


@pytest.mark.parametrize("loaded", [False, True])
def test_a_test_set_has_the_training_classes_in_their_order(loaded):
    training, table = (
        load(grouped(), **GROUPS),
        grouped(seed=1, prefix="T").replace({"group": {"RBD": "rbd"}}),
    )
    lacking = table["group"] != "HC"
    if loaded:
        renamed = table.replace({"group": {"HC": "unused"}})
        test = load_test(load(renamed, **GROUPS).take(lacking.to_numpy()), training)
    else:
        test = load_test(table[lacking], training, label="group", subject="who")
    assert test.target == training.target
    assert test.y[:4].tolist() == [1, 1, 2, 2]
    with pytest.raises(InputError, match="the training data has no class 'MSA'"):
        load_test(table.replace({"group": {"HC": "MSA"}}), training, **GROUPS)


def test_a_test_set_has_the_training_cases_and_time_and_is_a_site():
    training = load(scored().assign(room="A"), **VISITS, site="room")
    test = load_test(scored(seed=1, prefix="T"), training, **SCORE, name="other")
    assert (len(test.cohort.label), test.time, set(test.covariates[test.site])) == (90, "visit", {"other"})
    with pytest.raises(InputError, match="its `target` is multiclass"):
        load_test(load(grouped(seed=1, prefix="T"), **GROUPS), training)


def test_a_public_test_set_keeps_its_own_target():
    with pytest.raises(InputError, match="its `target` is binary"):
        load_test("oxford", load(scored(), **VISITS))


def test_descriptions_count_cases_and_bands():
    described = describe(scored(), **VISITS)
    bands = described.tables["Scores"]
    assert (described.facts["Cases"], len(bands), bands["cases"].sum()) == ("90", 4, 90)
    classes = describe(grouped(), **GROUPS).tables["Classes"]
    assert classes[["class", "subjects"]].to_numpy().tolist() == [["HC", 10], ["PD", 10], ["RBD", 10]]


def test_rows_can_be_required_and_subjects_excluded():
    table = grouped()
    table.loc[[2, 3, 4], "f1"] = np.nan
    data = load(table, **GROUPS, require="f1", exclude="S00")
    assert (data.source_rows[0], len(data.subject_ids)) == (5, 28)
    assert "unknown subject 'S0'" in refusal(table, **GROUPS, exclude="S0")


def test_either_updrs_is_the_label_and_neither_a_feature(published):
    table = pd.read_csv(published("telemonitoring/parkinsons_updrs.data"))
    for label in ("total_UPDRS", "motor_UPDRS"):
        data = load("telemonitoring", label=label)
        assert data.y.tolist() == table[label].tolist()
        assert (data.features, list(data.covariates)) == (
            tuple(table.columns[6:]),
            ["age", "sex", "test_time"],
        )
    unnamed = table.rename(columns={"motor_UPDRS": "a", "test_time": "b"})
    findings = describe(
        unnamed, **SCORE | {"label": "total_UPDRS", "subject": "subject#", "case": "none"}
    ).findings
    assert [finding[:10] for finding in findings] == ["Column 'b'", "Column 'a'"]


def test_lsvt_has_fourteen_patients(published):
    published("lsvt/LSVT_voice_rehabilitation.xlsx")
    data = load("lsvt")
    assert (data.X.shape, data.cohort.subject_sums(data.cohort.label).tolist()) == ((126, 310), [6] * 14)
    assert "`subject: Subject_index` (14 people), and `case`" in refusal("lsvt", subject="none")
    assert load("lsvt", case="Binary class 1=acceptable, 2=unacceptable").cohort.subject_count == 14


def test_park_is_cleaned_and_has_its_studies_as_sites(published):
    table = pd.read_csv(published("park/classical_fox_features.csv")).dropna(subset=["pd", "f0m"])
    labels = table.groupby("Participant_ID")["pd"].mean()
    data = load("park")
    assert dict(zip(data.subject_ids, data.cohort.label, strict=True)) == labels[labels % 1 == 0].to_dict()
    assert (list(data.covariates), data.site, data.missing) == (["age", "gender", "pipeline"], "pipeline", 0)
    assert data.covariates["pipeline"].nunique() == 8


def test_a_folder_with_a_manifest_of_visits(tmp_path):
    pytest.importorskip("parselmouth")
    write_cohort(tmp_path / "voices", 4, takes=2)
    files = sorted(path.name for path in (tmp_path / "voices").rglob("*.wav"))
    rows = [f"{file};{file[:3]};0{at % 2 + 1}.03.2024;{20 + at},5;{at // 4}" for at, file in enumerate(files)]
    (tmp_path / "visits.csv").write_text("\n".join(["file;who;visit;score;room", *rows]))
    data = load(tmp_path / "voices", manifest="visits.csv", **VISITS, site="room", jobs=1)
    assert sorted(data.y) == [20.5 + at for at in range(8)]
    assert (len(data.cohort.label), np.ptp(data.covariates[data.time])) == (8, 1)
    assert set(data.covariates[data.site]) == {"0", "1"}
