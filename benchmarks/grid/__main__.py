"""Classical models against a loop of `cross_validate`, and against PyCaret: whole processes, on the same folds.

python -m benchmarks.grid [oxford] [sakar2018] [cohort]

The first run installs PyCaret in benchmarks/grid/.venv, for which it needs Python 3.11.
"""

import sys
from pathlib import Path

from benchmarks.processes import datasets, own_environment, race

HERE = Path(__file__).parent
GRID = ["standard", {"mrmr": {"k": {"one_of": [0.1, 0.25, 0.5]}}}, {"one_of": ["none", "ros", "smote"]}]
MODELS = ["logistic", "knn", "random_forest", "decision_tree", "extra_trees"]


def main():
    loop = [sys.executable, "-P", HERE / "loop.py"]
    pycaret = [own_environment(HERE), "-P", HERE / "compare_models.py"]
    for name, dataset in datasets(sys.argv[1:]):
        # At 100,000 rows, the grid's forests would take too long.
        models, cv = MODELS[: 1 if name == "cohort" else 3], {"repeats": 5 if name == "oxford" else 1}
        race(f"grid, {name}", {"dataset": dataset, "steps": GRID, "models": models, "cv": cv}, loop, *models)
        recipe = {"dataset": dataset, "steps": ["standard"], "models": MODELS, "cv": {"repeats": 1}}
        race(f"PyCaret, {name}", recipe, pycaret)


if __name__ == "__main__":
    main()
