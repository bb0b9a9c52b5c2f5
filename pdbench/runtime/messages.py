"""Messages to the user, which go to standard error so that standard output holds results alone."""

import re
import sys

NOTICE = "pdbench is for research, not diagnosis."
# Control characters, the marks that reverse the direction of text, and what UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: object) -> str:
    r"""Spell out the characters that a terminal would obey. The result is one line.

    >>> print(printable("a\x1b[2J"))
    a\x1b[2J
    """
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def say(message: str) -> None:
    print(printable_lines(message), file=sys.stderr, flush=True)
