"""Each command but `run`, `auto` and `extract` beside a plain script, through the command line, Python and HTTP.

python -m benchmarks.features [oxford] [sakar2018] [cohort]

Every time is of a whole process, cold. The steps are `standard` and `smote`. The models are logistic regression and
a forest, which `train` fits; on the cohort, logistic regression alone.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import pdbench
from benchmarks.processes import PDBENCH, datasets, python, say_ratios, timed, write_table
from benchmarks.serving import connect, send
from pdbench.deploy.service.limits import TABLE_ROWS
from pdbench.evaluation.pool import dismiss_all
from tests.deploy.services import serving, started

PEER = [sys.executable, "-P", str(Path(__file__).with_name("peer.py"))]
SINGLE_ROWS = 1000


def prepare(dataset, models, folder):
    """The same table, folds and stored predictions for both sides."""
    write_table({"dataset": dataset, "models": models}, folder / "table.csv")
    table = pd.read_csv(folder / "table.csv")
    table.filter(regex="^fold_").to_csv(folder / "folds.csv", index=False)
    table = table.filter(regex="^(?!fold_)")
    table.to_csv(folder / "table.csv", index=False)
    own = {"path": "table.csv", "label": "label", "subject": "subject"}
    (folder / "recipe.yaml").write_text(
        json.dumps({"dataset": own, "steps": ["standard", "smote"], "models": models})
    )
    (folder / "models.json").write_text(json.dumps(models))
    board = pdbench.run(folder / "recipe.yaml", results=folder / "runs", verbose=False)
    board.predictions.to_parquet(folder / "predictions.parquet")
    dismiss_all()
    return table


def commands(folder, entry):
    """Each command's arguments, and the same in Python."""
    table, recipe, runs, model, page = (
        str(folder / name) for name in ("table.csv", "recipe.yaml", "runs", "model.pdbench", "page.html")
    )
    board = f"pdbench.leaderboard({runs!r})"
    return {
        "show": (
            [table, "--label", "label", "--subject", "subject"],
            f"pdbench.describe({table!r}, label='label', subject='subject')",
        ),
        "leaderboard": (["--results", runs], f"{board}.print()"),
        "predictions": (["--results", runs], f"{board}.predictions.to_csv(sys.stdout, index=False)"),
        "report": (["--results", runs, "-o", page], f"{board}.report({page!r})"),
        "audit": ([recipe, "--results", folder / "audit"], f"pdbench.audit({recipe!r}).print()"),
        "train": (
            [recipe, "--entry", entry, "--results", folder / "train", "-o", model],
            f"pdbench.train({recipe!r}, {model!r}, entry={entry!r})",
        ),
        "predict": (
            [model, table, "--format", "csv"],
            f"pdbench.load_model({model!r}).predict({table!r}).table.to_csv(sys.stdout)",
        ),
    }


def served(starting, path, bodies):
    """The seconds from starting a service to its last answer."""
    start = time.perf_counter()
    with starting as service, connect(service) as connection:
        if (statuses := {send(connection, path, body)[0] for body in bodies}) != {200}:
            sys.exit(f"{path} answered {statuses}.")
        return time.perf_counter() - start


def measure(name, dataset, folder):
    models = ["logistic"] if name == "cohort" else ["logistic", "random_forest"]
    table = prepare(dataset, models, folder)
    for command, (arguments, code) in commands(folder, models[-1]).items():
        ours = {"CLI": timed(PDBENCH, command, *arguments).seconds, "Python": python(code).seconds}
        say_ratios(f"{command}, {name}", timed(*PEER, command, folder).seconds, **ours)
    rows = table.filter(regex="^x").sample(SINGLE_ROWS, replace=True, random_state=0).to_dict("records")
    pieces = (table[first : first + TABLE_ROWS] for first in range(0, len(table), TABLE_ROWS))
    for path, bodies in {
        "/predict": [json.dumps({"features": row}).encode() for row in rows],
        "/predict/table": [piece.to_csv(index=False).encode() for piece in pieces],
    }.items():
        theirs = served(started([*PEER, "serve", folder]), path, bodies)
        say_ratios(f"{path}, {name}", theirs, HTTP=served(serving(folder / "model.pdbench"), path, bodies))


if __name__ == "__main__":
    for name, dataset in datasets(sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            measure(name, dataset, Path(scratch))
