"""The page, driven in headless Chromium."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

from pdbench.report import Leaderboard
from tests.report.records import MARKUP, cohort, entry, table

CHROMIUM = shutil.which("chromium")
FLAGS = (
    "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"
)

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")]
needs_poppler = pytest.mark.skipif(not shutil.which("pdftohtml"), reason="there is no pdftohtml on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS.split())


@pytest.fixture(scope="module")
def report(board, tmp_path_factory):
    return board.report(tmp_path_factory.mktemp("page") / "report.html")


@pytest.fixture(scope="module")
def long_board():
    """More entries than fit on a screen or a printed page, with scores that are often equal once rounded."""
    data = cohort(patients=50, controls=40, each=1)
    return Leaderboard([table(data, [entry(data, f"model{number}", repeats=1) for number in range(70)])])


@pytest.fixture(scope="module")
def long_report(long_board, tmp_path_factory):
    return long_board.report(tmp_path_factory.mktemp("long") / "report.html")


@pytest.fixture
def visit(browser):
    """Opens a report. The test fails if the page logs anything, opens a dialog or asks for another file."""
    events = []
    page = browser.new_page(offline=True)

    def open_(path, width=1280):
        own = (path.as_uri(), "data:")
        page.on("request", lambda request: request.url.startswith(own) or events.append(request.url))
        page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
        for kind in ("console", "pageerror"):
            page.on(kind, lambda event: events.append(str(event)))
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield open_
    page.close()
    assert events == []


def column(page, position):
    return page.locator(f".leaderboard tbody tr:visible > :nth-child({position})").all_text_contents()


def test_a_heading_sorts_both_ways(visit, report, board):
    page = visit(report)
    ranked = board.table.query("status == 'ok'")
    assert column(page, 1) == list(ranked["entry"])
    by_time = list(ranked.sort_values("fit_seconds")["entry"])
    heading = page.locator(".leaderboard button", has=page.get_by_title("Fit seconds"))
    heading.click()
    assert column(page, 1) == by_time
    heading.press("Enter")
    assert column(page, 1) == by_time[::-1]
    page.locator(".leaderboard button", has_text="Entry").click()
    assert column(page, 1)[:3] == ["covariates", "knn", "majority"]


def test_sorting_puts_the_best_unrounded_figure_first_and_shows_it(visit, long_report, long_board):
    page = visit(long_report)
    brier = long_board.table.sort_values("brier")
    assert brier["brier"].round(2).duplicated().any()
    box = page.locator(".scroll").first
    box.evaluate("(box) => (box.scrollTop = 600)")
    page.locator(".leaderboard button", has_text="Brier").click()
    assert column(page, 1) == list(brier["entry"])
    assert box.evaluate("(box) => box.scrollTop") == 0
    page.locator(".leaderboard button", has_text="AUC").click()
    assert list(long_board.table.set_index("entry")["auc"][column(page, 1)]) == sorted(
        long_board.table["auc"], reverse=True
    )


def test_back_restores_the_filtered_rows(visit, report):
    page = visit(report)
    page.get_by_role("searchbox").first.fill("knn")
    page.goto("about:blank")
    page.go_back()
    expect(page.get_by_role("searchbox").first).to_have_value("knn")
    expect(page.locator(".leaderboard tbody tr:visible > th")).to_have_text(["knn"])


def test_a_phone_shows_an_audits_unseen_subjects_without_scrolling(visit, report):
    box = visit(report, 360).get_by_role("columnheader", name="Unseen subjects").first.bounding_box()
    assert 0 < box["x"] < box["x"] + box["width"] <= 360


def test_the_first_sentence_of_a_verdict_leads_and_the_others_are_a_list(visit, report, board):
    verdict = visit(report).locator(".verdict").first
    sentences = verdict.locator("p, li").all_text_contents()
    assert " ".join(sentences) == board.verdict
    assert sentences[0].startswith("Among people who are alike")
    assert sentences[-1].startswith("Next, ")


@pytest.mark.parametrize(("media", "is_dark"), [("screen", True), ("print", False)])
def test_the_dark_theme_is_for_screens(visit, report, media, is_dark):
    page = visit(report)
    page.emulate_media(media=media, color_scheme="dark")
    for selector in ("html", "td", ".verdict", ".notes", ".marked", ".pinned"):
        style = page.locator(selector).first.evaluate("(element) => ({ ...getComputedStyle(element) })")
        ink, paper = (int(re.findall(r"\d+", style[name])[1]) for name in ("color", "backgroundColor"))
        assert (ink - paper if is_dark else paper - ink) > 150
    assert (
        page.locator("img").first.evaluate("(image) => getComputedStyle(image).filter != 'none'") == is_dark
    )


def printed(page, path):
    """For each page of the PDF, every piece of text with its size in points."""
    page.locator("details").evaluate_all("(all) => all.forEach((details) => (details.open = true))")
    page.pdf(path=path, format="A4")
    command = ["pdftohtml", "-xml", "-stdout", "-i", "-q", "-zoom", "3", path]
    document = ElementTree.fromstring(subprocess.run(command, capture_output=True, check=True).stdout)
    sizes = {font.get("id"): int(font.get("size")) / 3 for font in document.iter("fontspec")}
    return [
        [("".join(text.itertext()), sizes[text.get("font")]) for text in sheet.iter("text")]
        for sheet in document.iter("page")
    ]


@needs_poppler
def test_a_printed_table_has_its_headings_on_every_page(visit, long_report, tmp_path):
    pages = [" ".join(text for text, _ in texts) for texts in printed(visit(long_report), tmp_path / "r.pdf")]
    with_rows = [text for text in pages if re.search(r"model\d+ 0\.\d\d 0\.\d\d–", text)]
    assert len(with_rows) > 1
    assert all("Entry" in text and "Brier" in text for text in with_rows)


@needs_poppler
def test_no_printed_text_is_under_8_points(visit, report, tmp_path):
    texts = [text for texts in printed(visit(report), tmp_path / "r.pdf") for text in texts]
    assert {"Every metric, with its 95% interval", "Sensitivity"} <= {text.strip() for text, _ in texts}
    assert [(text, size) for text, size in texts if size < 8] == []


def test_the_filter_keeps_rows_with_every_word(visit, report):
    page = visit(report)
    search = page.get_by_role("searchbox").first
    search.fill("LSTM (k=0.5)")
    assert column(page, 1) == ["minmax+mrmr(k=0.5)+smote+lstm(layers=2)"]
    assert page.locator("output").first.text_content() == "Showing 1 of 7"
    search.fill("")
    assert len(column(page, 1)) == 7


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_fits_the_screen_and_its_pictures_load(visit, report, width):
    page = visit(report, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].filter((image) => image.naturalWidth > 0).length") == 13
    assert page.locator("nav p").first.bounding_box()["y"] < 400


def test_in_print_no_table_is_cut(visit, report):
    page = visit(report, 688)  # A4, less the margins
    page.locator("details").evaluate_all("(all) => all.forEach((details) => (details.open = true))")
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 688
    assert set(
        page.locator(".scroll").evaluate_all("(all) => all.map((box) => getComputedStyle(box).overflow)")
    ) == {"visible"}


def test_markup_in_names_is_shown_as_text(visit, hostile, tmp_path):
    page = visit(hostile.report(tmp_path / "report.html"), 360)
    shown = MARKUP.replace("\x1b", r"\x1b")
    names = page.locator("tbody th").all_text_contents()
    assert {f"mrmr(k=0.5)+{shown}", f"=s000{shown}", f"{shown}feature 0"} <= set(names)
    assert shown in page.title()
    assert (page.locator("script").count(), page.locator("[onerror], a:not([href^='#'])").count()) == (1, 0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
