"""Keep users' text as text in each kind of output. HTML is `printable`, then Jinja's autoescaping."""

import re

# Control characters, the marks that reverse the direction of text, and what UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# An underscore inside a word is never emphasis, and entry names are full of them.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    # At the start of a row, these would be read as arguments of the line break before it.
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
    | {"±": r"$\pm$", "×": r"$\times$", "–": "--", "−": "$-$"}
)
# Where TeX would fuse two characters into a dash, a quotation mark or an inverted sign.
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[`!?])(?=`)|(?<=')(?=')|(?<=,)(?=,)")


def printable(text: object) -> str:
    r"""Spell out the characters that a terminal would obey. The result is one line.

    >>> print(printable("a\x1b[2J"))
    a\x1b[2J
    """
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def for_csv(text: object) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    shown = printable(text)
    return f"'{shown}" if shown.lstrip().startswith(("=", "+", "-", "@")) else shown


def for_markdown(text: object) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def for_latex(text: object) -> str:
    return "{}".join(part.translate(_LATEX) for part in _LIGATURE.split(printable(text)))


def for_plot(text: object) -> str:
    """Stop matplotlib from reading what lies between dollar signs as mathematics."""
    return printable(text).replace("$", r"\$")
