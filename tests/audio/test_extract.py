import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pdbench
from pdbench import InputError, audio
from pdbench.audio.extractors.praat import Praat
from tests.audio.voices import vowel, wav, write_cohort

PATTERN = r"(?P<label>PD|HC)/(?P<subject>[^_]+)"


@pytest.fixture
def folder(tmp_path):
    pd.DataFrame(write_cohort(tmp_path / "voices", 2)).to_csv(tmp_path / "people.csv", index=False)
    return tmp_path / "voices"


def test_with_no_manifest_a_row_has_its_path_and_nothing_is_written(folder, tmp_path):
    (folder / "PD" / "._s01_0.wav").write_bytes(b"macOS keeps a file's attributes here")
    before = set(tmp_path.rglob("*"))
    table = pdbench.extract(folder)
    first = ["file", "sample_rate_hz", "codec", "duration_s", "voiced_s"]
    channel = list(table.filter(like="channel:"))
    assert list(table) == [*first, *audio.MEASURES, *channel, "extractor"]
    assert table.iloc[1, :4].tolist() == ["PD/s01_0.wav", 8000, "pcm_s16le", 0.6]
    assert table.extractor[1] == "pdbench version=1 sample_rate=8000 pitch_floor=75.0 pitch_ceiling=600.0"
    alone = audio.measure(folder / "PD/s01_0.wav", audio.Extraction(8000).plain())
    assert table.loc[1, list(alone)].to_dict() == alone
    assert (table.attrs["failed"], set(tmp_path.rglob("*"))) == ({}, before)


