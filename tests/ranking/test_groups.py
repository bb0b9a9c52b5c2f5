"""Which results are ranked together, and what they are called."""

import numpy as np
import pytest

import pdbench
from pdbench import Leaderboard
from pdbench.report.methods_paragraph import methods
from tests.cohorts import cohort, frame
from tests.report import records

COLUMNS = {"label": "status", "subject": "patient"}


@pytest.fixture
def run(tmp_path):
    def run(name, table=None, models=("logistic",), **settings):
        if table is not None:
            table.to_csv(tmp_path / f"{name}.csv", index=False)
        given = COLUMNS | {"cv": {"folds": 3, "repeats": 2}, "results": tmp_path / "runs", "verbose": False}
        return pdbench.compare(tmp_path / f"{name}.csv", list(models), **given | settings)

    return run


@pytest.fixture
def stored(tmp_path):
    return lambda **options: pdbench.leaderboard(tmp_path / "runs", **options)


def people(prefix="f", recordings=3, signal=1.5, seed=0):
    """The same 40 people every time, measured anew for each seed."""
    data = cohort(40, recordings, signal=0)
    noise = np.random.default_rng(seed + 1).normal(size=data.X.shape)
    table = frame(data)
    table[list(data.features)] = noise + signal * data.y[:, None]
    return table.rename(columns=lambda name: name.replace("f", prefix) if name[1:].isdigit() else name)


def test_two_files_of_the_same_people_share_a_table(run, stored, tmp_path):
    alone = run("jitter", people("j")).table.set_index("entry")
    run("mfcc", people("m", recordings=2, signal=0, seed=1)[::-1])
    board = stored()
    table = board.table.set_index("entry")
    assert sorted(table.index) == ["jitter: logistic", "majority", "mfcc: logistic"]
    assert table["auc"]["jitter: logistic"] == alone["auc"]["logistic"]
    assert table["p_best"]["mfcc: logistic"] < 0.05
    assert "Across" not in repr(board)
    assert board.predictions.groupby("entry").size()[["jitter: logistic", "mfcc: logistic"]].tolist() == [
        240,
        160,
    ]
    assert "The mfcc data held 80 recordings of subjects with the same ids" in methods(board.rankings[0])
    assert list(stored(dataset="mfcc").table["dataset"]) == ["mfcc", "mfcc"]
    assert len(list(board.export(tmp_path / "paper").rglob("*.yaml"))) == 2


def test_covariates_are_one_baseline_unless_they_differ(run, stored):
    age = {"age": lambda table: 50 + table["patient"].str[1:].astype(int) * 7 % 30}
    run("a", people("a").assign(**age), covariates=["age"])
    run("b", people("b", seed=1).assign(**age), covariates=["age"])
    assert stored().table.query("role == 'covariates'")["entry"].tolist() == ["covariates"]
    run(
        "c",
        people("c", seed=2).assign(**age, room=lambda table: table["age"] % 2),
        covariates=["age", "room"],
    )
    assert sorted(stored().table.query("role == 'covariates'")["entry"]) == ["a: covariates", "c: covariates"]


def test_the_same_ids_with_other_ages_are_other_people(run, stored):
    for seed, name in enumerate("ab"):
        ages = np.random.default_rng(seed).integers(40, 80, 40).repeat(3)
        run(name, people(name, seed=seed).assign(age=ages), covariates=["age"])
    assert len(stored().rankings) == 2
    assert "Across 2 datasets" in stored().verdict


def test_a_file_that_lacks_a_few_subjects_is_ranked_apart_and_counts_once(run, stored):
    run("a", people("a"), models=["logistic", "knn"])
    run("b", people("b", seed=1)[6:], models=["logistic", "knn"])
    text = " ".join(repr(stored()).split())
    assert "b has 38 of these subjects, and is ranked apart" in text
    assert "Across" not in text


def test_the_summary_counts_a_cohort_once(run, stored):
    for seed, name in enumerate("abc"):
        run(name, people(name, seed=seed), models=["logistic", "knn"])
    run("other", frame(cohort(30, seed=5)), models=["logistic", "knn"], subject_prefix="x")
    assert "Across 2 datasets" in stored().verdict


