"""A model gives no score to sound that is clipped, is speech, or is far shorter than what it learned from."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import pdbench
from pdbench import InputError
from tests.audio.voices import clipped, public_sounds, speech, vowel, wav, write_cohort
from tests.deploy.bundles import trained
from tests.deploy.services import serving
from tests.deploy.voices import PATTERN

pytest.importorskip("parselmouth", reason="the audio extra is not installed")

SECOND = vowel(seconds=1).samples
BAD = {
    "loud": ("clipped", wav(0.9 * clipped(vowel(seconds=3).samples, 4))),
    "words": ("speech", wav(speech())),
    "cut": ("too short", wav(SECOND)),
    "late": ("too short", wav(np.pad(SECOND, (32_000, 0)))),
}
GOOD = wav(vowel(seconds=1.6).samples)
FORMAT_1 = Path(__file__).parents[1] / "fixtures/v1/audio_logistic.pdbench"


@pytest.fixture(scope="module")
def measures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    write_cohort(folder, 12, seconds=2.5)
    return pdbench.extract(folder, pattern=PATTERN, jobs=1)


@pytest.fixture(scope="module")
def bundle(measures, tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "model.pdbench"
    trained({"path": measures, "positive": "PD"}, "logistic", ["standard"], path)
    return path


def test_the_bundle_holds_the_limit(bundle):
    stored = json.loads(zipfile.Path(bundle, "model.json").read_text())
    assert stored["format"] == 2
    assert stored["card"]["data"]["least_voiced_seconds"] == pytest.approx(0.55 * 2.5, abs=0.04)


@pytest.mark.parametrize("name", BAD)
def test_a_recording(bundle, name):
    with pytest.raises(InputError, match=f": {BAD[name][0]}:"):
        pdbench.load_model(bundle).predict(BAD[name][1])


def test_a_folder_is_judged_by_the_model_and_not_by_its_other_takes(bundle, tmp_path):
    sounds = {name: content for name, (_, content) in BAD.items()} | {"good": GOOD}
    sounds |= {f"long{seed}": wav(vowel(seconds=4, seed=seed).samples) for seed in range(9)}
    for name, content in sounds.items():
        (tmp_path / f"{name}.wav").write_bytes(content)
    skipped = pdbench.load_model(bundle).predict(tmp_path, jobs=1).rows.skipped
    assert {Path(name).stem: cause.partition(":")[0] for name, cause in skipped.items()} == {
        name: cause for name, (cause, _) in BAD.items()
    }


def test_a_table_and_a_dataset_of_short_takes(bundle, measures, tmp_path):
    write_cohort(tmp_path, 2, seconds=1)
    model, short = pdbench.load_model(bundle), pdbench.extract(tmp_path, pattern=PATTERN)
    late = short.assign(duration_s=5.0)
    for source in (late, short.drop(columns="voiced_s"), pdbench.load(late, positive="PD")):
        with pytest.raises(InputError, match=r"too short: .* \(2 rows in all\)"):
            model.predict(source)
    without = model.predict(measures.drop(columns="voiced_s"))
    assert without.probability.tolist() == model.predict(measures).probability.tolist()


def test_a_model_from_a_table_without_voiced_time_goes_by_the_files_lengths(measures):
    model = trained({"path": measures.drop(columns="voiced_s"), "positive": "PD"}, "logistic", ["standard"])
    with pytest.raises(InputError, match=r"too short: .* needs 1\.20 s"):
        model.predict(BAD["cut"][1])


def test_format_1_refuses_all_that_needs_no_training_lengths():
    model = pdbench.load_model(FORMAT_1)
    for cause, content in (BAD[name] for name in ("loud", "words", "late")):
        with pytest.raises(InputError, match=f": {cause}:"):
            model.predict(content)
    assert len(model.predict(BAD["cut"][1])) == 1


def test_the_service(bundle):
    pytest.importorskip("fastapi", reason="the serve extra is not installed")
    with serving(bundle, "--jobs", "1") as service:
        for cause, content in BAD.values():
            response = service.client.post("/predict/audio", content=content)
            assert (response.status_code, response.json()["detail"].partition(":")[0]) == (422, cause)
        assert service.client.post("/predict/audio", content=GOOD).status_code == 200


@pytest.mark.slow
def test_a_model_of_iyer2023_scores_all_of_it_and_no_single_second():
    sounds = public_sounds("iyer2023")
    model = trained(pdbench.load("iyer2023", jobs=1), "logistic", ["standard"])
    assert len(model.predict("iyer2023", jobs=1)) == 81
    for sound in list(sounds.values())[::4]:
        with pytest.raises(InputError, match=r"too short|clipped|unvoiced"):
            model.predict(wav(np.pad(0.9 * sound.samples[4000:12_000], (24_000, 8000))))
