"""Malformed predictions are refused."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from pdbench.errors import InputError
from pdbench.stats import compare
from tests.stats.examples import cohort_of, noisy

COHORT = cohort_of(8, 8, recordings=3)
ENTRY = noisy(COHORT, 1, 0, range(2))
BY_ROW = np.tile(np.arange(len(COHORT.subject)) % 4, (2, 1))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"fold": BY_ROW}, "more than one fold in repeat 0.*Split by subject"),
        ({"probability": logit(ENTRY.probability)}, "logits"),
        ({"probability": ENTRY.probability + np.inf}, "between 0 and 1"),
        ({"probability": ENTRY.probability[0]}, "a row for each repeat"),
        ({"probability": ENTRY.probability.tolist()}, "NumPy array"),
        ({"fold": ENTRY.fold[:, 1:]}, "`fold` of shape"),
        ({"fold": ENTRY.fold * np.nan}, "without a fold"),
        ({"fold": ENTRY.fold[::-1]}, "'a' and 'b' have different folds in repeat 0"),
        ({"threshold": ENTRY.threshold * np.nan}, "thresholds that are not numbers"),
        ({"threshold": BY_ROW / 4}, "more than one threshold"),
        ({"repeats": (0, 0)}, "each repeat's number once"),
        ({"repeats": 2}, "each repeat's number once"),
    ],
)
def test_predictions(change, words):
    with pytest.raises(InputError, match=words):
        compare(COHORT, {"a": ENTRY, "b": replace(ENTRY, **change)}, "folds")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"label": COHORT.label + 1}, "a 0 .control. or a 1"),
        ({"label": np.array(["HC", "PD"])[COHORT.label]}, "a 0 .control. or a 1"),
        ({"label": COHORT.label[COHORT.subject]}, "one label for each subject"),
        ({"subject": COHORT.subject + 1}, "from 0 to 15"),
        ({"subject": COHORT.subject.astype(str)}, "Cohort.of"),
        ({"covariates": pd.DataFrame({"age": [60.0]})}, "one for each of the 16"),
    ],
)
def test_cohorts(change, words):
    with pytest.raises(InputError, match=words):
        compare(replace(COHORT, **change), {"a": ENTRY}, "folds")


@pytest.mark.parametrize(("design", "words"), [("fold", "Did you mean 'folds'"), ("loso", "share a fold")])
def test_designs(design, words):
    with pytest.raises(InputError, match=words):
        compare(COHORT, {"a": ENTRY}, design)


def test_the_same_folds_may_have_other_numbers():
    table = compare(COHORT, {"a": ENTRY, "b": replace(ENTRY, fold=9 - ENTRY.fold)}, "folds").table
    assert table["auc"].nunique() == 1
