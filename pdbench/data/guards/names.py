"""Columns whose name says what they hold: an id, a rating of the disease, an age or a pitch."""

import re

_RATING = re.compile(
    r"updrs|hoehn|yahr|schwab|levodopa|\bl ?dopa\b|medication|\b(ledd?|h ?(&|and)? ?y|dose|dosage|moca|mmse|pdq|bdi"
    r"|nmss|vhi|nhy|hystage|stage|severity|np ?[1-4] ?[pr]?tot)\b|\b(disease|pd) (duration|onset)"
    r"|\b(age|years|months|yrs)\b.*\b(diagnosis|dx|onset)\b"
)
_SEX = re.compile(r"\b(sex|gender|male|female)\b")
_TIME = re.compile(
    r"((test|study|recording|elapsed) )?(visit|session|wave|time ?point|follow ?up|time|date|(day|week|month|year)s?)"
    r"( (no|nr|num|number|id|index|code|date|elapsed|day|week|month|(since|from|after|in) .*))?"
)
_SPREAD = re.compile(r"range|sd|std|var|dev|iqr|diff|delta|slope|jitter|tremor")
_PITCH = re.compile(r"pitch|fundamental|\b(f 0|fo|hz)\b")
_PEOPLE = "subject|subj|patient|participant|speaker|person|pat|sub"
_ID_NAME = re.compile(
    rf"(({_PEOPLE})[\W_]*(id|no|nr|num|number|index|code|name)?|[ps]?id|name|mrn)\W*", re.IGNORECASE
)
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z&]|\d+")


def _words(name: str) -> str:
    """
    >>> _words("motorUPDRS_3"), _words("H&Y stage")
    ('motor updrs 3', 'h & y stage')
    """
    return " ".join(_WORD.findall(name)).lower()


def names_people(column: str) -> bool:
    return bool(_ID_NAME.fullmatch(column))


def is_clinical(name: str) -> bool:
    """A rating of the disease, or its treatment: known because the diagnosis is."""
    return bool(_RATING.search(_words(name)) or _RATING.search(name.lower()))


def is_sex(name: str) -> bool:
    return bool(_SEX.search(_words(name)))


def is_age(name: str) -> bool:
    return "age" in _words(name).split()


def is_demographic(name: str) -> bool:
    return is_sex(name) or is_age(name)


def is_time(name: str) -> bool:
    """The whole name must say so, since phonation time and voice onset time are measures."""
    return bool(_TIME.fullmatch(_words(name)))


def is_pitch(name: str) -> bool:
    return bool(_PITCH.search(_words(name)) and not _SPREAD.search(name.lower()))
