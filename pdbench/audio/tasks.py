"""The kinds of task that a speaker can be given: how each is recognised, checked and asked for."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pdbench.audio.take import Take
from pdbench.audio.utterance import Utterance, check_speech
from pdbench.audio.vowel import check_vowel


@dataclass(frozen=True)
class TaskKind:
    check: Callable[[Take], tuple[float, float]]
    """Gives the seconds of voice and the share of it that is clipped. Raises InputError for another sound."""
    extractor: str
    """The one that is used unless others are named."""
    words: str
    """A regular expression for the words that make a task's name of this kind."""
    prompt: str
    """What the service's page asks the speaker to do."""
    seconds: int
    """For how long the page records."""


VOWEL = "vowel"
KINDS = {
    VOWEL: TaskKind(
        check_vowel,
        "praat",
        "vowels?|phonations?|sustained|aa+h?|ah",
        "Say “aah” at one steady pitch",
        5,
    ),
    "speech": TaskKind(
        check_speech,
        "speech",
        "speech|read|reading|readtext|text|passage|sentences?|monologue?|dialogue?|spontaneous|conversation",
        "In your usual voice, read or talk as the study's speakers did",
        20,
    ),
    "ddk": TaskKind(
        check_speech,
        "ddk",
        "ddk|diadocho[a-z]*|syllables?|pataka|pa ta ka",
        "Repeat “pa-ta-ka” as fast and as evenly as you can",
        7,
    ),
}


def kind_by_name(task: str) -> str | None:
    """The kind that a task's name states; None if it states none, or several.

    >>> [kind_by_name(name) for name in ("Vowel_a", "pa-ta-ka", "reading2", "B1")]
    ['vowel', 'ddk', 'speech', None]
    """
    words = " ".join(re.findall("[a-z]+", task.casefold()))
    found = [name for name, kind in KINDS.items() if re.search(rf"\b({kind.words})\b", words)]
    return found[0] if len(found) == 1 else None


def spoken_kind(take: Take) -> str:
    """The kind of a take that is not a vowel: `ddk` if its syllables come evenly and with hardly a pause.

    Raises InputError if it has no syllables.
    """
    check_speech(take)
    utterance = take.shared(Utterance)
    lower, median, upper = np.quantile(np.diff(utterance.nuclei), [0.25, 0.5, 0.75])
    is_unbroken = len(utterance.pauses(0.25)) <= len(utterance.nuclei) / 15
    return "ddk" if is_unbroken and upper - lower < median / 2 else "speech"