@pytest.mark.parametrize(
    "edit",
    [
        lambda table: table.assign(f0=table["f0"].clip(-1, 1)),
        lambda table: table[3:],
        lambda table: table.drop(columns="f1"),
        lambda table: table.assign(status=table["status"] ^ (table["patient"] == "s000")),
    ],
    ids=["values", "subjects", "columns", "labels"],
)
def test_an_edited_file_supersedes_its_older_results(run, stored, tmp_path, edit):
    old = run("voices", people(), models=["logistic", "knn"]).table
    new = run("voices", edit(people())).table
    assert stored().table[["entry", "auc"]].equals(new[["entry", "auc"]])
    assert "earlier version of the data, so not ranked: knn, logistic" in " ".join(repr(stored()).split())
    everything = stored(all=True)
    assert sorted(everything.table.query("status == 'superseded'")["auc"]) == sorted(old["auc"])
    assert everything.predictions["entry"].nunique() == 5
    run("voices", people())
    assert stored().table[["entry", "auc"]].equals(old[["entry", "auc"]])
    assert len(pdbench.clean(tmp_path / "runs", yes=True)) == 2
    assert stored(all=True).table[["entry", "auc"]].equals(old[["entry", "auc"]])


def test_a_model_that_leads_several_files_is_known_to_be_picked(run, tmp_path):
    run("a", people("a"))
    run("b", people("b", signal=0, seed=1))
    recipe = {
        "dataset": {"path": tmp_path / "a.csv", **COLUMNS},
        "models": ["logistic"],
        "cv": {"folds": 3, "repeats": 2},
    }
    assert pdbench.train(recipe, results=tmp_path / "runs", verbose=False).card.validation.picked_among == 2


def test_titles_and_classes_are_in_the_users_words(tmp_path):
    tables = []
    for sex, patients in (("F", 24), ("M", 20)):
        data = records.cohort(
            patients=patients,
            fingerprint=sex * 16,
            subset=f"sex = {sex}",
            classes=["acceptable", "unacceptable"],
        )
        tables.append(records.table(data, [records.entry(data, "svm")]))
    board = Leaderboard(tables)
    assert [ranking.dataset for ranking in board.rankings] == ["cohort (sex = F)", "cohort (sex = M)"]
    assert "40 subjects (unacceptable: 24, acceptable: 16)" in repr(board)
    for file in board.export(tmp_path).rglob("*"):
        if file.suffix in (".tex", ".txt", ".svg", ".md"):
            assert not {"patient", "patients", "control", "controls"} & set(
                file.read_text().lower().split()
            ), file
    assert "Parkinson" not in board.report(tmp_path / "report.html").read_text()


def test_other_selections_from_a_file_outlive_its_edit(run, stored, tmp_path):
    table = people().assign(sex=lambda table: np.where(table["patient"] < "s020", "F", "M"))
    run("voices", table, where={"sex": "F"})
    run("voices", table.assign(f0=table["f0"].where(table["sex"] == "F", 0.5)), where={"sex": "M"})
    assert [ranking.dataset for ranking in stored().rankings] == ["voices (sex = F)", "voices (sex = M)"]
    assert pdbench.clean(tmp_path / "runs", yes=True).empty


def test_other_settings_on_an_untouched_file_hide_nothing(run, stored):
    table = people().assign(age=np.random.default_rng(0).integers(40, 80, 40).repeat(3))
    run("voices", table, covariates=["age"])
    run("voices", drop=["age"])
    assert stored().table["role"].value_counts().to_dict() == {"candidate": 2, "covariates": 1, "chance": 1}


def test_data_from_no_file_is_never_taken_for_an_edit(tmp_path):
    for seed in (0, 1):
        pdbench.compare(people(seed=seed), ["logistic"], results=tmp_path, cv=3, verbose=False, **COLUMNS)
    assert (pdbench.leaderboard(tmp_path).table["role"] == "candidate").sum() == 2
    assert pdbench.clean(tmp_path, yes=True).empty


@pytest.mark.parametrize(
    ("first", "second", "tables"),
    [
        ({"sex": ["M"] * 120}, {"sex": ["F"] * 120}, 2),
        ({"sex": ["M", "F"] * 60}, {"Gender": [2.0, 1.0] * 60}, 1),
        ({"age": np.arange(120.0).tolist()}, {"Age (years)": (np.arange(120.0) * 37 % 50).tolist()}, 2),
    ],
)
def test_sex_and_age_decide_whatever_their_names_and_codes(first, second, tables):
    datasets = [
        records.cohort(each=1, patients=60, controls=60, fingerprint=mark * 16, covariates=covariates)
        for mark, covariates in (("a", first), ("b", second))
    ]
    assert (
        len(Leaderboard([records.table(data, [records.entry(data, "svm")]) for data in datasets]).rankings)
        == tables
    )


@pytest.mark.parametrize(("order", "tables"), [("status", 2), ("patient", 1)])
def test_made_up_ids_match_only_if_the_labels_are_in_no_sorted_order(run, stored, order, tables):
    for seed, name in enumerate("ab"):
        table = people(name, recordings=1, signal=0.5, seed=seed).sort_values(order).drop(columns="patient")
        run(name, table, subject="none")
    assert len(stored().rankings) == tables