def test_the_command_names_each_bad_file_and_finishes_the_rest(folder, tmp_path, cache):
    bad = {"silent": wav(np.zeros(8000)), "too short": wav(vowel(seconds=0.2).samples), "broken": b"RIFF"}
    for cause, content in bad.items():
        (folder / "PD" / f"{cause}.WAV").write_bytes(content)
    (folder / "stray.wav").write_bytes(wav(vowel().samples))
    output = tmp_path / "new" / "features.csv"
    command = [
        Path(sys.executable).with_name("pdbench"),
        "extract",
        folder,
        "-o",
        output,
        "--pattern",
        PATTERN,
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert all(f"PD/{cause}.WAV: {cause}:" in done.stderr for cause in bad)
    assert "stray.wav: unmatched" in done.stderr
    assert "Wrote 2 of 6" in done.stderr
    assert pd.read_csv(output)[["label", "subject"]].to_numpy().tolist() == [["HC", "s00"], ["PD", "s01"]]
    assert len(list(cache.rglob("*.json"))) == 2


def test_the_cache_goes_by_content_and_settings(folder, cache, monkeypatch):
    calls, real = [], Praat.extract
    monkeypatch.setattr(Praat, "extract", lambda *given: calls.append(1) or real(*given))

    def run(**settings):
        calls.clear()
        return pdbench.extract(folder, cache=True, **settings).drop(columns="file"), len(calls)

    first, _ = run()
    (folder / "PD/s01_0.wav").rename(folder / "PD/renamed.wav")
    again, measured = run()
    assert (measured, again.equals(first)) == (0, True)
    damaged = next(cache.rglob("*.json"))
    damaged.write_text(damaged.read_text().replace("8000", "8001"))
    again, measured = run()
    assert (measured, again.equals(first)) == (1, True)
    (folder / "PD/renamed.wav").write_bytes(wav(vowel(200).samples))
    again, measured = run()
    assert (measured, round(again.f0_mean_hz[1])) == (1, 200)
    assert run(pitch_floor=60)[1] == 2


def test_workers_change_no_value(tmp_path):
    write_cohort(tmp_path, 16)
    pd.testing.assert_frame_equal(
        *(pdbench.extract(tmp_path, jobs=jobs) for jobs in (1, 2)), check_exact=True
    )


def test_mixed_rates_are_measured_at_the_lowest_usable_one(tmp_path, capsys):
    for rate in (16000, 48000):
        (tmp_path / f"{rate}.wav").write_bytes(wav(vowel(rate=rate, snr=80).samples, rate))
    (tmp_path / "silent.wav").write_bytes(wav(np.zeros(8000)))
    table = pdbench.extract(tmp_path)
    assert table.sample_rate_hz.tolist() == [16000, 48000]
    assert "all were measured at 16000 Hz" in capsys.readouterr().err
    low, high = table[["f0_mean_hz", "jitter_local", "shimmer_local", "dfa", "rpde"]].to_numpy()
    np.testing.assert_allclose(low, high, rtol=0.03)


@pytest.mark.parametrize(
    "text",
    [
        "Recording,subject,age\nHC/s00_0.wav,007,50.5\nPD/s01_0.wav,NA,51.5\n",
        "Study 1;;\r\nsubject;age;File\r\nNA;51,5;s01_0\r\n007;50,5; S00_0.WAV\r\n",
        "path,subject,age\nC:\\study\\voices\\HC\\s00_0.wav,007,50.5\n./voices/PD/s01_0.wav,NA,51.5\n",
    ],
)
def test_manifests_as_people_write_them(text, folder):
    (folder / "m.csv").write_bytes(text.encode())
    table = pdbench.extract(folder, manifest="m.csv")[["file", "subject", "age"]]
    assert table.to_numpy().tolist() == [["HC/s00_0.wav", "007", "50.5"], ["PD/s01_0.wav", "NA", "51.5"]]


def test_a_manifest_never_labels_another_folders_file(folder, capsys):
    (folder / "m.csv").write_text("file,label\nPD/s00_0.wav,PD\nPD/s01_0.wav,PD\n")
    table = pdbench.extract(folder, manifest="m.csv")
    assert table.file.tolist() == ["PD/s01_0.wav"]
    assert table.attrs["failed"]["PD/s00_0.wav"].startswith("missing: row 2")
    assert "the manifest lacks: HC/s00_0.wav" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,label\ns00_0,HC\n", "could be HC/s00_0.wav, PD/s00_0.wav"),
        ("file,label\ns01_0,HC\nPD/s01_0.wav,PD\n", "row 2 and row 3 both name PD/s01_0.wav"),
        ("file,label\nx.wav,HC\n", "names none of the recordings"),
        ("file,Codec\ns01_0,HC\n", "two columns named 'codec'"),
        ("a,b\ns01_0,HC/s00_0\nHC/s00_0,s01_0\n", "'a', 'b' could each name the files"),
    ],
)
def test_an_unclear_manifest_is_refused(text, message, folder):
    shutil.copy(folder / "HC/s00_0.wav", folder / "PD")
    (folder / "m.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        pdbench.extract(folder, manifest="m.csv")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"output": "people.csv", "manifest": "people.csv"}, "this is the manifest"),
        ({"output": "voices/HC/s00_0.wav"}, "ends in .csv"),
        ({"output": "people.csv/x.csv"}, "cannot write"),
        ({"output": "x" * 300 + ".csv"}, "cannot write"),
        ({"manifest": "x" * 300}, "is not in the folder"),
        ({"manifest": "absent.csv"}, "absent.csv is not in the folder"),
        ({"pattern": "(PD|HC)"}, "no named group"),
        ({"pattern": "(?P<label>x)"}, "matches no recording"),
        ({"sample_rate": 0}, "from 8000 to 44100"),
        ({"sample_rate": 16000, "output": "features.csv"}, "HC/s00_0.wav: sampled too low"),
        ({"pitch_floor": 500}, "pitch range"),
    ],
)
def test_bad_settings_are_refused_and_lose_nothing(settings, message, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    with pytest.raises(InputError, match=message):
        pdbench.extract(folder, **settings)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_text_stays_text_in_the_file(folder, tmp_path):
    (folder / "HC/s00_0.wav").rename(folder / "=1+1.wav")
    (folder / "m.csv").write_text("file,@note,change\n=1+1.wav,=A1,-2.5\n")
    pdbench.extract(folder, tmp_path / "out.csv", manifest="m.csv")
    header, row = (line.split(",")[:3] for line in (tmp_path / "out.csv").read_text().splitlines())
    assert (header, row) == (["file", "'@note", "change"], ["'=1+1.wav", "'=A1", "-2.5"])


def test_a_dash_in_the_manifest_reads_back_from_the_file(folder, tmp_path):
    (folder / "m.csv").write_text("file,subject,label,age\ns00_0,a,-,61\ns01_0,b,+,-\n")
    settings = {"positive": "+", "negative": "-", "covariates": "age"}
    pdbench.extract(folder, tmp_path / "out.csv", manifest="m.csv")
    data = pdbench.load(tmp_path / "out.csv", **settings)
    assert data.y.tolist() == [0, 1]
    np.testing.assert_array_equal(data.covariates.age, [61, np.nan])


def test_names_may_begin_with_a_tilde(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder.rename("~voices")
    Path("people.csv").rename("~people.csv")
    pdbench.extract("~voices", "~out.csv", manifest="~people.csv")
    assert len(pd.read_csv(tmp_path / "~out.csv")) == 2


def test_without_the_extra_the_rest_works_and_the_error_names_it(folder):
    script = (
        "import sys; sys.modules.update(av=None, parselmouth=None, soxr=None); import pdbench\n"
        "from pdbench.methods.registry import methods\n"
        "print(len(pdbench.load('oxford').y), 'cnn_rnn' in methods('model'))\n"
        "for source in (sys.argv[1], 'iyer2023'):\n"
        "    try: pdbench.load(source)\n"
        "    except pdbench.InputError as error: print('audio extra' in str(error))"
    )
    done = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["195", "True", "True", "True"]


def test_the_output_replaces_only_an_earlier_one(folder, tmp_path):
    people = (tmp_path / "people.csv").read_bytes()
    with pytest.raises(InputError, match="left alone"):
        pdbench.extract(folder, tmp_path / "people.csv")
    assert (tmp_path / "people.csv").read_bytes() == people
    for floor in (75, 70):
        pdbench.extract(folder, tmp_path / "features.csv", pitch_floor=floor)
    assert "pitch_floor=70" in (tmp_path / "features.csv").read_text()


EDITS = {
    "a column": lambda text: text.replace("\n", ",x\n"),
    "a label": lambda text: text.replace(",HC,", ",PD,"),
    "the separator": lambda text: text.replace(",", ";"),
    "a row less": lambda text: "".join(text.splitlines(keepends=True)[:-1]),
}


@pytest.mark.parametrize("name", ["features.csv", "copy.csv"])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_output_is_left_alone(edit, name, folder, tmp_path):
    pdbench.extract(folder, tmp_path / "features.csv", pattern=PATTERN)
    edited = EDITS[edit]((tmp_path / "features.csv").read_text()).encode()
    (tmp_path / name).write_bytes(edited)
    with pytest.raises(InputError, match="left alone"):
        pdbench.extract(folder, tmp_path / name, pattern=PATTERN)
    assert (tmp_path / name).read_bytes() == edited


def test_an_edit_during_the_measuring_is_kept(folder, tmp_path, monkeypatch):
    output, real = tmp_path / "features.csv", Praat.extract
    pdbench.extract(folder, output)
    edited = EDITS["a column"](output.read_text())
    monkeypatch.setattr(Praat, "extract", lambda *given: output.write_text(edited) and real(*given))
    with pytest.raises(InputError, match="changed after pdbench wrote it"):
        pdbench.extract(folder, output)
    assert output.read_text() == edited


def test_an_untouched_output_is_replaced_after_recordings_are_added(folder, tmp_path):
    for subjects in (2, 3, 4):
        write_cohort(folder, subjects)
        pdbench.extract(folder, tmp_path / "features.csv")
    assert len(pd.read_csv(tmp_path / "features.csv")) == 4


@pytest.mark.parametrize("lacking", ["^$", "voiced_s", "channel:", "voiced_s|channel:"])
def test_a_table_without_a_hash_is_replaced_if_it_holds_nothing_else(lacking, folder, tmp_path):
    table = pdbench.extract(folder)
    table.drop(columns=table.filter(regex=lacking)).to_csv(
        tmp_path / "features.csv", index=False, lineterminator="\n"
    )
    pdbench.extract(folder, tmp_path / "features.csv")
    assert (tmp_path / ".features.csv.pdbench").is_file()
