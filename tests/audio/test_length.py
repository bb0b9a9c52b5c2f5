"""A take with far less voice than the others of its folder or table."""

import numpy as np
import pandas as pd
import pytest

import pdbench
from pdbench import InputError
from pdbench.audio import length
from tests.audio.voices import vowel, wav, write_cohort

PATTERN = r"(?P<label>PD|HC)/(?P<subject>[^_]+)"


@pytest.mark.parametrize(
    ("seconds", "least"),
    [
        ([3], 1.65),
        ([1, 3], 1.65),
        ([1, 1, 1, 1], 0.55),
        ([1.5, 2, 2, 4, 8, 20, 20], 1.1),
        ([2.5, 15, 20, 20, 25], 2),
        ([0.5, 1, 2, 3, 3, 3, 3, 3], 1.65),  # 0.55 × 2 at first, and then 0.55 × 3
    ],
)
def test_the_limit_of_a_cohort(seconds, least):
    assert length.least_in_cohort(np.array(seconds, float)) == least


def test_a_models_limit_is_never_above_a_take_that_it_learned_from():
    seconds, unknown = np.array([1.0, 3, 3, 3]), np.full(4, np.nan)
    assert length.least_for_model(seconds, seconds + 1) == 1
    assert length.least_for_model(unknown, np.full(4, 5.0)) == 1.2
    assert length.least_for_model(unknown, unknown) is None


def test_a_folder_leaves_out_short_takes_whatever_their_files_length(tmp_path):
    write_cohort(tmp_path, 6, seconds=2.5)
    (tmp_path / "PD/cut_0.wav").write_bytes(wav(vowel(seconds=1).samples))
    (tmp_path / "PD/late_0.wav").write_bytes(wav(np.pad(vowel(seconds=1).samples, (32_000, 0))))
    for _ in ("measured", "cached"):
        table = pdbench.extract(tmp_path, pattern=PATTERN, cache=True)
        causes = {name: cause.partition(":")[0] for name, cause in table.attrs["failed"].items()}
        assert causes == {"PD/cut_0.wav": "too short", "PD/late_0.wav": "too short"}
    assert table.voiced_s.tolist() == pytest.approx([2.5] * 6, abs=0.08)
    data = pdbench.load(tmp_path, pattern=PATTERN, positive="PD", cache=True)
    assert (len(data.y), data.notes) == (
        6,
        ("Left out 2 recordings: PD/cut_0.wav (too short), PD/late_0.wav (too short).",),
    )


def test_a_short_take_does_not_set_the_sample_rate(tmp_path):
    write_cohort(tmp_path, 2, rate=lambda label: 16_000, seconds=1.5)
    (tmp_path / "short.wav").write_bytes(wav(vowel(seconds=0.6).samples))
    table = pdbench.extract(tmp_path)
    assert (list(table.attrs["failed"]), "sample_rate=16000" in table.extractor[0]) == (["short.wav"], True)


def test_a_table_with_a_short_take_is_refused_unless_it_lacks_the_column(tmp_path):
    write_cohort(tmp_path / "long", 4, seconds=1.5)
    (tmp_path / "short/PD").mkdir(parents=True)
    (tmp_path / "short/PD/cut_0.wav").write_bytes(wav(vowel(seconds=0.6).samples))
    table = pd.concat([pdbench.extract(tmp_path / name, pattern=PATTERN) for name in ("long", "short")])
    table.to_csv(tmp_path / "both.csv", index=False)
    with pytest.raises(InputError, match="row 6: too short"):
        pdbench.load(tmp_path / "both.csv", positive="PD")
    assert len(pdbench.load(table.drop(columns="voiced_s"), positive="PD").y) == 5
