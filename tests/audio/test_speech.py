"""`speech` and `ddk` against synthetic speech whose truth is known, and on real speech."""

import numpy as np
import pytest

from pdbench import InputError, audio
from pdbench.audio.decoding import resampled
from tests.audio.talkers import measured, noisy, reading, syllable_train
from tests.audio.voices import clipped, public_sounds, vowel, wav

each_noise = pytest.mark.parametrize("snr", [80, 20, 10])
TALKS = {"speech": reading(rate=16_000), "ddk": syllable_train(slowing=0.1, fading=1, rate=16_000)}


@each_noise
@pytest.mark.parametrize(
    ("hertz", "pause", "pitch", "spread"), [(3, 0.9, 105, 0.5), (5, 0.5, 150, 3), (7, 0.3, 230, 2)]
)
def test_rates_pauses_and_pitch(hertz, pause, pitch, spread, snr):
    talk = reading(hertz, pause, pitch, spread)
    found, syllables = measured(noisy(talk.samples, snr), "speech"), len(talk.onsets)
    assert found["speech_rate_hz"] == pytest.approx(syllables / talk.seconds, rel=0.01)
    talking = talk.seconds - talk.pauses.sum()
    assert found["articulation_rate_hz"] == pytest.approx(syllables / talking, rel=0.02)
    assert found["pauses_per_minute"] == pytest.approx(60 * len(talk.pauses) / talk.seconds, rel=0.01)
    assert found["pause_share"] == pytest.approx(talk.pauses.sum() / talk.seconds, abs=0.01)
    assert found["pause_mean_s"] == pytest.approx(talk.pauses.mean(), abs=0.015)
    assert found["pause_sd_s"] == pytest.approx(talk.pauses.std(), abs=0.005)
    assert found["f0_sd_semitones"] == pytest.approx(talk.semitones.std(), abs=0.05)
    low, high = pitch * 2 ** (np.quantile(talk.semitones, [0.4, 0.6]) / 12)
    assert low <= found["f0_median_hz"] <= high


def test_loudness_that_varies_is_measured():
    samples = reading(pause=0.3).samples
    alternating = samples * np.where(np.arange(len(samples)) < len(samples) / 2, 1, 10 ** (-12 / 20))
    even, uneven = (
        measured(noisy(sound, 60), "speech")["intensity_sd_db"] for sound in (samples, alternating)
    )
    assert uneven == pytest.approx(np.hypot(even, 6), abs=0.7)


def test_a_breath_is_part_of_its_pause_and_the_shortest_pause_is_a_setting():
    first, second = reading(phrases=1).samples, reading(phrases=1, seed=1).samples
    breath = 0.3 * first.std() * np.random.default_rng(0).standard_normal(2400)
    samples = noisy(np.concatenate([first, breath, second]), 60)
    assert measured(samples, "speech")["pause_mean_s"] == pytest.approx(0.2 + 0.3 + 0.2, abs=0.02)
    none = measured(samples, {"speech": {"shortest_pause": 1}})
    assert (none["pauses_per_minute"], none["pause_mean_s"], none["pause_cv"]) == (0, 0, 0)


def test_the_spectrum_is_of_the_speech_and_not_of_the_pauses():
    samples = reading(pause=1).samples
    silent = np.convolve(samples != 0, np.ones(1601), "same") == 0
    hiss = 0.02 * samples.std() * np.random.default_rng(0).standard_normal(len(samples))
    clean, hissing = measured(samples, "speech"), measured(samples + 5 * hiss * silent, "speech")
    for name in ("centroid_hz", "alpha_ratio_db", "hammarberg_db", "slope_db_per_octave"):
        assert hissing[name] == pytest.approx(clean[name], rel=0.02)
    brighter = measured(np.diff(samples), "speech")  # a difference tilts the spectrum by about 6 dB an octave
    assert brighter["slope_db_per_octave"] - clean["slope_db_per_octave"] == pytest.approx(5.3, abs=0.5)


@each_noise
@pytest.mark.parametrize(
    ("hertz", "wobble", "slowing", "fading"), [(3.5, 0.15, 0, 0), (6, 0.05, 0.25, 2), (8, 0, 0, 1)]
)
def test_syllable_rate_regularity_and_decay(hertz, wobble, slowing, fading, snr):
    talk = syllable_train(hertz, wobble, slowing, fading)
    found, intervals = measured(noisy(talk.samples, snr), "ddk"), np.diff(talk.onsets)
    assert found["rate_hz"] == pytest.approx(1 / intervals.mean(), rel=0.005)
    assert found["interval_sd_s"] == pytest.approx(intervals.std(ddof=1), abs=0.001)
    slope = np.polyfit(talk.onsets[:-1], 1 / intervals, 1)[0]
    assert found["rate_slope_hz_per_s"] == pytest.approx(slope, abs=0.02)
    assert found["intensity_slope_db_per_s"] == pytest.approx(-fading, abs=0.2)
    assert found["vowel_s"] == pytest.approx(0.55 / hertz, abs=0.025)


def test_a_breath_is_no_interval():
    train = syllable_train(6, wobble=0, seconds=2).samples
    found = measured(noisy(np.concatenate([train, np.zeros(4000), train]), 40), "ddk")
    assert (found["rate_hz"], found["interval_cv"]) == pytest.approx((6, 0), abs=0.02)


CHANGES = {
    "gain": lambda samples: (0.1 * samples, 16_000),
    "8 kHz": lambda samples: (resampled(samples, 16_000, 8000), 8000),
    "44.1 kHz": lambda samples: (resampled(samples, 16_000, 44_100), 44_100),
    "silence": lambda samples: (np.pad(samples, (20_011, 80_000)), 16_000),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("extractor", TALKS)
def test_gain_sample_rate_and_added_silence_change_little(extractor, change):
    samples = noisy(TALKS[extractor].samples, 30)
    changed, rate = CHANGES[change](samples)
    before, after = measured(samples, extractor, 16_000), measured(changed, extractor, rate)
    assert after == pytest.approx(before, rel=0.04, abs=0.003)


@pytest.mark.parametrize("extractor", TALKS)
@pytest.mark.parametrize(
    ("cause", "samples"),
    [
        ("unvoiced", 0.1 * np.random.default_rng(0).standard_normal(16_000)),
        ("few syllables", vowel(seconds=2).samples),
        ("clipped", 0.9 * clipped(reading().samples, 20)),
        ("silent", np.zeros(8000)),
    ],
)
def test_other_sounds_are_refused(extractor, cause, samples):
    with pytest.raises(InputError, match=f"^{cause}:"):
        measured(samples, extractor)


def test_a_train_is_refused_as_a_vowel_and_a_short_one_as_a_train():
    with pytest.raises(InputError, match=r"^unvoiced"):
        audio.measure(wav(syllable_train().samples), audio.Extraction(8000).plain())
    with pytest.raises(InputError, match="needs 7 in a row"):
        measured(syllable_train(seconds=0.8).samples, "ddk")


def test_real_speech_has_usual_values_that_noise_and_silence_hardly_move():
    usual = {"articulation_rate_hz": (3, 7), "pause_share": (0.1, 0.4), "f0_sd_semitones": (1, 4)}
    for clip in public_sounds("speech_clips").values():
        found = measured(clip.samples, "speech", clip.rate)
        assert all(low < found[name] < high for name, (low, high) in usual.items())
        changed = measured(np.pad(noisy(clip.samples, 20), 23_456), "speech", clip.rate)
        assert [changed[name] for name in usual] == pytest.approx([found[name] for name in usual], rel=0.15)
