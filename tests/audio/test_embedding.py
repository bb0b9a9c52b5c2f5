"""`embedding` against transformers itself: on small random encoders of each family, and on two published ones."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest

import pdbench
from pdbench import InputError, audio
from pdbench.audio import encoder
from pdbench.audio.choice import Choice
from pdbench.audio.decoding import decode
from pdbench.data.extracted import read_stamp
from tests.audio.talkers import TASK_PATTERN, measured, noisy, reading, write_tasks
from tests.audio.voices import wav, write_cohort
from tests.deploy.bundles import trained
from tests.deploy.services import serving

torch = pytest.importorskip("torch", reason="the embeddings extra is not installed")
transformers = pytest.importorskip("transformers", reason="the embeddings extra is not installed")

SAMPLES = decode(wav(noisy(reading(phrases=2, rate=16_000).samples, 30), 16_000)).samples
SMALL = {
    "hidden_size": 16,
    "num_hidden_layers": 4,
    "num_attention_heads": 2,
    "intermediate_size": 32,
    "conv_dim": [8] * 7,
    "num_conv_pos_embedding_groups": 2,
    "initializer_range": 0.3,
}
SMALL_WHISPER = {
    "d_model": 12,
    "encoder_layers": 4,
    "decoder_layers": 1,
    "encoder_ffn_dim": 16,
    "decoder_ffn_dim": 16,
    "init_std": 0.3,
}


def saved(folder, family="Wav2Vec2", seed=0, shard="1GB", **changes):
    torch.manual_seed(seed)
    config = getattr(transformers, f"{family}Config")(
        **(SMALL_WHISPER if family == "Whisper" else SMALL), **changes
    )
    getattr(transformers, f"{family}Model")(config).save_pretrained(folder, max_shard_size=shard)
    reader = (
        transformers.WhisperFeatureExtractor if family == "Whisper" else transformers.Wav2Vec2FeatureExtractor
    )
    reader().save_pretrained(folder)
    return str(folder)


def frames_by_layer(model, samples):
    """As transformers' documentation gets them. Whisper's frames of padding are left out."""
    network = transformers.AutoModel.from_pretrained(model).eval()
    reader = transformers.AutoFeatureExtractor.from_pretrained(model)
    inputs = reader(samples, sampling_rate=16_000, return_tensors="pt")
    with torch.no_grad():
        output = (network.encoder if "input_features" in inputs else network)(
            **inputs, output_hidden_states=True
        )
    states = [*output.hidden_states[:-1], output.last_hidden_state]
    return [layer[0, : -(-len(samples) // 320)].numpy() for layer in states]


def embedded(samples, **settings):
    return list(measured(samples, {"embedding": settings}, 16_000, "speech").values())


@pytest.mark.parametrize(
    ("family", "changes"),
    [
        ("Whisper", {}),
        ("Wav2Vec2", {}),
        ("Wav2Vec2", {"do_stable_layer_norm": True, "feat_extract_norm": "layer"}),
        ("Hubert", {"shard": "20KB"}),
        ("WavLM", {}),
        ("WavLM", {"do_stable_layer_norm": True}),
    ],
)
def test_each_family_and_layer_equals_transformers(family, changes, tmp_path):
    model = saved(tmp_path / "small", family, **changes)
    expected = frames_by_layer(model, SAMPLES)
    for layer, place in ((None, 2), (1, 1), (-1, 4)):
        found = embedded(SAMPLES, model=model, layer=layer)
        np.testing.assert_allclose(found, expected[place].mean(axis=0), atol=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "middle"), [("openai/whisper-tiny", 2), ("facebook/wav2vec2-base-960h", 6)]
)
def test_published_models_equal_transformers_and_their_commit_is_recorded(model, middle):
    try:
        pinned = Choice.of({"embedding": {"model": model}}).ready().extractor
    except InputError as error:
        pytest.skip(str(error))
    assert len(bytes.fromhex(pinned.revision)) == 20
    expected = frames_by_layer(model, SAMPLES)[middle].mean(axis=0)
    np.testing.assert_allclose(embedded(SAMPLES, model=model), expected, atol=1e-4)


def test_a_long_recording_is_the_mean_of_its_windows_frames(tmp_path, monkeypatch):
    model = saved(tmp_path / "small")
    monkeypatch.setattr(encoder, "WINDOW_SECONDS", len(SAMPLES) / 16_000 / 2.5)
    frames = np.concatenate([frames_by_layer(model, window)[2] for window in np.array_split(SAMPLES, 3)])
    np.testing.assert_allclose(embedded(SAMPLES, model=model), frames.mean(axis=0), atol=1e-4)


@pytest.mark.slow
def test_neither_workers_nor_other_recordings_change_a_value(tmp_path):
    features = {"embedding": {"model": saved(tmp_path / "small")}}
    write_cohort(tmp_path / "voices", 6)
    alone, together = (pdbench.extract(tmp_path / "voices", features=features, jobs=jobs) for jobs in (1, 2))
    pd.testing.assert_frame_equal(alone, together, check_exact=True)
    one = audio.measure(tmp_path / "voices" / together.file[3], read_stamp(together.extractor[0]))
    assert one == together.loc[3, list(one)].to_dict()


def test_other_weights_in_the_folder_are_refused_and_not_read_from_the_cache(tmp_path):
    settings = {"features": {"embedding": {"model": saved(tmp_path / "small")}}, "cache": True}
    write_cohort(tmp_path / "voices", 1)
    first = pdbench.extract(tmp_path / "voices", **settings)
    saved(tmp_path / "small", seed=1)
    assert pdbench.extract(tmp_path / "voices", **settings).iloc[0, 6] != first.iloc[0, 6]
    with pytest.raises(InputError, match="have the revision sha256-"):
        audio.measure(tmp_path / "voices/HC/s00_0.wav", read_stamp(first.extractor[0]))


def test_code_in_the_models_folder_is_never_run(tmp_path):
    folder = tmp_path / "small"
    expected = embedded(SAMPLES, model=saved(tmp_path / "plain"))
    shutil.copytree(tmp_path / "plain", folder)
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    config["auto_map"] = {"AutoModel": "own.Model", "AutoConfig": "own.Config"}
    (folder / "config.json").write_text(json.dumps(config))
    assert embedded(SAMPLES, model=str(folder)) == expected
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "own"}))
    with pytest.raises(InputError, match="of the type 'own'"):
        embedded(SAMPLES, model=str(folder))
    assert not (tmp_path / "ran").exists()


def test_a_wrong_layer_folder_or_weights_file_is_named(tmp_path):
    model = saved(tmp_path / "small")
    with pytest.raises(InputError, match="layers 1 to 4, and no layer 5"):
        embedded(SAMPLES, model=model, layer=5)
    with pytest.raises(InputError, match=r"has no config\.json"):
        embedded(SAMPLES, model=str(tmp_path / "absent"))
    config = json.loads((tmp_path / "small/config.json").read_text())
    (tmp_path / "small/config.json").write_text(json.dumps(config | {"num_hidden_layers": 6}))
    with pytest.raises(InputError, match="lack the weights"):
        embedded(SAMPLES, model=model)
    (tmp_path / "small/model.safetensors").write_bytes(b"<html>")
    with pytest.raises(InputError, match="weights cannot be read"):
        embedded(SAMPLES, model=model)


def test_offline_the_error_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(InputError, match=r"cannot be downloaded.*To work offline"):
        embedded(SAMPLES, model="openai/whisper-tiny")


@pytest.mark.slow
def test_a_model_of_it_is_trained_and_served(tmp_path):
    features = {"embedding": {"model": saved(tmp_path / "small")}}
    dataset = {"path": write_tasks(tmp_path / "voices", 6, {"reading": "reading"}), "pattern": TASK_PATTERN}
    model = trained(
        dataset | {"positive": "PD"}, "logistic", ["standard"], tmp_path / "model", features=features
    )
    assert model.card.entry == "embedding-small: standard+logistic"
    recording = tmp_path / "voices/PD/s01_reading.wav"
    with serving(tmp_path / "model", "--jobs", "1") as service:
        answer = service.client.post("/predict/audio", content=recording.read_bytes()).json()
    assert answer["rows"][0]["probability"] == pytest.approx(model.predict(recording).probability[0])
