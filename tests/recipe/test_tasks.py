"""Tasks in tables: a fit for each, their combination, and tasks that not everyone did."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import pdbench
from pdbench import InputError
from pdbench.recipe.automatic import automatic
from pdbench.recipe.study import study
from pdbench.report.methods_paragraph import methods
from tests.cohorts import task_table

SETTINGS = {"label": "status", "subject": "patient", "task": "task"}
QUICK = {"cv": {"repeats": 1}, "jobs": 1}


def loaded(table, **settings):
    return pdbench.load(table, **SETTINGS | settings)


def names(data, **recipe):
    return pdbench.entries({"dataset": data, "models": ["logistic"], **recipe})["entry"].tolist()[:-1]


def test_each_task_has_its_own_fit_and_a_subject_gets_the_mean_over_their_tasks():
    table = task_table({"vowel": 1.5, "reading": -1.5}, done={"reading": (0.5, 0.5)}, takes={"vowel": 3})
    tasks = {"one_of": ["Vowel", "reading", ["vowel", "reading"]]}
    board = pdbench.compare(loaded(table), models=[{"lr": LogisticRegression()}], tasks=tasks, **QUICK)
    found = board.predictions.groupby(["entry", "subject"]).agg({"probability": "mean", "fold": "first"})
    fold, by_task = table.patient.map(found.loc["vowel: lr", "fold"]), {}
    for task, rows in table.groupby("task"):
        X, tested = rows.filter(like=task), fold[rows.index] == 0
        model = LogisticRegression().fit(X[~tested], rows.status[~tested])
        by_task[task] = (
            pd.Series(model.predict_proba(X[tested])[:, 1]).groupby(rows.patient[tested].to_numpy()).mean()
        )
    expected = pd.DataFrame(by_task)
    assert expected.reading.isna().any()
    for entry, means in (("vowel: lr", expected.vowel), ("reading+vowel: lr", expected.mean(axis=1))):
        np.testing.assert_allclose(found.loc[entry, "probability"][means.index], means, atol=1e-6)
    lacking = found.loc["reading: lr", "probability"][expected.index[expected.reading.isna()]]
    assert lacking.to_numpy() == pytest.approx(0.5, abs=0.05)
    assert board.table.set_index("entry").tasks["reading+vowel: lr"] == "reading+vowel"
    assert "each task (reading and vowel) had its own fit" in methods(board.rankings[0])


def test_tasks_that_point_opposite_ways_score_apart_and_not_pooled():
    table = task_table({"a": 2, "b": -2}, shared_columns=True)
    pooled = pdbench.load(table, label="status", subject="patient", drop="task")
    apart, together = (
        pdbench.compare(data, models=["logistic"], **QUICK).table.set_index("entry")
        for data in (loaded(table), pooled)
    )
    assert apart.auc["logistic"] > 0.9
    assert together.auc["logistic"] < 0.7


def test_a_feature_that_a_task_never_has_is_not_missing():
    data = loaded(task_table({"vowel": 1, "reading": 1}))
    assert (data.missing, data.notes, data.task_names) == (0, (), ("reading", "vowel"))
    assert pdbench.describe(data).facts["Tasks"] == "reading (60), vowel (60)"


def test_features_and_tasks_are_crossed_where_they_meet():
    data = loaded(task_table({"vowel": 1, "reading": 1}), feature_sets={"v": "vowel*", "first": "*0"})
    both = {"features": {"one_of": ["v", "first"]}, "tasks": {"one_of": ["reading", "all"]}}
    assert names(data, **both) == ["reading/first: logistic", "v: logistic", "first: logistic"]
    with pytest.raises(InputError, match="none of the chosen tasks"):
        names(data, features="v", tasks="reading")
    with pytest.raises(InputError, match="Did you mean 'vowel'"):
        names(data, tasks="vowels")
    with pytest.raises(InputError, match="has no tasks"):
        names("oxford", tasks="vowel")


@pytest.mark.parametrize("target", ["binary", "multiclass", "continuous"])
def test_a_task_that_depends_on_the_label_is_evened_out_whatever_the_order_of_rows(target):
    table = task_table({"vowel": 0, "reading": 0}, subjects=120)
    number = table.patient.str[1:].astype(int)
    table["status"] = {"binary": number % 2, "multiclass": number % 3, "continuous": number + 0.5}[target]
    low = table.status < table.status.mean()
    table = table[(table.task == "vowel") | ~low | (number % 5 < 2)]
    data, again = (loaded(rows, target=target) for rows in (table, table[::-1]))
    did = np.isin(data.subject_ids, data.subjects[data.tasks == "reading"])
    assert len(did) == 120
    for side in data.cohort.contrasts:
        assert (did[side].mean(), did[~side].mean()) == pytest.approx((0.4, 0.4), abs=0.02)
    assert set(data.subjects[data.tasks == "reading"]) == set(again.subjects[again.tasks == "reading"])
    assert "drawn by lot" in data.notes[0]


def test_having_done_a_task_does_not_score():
    table = task_table({"vowel": 0, "reading": 0}, subjects=200, done={"reading": (0.3, 1)})
    tasks = {"one_of": ["reading", "all"]}
    board = pdbench.compare(loaded(table), models=["logistic", "knn"], tasks=tasks, **QUICK)
    assert not board.table.beats_chance.any()
    assert board.table.auc.max() < 0.6
    assert "70 recordings drawn at random were left out" in methods(board.rankings[0])
    among_readers = loaded(table, where={"task": "reading"})
    assert np.bincount(among_readers.y).tolist() == [30, 100]


def test_a_task_of_one_class_is_left_out_and_tasks_that_are_the_label_are_refused():
    data = loaded(task_table({"vowel": 0, "reading": 0}, done={"reading": (0, 1)}))
    assert (data.task_names, len(data.features)) == (("vowel",), 4)
    with pytest.raises(InputError, match=r"unknown task 'reading'.*would give the label away"):
        names(data, tasks="reading")
    with pytest.raises(InputError, match="the task gives the label away"):
        loaded(task_table({"vowel": 0, "reading": 0}, done={"reading": (0, 1), "vowel": (1, 0)}))


def test_more_takes_of_a_task_in_one_class_do_not_count():
    table = task_table({"vowel": 0, "reading": 0}, takes={"vowel": 4})
    table = table[(table.status == 1) | ~table.duplicated(["patient", "task"])]
    entry = study({"dataset": loaded(table), "models": ["knn"]}).entries[0]
    assert {task.name: task.most_recordings for task in entry.tasks} == {"reading": None, "vowel": 1}


def test_the_guards_look_at_each_task():
    table = task_table({"vowel": 0, "reading": 0})
    with pytest.raises(InputError, match="In the task 'reading': The blanks in 'reading0'"):
        loaded(table.assign(reading0=table.reading0.where(table.status == 1)))
    with pytest.raises(InputError, match="'reading1'"):
        loaded(table.assign(reading1=table.status.where(table.task == "reading")))
    with pytest.raises(InputError, match="has no task"):
        loaded(table.assign(task=["", *table.task[1:]]))


@pytest.mark.parametrize(
    "recipe",
    [
        {"models": ["auto"], "threshold": "balanced"},
        {"models": ["svm"], "summarize": True, "calibrate": True},
        {"models": ["knn"], "steps": ["smote"], "tune": 2},
    ],
)
def test_every_way_of_fitting_works_by_task(recipe):
    data = loaded(task_table({"vowel": 2, "reading": 2}, subjects=40, takes={"vowel": 2}))
    board = pdbench.run({"dataset": data, **recipe, "cv": {"folds": 2, "repeats": 1}}, jobs=1)
    assert not board.failed
    assert board.table.auc.max() > 0.85


def test_explain_shuffles_within_a_task():
    data = loaded(task_table({"vowel": 0, "reading": 3}))
    table = pdbench.explain({"dataset": data, "models": ["logistic"], "cv": {"repeats": 1}}, jobs=1).table
    assert table.feature[0] == "reading0"
    assert table.importance[0] > 0.2


def test_an_external_test_may_lack_a_task():
    training, other = task_table({"vowel": 2, "reading": 2}), task_table({"vowel": 2, "reading": 2}, seed=1)
    other = other.assign(patient="t" + other.patient)
    recipe = {"dataset": {"path": training, **SETTINGS}, "models": ["logistic"]}
    board = pdbench.run(recipe | {"test": {"path": other[other.task == "vowel"]}}, jobs=1)
    assert board.table.set_index("entry").auc["logistic"] > 0.8


def test_sakar2013_offers_its_tasks_and_pools_them_by_default(public_data):
    data = pdbench.load("sakar2013")
    assert pd.Series(data.tasks[:26]).value_counts().to_dict() == {
        "number": 10,
        "word": 9,
        "sentence": 4,
        "vowel": 3,
    }
    assert not study({"dataset": data, "models": ["knn"]}).entries[0].tasks
    ready = study(automatic("sakar2013", {}, deep=False))
    assert ready.primary == "all tasks: auto"
    assert {"vowel: auto", "word: auto"} <= {entry.name for entry in ready.entries}


def test_a_task_that_too_few_did_is_left_out():
    data = loaded(task_table({"vowel": 1, "song": 1}, done={"song": (0.1, 0.1)}))
    assert (data.task_names, len(data.features), data.evened) == (("vowel",), 4, 0)
    assert data.notes == ("The task 'song' was left out: with 6 subjects, it has too few to fit a model.",)


def test_a_choice_of_features_is_counted_over_all_its_tasks():
    data = loaded(task_table({"vowel": 0, "reading": 2}), feature_sets={"first": "*0"})
    both = {"features": {"one_of": ["first", "all"]}, "tasks": {"one_of": ["vowel", "all"]}}
    board = pdbench.compare(data, models=["logistic"], **both, **QUICK)
    assert "all (8 features) and first (2 features)" in methods(board.rankings[0])


def study_of(plans, seed):
    """Pure noise. Each plan is a number of subjects, their label, their site and their tasks."""
    people = [(label, site, tasks) for count, label, site, tasks in plans for _ in range(count)]
    rng = np.random.default_rng(seed)
    ids = rng.permutation(len(people))
    rows = [(f"p{ids[n]}", *who, task) for n, (*who, tasks) in enumerate(people) for task in tasks.split()]
    table = pd.DataFrame(rows, columns=["subject", "label", "clinic", "task"])
    return table.assign(**dict(zip("abcd", rng.normal(size=(4, len(table))), strict=True)))


def tree_scores(plans, column, **settings):
    options = {"label": "label", "subject": "subject", "task": "task", "cv": {"repeats": 1}, "verbose": False}
    boards = (
        pdbench.compare(study_of(plans, seed), ["decision_tree"], **options, **settings) for seed in range(5)
    )
    return [board.table.query("role == 'candidate'")[column].item() for board in boards]


def test_tasks_that_patients_skip_together_do_not_score():
    plans = [
        (30, 1, "x", "vowel"),
        (30, 1, "x", "vowel read talk"),
        (120, 0, "x", "vowel read"),
        (120, 0, "x", "vowel talk"),
    ]
    assert np.mean(tree_scores(plans, "auc", tasks=["read", "talk"], drop="clinic")) < 0.55


def test_evening_out_a_task_of_one_site_makes_no_adjusted_finding():
    plans = [
        (60, 1, "x", "vowel read"),
        (60, 0, "x", "vowel read"),
        (15, 1, "y", "vowel"),
        (165, 0, "y", "vowel"),
    ]
    assert np.mean(tree_scores(plans, "adjusted_auc", tasks="read", site="clinic")) < 0.55


def test_a_task_of_one_site_is_left_out_of_that_sites_fold():
    plans = [
        (20, label, site, "vowel read" if site == "x" else "vowel") for label in (0, 1) for site in "xyz"
    ]
    settings = {"label": "label", "subject": "subject", "task": "task", "site": "clinic"}
    board = pdbench.compare(study_of(plans, 0), ["logistic"], cv="site", verbose=False, **settings)
    assert not board.failed
    assert "no subjects to learn the task 'read'" in " ".join(repr(board).split())
