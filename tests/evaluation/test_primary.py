"""The entry that is named beforehand."""

import pytest

import pdbench
from pdbench import InputError
from pdbench.evaluation import software
from pdbench.recipe.automatic import automatic
from pdbench.report.methods_paragraph import methods
from tests.cohorts import cohort

DATA = cohort(30)


@pytest.fixture
def run(tmp_path):
    def run(models=("logistic", "knn"), data=DATA, **options):
        """The primary entries of this run's table, and of the folder's."""
        given = {"cv": {"folds": 3, "repeats": 2}, "results": tmp_path, "verbose": False}
        boards = pdbench.compare(data, models, ["standard"], **given | options), pdbench.leaderboard(tmp_path)
        return tuple(board.table.query("primary")["entry"].tolist() for board in boards)

    return run


KNN = (["standard+knn"], ["standard+knn"])


def test_it_is_remembered_through_later_runs_and_versions(run, tmp_path, monkeypatch):
    assert run(primary="knn") == KNN
    assert run(["knn", "svm"]) == KNN
    assert run(primary="standard+knn", cv={"folds": 3, "repeats": 3}) == KNN
    monkeypatch.setattr(software, "_version", lambda library: "99")
    assert run(primary="knn") == KNN
    board = pdbench.leaderboard(tmp_path)
    assert "the primary model (standard+knn)" in board.verdict
    assert "standard+knn; it was named before" in methods(board.rankings[0])


@pytest.mark.parametrize(
    "later",
    [
        {},
        {"seed": 1},
        {"models": [{"knn": {"n_neighbors": 3}}]},
        {"data": DATA.select(["f0", "f1"])},
        {"data": DATA.take(DATA.subject_index > 1)},
    ],
)
def test_naming_it_after_a_look_at_the_results_gains_nothing(run, tmp_path, later):
    run()
    assert run(primary="knn", **later) == ([], [])
    assert "Named primary only after results were stored" in repr(pdbench.leaderboard(tmp_path))


def test_it_cannot_be_changed_for_another(run):
    run(primary="knn")
    assert run(primary="logistic") == KNN


def test_other_settings_under_its_name_are_not_primary_even_after_clean(run, tmp_path):
    def named(neighbours):
        return run([{"knn": {"n_neighbors": neighbours, "name": "mine"}}], primary="knn")[1]

    assert named(3) == ["standard+mine"]
    assert named(7) == []
    pdbench.clean(tmp_path, yes=True)
    assert named(7) == []
    assert named(3) == ["standard+mine"]


def test_results_on_other_people_do_not_count(run):
    run(data=cohort(26, seed=3))
    assert run(primary="knn")[0] == ["standard+knn"]


@pytest.mark.parametrize(
    ("primary", "message"),
    [
        ("majority", "unknown entry"),
        ("kn", "Choose from: knn"),
        ("knn", "several entries have the model knn"),
    ],
)
def test_a_wrong_name_is_refused(primary, message):
    with pytest.raises(InputError, match=message):
        pdbench.compare(DATA, [{"knn": {"n_neighbors": {"one_of": [3, 5]}}}], primary=primary)


def test_in_auto_it_is_auto():
    assert automatic("oxford", {}, deep=False)["primary"] == "auto"


def test_without_a_folder_it_counts_but_nothing_vouches_for_it():
    board = pdbench.compare(DATA, ["logistic", "knn"], primary="knn", cv={"repeats": 1}, verbose=False)
    assert board.table.query("primary")["entry"].tolist() == ["knn"]
    assert "kept no record" in methods(board.rankings[0])
    assert "The other model (logistic)" in board.verdict
