import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pdbench.output.formats import format_frame

names = st.text("ab_*`[]()<>&|\\~$#!=+-@;:/ é", min_size=1).map(str.strip).filter(bool)
quick = settings(max_examples=100, derandomize=True, deadline=None)


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers():
    frame = pd.DataFrame(
        {"=a": ["=1+1", "-7", "@x", " +2", None], "mcc": [-0.25] * 5, "any": [-1, "-1", -0.5, 2, None]}
    )
    assert list(csv.reader(io.StringIO(format_frame(frame, "csv")))) == [
        ["'=a", "mcc", "any"],
        ["'=1+1", "-0.25", "-1"],
        ["'-7", "-0.25", "'-1"],
        ["'@x", "-0.25", "-0.5"],
        ["' +2", "-0.25", "2"],
        ["", "-0.25", ""],
    ]


@quick
@given(st.text(min_size=1))
def test_no_format_lets_a_control_character_through(text):
    for kind in ("csv", "json", "markdown", "latex"):
        written = format_frame(pd.DataFrame({text: [text]}), kind)
        assert not [c for c in written if c != "\n" and (c < " " or "\x7f" <= c <= "\x9f")]


@quick
@given(names)
def test_a_markdown_parser_reads_back_the_same_text(name):
    tokens = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .parse(format_frame(pd.DataFrame({"a": [name], "b": ["end"]}), "markdown"))
    )
    cells = [
        [(part.type, part.content) for part in token.children] for token in tokens if token.type == "inline"
    ]
    assert cells[2:] == [[("text", name)], [("text", "end")]]


def test_latex_commands_are_escaped():
    written = format_frame(pd.DataFrame({"a_b": [r"[1]\input{x} & 5% $#~^"]}), "latex")
    assert r"a\_b" in written
    assert r"{[}1{]}\textbackslash{}input\{x\} \& 5\% \$\#\textasciitilde{}\textasciicircum{} \\" in written


def test_latex_does_not_fuse_characters_but_keeps_a_real_dash():
    written = format_frame(pd.DataFrame({"a": ["PD--1 --- ?` '' 1–2"]}), "latex")
    assert "PD-{}-1 -{}-{}- ?{}` '{}' 1--2" in written


def test_a_long_latex_table_is_cut_into_pages_and_keeps_every_row():
    written = format_frame(pd.DataFrame({"n": range(100)}), "latex")
    assert written.count(r"\begin{tabular}") == written.count(r"\end{tabular}") == 3
    assert [int(line[:-3]) for line in written.splitlines() if line[:1].isdigit()] == list(range(100))


def test_json_has_null_for_all_that_is_undefined():
    frame = pd.DataFrame(
        {"x": [np.nan, np.inf], "n": pd.array([1, None]), "list": [[np.float32(0.5), np.nan], None]}
    )
    assert json.loads(format_frame(frame, "json"), parse_constant=pytest.fail) == [
        {"x": None, "n": 1, "list": [0.5, None]},
        {"x": None, "n": None, "list": None},
    ]
