"""One recording's measures and plots, and the checks that it has a voice to measure."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from pdbench.audio import limits, nonlinear, praat, recurrence
from pdbench.audio.clipping import clipped_share
from pdbench.audio.decoding import Recording, Sound, content_of, decode, resampled
from pdbench.audio.extractor import Extractor
from pdbench.audio.phonation import Phonation
from pdbench.errors import InputError, listed

MEASURES = (*praat.REPORT, "rpde", "dfa", "ppe", "d2", "cpp_db", *praat.MFCC)


@dataclass(frozen=True, eq=False)
class Vowel:
    """A recording that passed every check that needs no other recording."""

    samples: np.ndarray
    """As `prepared` gives them."""
    voice: praat.Voice
    voiced_seconds: float


def measure(
    recording: Recording, extraction: Mapping[str, Any], max_seconds: float | None = None
) -> dict[str, float]:
    """Take the voice measures of one recording.

    Parameters
    ----------
    recording : str, path or bytes
        A WAV, FLAC, MP3, m4a, Ogg or WebM file of a sustained vowel, or the content of such a file.
    extraction : mapping
        The extractor's version and settings: a dataset's `extraction`, or `Extractor(sample_rate).plain()`.
    max_seconds : float, optional
        Refuse a recording that is longer than this. The default, and the highest limit, is 300.

    Returns
    -------
    dict of str to float
        A finite value for each name in `MEASURES`, in that order.

    Raises
    ------
    InputError
        If the recording cannot be measured. The message begins with the cause, such as "silent", "unvoiced",
        "clipped", "speech" or "too short".

    Examples
    --------
    Two seconds of a tone at 120 Hz, with harmonics and a little noise:

    >>> import wave
    >>> import numpy as np
    >>> from pdbench import audio
    >>> phase = 2 * np.pi * 120 * np.arange(32_000) / 16_000
    >>> tone = sum(np.sin(k * phase) / k**2 for k in range(1, 9))
    >>> tone += np.random.default_rng(0).normal(0, 0.01, len(tone))
    >>> with wave.open("aah.wav", "wb") as file:
    ...     file.setparams((1, 2, 16_000, 0, "NONE", ""))
    ...     file.writeframes((8000 * tone).astype("<i2").tobytes())
    >>> measures = audio.measure("aah.wav", audio.Extractor(16_000).plain())
    >>> len(measures), round(measures["f0_mean_hz"])
    (45, 120)
    """
    extractor = Extractor.of(extraction)
    return measures_of(vowel_of(_decoded(recording, max_seconds), extractor), extractor)


def plots(
    recording: Recording, extraction: Mapping[str, Any], max_seconds: float | None = None
) -> np.ndarray:
    """Compute the recurrence plots of one recording, which are the input of `cnn_rnn`.

    Parameters
    ----------
    recording : str, path or bytes
        A WAV, FLAC, MP3, m4a, Ogg or WebM file of a sustained vowel, or the content of such a file.
    extraction : mapping
        The extractor's version and settings: a dataset's `extraction`, or `Extractor(sample_rate).plain()`.
    max_seconds : float, optional
        Refuse a recording that is longer than this. The default, and the highest limit, is 300.

    Returns
    -------
    numpy.ndarray of uint8, of shape (frames, 20, 20)
        One plot for every 10 ms, for at most 10 s. The silence and 0.1 s of voice at each end are left out.
        255 is black.

    Raises
    ------
    InputError
        If the recording is not a usable vowel, with the same causes as in `measure`.

    Examples
    --------
    Two seconds of a tone at 120 Hz, with harmonics and a little noise:

    >>> import wave
    >>> import numpy as np
    >>> from pdbench import audio
    >>> phase = 2 * np.pi * 120 * np.arange(32_000) / 16_000
    >>> tone = sum(np.sin(k * phase) / k**2 for k in range(1, 9))
    >>> tone += np.random.default_rng(0).normal(0, 0.01, len(tone))
    >>> with wave.open("aah.wav", "wb") as file:
    ...     file.setparams((1, 2, 16_000, 0, "NONE", ""))
    ...     file.writeframes((8000 * tone).astype("<i2").tobytes())
    >>> audio.plots("aah.wav", audio.Extractor(16_000).plain()).shape
    (180, 20, 20)
    """
    extractor = Extractor.of(extraction)
    return plots_of(vowel_of(_decoded(recording, max_seconds), extractor).samples, extractor)


def vowel_of(sound: Sound, extractor: Extractor) -> Vowel:
    """The sound, if it is a sustained vowel that was recorded without heavy clipping."""
    samples = prepared(sound, extractor)
    with _praat_errors():
        voice = praat.Voice(samples, extractor)
    # At the file's own rate, since resampling blurs the cut.
    if (share := clipped_share(sound.samples, sound.rate)) > limits.CLIPPED_SHARE:
        raise InputError(
            f"clipped: the peaks are cut off in {share:.0%} of the voice, which changes its measures. "
            "Record it again with a lower input level, or further from the microphone."
        )
    phonation = Phonation(samples, extractor.sample_rate, voice.pitch.xs(), voice.voiced)
    if phonation.is_speech():
        raise InputError(
            "speech: its sound keeps changing, as in words, and the measures hold only for a sustained vowel. "
            'Record one steady "aah", or cut out the vowel.'
        )
    return Vowel(samples, voice, phonation.seconds())


def prepared(sound: Sound, extractor: Extractor) -> np.ndarray:
    """The samples at the extractor's rate, scaled to a peak of 1. An offset stays, as it does in Praat."""
    if sound.rate < extractor.sample_rate:
        raise InputError(
            f"sampled too low: at {sound.rate} Hz it lacks part of the band that is measured at "
            f"{extractor.sample_rate} Hz. Record at that rate or above, or measure all at the lower one."
        )
    samples = sound.samples
    if sound.seconds >= limits.SHORTEST_SECONDS:
        offset = samples.mean()
        samples = resampled(samples - offset, sound.rate, extractor.sample_rate)
        if (peak := np.abs(samples).max()) < limits.SILENT_PEAK:
            raise InputError("silent: it holds no sound. Check the microphone, and record it again.")
        samples = (samples + offset) / peak
        seconds = len(recurrence.trimmed(samples, extractor.sample_rate)) / extractor.sample_rate
    else:
        seconds = sound.seconds
    if seconds < limits.SHORTEST_SECONDS:
        raise InputError(
            f"too short: it has {seconds:.2f} s of sound, and {limits.SHORTEST_SECONDS:g} s is the least. "
            "Record a longer vowel."
        )
    return samples


