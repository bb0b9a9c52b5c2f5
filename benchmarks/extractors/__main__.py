"""`extract` beside a plain script with the same library on all cores, where its time goes, and its memory.

python -m benchmarks.extractors [speed] [memory]

It needs the extras `embeddings` and `egemaps`, and iyer2023 in the folder that PDBENCH_DATA names. Every time is of
a whole process, with the models on disk.
"""

import os
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.audio import unpacked
from benchmarks.processes import timed
from pdbench.audio.choice import Choice
from pdbench.audio.decoding import decode
from pdbench.audio.take import AudioSettings, Take
from pdbench.audio.vowel import check_vowel
from tests.audio.talkers import noisy, reading
from tests.audio.voices import wav

PEER = [sys.executable, "-P", Path(__file__).with_name("peer.py")]
MODELS = ("openai/whisper-tiny", "facebook/wav2vec2-base-960h")
PROFILED = 8


def written(name):
    return name if "/" not in name else {"embedding": {"model": name}}


def extract(folder, name):
    features = str(written(name))
    command = [sys.executable, "-P", "-m", "pdbench", "extract", folder, "-o", folder.with_name("ours.csv")]
    return timed(*command, "--features", features, PDBENCH_CACHE=str(folder.with_name("cache")))


def profile(folder, name):
    """The shares of one worker's time, after its imports."""
    extractor, spent = Choice.of(written(name)).ready().extractor, np.zeros(3)
    extractor.load()
    for file in sorted(folder.rglob("*.wav"))[:PROFILED]:
        marks = [time.process_time()]
        take = Take(decode(file.read_bytes()), AudioSettings(8000))
        for stage in (None, check_vowel, extractor.extract):
            if stage:
                stage(take)
            marks.append(time.process_time())
        spent += np.diff(marks)
    shares = zip(("decoding", "checks", "the library"), spent / spent.sum(), strict=True)
    return ", ".join(f"{stage} {share:.0%}" for stage, share in shares)


def speed():
    for name in ("egemaps", *MODELS):
        Choice.of(written(name)).ready()  # any download comes first
        with tempfile.TemporaryDirectory() as scratch:
            folder = unpacked(scratch)
            theirs = timed(*PEER, name, folder, Path(scratch, "theirs.csv"))
            ours, again = extract(folder, name), extract(folder, name)
            expected = pd.read_csv(Path(scratch, "theirs.csv")).to_numpy()
            found = pd.read_csv(Path(scratch, "ours.csv")).filter(like=":").to_numpy()
            difference = np.median(np.abs(found - expected) / expected.std(axis=0).clip(1e-9))
            print(
                f"{name}, {len(found)} recordings: peer {theirs.seconds:.1f} s; ours {ours.seconds:.1f} s, "
                f"{theirs.seconds / ours.seconds:.2f}x (target: 2); cached {theirs.seconds / again.seconds:.1f}x. "
                f"Median difference {difference:.1g} SD. Profile: {profile(folder, name)}.",
                flush=True,
            )


def memory():
    talk = noisy(reading(rate=16_000).samples, 30)
    cases = [("speech", 20, 8), ("speech", 200, 8), (MODELS[0], 1, 29), (MODELS[0], 1, 290)]
    for name, count, seconds in cases:
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch, "recordings")).mkdir()
            for number in range(count):
                samples = np.resize(np.roll(talk, number), seconds * 16_000)
                (folder / f"reading{number}.wav").write_bytes(wav(samples, 16_000))
            print(
                f"peak memory, {name}, {count} × {seconds} s: {extract(folder, name).gigabytes:.2f} GB",
                flush=True,
            )


if __name__ == "__main__":
    has_data = Path(os.environ.get("PDBENCH_DATA", ""), "iyer2023").is_dir()
    if has_data and all(map(find_spec, ("transformers", "opensmile"))):
        for part in sys.argv[1:] or ("speed", "memory"):
            {"speed": speed, "memory": memory}[part]()
    else:
        print("Skipped: it needs the extras embeddings and egemaps, and iyer2023 in PDBENCH_DATA.")
