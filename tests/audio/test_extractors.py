"""Extractors as registered methods: choosing them, writing one, and each one's own cache key."""

import importlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pdbench
from pdbench import Extractor, InputError, audio, register_extractor
from pdbench.api.catalogue import listing, lookup
from pdbench.audio import cache, choice, measurer
from pdbench.audio.extractors.praat import Praat
from pdbench.audio.extractors.speech import Speech
from pdbench.data.extracted import read_stamp
from pdbench.methods import registry
from tests.audio.talkers import noisy, reading, syllable_train
from tests.audio.voices import clipped, vowel, wav, write_cohort

PATTERN = r"(?P<label>PD|HC)/(?P<subject>[^_]+)"
OWN = """
from pdbench import Extractor, register_extractor

@register_extractor("own")
class Own(Extractor):
    def extract(self, take):
        return {"value": %s}
"""


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    registry.methods("extractor")
    monkeypatch.setattr(registry, "_extractors", dict(registry._extractors))


@pytest.fixture
def folder(tmp_path):
    write_cohort(tmp_path / "voices", 2)
    return tmp_path / "voices"


def counted(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(1) or real(*given))
    return calls


def test_a_class_from_a_notebook_runs_in_workers_with_its_settings(tmp_path):
    @register_extractor("length")
    class Length(Extractor):
        unit: float = 1.0

        def extract(self, take):
            return {"units": len(take.samples) / take.rate / self.unit}

    write_cohort(tmp_path, 16)
    table = pdbench.extract(tmp_path, features=["length", {"length": {"unit": 0.1}}], jobs=2)
    assert table.filter(like="length").iloc[5].to_dict() == {"length:units": 0.6, "length-unit=0.1:units": 6}
    record = read_stamp(table.extractor[0])
    assert audio.measure(tmp_path / table.file[0], record) == table.filter(like="length").iloc[0].to_dict()
    Length.version = 2
    with pytest.raises(InputError, match="version 1 of the extractor 'length'"):
        audio.measure(tmp_path / table.file[0], record)


def test_a_recording_is_decoded_once_and_a_new_extractor_costs_only_its_own_work(folder, monkeypatch):
    decoded, measured = counted(monkeypatch, measurer, "decode"), counted(monkeypatch, Praat, "extract")
    pdbench.load(folder, pattern=PATTERN, positive="PD")  # the measures, the channel and the plots
    assert len(decoded) == 2
    for features, decodings, measurings in (
        (["praat"], 2, 2),
        (["praat", "channel"], 2, 0),
        (["channel"], 0, 0),
    ):
        decoded.clear(), measured.clear()
        pdbench.extract(folder, features=features, cache=True)
        assert (len(decoded), len(measured)) == (decodings, measurings)


def test_a_key_covers_the_code_that_an_extractor_imports_and_no_other(monkeypatch):
    def keys_after_editing(name):
        read = Path.read_bytes
        with monkeypatch.context() as patch:
            patch.setattr(Path, "read_bytes", lambda path: read(path) + b"#" * (path.name == name))
            return [cache.key(extractor, {}, []) for extractor in (Praat, Speech)]

    before = keys_after_editing("")
    changed = {"nonlinear.py": [1, 0], "utterance.py": [0, 1], "decoding.py": [1, 1], "ddk.py": [0, 0]}
    for name, expected in changed.items():
        assert [old != new for old, new in zip(before, keys_after_editing(name), strict=True)] == expected, (
            name
        )


def test_an_edit_of_a_users_extractor_is_measured_again(folder, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for value in (1, 22):
        (tmp_path / "own_extractor.py").write_text(OWN % value)
        monkeypatch.delitem(sys.modules, "own_extractor", raising=False)
        importlib.import_module("own_extractor")
        assert pdbench.extract(folder, features="own", cache=True)["own:value"].tolist() == [value] * 2


def test_an_extractor_that_fails_on_one_file_loses_no_other_work(folder, monkeypatch):
    @register_extractor("fussy")
    class Fussy(Extractor):
        def extract(self, take):
            return {"value": 1} if np.array_equal(take.sound.samples, vowel(110, 0.6).samples) else "nothing"

    table = pdbench.extract(folder, features=["praat", "fussy"], cache=True)
    assert table.file.tolist() == ["HC/s00_0.wav"]
    assert "must return a dict" in table.attrs["failed"]["PD/s01_0.wav"]
    measured = counted(monkeypatch, Praat, "extract")
    assert (len(pdbench.extract(folder, features="praat", cache=True)), measured) == (2, [])


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ("speach", "Did you mean 'speech'"),
        ({"speech": {"pause": 1}}, "unknown setting 'pause'"),
        ({"speech": {"shortest_pause": "long"}}, "should be a valid number"),
        ({"speech": {"shortest_pause": 150}}, "from 0.03 to 2 seconds"),
        ({"embedding": "openai/whisper-tiny"}, "a name with its settings"),
        (["praat", "speech"], "'speech' suits speech, and the recordings are taken for vowel"),
        ("recurrence", "pictures, not columns"),
        ("egemaps", r'pip install "\.\[egemaps\]".*research licence'),
        ("embedding", r'needs torch and transformers: pip install "\.\[embeddings\]"'),
    ],
)
def test_a_wrong_choice_is_refused_before_any_work(features, message, folder, monkeypatch):
    monkeypatch.setattr(choice, "library_version", lambda name: "1" if "praat" in name else None)
    decoded = counted(monkeypatch, measurer, "decode")
    with pytest.raises(InputError, match=message):
        pdbench.extract(folder, features=features)
    assert not decoded


