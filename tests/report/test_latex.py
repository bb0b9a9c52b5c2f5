"""Exported tables, compiled by LaTeX itself."""

import re
import shutil
import subprocess

import pytest

from pdbench.output.formats import format_sheets
from pdbench.output.sheet import Column, Sheet
from pdbench.report import Leaderboard
from tests.report.records import labelled, scored

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex on PATH"),
]


def overflows(folder, size="10pt"):
    """What LaTeX finds too wide or too tall when an article holds all the folder's files."""
    inputs = "\n".join(rf"\input{{{path.relative_to(folder).as_posix()}}}" for path in folder.rglob("*.tex"))
    assert inputs
    article = rf"\documentclass[{size}]{{article}}\begin{{document}}{inputs}\end{{document}}"
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-jobname=article", "article.ltx"]
    (folder / "article.ltx").write_text(article)
    run = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    log = run.stdout.decode(errors="replace")
    assert run.returncode == 0, log[-1000:]
    return re.findall("Overfull.*", log)


@pytest.mark.parametrize("name", ["board", "hostile"])
def test_an_export_fits_an_article(request, name, tmp_path):
    assert overflows(request.getfixturevalue(name).export(tmp_path)) == []


@pytest.mark.parametrize("target", ["multiclass", "continuous"])
def test_the_tables_of_other_targets_fit_an_article(target, tmp_path):
    assert overflows(Leaderboard([scored(labelled(target, visits=2))]).export(tmp_path)) == []


@pytest.mark.parametrize("size", ["10pt", "12pt"])
def test_long_names_and_many_columns_fit_an_article(size, tmp_path):
    names = [letter * 150 for letter in "WMmwi0_%-"] * 6 + ["a long name, in words " * 9]
    columns = [
        Column("Entry", names, numeric=False),
        Column("Source", names, numeric=False),
        *(Column(f"University_Hospital_{site}", ["0.75 (0.61–0.88)"] * len(names)) for site in range(12)),
    ]
    text = format_sheets([Sheet(names[0], names[1], columns, names)], "latex")
    (tmp_path / "wide.tex").write_text(text)
    assert overflows(tmp_path, size) == []
    assert text.count("0.75 (0.61--0.88)") == 12 * len(names)
