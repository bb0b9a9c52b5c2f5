"""Where a recording of speech has its words, its pauses, its voicing and its syllables."""

from functools import cached_property

import numpy as np

from pdbench.audio import limits
from pdbench.audio.clipping import checked_clipping
from pdbench.audio.envelope import RATE, STEP, band_power, decibels, peaks, runs
from pdbench.audio.praat import praat_errors
from pdbench.audio.take import Take
from pdbench.errors import InputError

BAND_HZ = (100, 3400)
SILENCE_DB = 25
"""Below the loudest speech, as in de Jong and Wempe's script."""
ABOVE_NOISE_DB = 4
LEAST_CONTRAST_DB = 8
DIP_DB = 2
"""Between two syllables, as in de Jong and Wempe 2009."""
_MARGIN_SECONDS = 0.1
_LEAST_VOICED_SECONDS = 0.03
_JOINED_SECONDS = 0.1


class Utterance:
    """Frames of `envelope.STEP`, from the first speech to the last. Raises InputError if none is voiced.

    Attributes
    ----------
    samples : numpy.ndarray
        At `envelope.RATE`.
    pitch : numpy.ndarray
        Per frame, in Hz; 0 where there is no voiced speech.
    periodicity : numpy.ndarray
        Per frame, the autocorrelation at that pitch.
    speaking : numpy.ndarray of bool
        Per frame. A breath or a click between pauses has no voicing, and is not speech.
    threshold : float
        The level, in dB, that separates speech from silence.
    """

    def __init__(self, take: Take) -> None:
        # With a margin, Praat's first and last windows are the same whether or not the file has silence there.
        samples = np.pad(take.at(RATE), round(_MARGIN_SECONDS * RATE))
        level = decibels(band_power(samples, *BAND_HZ, 0.025))
        pitch, periodicity = _pitch(samples, take, len(level))
        _check_voiced(pitch > 0, take)
        loudest = np.quantile(level[pitch > 0], 0.99)
        first, last = np.flatnonzero((pitch > 0) & (level > loudest - SILENCE_DB))[[0, -1]]
        # Only between the words, so that silence at the ends of the file changes nothing.
        noise = np.quantile(level[first : last + 1], 0.05)
        self.threshold = float(
            np.clip(noise + ABOVE_NOISE_DB, loudest - SILENCE_DB, loudest - LEAST_CONTRAST_DB)
        )
        speaking = _with_voice(level > self.threshold, pitch > 0)
        _check_voiced(speaking & (pitch > 0), take)
        first, last = np.flatnonzero(speaking)[[0, -1]]
        span, hop = slice(first, last + 1), round(STEP * RATE)
        self.samples, self.speaking = samples[first * hop : last * hop + 1], speaking[span]
        self.pitch, self.periodicity = (pitch * speaking)[span], periodicity[span]

    @property
    def seconds(self) -> float:
        return len(self.speaking) * STEP

    def pauses(self, shortest: float) -> np.ndarray:
        """The seconds of each silence between words that is at least this long."""
        silences = np.diff(runs(~self.speaking), axis=1)[:, 0] * STEP
        return silences[silences >= shortest]

    @cached_property
    def intensity(self) -> np.ndarray:
        """Per frame, in dB, smoothed over the cycles of a low voice."""
        return decibels(band_power(self.samples, *BAND_HZ, 0.08))

    @cached_property
    def nuclei(self) -> np.ndarray:
        """The frames of the syllables' nuclei: the voiced peaks of intensity."""
        found = peaks(self.intensity, DIP_DB)
        return found[(self.intensity[found] > self.threshold) & (self.pitch[found] > 0)]


def check_speech(take: Take) -> tuple[float, float]:
    """The seconds of sound in the words or syllables, and the share of it that is clipped."""
    utterance = take.shared(Utterance)
    clipped, seconds = checked_clipping(take), round(utterance.speaking.sum() * STEP, 2)
    # A held vowel wavers by more than `DIP_DB`, so only clear syllables count here.
    clear = int(utterance.speaking[peaks(utterance.intensity, limits.CLEAR_DIP_DB)].sum())
    if min(clear, len(utterance.nuclei)) < max(
        limits.FEWEST_SYLLABLES, limits.SLOWEST_SYLLABLES_HZ * seconds
    ):
        raise InputError(
            f"few syllables: it has {clear} clear ones in {seconds:.1f} s of sound, so it is not speech. "
            "Check that it is of the right task."
        )
    return float(seconds), clipped


def _pitch(samples: np.ndarray, take: Take, frames: int) -> tuple[np.ndarray, np.ndarray]:
    """Praat's autocorrelation pitch and its strength, from its frame that is nearest to each of ours."""
    import parselmouth

    with praat_errors():
        pitch = parselmouth.Sound(samples, RATE).to_pitch_ac(
            0.01, take.pitch_floor, pitch_ceiling=take.pitch_ceiling
        )
    nearest = np.rint((np.arange(frames) * STEP - pitch.x1) / pitch.dt).astype(int)
    track = pitch.selected_array.take(nearest, mode="clip")
    return track["frequency"], track["strength"]


def _with_voice(loud: np.ndarray, voiced: np.ndarray) -> np.ndarray:
    """The loud frames of the stretches that hold some voice. A stop's closure does not end a stretch."""
    joined = loud.copy()
    for start, end in runs(~loud):
        joined[start:end] = (end - start) * STEP < _JOINED_SECONDS
    for start, end in runs(joined):
        joined[start:end] = (voiced[start:end] & loud[start:end]).sum() * STEP >= _LEAST_VOICED_SECONDS
    return loud & joined


def _check_voiced(voiced: np.ndarray, take: Take) -> None:
    if voiced.sum() * STEP < limits.VOICED_SECONDS:
        raise InputError(
            f"unvoiced: it has under {limits.VOICED_SECONDS:g} s of voice between {take.pitch_floor:g} and "
            f"{take.pitch_ceiling:g} Hz. Record it again."
        )
