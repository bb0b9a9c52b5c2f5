"""`auto` beside AutoGluon and FLAML: whole processes, on the first repeat of the same subject folds.

python -m benchmarks.automl [--folds DIR] [DATASET ...]

DIR holds a fold file NAME.csv for each dataset; without it, the folds are pdbench's own. The name `cohort` gives
100,000 simulated recordings. The first run installs the peers in benchmarks/automl/.venv.
"""

import argparse
import json
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from benchmarks.processes import PDBENCH, datasets, own_environment, timed, write_table

HERE = Path(__file__).parent


def measure(dataset, folds, folder, python):
    recipe, cv = folder / "recipe.yaml", {"file": str(folds.resolve() / f"{dataset}.csv")} if folds else {}
    recipe.write_text(json.dumps({"dataset": dataset, "models": ["auto"], "cv": cv}))
    write_table(recipe, folder / "table.csv")
    table, run = (
        pd.read_csv(folder / "table.csv"),
        [PDBENCH, "run", recipe, "--results", folder / "runs", "--format", "json"],
    )
    runs = [("auto", ["--set", "cv.repeats=1"]), ("auto, 5 repeats", [])]
    for name, more in (
        runs if isinstance(dataset, str) else runs[:1]
    ):  # one repeat is exact enough on the cohort
        result = timed(*run, *more)
        row = next(row for row in json.loads(result.output) if row["entry"] == "auto")
        yield name, row["auc_pooled"], row["balanced_accuracy"], result.seconds if more else None
    for tool in ("autogluon", "flaml"):
        result = timed(python, "-P", HERE / "peer.py", tool, folder / "table.csv")
        scored = table[["subject", "label"]].assign(probability=json.loads(result.output.splitlines()[-1]))
        label, probability = scored.groupby("subject").mean().to_numpy().T
        yield (
            tool,
            roc_auc_score(label, probability),
            balanced_accuracy_score(label, probability > 0.5),
            result.seconds,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", default=["oxford", "sakar2018", "naranjo2016", "sakar2013"])
    parser.add_argument("--folds", type=Path)
    given, rows = parser.parse_args(), []
    python = own_environment(HERE)
    for name, dataset in datasets(given.datasets):
        with tempfile.TemporaryDirectory() as scratch:
            rows += [(name, *row) for row in measure(dataset, given.folds, Path(scratch), python)]
    table = pd.DataFrame(rows, columns=["dataset", "tool", "pooled AUC", "balanced accuracy", "seconds"])
    print(table.round(3).to_string(index=False))
    print(
        table.groupby("tool")
        .agg({"pooled AUC": "mean", "balanced accuracy": "mean", "seconds": "sum"})
        .round(3)
    )


if __name__ == "__main__":
    main()
