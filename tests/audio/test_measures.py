import re

import numpy as np
import pytest

from pdbench import audio
from pdbench.audio import nonlinear
from tests.audio.voices import vowel, wav

IN_REPORT = {
    "f0_mean_hz": "Mean pitch",
    "f0_max_hz": "Maximum pitch",
    "f0_min_hz": "Minimum pitch",
    "jitter_local": "Jitter (local)",
    "jitter_absolute_s": "Jitter (local, absolute)",
    "jitter_rap": "Jitter (rap)",
    "jitter_ppq5": "Jitter (ppq5)",
    "jitter_ddp": "Jitter (ddp)",
    "shimmer_local": "Shimmer (local)",
    "shimmer_db": "Shimmer (local, dB)",
    "shimmer_apq3": "Shimmer (apq3)",
    "shimmer_apq5": "Shimmer (apq5)",
    "shimmer_apq11": "Shimmer (apq11)",
    "shimmer_dda": "Shimmer (dda)",
    "nhr": "Mean noise-to-harmonics ratio",
    "hnr_db": "Mean harmonics-to-noise ratio",
}
TIME = np.arange(nonlinear.RATE) / nonlinear.RATE


def measured(samples, rate=16000):
    return audio.measure(wav(samples, rate), audio.Extraction(rate).plain())


@pytest.mark.parametrize(("pitch", "rate", "snr"), [(95, 8000, 30), (210, 44100, 15)])
def test_the_sixteen_are_those_of_praats_voice_report(pitch, rate, snr, tmp_path):
    import parselmouth
    from parselmouth.praat import call

    samples = np.pad(vowel(pitch, rate=rate, jitter=0.01, shimmer=0.05, snr=snr).samples, rate // 5)
    (tmp_path / "a.wav").write_bytes(wav(samples, rate))
    sound = parselmouth.Sound(str(tmp_path / "a.wav"))
    track = call(sound, "To Pitch (cc)", 0, 75, 15, "no", 0.03, 0.45, 0.01, 0.35, 0.14, 600)
    pulses = call([sound, track], "To PointProcess (cc)")
    report = call([sound, track, pulses], "Voice report", 0, 0, 75, 600, 1.3, 1.6, 0.03, 0.45)
    ours = measured(samples, rate)
    for name, line in IN_REPORT.items():
        number, percent = re.search(rf"{re.escape(line)}: ([\d.E-]+)(%?)", report).groups()
        assert ours[name] == pytest.approx(float(number) / (100 if percent else 1), rel=2e-3), name


@pytest.mark.parametrize(("pitch", "jitter", "shimmer"), [(100, 0.004, 0.02), (140, 0.015, 0.08)])
def test_known_pitch_jitter_and_shimmer(pitch, jitter, shimmer):
    voice = vowel(pitch, 1.5, 16000, jitter, shimmer, snr=60)
    values = measured(voice.samples)
    changes = [np.abs(np.diff(cycles)).mean() / cycles.mean() for cycles in (voice.periods, voice.amplitudes)]
    assert values["f0_mean_hz"] == pytest.approx(1 / voice.periods.mean(), rel=0.005)
    assert [values["jitter_local"], values["shimmer_local"]] == pytest.approx(changes, rel=0.1)


def test_known_noise():
    noisy, clean = (measured(vowel(125, 1, 16000, 0, 0, snr).samples) for snr in (10, 25))
    assert [noisy["hnr_db"], clean["hnr_db"]] == pytest.approx([10, 25], abs=1)
    assert noisy["nhr"] == pytest.approx(0.1, rel=0.2)
    assert noisy["cpp_db"] < clean["cpp_db"] - 2
    assert noisy["rpde"] > clean["rpde"]
    assert noisy["d2"] > clean["d2"]


def test_the_level_changes_no_measure():
    samples = np.round(vowel().samples * 2**12) / 2**12
    assert measured(samples / 8, 8000) == pytest.approx(measured(samples, 8000), rel=1e-6)


def test_mfcc_follow_the_tilt_of_the_spectrum_and_its_changes():
    dark = vowel(rate=16000).samples
    bright = np.diff(dark)
    values = [measured(samples) for samples in (dark, bright, np.append(dark, bright))]
    assert values[0]["mfcc1_mean"] > values[2]["mfcc1_mean"] > values[1]["mfcc1_mean"]
    gap = values[0]["mfcc1_mean"] - values[1]["mfcc1_mean"]
    within = np.mean([measures["mfcc1_sd"] ** 2 for measures in values[:2]])
    assert values[2]["mfcc1_sd"] == pytest.approx(np.sqrt(within + gap**2 / 4), rel=0.1)


def test_rpde_of_a_sine_and_of_noise():
    assert nonlinear.rpde(np.sin(2 * np.pi * 125 * TIME)) == 0
    assert nonlinear.rpde(np.random.default_rng(0).uniform(-1, 1, 25000)) == pytest.approx(0.98, abs=0.015)


def test_rpde_against_a_search_from_each_point():
    x = vowel(200, 0.06, 25000, 0.02, 0.1, 20).samples
    points = (
        np.column_stack([x[start : len(x) - 150 + start] for start in (0, 50, 100, 150)]) / np.abs(x).max()
    )
    times = []
    for start in range(len(points) - 400):
        near = np.linalg.norm(points[start : start + 401] - points[start], axis=1) <= 0.2
        left = np.argmin(near)
        times += [left + np.argmax(near[left:])] * bool(left and near[left:].any())
    shares = np.unique(times, return_counts=True)[1] / len(times)
    assert nonlinear.rpde(x, longest=400) == pytest.approx(-(shares * np.log(shares)).sum() / np.log(400))


def test_dfa_of_white_and_brownian_noise():
    white = np.random.default_rng(0).standard_normal(100_000)
    assert nonlinear.scaling_exponent(white) == pytest.approx(0.5, abs=0.03)
    assert nonlinear.scaling_exponent(np.cumsum(white)) == pytest.approx(1.5, abs=0.04)
    assert nonlinear.dfa(white) == pytest.approx(1 / (1 + np.exp(-0.5)), abs=0.01)


def test_ppe_ignores_vibrato_and_gives_the_entropy_of_gaussian_steps():
    vibrato = 0.5 * np.sin(2 * np.pi * 5 * np.arange(5000) / 100)
    assert nonlinear.ppe(150 * 2 ** (vibrato / 12)) == 0
    semitones = np.cumsum(np.random.default_rng(0).normal(0, 0.2, 5000))
    expected = np.log(0.2 / 0.05 * np.sqrt(2 * np.pi * np.e)) / np.log(61)
    assert nonlinear.ppe(150 * 2 ** (semitones / 12)) == pytest.approx(expected, abs=0.01)


def test_d2_of_a_cycle_a_torus_and_henons_map():
    sine, unrelated_sine = (np.sin(2 * np.pi * hertz * TIME) for hertz in (123.4, 123.4 * np.e))
    assert nonlinear.d2(sine) == pytest.approx(1, abs=0.05)
    assert nonlinear.d2(sine + unrelated_sine) == pytest.approx(2, abs=0.2)
    x = [0.1, 0.1]
    for _ in range(5000):
        x.append(1 - 1.4 * x[-1] ** 2 + 0.3 * x[-2])
    assert nonlinear.d2(np.array(x[100:]), dimension=2, delay=1) == pytest.approx(1.22, abs=0.1)
