import errno
import importlib
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import pdbench
from pdbench import InputError
from pdbench.evaluation import software
from tests.cohorts import cohort, probabilities


def test_finished_folds_are_reused_and_a_moved_folder_opens(run, tmp_path):
    (first, fits), (again, none), (longer, more) = run(), run(), run(repeats=3)
    assert (fits, none, more) == (2, 0, 4)
    pd.testing.assert_frame_equal(again.table, first.table)
    shutil.move(tmp_path / "runs", moved := tmp_path / "moved [1]")
    pd.testing.assert_frame_equal(pdbench.leaderboard(moved).table, longer.table)
    assert not any(
        str(tmp_path).encode() in file.read_bytes() for file in moved.rglob("*.*") if file.is_file()
    )


def test_a_changed_parameter_or_library_supersedes_the_result(run, tmp_path, monkeypatch):
    run({"knn": {"name": "mine"}}, repeats=2)
    changed = {"knn": {"name": "mine", "n_neighbors": 3}}
    board, fits = run(changed)
    assert fits == 2
    pd.testing.assert_frame_equal(
        probabilities(pdbench.leaderboard(tmp_path / "runs")).loc[[0]], probabilities(board)
    )
    assert pdbench.leaderboard(tmp_path / "runs").table.set_index("entry")["repeats"].to_dict() == {
        "mine": 1,
        "majority": 2,
    }
    monkeypatch.setattr(software, "_version", lambda library: "99")
    assert run(changed)[1] == 2


def test_changed_data_or_folds_are_fitted_anew(run, tmp_path):
    data = cohort()
    run(data=data)
    assert run(data=replace(data, X=data.X + 1e-9))[1] == run(data=data, seed=1)[1] == 2
    table = pdbench.leaderboard(tmp_path / "runs").table.query("role == 'candidate'")
    assert table.groupby(["data_hash", "plan"]).size().tolist() == [1, 1, 1]


def test_a_changed_model_source_is_never_served_from_the_store(run, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_model.py").write_text(
        "import numpy as np, own_answer\nfrom sklearn.dummy import DummyClassifier\n"
        "class Own(DummyClassifier):\n    def predict_proba(self, X):\n"
        "        return np.tile(own_answer.P, (len(X), 1))\n"
    )
    for answer, expected_fits in ((0.25, 2), (0.25, 0), (0.125, 2)):
        (tmp_path / "own_answer.py").write_text(f"P = [0, {answer}]\n")
        board, fits = run(importlib.import_module("own_model").Own())
        assert (set(probabilities(board)["Own"]), fits) == ({answer}, expected_fits)


def test_nor_is_a_change_to_a_module_that_a_scripts_class_calls(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "script.py").write_text(
        """
import sys
sys.path.insert(0, "lib")
import numpy as np, pdbench, answer
from sklearn.dummy import DummyClassifier
class Own(DummyClassifier):
    def predict_proba(self, X):
        return np.tile(answer.give(), (len(X), 1))
board = pdbench.compare("oxford", [Own()], cv={"folds": 2, "repeats": 1}, results="runs", jobs=1)
print(board.predictions.query("entry == 'Own'")["probability"].max())
"""
    )
    for answer, reused in ((0.25, ""), (0.25, "Reusing 4 of 4"), (0.125, "Reusing 2 of 4")):
        (tmp_path / "lib/answer.py").write_text(f"def give():\n    return [0, {answer}]\n")
        done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
        assert (done.stdout.strip(), reused in done.stderr) == (str(answer), True), done.stderr


def test_a_failure_is_shown_but_destroys_nothing_and_does_not_outlive_a_success(run, tmp_path):
    good, bad = ({"knn": {"name": "mine", "n_neighbors": count}} for count in (3, 500))
    run(good)
    run(bad)
    assert list(pdbench.leaderboard(tmp_path / "runs").failed) == ["mine"]
    assert run(good)[1] == 0
    assert run("random_forest", repeats=2, timeout=1e-6)[0].failed
    run("random_forest")
    assert not pdbench.leaderboard(tmp_path / "runs").failed


@pytest.mark.parametrize(
    "damage", [lambda text: text[:50], lambda text: text.replace("0.", "1.", 1), lambda text: ""]
)
def test_a_damaged_file_is_named_and_made_again(run, tmp_path, capsys, damage):
    first, _ = run()
    file = next(tmp_path.glob("runs/tables/*/*/knn*/folds/r0-f1*"))
    file.write_text(damage(file.read_text()))
    assert (
        pdbench.leaderboard(tmp_path / "runs").table.set_index("entry").loc["knn", "status"] == "unfinished"
    )
    assert str(file) in capsys.readouterr().err
    board, fits = run()
    assert fits == 1
    assert str(file) in capsys.readouterr().err
    pd.testing.assert_frame_equal(board.predictions, first.predictions)


def test_a_newer_format_is_refused_and_left_alone(run, tmp_path):
    run()
    file = next(tmp_path.glob("runs/tables/*/*/table*"))
    file.write_text(newer := file.read_text().replace('"format": 2', '"format": 3'))
    for action in (run, lambda: pdbench.leaderboard(tmp_path / "runs")):
        with pytest.raises(InputError, match="newer pdbench"):
            action()
    assert file.read_text() == newer


def test_a_full_disk_is_a_clear_error_and_loses_nothing(run, tmp_path, monkeypatch):
    first, _ = run()
    write = Path.write_bytes

    def full(path, content):
        write(path, content[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        with pytest.raises(InputError, match="No space left"):
            run(repeats=2)
    pd.testing.assert_frame_equal(pdbench.leaderboard(tmp_path / "runs").table, first.table)
    assert not list(tmp_path.rglob("*.tmp"))


def test_a_failed_entry_stays_shown_as_failed_and_is_tried_again(run, tmp_path):
    for _ in range(2):
        assert run({"knn": {"n_neighbors": 500}})[1] == 2
    assert "n_neighbors" in pdbench.leaderboard(tmp_path / "runs").failed["knn(n_neighbors=500)"]
