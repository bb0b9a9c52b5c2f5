"""Clipping and speech are refused, and disordered vowels are not."""

import numpy as np
import pytest

from pdbench import InputError, audio
from pdbench.audio import limits
from pdbench.audio.clipping import clipped_share
from pdbench.audio.decoding import Sound, decode, resampled
from pdbench.audio.take import Take
from pdbench.audio.vowel import check_vowel
from tests.audio.voices import clipped, encoded, public_sounds, speech, vowel, wav

AT_8K = audio.Extraction(8000)
TIME = np.arange(16_000) / 8000
LATER = {
    "as recorded": lambda samples: wav(0.999 * samples, 48_000),
    "scaled down": lambda samples: wav(0.05 * samples, 48_000),
    "with an offset": lambda samples: wav(0.5 * samples + 0.1, 48_000),
    "in long silence": lambda samples: wav(np.pad(0.5 * samples, 48_000 * 25), 48_000),
    "resampled": lambda samples: wav(resampled(0.5 * samples, 48_000, 16_000), 16_000),
    "mp3": lambda samples: encoded(0.5 * samples, 48_000, "mp3", "libmp3lame"),
    "opus": lambda samples: encoded(0.5 * samples, 48_000, "ogg", "libopus"),
}


def voiced_seconds(sound):
    return check_vowel(Take(sound if isinstance(sound, Sound) else Sound(sound, 8000, "pcm"), AT_8K))[0]


def cause(sound):
    """Why a sound, or samples at 8 kHz, is refused; None if it is not."""
    try:
        voiced_seconds(sound)
    except InputError as error:
        return str(error).partition(":")[0]
    return None


def with_breaks(samples):
    """0.15 s of every 0.5 s is silent."""
    return samples * np.convolve(np.arange(len(samples)) % 4000 < 2800, np.hanning(160) / 80, "same")


def with_tremor(samples):
    """5 Hz, with 8% in pitch and 70% in amplitude."""
    time = np.arange(len(samples))
    wave, fine = np.sin(2 * np.pi * 5 * time / 8000), resampled(samples, 8000, 48_000)
    return np.interp(6 * (time + 20 * wave), np.arange(len(fine)), fine) * (1 + 0.7 * wave)


def breathy(samples):
    """Noise at 10 dB below the voice."""
    return samples + 0.32 * samples.std() * np.random.default_rng(0).standard_normal(len(samples))


DISORDERS = [with_breaks, with_tremor, breathy, lambda samples: breathy(with_breaks(with_tremor(samples)))]


@pytest.mark.parametrize("later", LATER)
def test_heavy_clipping_is_refused_whatever_was_done_to_it_later(later):
    voice = vowel(150, 1.5, 48_000, shimmer=0.05).samples
    voice *= 1 + 0.3 * np.sin(np.arange(len(voice)) / 8000)
    assert cause(decode(LATER[later](clipped(voice, 10)))) == "clipped"
    assert cause(decode(LATER[later](clipped(voice, 1)))) is None


def test_clipping_of_one_side_is_refused_and_of_one_moment_is_not():
    voice = 2 * vowel(seconds=2).samples
    assert cause(np.minimum(voice, 0.3)) == "clipped"
    assert cause(np.clip(voice * np.where(TIME < 0.3, 5, 0.8), -1, 1)) is None


def test_short_vowels_with_flat_tops_of_their_own_are_not_clipped_by_chance():
    voices = (vowel(130 + seed / 2, 0.6, jitter=0.007, seed=seed).samples for seed in range(300))
    assert max(clipped_share(voice, 8000) for voice in voices) < limits.CLIPPED_SHARE


@pytest.mark.parametrize("second_harmonic", [0, 0.3])
def test_a_soft_voice_that_is_nearly_a_sine_is_not_clipped(second_harmonic):
    assert cause(np.sin(2 * np.pi * 211 * TIME) + second_harmonic * np.cos(4 * np.pi * 211 * TIME)) is None


@pytest.mark.parametrize("analyse", [audio.measure, audio.plots])
@pytest.mark.parametrize("rate", [8000, 16_000])
def test_speech_is_refused(analyse, rate):
    with pytest.raises(InputError, match=r"^speech:"):
        analyse(wav(speech(rate), rate), audio.Extraction(rate).plain())


@pytest.mark.parametrize("disorder", DISORDERS)
def test_a_disordered_vowel_passes_and_keeps_its_length(disorder):
    samples = disorder(vowel(seconds=2.3, jitter=0.01, shimmer=0.08).samples)
    assert voiced_seconds(samples) == pytest.approx(2.3, abs=0.15)


def test_a_held_voice_whose_sound_wavers_is_not_speech():
    dark, bright = (vowel(seconds=2, formants=((hertz, 1), (1200, 0.1))).samples for hertz in (300, 2400))
    mix = np.clip(0.5 + 3 * np.sin(2 * np.pi * 2.7 * TIME), 0, 1)
    samples = mix * dark + (1 - mix) * bright
    assert cause(samples) is None
    assert cause(samples * (TIME % 0.74 < 0.68)) == "speech"


@pytest.mark.parametrize("room", ["silence", "noise", "hum"])
def test_the_room_does_not_count_as_voice(room):
    voice, time = vowel(seconds=1).samples, np.arange(40_000) / 8000
    sounds = {
        "silence": 0 * time,
        "noise": 0.3 * np.random.default_rng(0).standard_normal(len(time)),
        "hum": 0.12 * np.sin(2 * np.pi * 100 * time),
    }
    samples = np.pad(voice, (24_000, 8000)) + voice.std() * sounds[room]
    assert voiced_seconds(samples) == pytest.approx(1, abs=0.08)


@pytest.mark.slow
def test_real_vowels_pass_when_disordered_and_are_refused_when_clipped():
    vowels = [sound.samples for sound in public_sounds("iyer2023").values()]
    assert {cause(DISORDERS[-1](samples)) for samples in vowels}.isdisjoint({"clipped", "speech"})
    assert [cause(clipped(samples, 4)) for samples in vowels[:20]] == ["clipped"] * 20


@pytest.mark.slow
def test_real_speech_is_refused_whole_and_in_short_cuts():
    clips = list(public_sounds("speech_clips").values())
    assert [cause(clip) for clip in clips] == ["speech"] * 5
    for seconds in (2, 3, 5):
        causes = [
            cause(Sound(clip.samples[start * clip.rate :][: seconds * clip.rate], clip.rate, "pcm"))
            for clip in clips
            for start in range(0, 18, 2)
        ]
        assert causes.count(None) <= 0.05 * len(causes)
