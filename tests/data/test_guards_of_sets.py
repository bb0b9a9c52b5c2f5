"""A fault in one feature set is found although the other columns hide it."""

import numpy as np
import pandas as pd
import pytest

import pdbench
from pdbench import InputError

SETS = {"faulty": "f*", "other": "g*"}


def hidden(faulty, label, others=200):
    rng = np.random.default_rng(1)
    columns = (
        pd.DataFrame(faulty).add_prefix("f"),
        pd.DataFrame(rng.normal(size=(len(label), others))).add_prefix("g"),
    )
    table = pd.concat(columns, axis=1).assign(status=label).sample(frac=1, random_state=0)
    return table.reset_index(drop=True)


def repeated_people():
    rng = np.random.default_rng(0)
    takes = rng.normal(size=(30, 12)).repeat(3, axis=0) + 0.2 * rng.normal(size=(90, 12))
    return hidden(takes, np.arange(30).repeat(3) % 2)


def near_copies():
    rng = np.random.default_rng(0)
    return hidden(
        np.tile(rng.normal(size=(30, 10)), (2, 1)) + 0.001 * rng.normal(size=(60, 10)), np.arange(60) % 2
    )


def uneven_blanks():
    rng, label = np.random.default_rng(0), np.arange(60) % 2
    values = np.where(
        rng.random((60, 30)) < np.where(label, 0.25, 0.02)[:, None], np.nan, rng.normal(size=(60, 30))
    )
    table = hidden(values, label, others=900)
    others = table.filter(regex="^g")
    return table.assign(**others.mask(rng.random(others.shape) < np.linspace(0.1, 0.5, 60)[:, None]))


@pytest.mark.filterwarnings("ignore::pandas.errors.PerformanceWarning")
@pytest.mark.parametrize("make", [repeated_people, near_copies, uneven_blanks])
def test_it_is_refused_when_loading_and_when_the_sets_are_named_later(make):
    table = make()
    whole = pdbench.load(table, label="status", subject="none")
    with pytest.raises(InputError, match="In the feature set 'faulty'"):
        pdbench.load(table, label="status", subject="none", feature_sets=SETS)
    with pytest.raises(InputError, match="In the feature set 'faulty'"):
        pdbench.load(whole, feature_sets=SETS)


def test_the_families_of_a_public_dataset_pass(public_data):
    data = pdbench.load("sakar2018")
    assert pdbench.load("sakar2018", feature_sets=dict(data.feature_sets)).feature_sets == data.feature_sets


def test_a_test_set_of_the_same_people_in_one_set_is_refused():
    rng, label = np.random.default_rng(0), np.arange(40) % 2
    voices = rng.normal(size=(40, 10))
    training = hidden(voices, label)
    test = hidden(voices + 0.1 * rng.normal(size=voices.shape), label)
    test = test.assign(**{name: rng.permutation(test[name]) for name in test.filter(regex="^g")})
    settings = {"label": "status", "subject": "none", "cv": None, "verbose": False}
    assert not pdbench.compare(training, ["knn"], test=test, **settings).failed
    with pytest.raises(InputError, match="in the set 'faulty'"):
        pdbench.compare(training, ["knn"], test=test, feature_sets=SETS, **settings)
