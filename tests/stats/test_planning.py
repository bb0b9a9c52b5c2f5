"""`pdbench.power` and its command. `test_simulation.py` compares it with simulated studies."""

import json

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

import pdbench
from pdbench.cli import app

pytestmark = pytest.mark.filterwarnings("error")


def chance(auc=0.7, patients=30, controls=30, **more):
    return pdbench.power(auc, patients=patients, controls=controls, **more).power.item()


def test_a_large_study_by_hand():
    # The null variance of the AUC is (n + 1) / (12 n0 n1), and 5 folds x 5 multiply it by 1.5.
    error = np.sqrt(1.5 * 2001 / 12e6)
    row = pdbench.power(0.5 + 1.645 * error, patients=1000, controls=1000).iloc[0]
    assert row.power == pytest.approx(0.5, abs=0.01)
    assert row.width == pytest.approx(2 * stats.norm.isf(0.025) * error, rel=0.01)


def test_what_raises_and_lowers_the_power():
    assert chance(auc=0.75) > chance() < chance(patients=60)
    assert chance() > chance(entries=20, primary=True) > chance(entries=20) > chance(entries=200)
    assert chance(repeats=1) < chance() == chance(primary=True)


@pytest.mark.parametrize("auc", [0.51, 0.7, 0.9])
@pytest.mark.parametrize(("share", "step"), [(0.5, (1, 1)), (0.75, (3, 1)), (0.2, (1, 4))])
def test_the_subjects_needed_are_the_fewest(auc, share, step):
    table = pdbench.power(auc, patient_share=share, entries=20)
    for wanted, row in zip((0.8, 0.9), table.itertuples(), strict=True):
        assert row.patients / row.subjects == pytest.approx(share)
        assert row.power >= wanted > chance(auc, row.patients - step[0], row.controls - step[1], entries=20)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        *(({"auc": auc}, "auc must be a number from 0.51") for auc in (0.5, 1, 80, float("nan"), "0.8")),
        ({"patients": 20}, "both patients and controls"),
        ({"patients": 20, "controls": 3}, "at most 3 folds"),
        ({"patients": 20.5, "controls": 20}, "patients must be a whole number"),
        ({"patients": 20, "controls": 20, "patient_share": 0.5}, "not both"),
        ({"patient_share": 75}, "share of patients must be"),
        ({"entries": 0}, "entries must be"),
        ({"folds": 1}, "folds must be"),
        ({"primary": "svm"}, "True or False"),
    ],
)
def test_bad_input_is_refused(settings, words):
    with pytest.raises(pdbench.InputError, match=words):
        pdbench.power(**{"auc": 0.8} | settings)


def test_the_command():
    arguments = ["power", "--auc", "0.7", "--patients", "30", "--controls", "30"]
    assert "true AUC" in CliRunner().invoke(app, arguments).stdout
    (row,) = json.loads(CliRunner().invoke(app, [*arguments, "--format", "json"]).stdout)
    assert row["power"] == pytest.approx(chance())
