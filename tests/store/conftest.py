import pytest

import pdbench
from pdbench.evaluation import requests
from tests.cohorts import cohort


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run into one folder, and return the leaderboard with the number of fits that were made."""
    execute = requests.execute

    def run(model="knn", data=None, repeats=1, folds=2, **options):
        sent = []
        monkeypatch.setattr(
            requests, "execute", lambda own, tasks, *rest: sent.extend(tasks) or execute(own, tasks, *rest)
        )
        cv = {"folds": folds, "repeats": repeats} if isinstance(folds, int) else folds
        board = pdbench.compare(
            data or cohort(), [model], cv=cv, results=tmp_path / "runs", jobs=1, **options
        )
        return board, len([task for task in sent if task.entry.name != "majority"])

    return run
