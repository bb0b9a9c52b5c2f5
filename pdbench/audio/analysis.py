"""One more recording's measures or plots, made as a dataset's were."""

from dataclasses import replace

import numpy as np

from pdbench.audio import limits
from pdbench.audio.choice import RECURRENCE, Choice
from pdbench.audio.decoding import Recording
from pdbench.audio.extraction import Extraction, Record
from pdbench.audio.measurer import Measurer
from pdbench.errors import InputError


def measure(
    recording: Recording, extraction: Record, max_seconds: float | None = None, task: str | None = None
) -> dict[str, float]:
    """Take the voice measures of one recording.

    Parameters
    ----------
    recording : str, path or bytes
        A WAV, FLAC, MP3, m4a, AAC, Ogg or WebM file, or the content of such a file.
    extraction : mapping
        The extractors with their settings: a dataset's `extraction`, or `Extraction(sample_rate).plain()`.
    max_seconds : float, optional
        Refuse a recording that is longer than this. The default, and the highest limit, is 300.
    task : str, optional
        The recording's task, if the dataset has several.

    Returns
    -------
    dict of str to float
        The values of the extractors that suit the task, by the names of their columns.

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
    >>> measures = audio.measure("aah.wav", audio.Extraction(16_000).plain())
    >>> len(measures), round(measures["f0_mean_hz"])
    (45, 120)
    """
    how = Extraction.of(extraction)
    return Measurer(how).measure(recording, how.task_named(task), _limit(max_seconds)).measures


def plots(
    recording: Recording, extraction: Record, max_seconds: float | None = None, task: str | None = None
) -> np.ndarray:
    """Compute the recurrence plots of one recording, which are the input of `cnn_rnn`.

    Parameters
    ----------
    recording : str, path or bytes
        A WAV, FLAC, MP3, m4a, AAC, Ogg or WebM file, or the content of such a file.
    extraction : mapping
        The extractors with their settings: a dataset's `extraction`, or `Extraction(sample_rate).plain()`.
    max_seconds : float, optional
        Refuse a recording that is longer than this. The default, and the highest limit, is 300.
    task : str, optional
        The recording's task, if the dataset has several.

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
    >>> audio.plots("aah.wav", audio.Extraction(16_000).plain()).shape
    (180, 20, 20)
    """
    how = replace(Extraction.of({**extraction, "extractors": {}}), choices=(Choice.of(RECURRENCE),))
    found = Measurer(how).measure(recording, how.task_named(task), _limit(max_seconds)).plots
    if found is None:
        raise InputError("recurrence plots are made of sustained vowels, and this task is of another kind.")
    return found


def _limit(max_seconds: float | None) -> float:
    return limits.LONGEST_SECONDS if max_seconds is None else max_seconds
