"""Three feature sets in one recipe, against a run for each.

python -m benchmarks.feature_sets [sakar2018] [cohort]

Whole processes, cold, with a scaler and logistic regression on 25 folds.
The exit status is 1 if the one recipe is slower.
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import PDBENCH, datasets, say_ratios, timed

SETS = {"sakar2018": ["baseline", "mfcc", "tqwt"], "cohort": ["few", "more", "most"]}
COHORT_SETS = {"few": ["x1", "x2"], "more": ["x1?"], "most": ["x?", "x2?"]}


def seconds(dataset, features):
    with tempfile.TemporaryDirectory() as scratch:
        recipe = Path(scratch, "recipe.yaml")
        keys = {"dataset": dataset, "features": features, "steps": ["standard"], "models": ["logistic"]}
        recipe.write_text(json.dumps(keys))
        return timed(PDBENCH, "run", recipe, "--results", Path(scratch, "runs")).seconds


if __name__ == "__main__":
    slower = False
    for name, dataset in datasets(sys.argv[1:] or SETS):
        given = dataset | {"feature_sets": COHORT_SETS} if name == "cohort" else dataset
        apart, together = (
            sum(seconds(given, chosen) for chosen in SETS[name]),
            seconds(given, {"one_of": SETS[name]}),
        )
        say_ratios(f"three feature sets, {name}", apart, CLI=together)
        slower |= together > apart
    sys.exit(slower)
