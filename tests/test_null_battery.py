"""A small run of `python -m benchmarks.null`, on other seeds."""

import numpy as np
import pytest

from benchmarks.null.battery import EVERY_KIND, QUICK, advice_leaks, findings, followed, refusal
from benchmarks.null.cohorts import Case, study
from benchmarks.null.ways import NULL, SOUND

# Nothing but the sound itself shows these, so pdbench misses them where a person's takes differ much.
ONLY_BY_SOUND = ("no ids, shuffled", "other takes as test set")


def cases(way, count):
    return [way(np.random.default_rng([1, number])) for number in range(count)]


@pytest.mark.parametrize("name", NULL)
def test_noise_is_refused_or_stays_at_chance_and_no_advice_leaks(name):
    scored = 0
    for case in cases(NULL[name], 6):
        if refusal(case):
            assert not advice_leaks(case)
        else:
            scored += findings(case, QUICK, repeats=1)[0]
    assert scored <= (3 if name in ONLY_BY_SOUND else 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["2 takes against 6", "1 take against 4", "1 against 6 in a test set"])
def test_nor_does_any_kind_of_entry_score(name):
    assert sum(findings(case, EVERY_KIND, repeats=1)[0] for case in cases(NULL[name], 4)) <= 1


@pytest.mark.parametrize("count", [8, pytest.param(100, marks=pytest.mark.slow)])
def test_sound_studies_load(count):
    refused = [refusal(case) is not None for way in SOUND.values() for case in cases(way, count)]
    assert np.mean(refused) < 0.01


def test_the_battery_can_fail():
    table = study(np.random.default_rng(0), (6, 6), noise=0.2)
    leaky = Case(table.drop(columns="id"), {"subject": "none", "distinct_subjects": True})
    assert advice_leaks(leaky)
    assert findings(leaky, QUICK, repeats=1)[0]
    (case,) = cases(NULL["S01a"], 1)
    assert [refusal(after) for after in followed(case, refusal(case))] == [None]
