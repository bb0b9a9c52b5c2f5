"""`channel` measures the recording, and says which of its measures hold the voice too."""

import numpy as np
import pytest

import pdbench
from pdbench.audio.decoding import resampled
from pdbench.audio.extractors.channel import OF_PAUSES
from tests.audio.talkers import measured, noisy, reading
from tests.audio.voices import public_sounds, vowel, wav, write_cohort

PATTERN = r"(?P<label>PD|HC)/(?P<subject>[^_]+)"
HISS = np.random.default_rng(0).standard_normal(200_000)


def channel(samples, kind="speech", rate=8000):
    return measured(samples, "channel", rate, kind)


def test_white_noise_of_a_known_level_whoever_speaks_and_whatever_an_editor_pads():
    for talk in (reading(pitch=110), reading(4, 0.8, 220, seed=1)):
        found = channel(np.pad(talk.samples + 0.001 * HISS[: len(talk.samples)], 8000))
        assert found["noise_db"] == pytest.approx(-60, abs=0.3)
        assert found["noise_1000_2000_db"] == pytest.approx(10 * np.log10(1000 / 4000), abs=0.5)
        assert found["snr_db"] == pytest.approx(
            20 * np.log10(talk.samples[talk.samples != 0].std() / 0.001), abs=2
        )


def test_a_telephone_band_shows_in_a_file_of_a_higher_rate():
    wide = noisy(reading(rate=16_000).samples, 25)
    narrow = resampled(resampled(wide, 16_000, 8000), 8000, 16_000)
    widths = [channel(samples, rate=16_000)["noise_bandwidth_hz"] for samples in (wide, narrow)]
    assert widths == pytest.approx([8000, 3900], abs=200)


def test_a_trimmed_vowel_has_no_pause_measures_even_if_it_fades_and_hiss_raises_its_floor():
    samples = vowel(seconds=2, snr=50).samples * np.repeat([1, 0.1], 8000)
    clean, hissing = channel(samples, "vowel"), channel(noisy(samples, 15), "vowel")
    assert np.isnan([clean[name] for name in OF_PAUSES]).all()
    assert hissing["floor_2000_3400_db"] > clean["floor_2000_3400_db"] + 5


def test_no_trimmed_real_vowel_is_taken_to_have_a_pause():
    vowels = list(public_sounds("iyer2023").values())[::3]
    assert np.isnan([channel(0.9 * sound.samples, "vowel")["noise_db"] for sound in vowels]).all()


@pytest.mark.parametrize(("padding", "baseline"), [(3000, "channel"), (0, "channel_under_voice")])
def test_hiss_in_one_class_is_shown_by_the_channel(padding, baseline, tmp_path):
    for subject in range(24):
        label, rng = ("HC", "PD")[subject % 2], np.random.default_rng(subject)
        voice = np.pad(vowel(rng.uniform(100, 220), 0.6, snr=60, seed=subject).samples, padding)
        (tmp_path / label).mkdir(exist_ok=True)
        hissing = noisy(voice, (15 if label == "PD" else 30) + rng.uniform(-3, 3), subject)
        (tmp_path / label / f"s{subject}_0.wav").write_bytes(wav(hissing))
    board = pdbench.compare(
        pdbench.load(tmp_path, pattern=PATTERN, positive="PD", jobs=1),
        steps=["standard"],
        models=["logistic"],
        cv={"folds": 3, "repeats": 1},
        jobs=1,
    )
    table = board.table.set_index("entry")
    assert table.auc[["standard+logistic", baseline]].min() > 0.95
    assert not table.beats_covariates["standard+logistic"]
    assert "may be due to how" in board.verdict.partition(". ")[0]
    assert ("could be the disease too" in board.verdict) == (padding == 0)


def test_a_table_that_lacks_a_column_of_the_channel_says_so(tmp_path):
    write_cohort(tmp_path, 2)
    table = pdbench.extract(tmp_path, pattern=PATTERN)
    assert pdbench.load(table, positive="PD").channel.shape == (2, 13)
    data = pdbench.load(table.drop(columns="channel:snr_db"), positive="PD")
    assert data.channel is None
    assert "no channel baseline" in data.notes[0]
