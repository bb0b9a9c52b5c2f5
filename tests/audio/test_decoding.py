import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdbench import audio
from pdbench.audio import limits
from pdbench.audio.decoding import decode, resampled
from pdbench.errors import InputError
from tests.audio.voices import encoded, vowel, wav

AT_8K = audio.Extraction(8000).plain()
VOICE = vowel().samples


@pytest.mark.parametrize(
    ("container", "codec", "step"),
    [
        ("wav", "pcm_u8", 2**-7),
        ("wav", "pcm_s16le", 0),
        ("wav", "pcm_s24le", 0),
        ("wav", "pcm_s32le", 0),
        ("wav", "pcm_f32le", 0),
        ("wav", "pcm_f64le", 0),
        ("flac", "flac", 0),
        ("ipod", "alac", 0),
    ],
)
def test_lossless_formats_give_the_samples_back(container, codec, step):
    sound = decode(encoded(VOICE, 8000, container, codec))
    assert (sound.rate, sound.codec) == (8000, codec)
    np.testing.assert_allclose(sound.samples, VOICE, rtol=0, atol=step)


@pytest.mark.parametrize(("layout", "channels"), [("stereo", 2), ("5.1", 6)])
def test_an_extensible_wav_gives_the_mean_of_its_channels(layout, channels):
    rows = np.stack([np.roll(VOICE, shift) for shift in range(channels)])
    content = encoded(rows, 8000, "wav", "pcm_s24le", layout)
    assert content[20:22] == b"\xfe\xff"  # WAVE_FORMAT_EXTENSIBLE
    np.testing.assert_allclose(decode(content).samples, rows.mean(axis=0), atol=1e-12)


@pytest.mark.parametrize(
    ("container", "encoder", "codec"),
    [
        ("mp3", "libmp3lame", "mp3"),
        ("ipod", "aac", "aac"),
        ("adts", "aac", "aac"),
        ("ogg", "vorbis", "vorbis"),
        ("ogg", "libopus", "opus"),
        ("webm", "libopus", "opus"),
    ],
)
def test_lossy_formats_keep_the_pitch_and_the_length(container, encoder, codec, monkeypatch):
    monkeypatch.setenv("PATH", "")  # so no ffmpeg program
    content = encoded(np.tile(vowel(rate=48000).samples, (2, 1)), 48000, container, encoder, "stereo")
    sound = decode(content)
    assert (sound.rate, sound.codec, sound.seconds) == (48000, codec, pytest.approx(0.8, abs=0.05))
    assert audio.measure(content, AT_8K)["f0_mean_hz"] == pytest.approx(120, abs=0.5)


def test_wav_and_flac_give_the_same_measures_and_plots_as_bytes_or_files(tmp_path):
    (path := tmp_path / "misnamed.mp3").write_bytes(encoded(VOICE, 8000, "flac", "flac"))
    assert audio.measure(path, AT_8K) == audio.measure(wav(VOICE), AT_8K)
    np.testing.assert_array_equal(audio.plots(str(path), AT_8K), audio.plots(wav(VOICE), AT_8K))
    assert list(tmp_path.iterdir()) == [path]


def test_a_wav_written_to_a_pipe_is_whole():
    content = bytearray(wav(VOICE))
    content[4:8] = content[40:44] = b"\xff" * 4
    np.testing.assert_array_equal(decode(bytes(content)).samples, VOICE)


@pytest.mark.parametrize("analysis", [audio.measure, audio.plots])
@pytest.mark.parametrize(
    ("cause", "make"),
    [
        ("silent", lambda: wav(np.zeros(8000))),
        ("silent", lambda: wav(0.25 + np.random.default_rng(0).integers(-1, 2, 8000) / 2**15)),
        ("unvoiced", lambda: wav(np.random.default_rng(0).uniform(-0.5, 0.5, 8000))),
        ("too short", lambda: wav(VOICE[:2400])),
        ("too short", lambda: wav(np.pad(VOICE[:2400], 4000))),
        ("too short|broken", lambda: wav(VOICE[:0])),
        ("too long", lambda: wav(np.tile(VOICE, 3))),
        ("broken", lambda: b""),
        ("broken", lambda: b"name,age\n" * 100),
        ("broken", lambda: wav(VOICE)[:-2000]),
        ("broken", lambda: encoded(np.tile(VOICE, 2), 8000, "flac", "flac")[:-6000]),
        ("broken", lambda: encoded(np.append(VOICE, np.nan), 8000, "wav", "pcm_f32le")),
        ("unsupported", lambda: wav(VOICE, 4000)),
    ],
)
def test_an_unusable_recording_is_refused_with_its_cause(analysis, cause, make):
    with pytest.raises(InputError, match=f"^({cause}):"):
        analysis(make(), AT_8K, max_seconds=2)


def test_limits_are_checked_before_the_work(tmp_path):
    with (path := tmp_path / "huge.wav").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match=r"^too large"):
        audio.measure(path, AT_8K)
    with pytest.raises(InputError, match=r"^too long.*300 s"):
        audio.measure(wav(np.zeros(301 * 8000)), AT_8K, max_seconds=1e9)


def test_a_recording_is_measured_as_the_training_data_was_or_not_at_all():
    with pytest.raises(InputError, match=r"^sampled too low"):
        audio.measure(wav(VOICE), audio.Extraction(16000).plain())
    with pytest.raises(InputError, match="version 0"):
        audio.measure(wav(VOICE), AT_8K | {"version": 0})
    with pytest.raises(InputError, match="damaged"):
        audio.measure(wav(VOICE), AT_8K | {"sample_rate": None})


@pytest.mark.parametrize(
    "playlist",
    ["ffconcat version 1.0\nfile real.wav\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.wav\n"],
)
def test_a_playlist_is_not_followed(playlist, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "real.wav").write_bytes(wav(VOICE))
    (tmp_path / "list.wav").write_text(playlist)
    for recording in ("list.wav", playlist.encode()):
        with pytest.raises(InputError, match=r"^broken"):
            audio.measure(recording, AT_8K)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 60), st.binary(min_size=1, max_size=4))
def test_a_damaged_header_gives_samples_or_an_input_error(place, damage):
    content = wav(VOICE)
    try:
        sound = decode(content[:place] + damage + content[place + len(damage) :])
    except InputError:
        return
    assert np.isfinite(sound.samples).all()
    assert limits.LOWEST_RATE <= sound.rate <= limits.HIGHEST_RATE


def test_resampling_does_not_alias():
    tone = np.sin(2 * np.pi * 9000 * np.arange(48000) / 48000)
    assert np.abs(resampled(tone, 48000, 16000)[1000:-1000]).max() < 1e-5
