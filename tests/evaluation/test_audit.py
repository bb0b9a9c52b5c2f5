import json

import numpy as np
import pytest

import pdbench
from pdbench.evaluation.protocols import audit_splits
from pdbench.recipe.study import study
from tests.cohorts import cohort, with_recordings

RECIPE = {
    "dataset": "oxford",
    "steps": ["minmax", {"one_of": ["none", "ros"]}],
    "models": ["knn"],
    "paper": {"claims": [{"steps": ["minmax", "ros"], "model": "knn", "scores": {"accuracy": 0.9999}}]},
}


def test_it_sets_the_claim_beside_each_protocol_and_never_reaches_a_leaderboard(tmp_path):
    audit = pdbench.audit(RECIPE, results=tmp_path, verbose=False)
    accuracy = {(row["entry"], row["protocol"]): row["accuracy"] for row in json.loads(audit.format("json"))}
    assert accuracy["minmax+ros+knn", "claimed"] == 0.9999
    assert ("minmax+knn", "claimed") not in accuracy
    assert accuracy["minmax+knn", "resampled_first"] == accuracy["minmax+knn", "rows"]
    assert accuracy["minmax+knn", "rows"] > accuracy["minmax+knn", "subjects"] + 0.05
    assert accuracy["minmax+knn", "shuffled_labels"] > accuracy["majority", "shuffled_labels"]
    assert "leakage" in audit.verdict
    stored = pdbench.leaderboard(tmp_path)
    assert stored.table.empty
    assert stored.audits[0].table.equals(audit.table)


@pytest.mark.parametrize(
    ("protocol", "copies", "speakers"),
    [
        ("resampled_first", True, True),
        ("rows", False, True),
        ("shuffled_labels", False, True),
        ("subjects", False, False),
    ],
)
def test_each_protocol_leaks_what_it_says(protocol, copies, speakers):
    data = cohort(40, patients=0.75)
    data.X[:, 0] = data.subject_index
    first = study({"dataset": data, "steps": ["ros"], "models": ["knn"]}).entries[0] if copies else None
    training, test = audit_splits(data, protocol, 0.2, 1, 0, first)[0].arrange(data)
    assert len(test.y) == (36 if copies else 24)
    assert bool(set(training.X[:, 1]) & set(test.X[:, 1])) == copies
    assert bool(set(training.X[:, 0]) & set(test.X[:, 0])) == speakers
    true_labels = data.cohort.label[test.X[:, 0].astype(int)]
    assert np.array_equal(test.y, true_labels) == (protocol != "shuffled_labels")


def test_claims_about_other_data_are_said_to_be():
    assert "data" in pdbench.audit(RECIPE, dataset=cohort(), verbose=False).verdict


def test_a_dataset_of_recordings_can_be_resampled_first():
    assert not pdbench.audit(RECIPE, dataset=with_recordings(cohort()), verbose=False).failed
