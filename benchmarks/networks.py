"""pdbench against plain Keras: whole processes, cold, on the same folds, epochs and batch size.

python -m benchmarks.networks [flagship] [vector] [sequence] [sakar2018] [cohort] [classes] [score]

A number among the arguments replaces the epochs.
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
    "classes": ("hlavnicka2017", "lstm", "vector", 100, 5),
    "score": ("telemonitoring", "lstm", "vector", 100, 1),
}
TARGETS = {"classes": "multiclass", "score": "continuous"}


def measure(case, other_epochs=None):
    name, model, layout, epochs, repeats = CASES[case]
    epochs, target = other_epochs or epochs, TARGETS.get(case, "binary")
    peer = [sys.executable, "-P", Path(__file__).with_name("plain_keras.py")]
    for _, dataset in datasets([name]):
        models = [{model: {"layout": layout, "epochs": epochs}}]
        recipe = {
            "dataset": dataset,
            "steps": ["minmax"] if target == "continuous" else ["minmax", "ros"],
            "models": models,
            "cv": {"repeats": repeats},
        }
        ours, plain = race(case, recipe, peer, model, layout, epochs, target)
        metric = "mae" if target == "continuous" else "accuracy"
        figure = next(row[f"recording_{metric}"] for row in json.loads(ours.output) if row["model"] == model)
        print(f"  {metric} {figure:.2f} against {float(plain.output):.2f}", flush=True)


if __name__ == "__main__":
    os.environ["KERAS_BACKEND"] = "tensorflow"  # which also keeps pdbench on the CPU
    numbers = [int(word) for word in sys.argv[1:] if word.isdecimal()]
    for wanted in [word for word in sys.argv[1:] if not word.isdecimal()] or CASES:
        measure(wanted, *numbers[:1])
