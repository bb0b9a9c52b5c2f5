import re
import shutil
import subprocess

import pandas as pd
import pytest
import yaml
from sklearn.metrics import balanced_accuracy_score

import pdbench
from pdbench.methods import papers
from pdbench.report import Leaderboard
from pdbench.report.references import bibtex
from tests.report.records import audit, cohort, entry, table


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    data = cohort()
    entries = [entry(data, name) for name in ("svm", "SVM", "../knn", "majority")]
    root = Leaderboard([table(data, entries)]).export(tmp_path_factory.mktemp("export"))
    return root / "cohort-5-subject-folds-seed-0"


def test_each_figure_and_table_comes_in_both_forms(exported):
    for first, second in (("figures/*.pdf", ".svg"), ("[lcm]e*.csv", ".tex")):
        files = list(exported.glob(first))
        assert len(files) > 1
        assert all(file.with_suffix(second).stat().st_size for file in files)
    assert (exported / "figures" / "roc.pdf").read_bytes().startswith(b"%PDF")


def test_the_subjects_predictions_give_the_tables_scores(exported):
    scores = pd.read_csv(exported / "leaderboard.csv").set_index("entry")["balanced_accuracy"]
    predictions = pd.read_csv(exported / "subject_predictions.csv")
    for name, rows in predictions.groupby("entry"):
        assert balanced_accuracy_score(rows["label"], rows["predicted"]) == pytest.approx(scores[name])
    folds = pd.read_csv(exported / "folds.csv")
    assert len(folds) == 40 * 2
    assert len(predictions.merge(folds)) == len(predictions) == 4 * 40 * 2


def test_each_entry_has_a_recipe_of_its_own_whatever_its_name(exported):
    models = {file.name: yaml.safe_load(file.read_text())["models"] for file in exported.glob("recipes/*")}
    assert models == {"knn.yaml": ["../knn"], "svm.yaml": ["SVM"], "svm-2.yaml": ["svm"]}


def test_no_exported_text_can_drive_a_terminal(hostile, tmp_path):
    files = [file for file in hostile.export(tmp_path).rglob("*.*") if file.suffix != ".pdf"]
    assert "methods.txt" in {file.name for file in files}
    assert [file.name for file in files if b"\x1b" in file.read_bytes()] == []


def test_references_are_those_of_what_was_run():
    data = cohort(card={"bibtex": "@misc{data, title = {Data}}"})
    cited = entry(data, "lstm")
    cited.model.paper = papers.REHMAN
    rankings = Leaderboard([table(data, [cited]), table(data, [cited], plan_id="other")]).rankings
    text = bibtex(rankings, [audit({}, paper="Smith } 100%")])
    assert re.findall(r"@\w+\{(\w+),", text) == ["data", "collins2024", "rehman2023", "source1"]
    assert r"note = {Smith  100\%}" in text


def test_every_implemented_paper_has_an_entry_with_its_doi():
    for name in filter(str.isupper, vars(papers)):
        paper = getattr(papers, name)
        text = bibtex([], [audit({}, paper=paper)])
        assert text.startswith(f"@article{{{name.lower()}")
        assert paper.partition("doi:")[2] in text


@pytest.mark.slow
def test_an_exported_recipe_and_folds_give_the_same_predictions(tmp_path):
    steps = ["minmax", {"mrmr": {"k": 0.5}}, "smote"]
    board = pdbench.compare(
        "oxford", [{"knn": {"n_neighbors": 3}}], steps, cv={"repeats": 2}, seed=3, verbose=False
    )
    (recipe,) = board.export(tmp_path).glob("*/recipes/*.yaml")
    for overrides in ({}, {"cv": {"file": str(recipe.parents[1] / "folds.csv")}}):
        again = pdbench.run(recipe, overrides=overrides, results=tmp_path / "runs", verbose=False)
        pd.testing.assert_frame_equal(again.predictions, board.predictions)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex on PATH")
@pytest.mark.parametrize("name", ["board", "hostile"])
def test_latex_compiles_without_any_package(request, name, tmp_path):
    root = request.getfixturevalue(name).export(tmp_path)
    inputs = "\n\n".join(rf"\input{{{file.relative_to(root).as_posix()}}}" for file in root.rglob("*.tex"))
    (root / "paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{inputs}\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
