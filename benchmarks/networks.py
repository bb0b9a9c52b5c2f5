"""pdbench against plain Keras: whole processes, cold, on the same folds, epochs and batch size.

python -m benchmarks.networks [flagship] [vector] [sequence] [sakar2018] [cohort]
"""

import json
import os
import sys
from pathlib import Path

from benchmarks.processes import datasets, race

CASES = {  # dataset, model, layout, epochs, repeats of 5 folds
    "flagship": ("oxford", "lstm_gru", "vector", 200, 1),
    "vector": ("oxford", "lstm", "vector", 100, 5),
    "sequence": ("oxford", "lstm", "sequence", 100, 5),
    "sakar2018": ("sakar2018", "lstm", "vector", 100, 5),
    "cohort": ("cohort", "lstm", "vector", 10, 1),
}


def measure(case):
    name, model, layout, epochs, repeats = CASES[case]
    peer = [sys.executable, "-P", Path(__file__).with_name("plain_keras.py")]
    for _, dataset in datasets([name]):
        models = [{model: {"layout": layout, "epochs": epochs}}]
        recipe = {
            "dataset": dataset,
            "steps": ["minmax", "ros"],
            "models": models,
            "cv": {"repeats": repeats},
        }
        ours, plain = race(case, recipe, peer, model, layout, epochs)
        accuracy = next(row["recording_accuracy"] for row in json.loads(ours.output) if row["model"] == model)
        print(f"  accuracy {accuracy:.2f} against {float(plain.output):.2f}", flush=True)


if __name__ == "__main__":
    os.environ["KERAS_BACKEND"] = "tensorflow"  # which also keeps pdbench on the CPU
    for wanted in sys.argv[1:] or CASES:
        measure(wanted)
