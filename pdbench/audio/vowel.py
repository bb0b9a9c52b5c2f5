"""The check that a recording is a sustained vowel."""

from pdbench.audio.clipping import checked_clipping
from pdbench.audio.phonation import Phonation
from pdbench.audio.praat import Voice, praat_errors
from pdbench.audio.take import Take
from pdbench.errors import InputError


def check_vowel(take: Take) -> tuple[float, float]:
    """The seconds of voice, and the share of it that is clipped."""
    with praat_errors():
        voice = take.shared(Voice)
    clipped = checked_clipping(take)
    phonation = Phonation(take.samples, take.rate, voice.pitch.xs(), voice.voiced)
    if phonation.is_speech():
        raise InputError(
            "speech: its sound keeps changing, as in words, and the measures hold only for a sustained vowel. "
            'Record one steady "aah", or cut out the vowel.'
        )
    return phonation.seconds(), clipped
