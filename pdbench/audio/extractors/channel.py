"""What a recording holds beside the voice: the noise of the room, the microphone and the line."""

from itertools import pairwise
from typing import Any

import numpy as np

from pdbench.audio import spectrum
from pdbench.audio.envelope import RATE, STEP, band_power, decibels, runs
from pdbench.audio.extractor import Extractor
from pdbench.audio.take import Take
from pdbench.methods.registry import register_extractor

BANDS_HZ = tuple(pairwise((20, 150, 500, 1000, 2000, 3400)))
OF_PAUSES = ("noise_db", "noise_bandwidth_hz", *(f"noise_{low}_{high}_db" for low, high in BANDS_HZ))
"""Measured where nobody speaks, so the voice cannot change them. Missing if the recording has no pause."""
UNDER_VOICE = (
    "level_db",
    "snr_db",
    "bandwidth_hz",
    *(f"floor_{low}_{high}_db" for low, high in BANDS_HZ[2:]),
)
"""These could be the disease too: a soft or breathy voice changes them as a low gain or a hiss does."""
MEASURES = (*OF_PAUSES, *UNDER_VOICE)
BELOW_VOICE_DB = 10
NEVER_VOICE_DB = 40
"""A periodic sound that is this far below the voice is a hum, and not the voice's soft end."""
NEAR_QUIETEST_DB = 4
SHORTEST_PAUSE_SECONDS = 0.15
_DIGITAL_SILENCE_DB = -115
_MOST_FRAMES = 300


@register_extractor("channel")
class Channel(Extractor):
    """The noise floor, bandwidth and spectrum of the pauses. It is a baseline, and never a voice feature.

    The measures named `noise_*` come from pauses, so the voice cannot change them. They are missing for a
    recording with no pause, such as a trimmed vowel. The others are taken under the voice, and could be the
    disease too: a soft or breathy voice changes them as a low gain or a hiss does.
    """

    extra = "audio"

    def extract(self, take: Take) -> dict[str, float]:
        samples = take.at(take.rate) * take.peak
        level = decibels(band_power(take.at(RATE) * take.peak, 20, 3400, 0.05))
        loudest = np.sort(level)[-round(0.15 / STEP)]
        hertz = spectrum.frequencies(take.rate)
        bands = [(hertz >= low) & (hertz < high) for low, high in BANDS_HZ]
        voice = spectrum.spectra(samples, take.rate, _times(level >= loudest - 6))
        mean = voice.mean(axis=0)
        voice_db = float(decibels(mean.sum()))
        # Between the harmonics there is only noise.
        floors = [decibels(np.quantile(voice[:, band], 0.1) * band.sum()) - voice_db for band in bands[2:]]
        of_pauses, snr = [np.nan] * len(OF_PAUSES), np.nan
        pauses = _pauses(level, loudest)
        noise = spectrum.mean_spectrum(samples, take.rate, _times(pauses)) if pauses.any() else None
        if noise is not None and (
            decibels(noise.sum()) < voice_db - NEVER_VOICE_DB or not _is_voiced(noise, take)
        ):
            noise_db = float(decibels(noise.sum()))
            shape = (float(decibels(noise[band].sum())) - noise_db for band in bands)
            of_pauses, snr = [noise_db, _bandwidth(noise, hertz, 30), *shape], voice_db - noise_db
        values: list[Any] = [*of_pauses, voice_db, snr, _bandwidth(mean, hertz, 50), *floors]
        return dict(zip(MEASURES, map(float, values), strict=True))

    def method(self) -> str:
        return "the noise floor, the bandwidth and the spectrum of the pauses"


def _pauses(level: np.ndarray, loudest: float) -> np.ndarray:
    """Per frame: whether it is well inside a quiet stretch that is steady, as the fading of a voice is not."""
    heard, pauses = level > _DIGITAL_SILENCE_DB, np.zeros(len(level), bool)
    size, margin = round(SHORTEST_PAUSE_SECONDS / STEP), round(spectrum.WINDOW_SECONDS / 2 / STEP)
    stretches = np.lib.stride_tricks.sliding_window_view(np.where(heard, level, np.inf), size)
    # The stretch whose loudest frame is the quietest. Zeros that an editor added are no part of the channel.
    quietest = stretches.max(axis=1).min()
    limit = min(quietest + NEAR_QUIETEST_DB, loudest - BELOW_VOICE_DB)
    for start, end in runs(heard & (level <= limit) & (level >= quietest - 2 * NEAR_QUIETEST_DB)):
        pauses[start + margin : end - margin if end - start >= size else start] = True
    return pauses


def _is_voiced(power: np.ndarray, take: Take) -> bool:
    """Whether a spectrum repeats at a pitch in the range. Rumble and the lowest tones of a hum are left out."""
    correlation = np.fft.irfft(power * (spectrum.frequencies(take.rate) > 250))
    lags = slice(round(take.rate / take.pitch_ceiling), round(take.rate / take.pitch_floor))
    return bool(correlation[lags].max() > 0.3 * correlation[0])


def _times(frames: np.ndarray) -> np.ndarray:
    """The times of the frames in a mask, evenly thinned if there are many."""
    chosen = np.flatnonzero(frames)[::4]
    return chosen[:: 1 + len(chosen) // _MOST_FRAMES] * STEP


def _bandwidth(power: np.ndarray, hertz: np.ndarray, below_db: float) -> float:
    """The highest frequency at which the spectrum is within so many dB of its mean from 500 to 2000 Hz."""
    smooth = decibels(np.convolve(power / power.sum(), np.ones(9) / 9, "same"))
    reference = decibels(power[(hertz >= 500) & (hertz < 2000)].mean() / power.sum())
    return float(hertz[smooth >= reference - below_db][-1])
