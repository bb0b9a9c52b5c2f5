"""Stored importances and curves: reuse, the report, the export and the commands."""

import io
import json
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

import pdbench
from pdbench.errors import InputError
from tests.cohorts import frame
from tests.explain.planted import NAMES, planted, recipe

HOSTILE = "=<b>50%_$x$</b>"


def both(asked, results):
    return [function(asked, results=results, verbose=False) for function in (pdbench.explain, pdbench.curve)]


def test_a_second_call_fits_nothing(tmp_path, monkeypatch):
    first = both(recipe(planted(40)), tmp_path)
    monkeypatch.setattr("pdbench.evaluation.scheduler.Scheduler", None)
    for earlier, later in zip(first, both(recipe(planted(40)), tmp_path), strict=True):
        pd.testing.assert_frame_equal(earlier.table, later.table)
    assert not any(str(tmp_path) in path.read_text() for path in tmp_path.rglob("*.jsonl"))


def test_other_feature_sets_or_repeats_are_measured_anew(tmp_path):
    both(recipe(planted(40)), tmp_path)
    explained, _ = both(recipe(planted(40, feature_sets={"pair": ("up", "down")})), tmp_path)
    assert "pair" in set(explained.table["feature"])
    longer = both(recipe(planted(40), cv={"folds": 4, "repeats": 2}), tmp_path)
    assert all("2 repeats" in repr(result) for result in longer)


def test_superseded_results_are_not_shown_and_are_cleaned(tmp_path):
    both(recipe(planted(40), {"logistic": {"name": "mine"}}), tmp_path)
    assert pdbench.leaderboard(tmp_path).plot("curve")
    pdbench.run(
        recipe(planted(40), {"logistic": {"name": "mine", "C": 0.1}}), results=tmp_path, verbose=False
    )
    for kind in ("importance", "curve"):
        with pytest.raises(InputError, match=f"nothing for the {kind} plot"):
            pdbench.leaderboard(tmp_path, all=True).plot(kind)
        assert list(tmp_path.rglob(kind))
    pdbench.clean(tmp_path, yes=True)
    assert not [*tmp_path.rglob("importance"), *tmp_path.rglob("curve")]


def test_the_report_and_the_export_hold_both_with_names_as_text(tmp_path):
    explained, curve = both(recipe(replace(planted(), features=(HOSTILE, *NAMES[1:]))), tmp_path / "runs")
    board = pdbench.leaderboard(tmp_path / "runs")
    page = board.report(tmp_path / "report.html").read_text(encoding="utf-8")
    for text in ('alt="What the model relies on"', 'alt="Score against training subjects"', curve.verdict):
        assert text in page
    for html in (page, explained._repr_html_()):
        assert "&lt;b&gt;50%" in html
        assert "<b>50%" not in html
    files = {path.name: path for path in board.export(tmp_path / "paper").rglob("*.*")}
    assert {"importance.pdf", "importance.svg", "curve.pdf", "curve.csv", "curve.tex"} <= files.keys()
    assert f"'{HOSTILE}" in set(pd.read_csv(files["importance.csv"])["feature"])
    assert r"50\%\_\$x\$" in files["importance.tex"].read_text()
    methods = files["methods.txt"].read_text()
    assert "For logistic, the importance of a feature" in methods
    assert "nested subsets of 12, 22, 46, 68 and 90 training subjects" in methods
    assert "50%_$x$" in explained.plot().render("svg").decode()


@pytest.mark.slow
def test_the_commands(scratch):
    def command(*words):
        return subprocess.run(
            [sys.executable, "-m", "pdbench", *words], capture_output=True, text=True, check=False
        )

    frame(planted(40)).to_csv("voices.csv", index=False)
    source = {"path": "voices.csv", "label": "status", "subject": "patient"}
    (scratch / "r.yaml").write_text(
        json.dumps(recipe(source, models=["logistic", {"knn": {"n_neighbors": 900}}]))
    )
    explained = command("explain", "r.yaml", "--entry", "logistic", "--format", "json")
    assert explained.returncode == 0
    assert {"feature", "importance", "low", "high"} <= json.loads(explained.stdout)[0].keys()
    curve = command("curve", "r.yaml", "--format", "csv")
    assert (curve.returncode, pd.read_csv(io.StringIO(curve.stdout))["subjects"].max()) == (1, 30)
    failed = command("explain", "r.yaml", "--entry", "knn")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "failed: ValueError" in failed.stderr
    assert command("curve", "r.yaml", "--entry", "svm").returncode == 2
