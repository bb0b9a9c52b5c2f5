"""The commands, as a user runs them."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from pdbench import compare
from tests.cohorts import cohort, frame

RECIPE = (
    "dataset: oxford\nsteps: [minmax]\nmodels: [logistic, lstm: {epochs: 3}]\ncv: {folds: 2, repeats: 1}\n"
)


def pdbench(folder, *arguments, status=0):
    done = subprocess.run(
        [sys.executable, "-m", "pdbench", *arguments], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ran")
    (folder / "recipe.yaml").write_text(RECIPE)
    return folder, pdbench(folder, "run", "recipe.yaml")


def test_run_prints_the_ranking_and_no_librarys_noise(ran):
    folder, done = ran
    assert "minmax+lstm(epochs=3)" in done.stdout
    assert "not diagnosis" in done.stdout
    first, *progress, last = done.stderr.splitlines()
    assert first.startswith("3 entries on oxford")
    assert all("fits" in line for line in progress)
    assert "pdbench report" in last
    assert {path.name for path in folder.iterdir()} == {"recipe.yaml", "results"}


def test_a_repeated_run_trains_nothing_and_prints_the_same(ran):
    folder, first = ran
    again = pdbench(folder, "run", "recipe.yaml")
    assert "Reusing 6 of 6 fits" in again.stderr
    assert again.stdout == first.stdout == pdbench(folder, "leaderboard").stdout


def test_the_leaderboard_in_every_format(ran):
    text = {
        kind: pdbench(ran[0], "leaderboard", "--format", kind).stdout
        for kind in ("json", "csv", "markdown", "latex")
    }
    rows = json.loads(text["json"])
    contract = "dataset entry model repeats auc auc_low auc_high balanced_accuracy accuracy "
    contract += "recording_accuracy parameters"
    assert set(contract.split()) <= set(rows[0])
    assert {row["model"]: row["parameters"] for row in rows} == {
        "lstm": 4 * 64 * 87 + 65,
        "logistic": None,
        "majority": None,
    }
    assert [row["entry"] for row in csv.DictReader(io.StringIO(text["csv"]))] == [
        row["entry"] for row in rows
    ]
    assert "| majority" in text["markdown"]
    assert r"\begin{tabular}" in text["latex"]


def test_predictions_are_csv(ran):
    done = pdbench(ran[0], "predictions")
    header, *rows = done.stdout.splitlines()
    assert (header, len(rows)) == ("dataset,entry,repeat,fold,row,subject,label,probability", 3 * 195)
    assert "not diagnosis" in done.stderr


def test_report_writes_a_page_and_an_export(ran, tmp_path):
    pdbench(tmp_path, "report", "--results", ran[0] / "results/runs", "-o", "page.html", "--export", "paper")
    assert "logistic" in (tmp_path / "page.html").read_text()
    assert list(tmp_path.glob("paper/**/*.pdf"))


def test_an_empty_leaderboard_says_what_to_run(tmp_path):
    assert "pdbench run" in pdbench(tmp_path, "leaderboard").stdout
    assert json.loads(pdbench(tmp_path, "leaderboard", "--format", "json").stdout) == []
    assert not list(tmp_path.iterdir())


def test_a_dry_run_of_a_shipped_recipe_lists_its_entries_and_writes_nothing(tmp_path):
    assert "minmax+ros+lstm_gru" in pdbench(tmp_path, "run", "hybrid_lstm_gru", "--dry-run").stdout
    assert not list(tmp_path.iterdir())


def test_bad_input_exits_2_and_a_failed_entry_1(tmp_path):
    done = pdbench(tmp_path, "run", "hybrid_lstm_gru", "--set", "cv.folds=10", status=2)
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)
    assert "Did you mean 'classical'" in pdbench(tmp_path, "run", "clasical", status=2).stderr
    changes = ["--set", "models=[logistic, knn: {n_neighbors: 900}]", "--set", "cv.repeats=1"]
    assert "n_neighbors <= n_samples_fit" in " ".join(
        pdbench(tmp_path, "run", "classical", *changes, status=1).stdout.split()
    )


def test_list_and_show(tmp_path):
    listed = {
        (row["kind"], row["name"]) for row in json.loads(pdbench(tmp_path, "list", "--format", "json").stdout)
    }
    assert {("dataset", "oxford"), ("step", "smote"), ("model", "rnn_sh"), ("recipe", "rnn_sh")} <= listed
    both = pdbench(tmp_path, "show", "rnn_sh").stdout
    assert all(part in both for part in ("model rnn_sh", "Fujita", "learning_rate", "recipe rnn_sh"))
    assert "Did you mean 'oxford'" in pdbench(tmp_path, "show", "oxfrod", status=2).stderr


def test_auto_on_a_users_file_writes_a_report_and_a_recipe_that_repeats_it(tmp_path):
    table = frame(cohort(8, patients=0.5)).replace({"status": {0: "control", 1: "PD"}})
    table.to_csv(tmp_path / "my cohort.csv", sep=";", decimal=",", index=False)
    columns = ["my cohort.csv", "--label", "status", "--subject", "patient"]
    assert "positive" in pdbench(tmp_path, "auto", *columns, status=2).stderr
    assert "subjects" in pdbench(tmp_path, "show", *columns, "--positive", "PD").stdout.lower()
    (tmp_path / "out").mkdir()
    (tmp_path / "out/my cohort-auto.yaml").write_text("my own edits")
    done = pdbench(tmp_path, "auto", *columns, "--positive", "PD", "-o", "out")
    assert (tmp_path / "out/my cohort-auto.yaml").read_text() == "my own edits"
    assert yaml.safe_load((tmp_path / "out/my cohort-auto-2.yaml").read_text())["cv"]["folds"] == 4
    assert "auto" in (tmp_path / "out/my cohort-auto-2.html").read_text()
    assert pdbench(tmp_path, "run", "out/my cohort-auto-2.yaml").stdout == done.stdout


@pytest.mark.parametrize(
    ("command", "unneeded"), [("--help", {"numpy", "pandas"}), ("leaderboard", {"sklearn", "matplotlib"})]
)
def test_a_command_imports_only_what_it_needs(ran, command, unneeded):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pdbench", command],
        cwd=ran[0],
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & (unneeded | {"keras", "tensorflow"})


def test_a_files_settings_may_share_a_name_with_an_argument(tmp_path):
    frame(cohort()).to_csv(tmp_path / "cohort.csv", index=False)
    assert (
        "unknown setting 'source'"
        in pdbench(tmp_path, "show", "cohort.csv", "--set", "source=1", status=2).stderr
    )
    assert "clinic" in pdbench(tmp_path, "show", "cohort.csv", "--set", "name=clinic").stdout


def test_a_report_replaces_only_an_earlier_one(ran, tmp_path):
    (tmp_path / "cohort.csv").write_text("mine")
    assert "left alone" in pdbench(ran[0], "report", "-o", tmp_path / "cohort.csv", status=2).stderr
    assert (tmp_path / "cohort.csv").read_text() == "mine"
    for _ in range(2):
        pdbench(ran[0], "report", "-o", tmp_path / "page.html")


def test_a_recipe_with_another_ending_is_suggested(ran):
    assert "Did you mean recipe.yaml?" in pdbench(ran[0], "run", "recipe.yml", status=2).stderr


def test_a_name_that_begins_with_a_tilde_is_a_file(tmp_path):
    assert "no such file" in pdbench(tmp_path, "run", "~x.yaml", status=2).stderr


@pytest.mark.parametrize("command", ["leaderboard", "predictions", "report", "clean"])
def test_a_results_folder_that_does_not_exist_is_bad_input(tmp_path, command):
    assert "no such folder" in pdbench(tmp_path, command, "--results", "rnus", status=2).stderr


@pytest.mark.parametrize("command", ["run", "audit"])
def test_a_failures_cause_is_on_standard_error(tmp_path, command):
    changes = ["--set", "models=[knn: {n_neighbors: 900}]", "--set", "cv.repeats=1", "--jobs", "1"]
    assert (
        "n_neighbors <= n_samples_fit" in pdbench(tmp_path, command, "classical", *changes, status=1).stderr
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("arguments", ["--version", "--help", "leaderboard", "predictions"])
def test_a_full_disk_on_standard_output_is_one_message_and_a_closed_pipe_none(ran, arguments):
    def into(output):
        command = [sys.executable, "-m", "pdbench", arguments]
        done = subprocess.run(command, cwd=ran[0], stdout=output, stderr=subprocess.PIPE, text=True)
        return done.returncode, [line for line in done.stderr.splitlines() if "not diagnosis" not in line]

    with Path("/dev/full").open("w") as full:
        status, (message,) = into(full)
    assert status == 2
    assert "standard output (No space left on device)" in message
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed:
        assert into(closed) == (0, [])


def test_redirected_output_is_utf8_whatever_the_systems_encoding():
    legacy = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    command = [sys.executable, "-m", "pdbench", "show", "rnn_sh"]
    done = subprocess.run(command, env=os.environ | legacy, capture_output=True, check=True)
    assert not done.stdout.isascii()
    assert done.stdout.decode("utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_clean_lists_and_asks_and_leaderboard_all_shows_what_it_would_delete(tmp_path):
    def entries():
        return {
            row["entry"]
            for row in json.loads(pdbench(tmp_path, "leaderboard", "--all", "--format", "json").stdout)
        }

    def clean(answer, terminal):
        ours, theirs = os.openpty() if terminal else os.pipe()[::-1]
        os.write(ours, answer)
        command = [sys.executable, "-m", "pdbench", "clean"]
        done = subprocess.run(command, cwd=tmp_path, stdin=theirs, capture_output=True, text=True, check=True)
        os.close(ours), os.close(theirs)
        assert old in done.stderr
        return done.stderr

    for count in (3, 7):
        model = {"knn": {"name": "mine", "n_neighbors": count}}
        compare("oxford", [model], cv={"folds": 2, "repeats": 1}, results=tmp_path / "results/runs", jobs=1)
    old = "mine [knn.n_neighbors=3]"
    assert old in pdbench(tmp_path, "leaderboard", "--format", "csv").stderr
    assert "--yes" in clean(b"y\n", terminal=False)
    assert "Nothing was deleted" in clean(b"\n", terminal=True)
    assert entries() == {"mine", "majority", old}
    assert "Deleted 1 " in clean(b"y\n", terminal=True)
    assert entries() == {"mine", "majority"}
