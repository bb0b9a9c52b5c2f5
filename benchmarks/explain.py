"""`explain` against scikit-learn's `permutation_importance` over the same folds, and on 752 features.

python -m benchmarks.explain

Both sides start cold, fit every fold, use all cores, and shuffle five times in each of 25 folds.
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import PDBENCH, available, timed, write_table

MOST_SHARE, MOST_SECONDS = 0.5, 60
PEER = Path(__file__).with_name("explain_peer.py")


def explained(scratch, dataset, model):
    """The recipe's file, and the time of the command with nothing stored."""
    recipe = Path(scratch, f"{dataset}-{model}.yaml")
    recipe.write_text(json.dumps({"dataset": dataset, "steps": ["standard"], "models": [model]}))
    return recipe, timed(PDBENCH, "explain", recipe, "--results", recipe.with_suffix(""), "--format", "json")


def narrow(scratch, model):
    recipe, ours = explained(scratch, "oxford", model)
    write_table(recipe, table := Path(scratch, "table.csv"))
    theirs = timed(sys.executable, "-P", PEER, table, model)
    share = ours.seconds / theirs.seconds
    print(
        f"oxford, {model}: {ours.seconds:.1f} s; peer {theirs.seconds:.1f} s; share {share:.2f}", flush=True
    )
    return share <= MOST_SHARE


def wide(scratch):
    _, ours = explained(scratch, "sakar2018", "random_forest")
    groups = len(json.loads(ours.output))
    print(f"sakar2018, random_forest: {ours.seconds:.1f} s; {ours.gigabytes:.2f} GB; {groups} groups")
    return ours.seconds < MOST_SECONDS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        met = [narrow(folder, model) for model in ("random_forest", "logistic")]
        if available("sakar2018"):
            met.append(wide(folder))
    sys.exit(
        0 if all(met) else f"Missed: at most {MOST_SHARE} of the peer's time, and {MOST_SECONDS} s if wide."
    )
