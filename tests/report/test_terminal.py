import io
import re

import pandas as pd
import pytest

from pdbench.output.terminal import show_table
from pdbench.report import Audit, Leaderboard
from tests.report.records import LONG, audit, cohort, entry, table


@pytest.fixture
def screen(monkeypatch, capsys):
    """What was printed on a terminal of 80 columns, without its colours."""
    for name, value in {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
    return lambda: re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)


@pytest.fixture
def pipe(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "0")
    return lambda: capsys.readouterr().out


@pytest.mark.parametrize("name", ["svm", LONG, f"impute+sparse_autoencoder(units=16)+{LONG}"])
def test_tables_fit_80_columns_with_whole_names(screen, name):
    data = cohort()
    Leaderboard([table(data, [entry(data, name, repeats=1), entry(data, "majority")])]).print()
    Audit(audit({name: [[0.9, 0.8]] * 4}, [(name, 0.9974, "rows")])).print()
    lines = screen().splitlines()
    assert max(map(len, lines)) <= 80
    assert sum(line.split("  ")[0] == name for line in lines) == 2


def test_a_pipe_gets_a_line_per_entry_and_whole_sentences(pipe, board):
    board.print()
    text = pipe()
    auc = board.table.set_index("entry").at[LONG, "auc"]
    assert re.search(rf"^{re.escape(LONG)} +{auc:.2f} ", text, re.MULTILINE)
    assert board.verdict in text
    assert "\x1b" not in text


def test_markup_and_control_characters_are_shown_not_obeyed(screen, hostile):
    hostile.print()
    show_table(pd.DataFrame({"[red]name": ["[/bold]:smile:\x1b[2J"]}), title="[link=x]title")
    text = screen()
    assert "\x1b" not in text
    assert all(part in text for part in ("[bold]$", "[red]name", r"[/bold]:smile:\x1b[2J", "[link=x]title"))


def test_long_descriptions_wrap_and_lose_nothing(screen):
    words = [f"word{number}" for number in range(40)]
    show_table(pd.DataFrame({"name": ["sparse_autoencoder"], "about": [" ".join(words)], "n": [None]}))
    text = screen()
    assert max(map(len, text.splitlines())) <= 80
    assert {"sparse_autoencoder", *words} <= set(text.split())


def test_an_ascii_stream_gets_ascii(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr("sys.stdout", stream)
    Audit(audit({"modèle": [[0.9, 0.8]] * 4})).print()
    assert rb"mod\xe8le" in stream.buffer.getvalue()
    assert b"0.85 +- 0.07" in stream.buffer.getvalue()