def test_a_built_in_name_is_taken_and_a_models_name_is_not():
    class Mine(Extractor):
        pass

    with pytest.raises(InputError, match="both named 'speech'"):
        register_extractor("speech")(Mine)
    register_extractor("svm")(Mine)
    assert [item.title for item in lookup("svm")] == ["model svm", "extractor svm"]


def test_list_and_show_need_no_extra_and_state_the_licence():
    about = listing(("extractors",)).set_index("name")["about"]
    assert {"praat", "speech", "ddk", "egemaps", "embedding", "channel", "recurrence"} <= set(about.index)
    assert "research only" in about["egemaps"]
    assert "research licence" in lookup("egemaps")[0].facts["licence"]
    (shown,) = lookup("speech")
    assert shown.facts["tasks"] == "speech"
    assert shown.tables["Settings"].iloc[0].tolist()[:2] == ["shortest_pause", "0.15"]


@pytest.mark.parametrize(("kind", "talk"), [("speech", reading), ("ddk", syllable_train)])
def test_a_folder_of_one_other_task_is_recognised(kind, talk, tmp_path, capsys):
    for seed in range(3):
        (tmp_path / f"{seed}.wav").write_bytes(wav(noisy(talk(seed=seed).samples, 40)))
    (tmp_path / "aah.wav").write_bytes(wav(vowel(seconds=2).samples))
    table = pdbench.extract(tmp_path)
    assert (len(table), list(table.attrs["failed"])) == (3, ["aah.wav"])
    assert table.filter(like=f"{kind}:").notna().to_numpy().sum() >= 3 * 8
    assert f"measured as {kind}" in capsys.readouterr().err


def test_the_command_takes_settings_and_prints_the_quality(tmp_path):
    (tmp_path / "voices").mkdir()
    (tmp_path / "voices/a.wav").write_bytes(wav(reading().samples))
    features = ["--features", "speech,channel", "--features", "speech:{shortest_pause: 0.5}"]
    command = [sys.executable, "-m", "pdbench", "extract", "voices", "-o", "out.csv", *features]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    rates = pd.read_csv(tmp_path / "out.csv").filter(like="pauses_per_minute").iloc[0]
    assert rates["speech:pauses_per_minute"] > rates["speech-shortest_pause=0.5:pauses_per_minute"] > 0
    assert "left out" in done.stderr


def test_the_quality_table_is_by_class(tmp_path):
    (tmp_path / "HC").mkdir(), (tmp_path / "PD").mkdir()
    voice = vowel(seconds=1, snr=80).samples
    sounds = {
        "HC/a_0": noisy(np.pad(voice, 4000), 40),
        "HC/b_0": noisy(np.pad(voice, 4000), 40, seed=1),
        "PD/c_0": noisy(np.pad(voice, 8000), 15),
        "PD/d_0": 0.9 * np.concatenate([clipped(voice, 4)[:3000], 2 * voice[3000:]]),
        "PD/e_0": np.zeros(8000),
        "stray": voice,
    }
    for name, samples in sounds.items():
        (tmp_path / f"{name}.wav").write_bytes(wav(samples))
    quality = pd.DataFrame(pdbench.extract(tmp_path, pattern=PATTERN).attrs["quality"]).set_index("class")
    assert quality.loc["HC"].tolist() == [2, "0", "2.0", "1.0", "0", "40", "8"]
    assert quality.loc["PD", ["used", "left out", "clipped", "SNR, dB"]].tolist() == [
        2,
        "1 silent",
        "1",
        "15 (of 1)",
    ]
    assert quality.loc["?", "left out"] == "1 unmatched"
