import numpy as np
import pytest

import pdbench
from tests.audio.talkers import TASK_PATTERN, measured, noisy, reading, write_tasks
from tests.audio.voices import wav
from tests.deploy.bundles import trained

opensmile = pytest.importorskip("opensmile", reason="the egemaps extra is not installed")
SAMPLES = noisy(reading(phrases=2, rate=16_000).samples, 30)


def test_the_values_are_opensmile_s_own_and_the_licence_is_stated(tmp_path, capsys):
    (tmp_path / "reading.wav").write_bytes(wav(SAMPLES, 16_000))
    smile = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.Functionals)
    expected = smile.process_file(str(tmp_path / "reading.wav")).iloc[0]
    table = pdbench.extract(tmp_path, features="egemaps")
    found = table.filter(like="egemaps:").iloc[0]
    assert [name.removeprefix("egemaps:") for name in found.index] == list(expected.index)
    np.testing.assert_allclose(found, expected, rtol=1e-6)
    assert "research licence" in table.extractor[0]
    assert "research licence" in capsys.readouterr().err


def test_the_gain_changes_loudness_unless_it_is_normalized():
    def loudness(gain, **settings):
        return measured(gain * SAMPLES, {"egemaps": settings}, 16_000, "speech")["loudness_sma3_amean"]

    assert loudness(1) > 2 * loudness(0.2)
    assert loudness(1, normalize=True) == pytest.approx(loudness(0.2, normalize=True), rel=0.01)


def test_a_model_of_it_scores_a_recording_and_states_the_licence(tmp_path):
    write_tasks(tmp_path, 6, {"pataka": "pataka"})
    dataset = {"path": tmp_path, "pattern": TASK_PATTERN, "positive": "PD"}
    model = trained(dataset, "logistic", ["standard"], features="egemaps")
    prediction = model.predict(tmp_path / "PD/s01_pataka.wav")
    assert (len(model.card.names), prediction["above_threshold"][0]) == (88, True)
    assert all("research licence" in text for text in (model.card.summary(), " ".join(prediction.notes)))
