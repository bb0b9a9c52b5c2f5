"""Synthetic speech and syllable trains, whose syllables, pauses and pitch are known."""

from dataclasses import dataclass

import numpy as np

from pdbench.audio import Extraction
from pdbench.audio.choice import Choice
from pdbench.audio.measurer import Measurer
from tests.audio.voices import vowel, wav

TASK_PATTERN = r"(?P<label>PD|HC)/(?P<subject>[^_]+)_(?P<task>\w+)"


@dataclass
class Talk:
    samples: np.ndarray
    seconds: float
    """From the first syllable to the end of the last."""
    onsets: np.ndarray
    pauses: np.ndarray
    semitones: np.ndarray
    """Each syllable's pitch, above the speaker's usual one."""


def syllable(seconds, pitch, rate, rng, burst=False):
    """A vowel of random formants that rises and fades in 15 ms. With `burst`, 10 ms of noise lead into it."""
    time = np.arange(round(seconds * rate)) / rate
    hertz = pitch * np.arange(1, int(3800 / pitch))
    formants = ((rng.uniform(450, 800), 1), (rng.uniform(1000, 2000), 0.4), (2600, 0.15))
    gains = sum(strength / (1 + ((hertz - centre) / 150) ** 2) for centre, strength in formants) + 30 / hertz
    voice = gains @ np.sin(2 * np.pi * hertz[:, None] * time + hertz[:, None] ** 2 / 3e5)
    voice *= np.minimum(1, np.minimum(time, time[::-1]) / 0.015) / voice.std()
    if burst:
        voice[: rate // 100] += 0.4 * np.diff(rng.standard_normal(rate // 100 + 1))
    return voice


def reading(syllables_hz=5.0, pause=0.5, pitch=120.0, spread=2.0, phrases=5, rate=8000, seed=0):
    """Phrases of 4 to 8 syllables, with pauses of about that length. `spread` is the pitch's, in semitones."""
    rng, pieces, onsets, pauses, semitones = np.random.default_rng(seed), [], [], [], []
    for phrase in range(phrases):
        for place in range(rng.integers(4, 9)):
            if place or phrase:
                gap = 0.04 if place else pause * rng.uniform(0.6, 1.4)
                pauses += [] if place else [gap]
                pieces.append(np.zeros(round(gap * rate)))
            onsets.append(sum(map(len, pieces)) / rate)
            semitones.append(spread * rng.uniform(-(3**0.5), 3**0.5))
            voice = syllable(1 / syllables_hz - 0.04, pitch * 2 ** (semitones[-1] / 12), rate, rng)
            pieces.append(voice * 10 ** (rng.uniform(-3, 3) / 20))
    return _talk(pieces, rate, onsets, pauses, semitones)


def syllable_train(hertz=6.0, wobble=0.05, slowing=0.0, fading=0.0, seconds=4.0, rate=8000, seed=0):
    """`wobble` is the intervals' relative spread. `slowing` and `fading` are Hz and dB per second."""
    rng, pieces, onsets, now = np.random.default_rng(seed), [], [], 0.0
    while now < seconds:
        interval = (1 + wobble * rng.uniform(-(3**0.5), 3**0.5)) / (hertz - slowing * now)
        voice = syllable(0.55 / hertz, 130, rate, rng, burst=True) * 10 ** (-fading * now / 20)
        pieces.append(np.pad(voice, (0, round(interval * rate) - len(voice))))
        onsets.append(now)
        now += len(pieces[-1]) / rate
    return _talk(pieces, rate, onsets, [], [])


def noisy(samples, snr, seed=0):
    """With white noise, so many dB below the sound without its silences."""
    spread = samples[samples != 0].std() * 10 ** (-snr / 20)
    return samples + spread * np.random.default_rng(seed).standard_normal(len(samples))


def write_tasks(folder, subjects, tasks=None, first=0):
    """FOLDER/PD/s01_reading.wav and so on. Odd subjects are patients, who are slower and pause for longer.

    `tasks` says what the files of each task's name hold: a vowel, reading or pataka.
    """
    for subject in range(first, first + subjects):
        ill, rng = subject % 2, np.random.default_rng(subject)
        pitch, pace = rng.uniform(110, 220), rng.uniform(5.5, 7) - 2 * ill
        sounds = {
            "vowel": np.pad(vowel(pitch, 0.6, snr=60, seed=subject).samples, 2000),
            "reading": reading(pace, 0.35 + 0.3 * ill, pitch, phrases=3, seed=subject).samples,
            "pataka": syllable_train(pace, 0.03 + 0.05 * ill, seconds=2.5, seed=subject).samples,
        }
        (place := folder / ("HC", "PD")[ill]).mkdir(parents=True, exist_ok=True)
        for task, content in (tasks or {name: name for name in sounds}).items():
            samples = noisy(sounds[content], rng.uniform(30, 40), subject)
            (place / f"s{subject:02}_{task}.wav").write_bytes(wav(samples))
    return folder


def measured(samples, extractor, rate=8000, kind=None):
    """One extractor's values, by their short names. The task is of the first kind that it suits, or of `kind`."""
    choice = Choice.of(extractor).ready()
    extraction = Extraction(rate, choices=(choice,), kinds={"": kind or choice.extractor.tasks[0]})
    found = Measurer(extraction).measure(wav(samples, rate), "").measures
    return {name.rpartition(":")[2]: value for name, value in found.items()}


def _talk(pieces, rate, *truth):
    samples = np.concatenate(pieces)
    padded = np.pad(0.3 * samples / np.abs(samples).max(), rate // 5)
    return Talk(padded, len(samples) / rate, *map(np.array, truth))
