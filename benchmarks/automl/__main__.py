"""`auto` beside AutoGluon and FLAML: whole processes, on the first repeat of the same subject folds.

python -m benchmarks.automl [--folds DIR] [--tools TOOL,...] [--budget SHARE] [DATASET ...]

The datasets are by default the four public tables of two classes. `targets` stands for telemonitoring, lsvt,
hlavnicka2017 and the simulated severity and groups. `cohort` gives 100,000 simulated recordings. DIR holds a fold
file NAME.csv for each dataset; without it, the folds are pdbench's own. The first run installs the peers in
benchmarks/automl/.venv.
"""

import argparse
import json
import tempfile
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

import pdbench
from benchmarks.automl.cohorts import SIMULATED
from benchmarks.processes import PDBENCH, datasets, own_environment, timed, write_table
from pdbench.stats.means import counted_means

HERE = Path(__file__).parent
TWO_CLASSES = ["oxford", "sakar2018", "naranjo2016", "sakar2013"]
TARGETS = ["telemonitoring", "lsvt", "hlavnicka2017", *SIMULATED]
TOOLS = ["auto", "repeats", "autogluon", "flaml"]
"""`repeats` is `auto` again, as the mean of 5 repeats."""


def scores(data, prediction, fold):
    """Every tool's predictions for one repeat go through this."""
    cohort, target = data.cohort, data.target
    by_case = counted_means(cohort.case, prediction, cohort.most_recordings)
    figures = target.scores(cohort.label, by_case, 0.5)
    return {
        "concordance": target.concordance(cohort, by_case, fold[cohort.case_recording]),
        "pooled": target.concordance(cohort, by_case),
        **{name: figures[name] for name in ("balanced_accuracy", "r2") if name in figures},
    }


def ours(data, recipe, *more):
    results = recipe.with_name("runs")
    seconds = timed(PDBENCH, "run", recipe, "--results", results, *more).seconds
    predictions = pdbench.leaderboard(results).predictions.query("entry == 'auto'").sort_values("row")
    by_repeat = [
        scores(data, rows[list(data.target.output_columns)].to_numpy().squeeze(), rows["fold"].to_numpy())
        for _, rows in predictions.groupby("repeat")
    ]
    return pd.DataFrame(by_repeat).mean().to_dict(), seconds


def measure(name, dataset, given, folder):
    cv = {"file": str(given.folds.resolve() / f"{name}.csv")} if given.folds else {}
    recipe, table = folder / "recipe.yaml", folder / "table.csv"
    recipe.write_text(json.dumps({"dataset": dataset, "models": ["auto"], "cv": cv}))
    data = write_table(recipe, table)
    for tool in sorted(given.tools, key=TOOLS.index):
        if tool == "auto":
            figures, seconds = ours(data, recipe, "--set", "cv.repeats=1")
        elif tool == "repeats":
            if name == "cohort":  # one repeat is exact enough there
                continue
            figures, seconds = ours(data, recipe)[0], np.nan
        else:
            result = timed(given.python, "-P", HERE / "peer.py", tool, table, data.target.name, given.budget)
            prediction = np.array(json.loads(result.output.splitlines()[-1]))
            figures, seconds = (
                scores(data, prediction, pd.read_csv(table)["fold_0"].to_numpy()),
                result.seconds,
            )
        print(f"{name}, {tool}: concordance {figures['concordance']:.3f} in {seconds:.1f} s", flush=True)
        yield {"dataset": name, "tool": tool, "seconds": seconds, **figures}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("datasets", nargs="*", default=TWO_CLASSES)
    parser.add_argument("--folds", type=Path)
    parser.add_argument("--tools", type=lambda text: text.split(","), default=TOOLS, help=",".join(TOOLS))
    parser.add_argument("--budget", type=float, default=1.0, help="a factor on the peers' time for each fold")
    given, rows = parser.parse_args(), []
    if unknown := set(given.tools) - set(TOOLS):
        parser.error(f"unknown tool {unknown.pop()!r}: choose among {','.join(TOOLS)}")
    if {"autogluon", "flaml"} & set(given.tools):
        given.python = own_environment(HERE)
    for name in chain.from_iterable(TARGETS if name == "targets" else [name] for name in given.datasets):
        with tempfile.TemporaryDirectory() as scratch:
            found = (
                [(name, SIMULATED[name](Path(scratch, f"{name}.csv")))]
                if name in SIMULATED
                else datasets([name])
            )
            for _, dataset in found:
                rows += measure(name, dataset, given, Path(scratch))
    if rows:
        table = pd.DataFrame(rows)
        print(table.round(3).to_string(index=False))
        totals = dict.fromkeys(table.columns[2:], "mean") | {"seconds": "sum"}
        print(table.groupby("tool").agg(totals).round(3).to_string())


if __name__ == "__main__":
    main()
