"""Synthetic vowels whose pitch, jitter, shimmer and noise are known, and files of them."""

import io
import os
import wave
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

FORMANTS = ((700, 1.0), (1200, 0.5), (2600, 0.15))  # of /a/: Hz, and strength


@dataclass
class Vowel:
    samples: np.ndarray
    periods: np.ndarray
    amplitudes: np.ndarray


def vowel(pitch=120.0, seconds=0.8, rate=8000, jitter=0.003, shimmer=0.02, snr=40, seed=0, formants=FORMANTS):
    """A ringing pulse per cycle. `jitter` and `shimmer` are the spreads of the cycles' lengths and heights."""
    rng = np.random.default_rng(seed)
    periods = (1 + jitter * rng.standard_normal(int(seconds * pitch))) / pitch
    amplitudes = 1 + shimmer * rng.standard_normal(len(periods))
    time, samples = np.arange(round(seconds * rate)) / rate, np.zeros(round(seconds * rate))
    for start, amplitude in zip(np.cumsum(periods) - periods, amplitudes, strict=True):
        span = slice(int(start * rate) + 1, int((start + 0.02) * rate))
        t = time[span] - start
        ringing = sum(strength * np.sin(2 * np.pi * hertz * t) for hertz, strength in formants)
        samples[span] += amplitude * t * np.exp(-t / 0.0008) * ringing
    samples += rng.standard_normal(len(samples)) * samples.std() * 10 ** (-snr / 20)
    return Vowel(np.round(samples / np.abs(samples).max() * 2**14) / 2**15, periods, amplitudes)


def speech(rate=8000):
    """Three seconds of words: two short vowels each, all different, with a pause after every word."""
    rng, words = np.random.default_rng(0), []
    for _ in range(7):
        for _ in range(2):
            formants = ((rng.uniform(250, 800), 1.0), (rng.uniform(900, 3000), rng.uniform(0.1, 1)))
            words.append(vowel(150, 0.16, rate, formants=formants).samples)
        words.append(np.zeros(rate // 10))
    return np.concatenate(words)


def clipped(samples, gain):
    """As a recorder would give it if the peak were `gain` times full scale."""
    return np.clip(gain * samples / np.abs(samples).max(), -1, 1)


def public_sounds(name):
    """The decoded recordings of a folder of the public data, by name. Without that folder the test is skipped."""
    import pytest

    from pdbench.audio.decoding import decode

    if not (folder := Path(os.environ.get("PDBENCH_DATA", ""), name)).is_dir():
        pytest.skip(f"set PDBENCH_DATA to a folder that holds {name}")
    contents = {path.name: path.read_bytes() for path in folder.glob("*.wav")}
    for path in folder.glob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            contents |= {file: archive.read(file) for file in archive.namelist() if file.endswith(".wav")}
    return {file: decode(content) for file, content in sorted(contents.items())}


def wav(samples, rate=8000):
    """16-bit WAV, by the standard library."""
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.round(samples * 2**15).astype("<i2").tobytes())
    return content.getvalue()


def encoded(samples, rate, container, codec, layout="mono"):
    """Another format. `samples` has a row per channel, if there are several."""
    import av

    content = io.BytesIO()
    with av.open(content, "w", container) as file:
        stream = file.add_stream(codec, rate, {"strict": "experimental"}, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.atleast_2d(samples).astype(np.float32), "fltp", layout)
        frame.sample_rate, frame.pts = rate, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return content.getvalue()


def write_cohort(folder, subjects=6, takes=1, rate=lambda label: 8000, seconds=0.6):
    """FOLDER/PD/s01_0.wav and so on. Odd subjects are patients, with a rougher voice. Gives a manifest's rows."""
    rows = []
    for subject in range(subjects):
        label = ("HC", "PD")[subject % 2]
        (folder / label).mkdir(parents=True, exist_ok=True)
        for take in range(takes):
            name, rough = f"{label}/s{subject:02}_{take}.wav", 0.003 + 0.002 * (subject % 2 + subject % 3)
            voice = vowel(110 + 7 * subject, seconds, rate(label), rough, seed=10 * subject + take)
            (folder / name).write_bytes(wav(voice.samples, rate(label)))
            rows.append({"file": name, "subject": f"{subject:03}", "label": label, "age": 50.5 + subject})
    return rows
