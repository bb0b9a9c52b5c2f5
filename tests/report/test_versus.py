import json

import pytest

from pdbench import InputError, Leaderboard
from tests.cli.test_commands import pdbench as command
from tests.report.records import cohort, entry, table

DATA = cohort(patients=60, controls=40)
BOARD = Leaderboard(
    [
        table(
            DATA,
            [
                entry(DATA, "minmax+svm", 3),
                entry(DATA, "knn", 0.3),
                entry(DATA, "lstm", 0.3),
                entry(DATA, "majority"),
            ],
        )
    ]
)


def test_the_difference_is_that_of_the_leaderboard_and_turns_round():
    auc = BOARD.table.set_index("entry")["auc"]
    there, back = BOARD.versus("svm", "knn").iloc[0], BOARD.versus("knn", "minmax+svm").iloc[0]
    assert there["difference"] == pytest.approx(auc["minmax+svm"] - auc["knn"])
    assert (there["low"], there["high"], there["p"]) == pytest.approx(
        (-back["high"], -back["low"], back["p"])
    )
    assert there["verdict"] == back["verdict"]
    assert "minmax+svm is better than knn" in there["verdict"]
    assert "does not show that they are equal" in BOARD.versus("knn", "lstm")["verdict"][0]


def test_the_report_and_the_export_hold_the_differences(tmp_path):
    assert "Differences from the best model" in BOARD.report(tmp_path / "report.html").read_text()
    (file,) = BOARD.export(tmp_path / "paper").rglob("differences.csv")
    assert len(file.read_text().splitlines()) == 4


def test_what_cannot_be_compared_is_refused():
    other = cohort("other")
    apart = Leaderboard([table(DATA, [entry(DATA, "svm")]), table(other, [entry(other, "knn")])])
    for board, names, message in (
        (BOARD, ("svm", "minmax+svm"), "two different"),
        (BOARD, ("svm", "knm"), "Did you mean 'knn'"),
        (apart, ("svm", "knn"), "different tables"),
    ):
        with pytest.raises(InputError, match=message):
            board.versus(*names)


def test_the_command(tmp_path):
    assert "no results" in command(tmp_path, "versus", "knn", "majority", status=2).stderr
    command(tmp_path, "run", "classical", "--set", "models=[knn]", "--set", "steps=[standard]")
    (row,) = json.loads(command(tmp_path, "versus", "knn", "majority", "--format", "json").stdout)
    assert row["low"] < row["difference"] < row["high"]
    assert "standard+knn minus majority" in command(tmp_path, "versus", "knn", "majority").stdout
