"""Timing, prosody and spectrum of running speech."""

import numpy as np

from pdbench.audio import spectrum
from pdbench.audio.envelope import RATE, STEP, decibels
from pdbench.audio.extractor import Extractor
from pdbench.audio.take import Take
from pdbench.audio.utterance import BAND_HZ, Utterance
from pdbench.errors import InputError
from pdbench.methods.registry import register_extractor


@register_extractor("speech")
class Speech(Extractor):
    """Rate, pauses, pitch and loudness variation, and the spectrum of reading or a monologue.

    The measures have not been validated on a clinical corpus.

    Parameters
    ----------
    shortest_pause : float, default=0.15
        The seconds from which a silence is a pause.
    """

    shortest_pause: float = 0.15

    tasks = ("speech",)
    libraries = ("praat-parselmouth",)
    extra = "audio"

    def __post_init__(self) -> None:
        if not 0.03 <= self.shortest_pause <= 2:
            raise InputError(f"`shortest_pause` is from 0.03 to 2 seconds, not {self.shortest_pause:g}.")

    def extract(self, take: Take) -> dict[str, float]:
        utterance = take.shared(Utterance)
        return _timing(utterance, self.shortest_pause) | _prosody(utterance) | _spectrum(utterance)

    def method(self) -> str:
        return (
            "speech and articulation rate from syllable nuclei (de Jong and Wempe 2009), pauses of at least "
            f"{1000 * self.shortest_pause:g} ms, the variation of pitch and intensity (Rusz et al. 2011) and spectral "
            "measures, which have not been validated on a clinical corpus"
        )


def _timing(utterance: Utterance, shortest_pause: float) -> dict[str, float]:
    """No measure grows with the recording's length, which the study sets and not the speaker."""
    pauses, syllables = utterance.pauses(shortest_pause), len(utterance.nuclei)
    talking = utterance.seconds - pauses.sum()
    # With no pause these are 0. A missing value would be filled in with other speakers' pauses.
    lengths = pauses if len(pauses) else np.zeros(1)
    return {
        "speech_rate_hz": syllables / utterance.seconds,
        "articulation_rate_hz": syllables / talking,
        "pauses_per_minute": 60 * len(pauses) / utterance.seconds,
        "pause_share": pauses.sum() / utterance.seconds,
        "pause_mean_s": lengths.mean(),
        "pause_median_s": float(np.median(lengths)),
        "pause_sd_s": lengths.std(),
        "pause_cv": lengths.std() / max(lengths.mean(), shortest_pause),
        "phrase_mean_s": talking / (len(pauses) + 1),
    }


def _prosody(utterance: Utterance) -> dict[str, float]:
    voiced = utterance.pitch > 0
    pitch = utterance.pitch[voiced]
    # Past these limits a frame is mostly an octave error, and a few of those would double the spread.
    lower, upper = np.quantile(pitch, [0.25, 0.75])
    pitch = pitch[(pitch >= 0.65 * lower) & (pitch <= 1.75 * upper)]
    semitones, intensity = 12 * np.log2(pitch), utterance.intensity[voiced]
    return {
        "f0_median_hz": float(np.median(pitch)),
        "f0_sd_semitones": semitones.std(),
        "f0_range_semitones": np.ptp(np.quantile(semitones, [0.05, 0.95])),
        "intensity_sd_db": intensity.std(),
        "intensity_range_db": np.ptp(np.quantile(intensity, [0.05, 0.95])),
        "voiced_share": voiced.sum() / utterance.speaking.sum(),
    }


def _spectrum(utterance: Utterance) -> dict[str, float]:
    voiced = np.flatnonzero(utterance.pitch > 0)
    hertz = spectrum.frequencies(RATE)
    power = spectrum.mean_spectrum(utterance.samples, RATE, voiced * STEP)
    band = (hertz >= 50) & (hertz <= BAND_HZ[1])
    hertz, power = hertz[band], power[band]
    periodic = np.clip(utterance.periodicity[voiced], 1e-6, 1 - 1e-6)
    return {
        "centroid_hz": hertz @ power / power.sum(),
        "alpha_ratio_db": float(decibels(power[hertz < 1000].sum() / power[hertz >= 1000].sum())),
        "hammarberg_db": float(decibels(power[hertz < 2000].max() / power[hertz >= 2000].max())),
        "slope_db_per_octave": np.polyfit(np.log2(hertz[hertz >= 300]), decibels(power[hertz >= 300]), 1)[0],
        "hnr_db": decibels(periodic / (1 - periodic)).mean(),
    }