def measures_of(vowel: Vowel, extractor: Extractor) -> dict[str, float]:
    """The measures, by name."""
    voice = vowel.voice
    with _praat_errors():
        values = voice.report() | voice.mfcc() | {"cpp_db": voice.cpp()}
    steady = voice.steady_sound().values[0]
    steady = resampled(steady - steady.mean(), extractor.sample_rate, nonlinear.RATE)
    values |= {"rpde": nonlinear.rpde(steady), "dfa": nonlinear.dfa(steady), "d2": nonlinear.d2(steady)}
    values["ppe"] = nonlinear.ppe(voice.steady_pitch())
    if undefined := [name for name in MEASURES if not math.isfinite(values[name])]:
        raise InputError(
            f"unvoiced: it has too few regular cycles to measure {listed(undefined)}. Record a sustained vowel."
        )
    # Digits past these are rounding noise, and a table of them reads back exactly.
    return {name: float(f"{values[name]:.9g}") for name in MEASURES}


def plots_of(samples: np.ndarray, extractor: Extractor) -> np.ndarray:
    """The recurrence plots of `prepared` samples."""
    frames = recurrence.frames(resampled(samples - samples.mean(), extractor.sample_rate, recurrence.RATE))
    if not len(frames):
        raise InputError("too short: nearly all of its sound lies above 8 kHz. Record a sustained vowel.")
    return recurrence.recurrence_plots(frames)


def _decoded(recording: Recording, max_seconds: float | None) -> Sound:
    return decode(content_of(recording), limits.LONGEST_SECONDS if max_seconds is None else max_seconds)


@contextmanager
def _praat_errors() -> Iterator[None]:
    from parselmouth import PraatError

    try:
        yield
    except PraatError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(f"unvoiced: Praat cannot measure it ({cause}). Record a sustained vowel.") from None
