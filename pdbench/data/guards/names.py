"""Columns whose name says that they describe the person, and do not measure the voice."""

import re

_RATING = re.compile(
    r"updrs|hoehn|yahr|schwab|levodopa|\bl ?dopa\b|medication|\b(ledd?|h ?(&|and)? ?y|dose|dosage|moca|mmse|pdq|bdi"
    r"|nmss|vhi)\b|\b(disease|pd) (duration|stage|severity|onset)|\b(since|at|of) (diagnosis|onset)"
)
_DEMOGRAPHIC = re.compile(r"\b(age|sex|gender|male|female)\b")
_PITCH = re.compile(r"pitch|fundamental|\b(f 0|fo|hz)\b")
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z&]|\d+")


def _words(name: str) -> str:
    """
    >>> _words("motorUPDRS_3"), _words("H&Y stage")
    ('motor updrs 3', 'h & y stage')
    """
    return " ".join(_WORD.findall(name)).lower()


def is_clinical(name: str) -> bool:
    """A rating of the disease, or its treatment: known because the diagnosis is."""
    return bool(_RATING.search(_words(name)) or _RATING.search(name.lower()))


def is_demographic(name: str) -> bool:
    return bool(_DEMOGRAPHIC.search(_words(name)))


def is_pitch(name: str) -> bool:
    return bool(_PITCH.search(_words(name)))
