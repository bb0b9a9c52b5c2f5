"""Keep users' text as text in each kind of output. HTML is `printable`, then Jinja's autoescaping."""

import re

from pdbench.runtime.messages import printable

# An underscore inside a word is never emphasis, and entry names are full of them.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    # At the start of a row, these would be read as arguments of the line break before it.
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
    | {"±": r"$\pm$", "×": r"$\times$", "–": "--", "−": "$-$", "²": "$^2$", "ρ": r"$\rho$"}
)
# Where TeX would fuse two characters into a dash, a quotation mark or an inverted sign.
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[`!?])(?=`)|(?<=')(?=')|(?<=,)(?=,)")


def for_csv(text: object) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    shown = printable(text)
    return f"'{shown}" if shown.lstrip().startswith(("=", "+", "-", "@")) else shown


def for_markdown(text: object) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def for_latex(text: object) -> str:
    return "{}".join(piece.translate(_LATEX) for piece in _LIGATURE.split(printable(text)))


def for_plot(text: object) -> str:
    """Stop matplotlib from reading what lies between dollar signs as mathematics."""
    return printable(text).replace("$", r"\$")
