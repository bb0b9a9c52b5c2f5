"""Ranks across datasets."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pdbench.stats import MAJORITY, across_datasets


def table(**aucs):
    return pd.DataFrame({"entry": list(aucs), "auc": list(aucs.values())})


def test_ranks_cover_the_entries_that_all_datasets_share():
    result = across_datasets(
        {
            "x": table(a=0.9, b=0.7, c=0.95, majority=0.5),
            "y": table(b=0.8, a=0.8, majority=0.5),
            "patients only": table(a=np.nan),
        }
    )
    assert result.table.round(9).to_dict("list") == {
        "entry": ["a", "b", MAJORITY],
        "mean_rank": [1.25, 1.75, 3],
        "mean_auc": [0.85, 0.75, 0.5],
        "auc_x": [0.9, 0.7, 0.5],
        "auc_y": [0.8, 0.8, 0.5],
    }
    assert "cannot tell the 2 models apart" in result.verdict


def test_friedman_agrees_with_scipy_and_with_counting():
    aucs = np.array([[0.9, 0.8, 0.7], [0.8, 0.8, 0.6], [0.7, 0.6, 0.65], [0.9, 0.7, 0.6]])
    result = across_datasets({str(i): table(a=a, b=b, c=c, majority=0.5) for i, (a, b, c) in enumerate(aucs)})
    assert result.statistic == pytest.approx(stats.friedmanchisquare(*aucs.T).statistic)
    ranks = stats.rankdata(aucs, axis=1)
    every = np.array(list(itertools.product(*(itertools.permutations(row) for row in ranks))))
    exact = np.mean((every.sum(1) ** 2).sum(1) >= (ranks.sum(0) ** 2).sum())
    assert result.p == pytest.approx(exact, abs=0.01)


def test_a_steady_order_is_found_and_a_full_tie_is_not():
    assert "models differ" in across_datasets({name: table(a=0.9, b=0.8, c=0.7) for name in "wxyz"}).verdict
    tied = across_datasets({name: table(a=0.7, b=0.7) for name in "wxyz"})
    assert tied.p == 1
    assert "a and b share" in tied.verdict


@pytest.mark.parametrize(
    ("names", "words"), [("abc", "a, b and c share"), ("abcde", "a, b, c and 2 more share")]
)
def test_tied_leaders_are_named_in_a_sentence(names, words):
    assert words in across_datasets({name: table(**dict.fromkeys(names, 0.7)) for name in "xy"}).verdict


@pytest.mark.parametrize(
    "tables",
    [
        {},
        {"x": table(a=0.9, b=0.8)},
        {"x": table(a=0.9, majority=0.5), "y": table(b=0.8, majority=0.5)},
        {name: table(covariates=0.6, majority=0.5) for name in "xy"},
    ],
)
def test_nothing_to_compare(tables):
    assert across_datasets(tables) is None
