import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from pdbench import audio
from pdbench.audio import recurrence
from tests.audio.voices import vowel, wav


def naive(frame):
    x = 2 * (frame - frame.min()) / np.ptp(frame) - 1
    distance = np.abs(x[:, None] - x)
    black = (distance < np.percentile(distance, 35)).astype(np.float32)
    return 255 * np.asarray(Image.fromarray(black).resize((20, 20), Image.Resampling.BILINEAR))


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**32), st.integers(1, 20), st.sampled_from([4, 64, 2**15]))
def test_plots_are_the_naive_ones_with_ties_too(seed, count, steps):
    frames = np.random.default_rng(seed).integers(steps + 1, size=(count, 160)) / steps
    frames[:, :2] = 0, 1  # so that the naive scaling is exact
    np.testing.assert_allclose(recurrence.recurrence_plots(frames), list(map(naive, frames)), atol=0.501)


def test_a_voice_is_trimmed_cut_and_35_percent_black():
    voice = vowel(seconds=1, rate=16000).samples
    hiss = np.random.default_rng(0).normal(0, 0.001, 8000)  # 54 dB below the peak
    plots = audio.plots(wav(np.concatenate([hiss, voice, hiss]), 16000), audio.Extraction(16000).plain())
    assert (plots.shape, plots.dtype) == ((80, 20, 20), np.uint8)
    assert plots.mean() / 255 == pytest.approx(0.35, abs=0.01)
    assert np.abs(plots - list(map(naive, voice[1600:-1600].reshape(-1, 160)))).mean() < 0.3


def test_a_pause_inside_stays_and_a_long_recording_is_cut_at_10_s():
    voice = vowel(seconds=1, rate=16000).samples
    paused = recurrence.recurrence_plots(recurrence.frames(np.concatenate([voice, np.zeros(1600), voice])))
    assert len(paused) == 190
    assert not paused[90:100].any()
    assert len(recurrence.frames(np.tile(voice, 11))) == 1000
