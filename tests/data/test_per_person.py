import numpy as np
import pandas as pd
import pytest

from pdbench.errors import InputError


@pytest.fixture
def aged(table):
    return table.assign(age=50.0 + table.index // 3 * 7 % 23)


@pytest.mark.parametrize("settings", [{}, {"positive": 1, "negative": 0}])
def test_a_row_for_the_person_gives_its_label_and_age_to_their_recordings(settings, aged, read, saved):
    people = aged[["who", "status", "age"]].drop_duplicates()
    export = pd.concat([people, aged.drop(columns=["status", "age"])]).sort_values("who", kind="stable")
    data = read(saved(export.to_csv(index=False)), covariates="age", **settings)
    assert data.fingerprint == read(aged, covariates="age").fingerprint
    assert data.source_rows[:4].tolist() == [1, 2, 3, 5]


def test_a_column_that_every_row_has_does_not_make_the_persons_row_a_recording(table, read):
    export = pd.concat([table[["who", "status"]].drop_duplicates(), table.drop(columns="status")])
    assert len(read(export.assign(visit=1)).y) == 72
    assert len(read(pd.concat([export[:1], export])).y) == 72


def test_a_label_beside_the_first_recording_only_reaches_the_others(aged, read):
    merged = aged.assign(
        status=aged.status.where(aged.index % 3 == 0), age=aged.age.where(aged.index % 3 == 0)
    )
    assert read(merged).fingerprint == read(aged).fingerprint


def test_a_stray_blank_label_is_not_filled_in(table, read):
    with pytest.raises(InputError, match="no label in row 4"):
        read(table.assign(status=np.where(table.index == 4, np.nan, table.status)))
