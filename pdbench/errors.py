"""The errors that users see, and the wording that their messages share."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the file, the place, the cause and the fix; the CLI exits with 2."""


class TrainingError(RuntimeError):
    """The entry to train failed, in cross-validation or in its final fit."""


def listed(items: Iterable[object], most: int = 8) -> str:
    """Join items with commas, counting those past the first `most`.

    >>> listed("abcd", most=2)
    'a, b and 2 more'
    """
    names = [str(item) for item in items]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def joined(names: Iterable[str]) -> str:
    """At least one name, each once, as they read in a sentence.

    >>> joined("abca")
    'a, b and c'
    """
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} and {last}" if others else last


def unknown(kind: str, name: object, valid: Iterable[str]) -> str:
    """Say that a name is unknown, with the nearest valid one and the choices.

    >>> unknown("model", "smv", ["svm", "knn"])
    "unknown model 'smv'. Did you mean 'svm'? Choose from: svm, knn."
    """
    choices = {choice.casefold(): choice for choice in valid}
    shown = str(name)[:80]
    nearest = difflib.get_close_matches(shown.casefold(), choices, n=1, cutoff=0.5)
    hint = f" Did you mean {choices[nearest[0]]!r}?" if nearest else ""
    rest = f" Choose from: {listed(choices.values(), most=30)}." if choices else ""
    return f"unknown {kind} {shown!r}.{hint}{rest}"


def counted(count: int, singular: str, plural: str = "") -> str:
    """A count with its noun.

    >>> counted(1, "entry", "entries"), counted(1200, "subject")
    ('1 entry', '1,200 subjects')
    """
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
