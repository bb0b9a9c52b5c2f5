import re

import pytest

from pdbench.errors import InputError
from pdbench.report import Leaderboard
from pdbench.report.plots import KINDS
from pdbench.runtime.messages import NOTICE
from tests.report.records import audit, cohort, entry, table


def pictures(page):
    titles = re.findall('<img alt="([^"]*)"', page)
    return {name for name, kind in KINDS.items() if kind.title in titles}


def test_the_verdict_comes_first_and_every_part_follows(board, tmp_path):
    page = board.report(tmp_path / "new" / "report.html").read_text(encoding="utf-8").replace("<wbr>", "")
    assert page.index(NOTICE) < page.index(board.verdict[:60]) < page.index("<table")
    assert pictures(page) == KINDS.keys() - {
        "ranks",
        "importance",
        "curve",
        "within",
        "predicted",
        "site_matrix",
    }
    parts = [
        "Covariates by class",
        "Scores by sex and age",
        "Subjects that the models get wrong",
        "Data card",
    ]
    for part in (*parts, "Folds", "Versions", "Failed: broken: ValueError: no good", "age: under 50"):
        assert part in page


def tables_with_little_to_show():
    both, patients = cohort(), cohort(controls=0)
    yield table(both, [entry(both, "svm", error="no")]), set()
    yield table(both, [entry(both, "majority")]), {"intervals"}
    entries = [entry(patients, "svm", repeats=1, folds=1)]
    yield table(patients, entries, "external", folds=1), {"intervals", "confusion", "mistakes"}


@pytest.mark.parametrize(("record", "expected"), list(tables_with_little_to_show()))
def test_only_what_exists_is_shown(record, expected, tmp_path):
    page = Leaderboard([record]).report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert pictures(page) == expected
    assert not re.search(r"\b(nan|None)\b", re.sub('src="[^"]*"', "", page))


def test_an_audit_alone_makes_a_report_even_if_it_failed(tmp_path):
    page = Leaderboard([], [audit({"svm": ["no rows"] * 4})]).report(tmp_path / "r.html").read_text("utf-8")
    assert "Failed: svm: no rows" in page


def test_an_empty_board_does_not_replace_a_report(tmp_path):
    (tmp_path / "report.html").write_text("earlier")
    with pytest.raises(InputError, match="pdbench run"):
        Leaderboard([]).report(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text() == "earlier"


def test_a_notebook_shows_markup_as_text(hostile):
    for html in (hostile._repr_html_(), hostile.audits[0]._repr_html_()):
        assert "&lt;img src=x" in html
        assert "<img" not in html


def test_the_verdict_says_when_every_model_failed(tmp_path):
    entries = [entry(cohort(), "svm", error="no"), entry(cohort(), "majority")]
    page = Leaderboard([table(cohort(), entries)]).report(tmp_path / "r.html").read_text(encoding="utf-8")
    assert "<p>Every model failed, so there is nothing to rank.</p>" in page
