"""The plain scripts: each library as its documentation shows it, on all cores.

python peer.py egemaps|MODEL FOLDER OUTPUT.csv
"""

import os
import sys
from pathlib import Path

import pandas as pd


def egemaps(files):
    import opensmile

    sets = opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.Functionals
    return opensmile.Smile(*sets, num_workers=os.cpu_count(), multiprocessing=True).process_files(files)


def embedding(name, files):
    """The middle layer, as pdbench pools it. PyTorch spreads each pass over the cores."""
    import soundfile
    import soxr
    import torch
    from transformers import AutoFeatureExtractor, AutoModel

    reader, model, rows = (
        AutoFeatureExtractor.from_pretrained(name),
        AutoModel.from_pretrained(name).eval(),
        [],
    )
    encoder = model.encoder if model.config.model_type == "whisper" else model
    for file in files:
        samples = soxr.resample(*soundfile.read(file), 16_000)
        with torch.inference_mode():
            inputs = reader(samples, sampling_rate=16_000, return_tensors="pt")
            layers = encoder(**inputs, output_hidden_states=True).hidden_states
        rows.append(layers[len(layers) // 2][0, : -(-len(samples) // 320)].mean(0).numpy())
    return pd.DataFrame(rows)


if __name__ == "__main__":
    name, folder, output = sys.argv[1:]
    files = sorted(map(str, Path(folder).rglob("*.wav")))
    (egemaps(files) if name == "egemaps" else embedding(name, files)).to_csv(output, index=False)
