import pytest

from pdbench.runtime import progress
from pdbench.runtime.progress import ProgressReporter


@pytest.fixture(autouse=True)
def line_for_every_update(monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", -1)
    monkeypatch.setenv("TTY_INTERACTIVE", "0")


def report(visible):
    with ProgressReporter(4, "recordings", visible) as reporter:
        for finished, share in ((1, 0.25), (3, 1), (4, 1)):
            reporter.show(finished, share)


def test_lines_reach_100_percent_only_when_all_is_finished(capsys):
    report(visible=True)
    output, lines = capsys.readouterr()
    assert not output
    assert [line.split()[:3] for line in lines.splitlines()] == [
        ["25%", "1/4", "recordings"],
        ["99%", "3/4", "recordings"],
        ["100%", "4/4", "recordings"],
    ]


@pytest.mark.parametrize(("visible", "seconds"), [(False, -1), (True, float("inf"))])
def test_nothing_is_said_if_it_is_hidden_or_no_line_is_due(visible, seconds, capsys, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", seconds)
    report(visible)
    assert capsys.readouterr() == ("", "")


def test_a_terminal_gets_a_bar(capsys, monkeypatch):
    for variable, value in {"TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1", "TERM": "xterm"}.items():
        monkeypatch.setenv(variable, value)
    report(visible=True)
    shown = capsys.readouterr().err
    assert "\x1b[" in shown
    assert "4/4 recordings" in shown
