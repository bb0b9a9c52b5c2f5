"""One person under several subjects, found by names or by how alike the recordings are."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml

from pdbench.data import load, load_test
from pdbench.errors import InputError
from tests.audio import voices


def each(values, table):
    return np.asarray(values)[table.who.factorize()[0]]


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize(
    ("ids", "fix"),
    [
        (lambda t: t.who, "`subject: code`"),
        (lambda t: each(np.arange(24) * 37 % 101, t), "`subject: code`"),
        (lambda t: t.who + "_" + (t.index % 3).astype(str) + ".wav", "column: code, pattern"),
    ],
)
def test_subject_none_is_refused_when_an_id_repeats(ids, fix, shuffled, table, read):
    table = table.assign(code=ids(table)).drop(columns="who")
    table = table.sample(frac=1, random_state=0) if shuffled else table
    with pytest.raises(InputError, match=f"column 'code' repeats as an id does.*{fix}"):
        read(table, subject="none", drop="code")
    with pytest.raises(InputError, match="sound alike"):
        read(table, subject="none", drop="code", keep="code")
    assert (
        len(read(table, subject="none", drop="code", keep="code", distinct_subjects=True).subject_ids) == 72
    )


def test_one_repeat_in_a_column_named_as_an_id_is_enough(cohort, read):
    table = cohort(takes=1).rename(columns={"who": "Patient ID"}).replace("S01", "S00")
    with pytest.raises(InputError, match="'Patient ID' repeats"):
        read(table, subject="none", drop="patient id")


def test_a_subject_column_that_names_recordings_is_refused(table, read):
    with pytest.raises(InputError, match=r"part of column 'who' repeats.*pattern"):
        read(table.assign(who=table.who + "_" + (table.index % 3).astype(str)))


def test_classes_numbered_on_their_own_are_not_repeats(cohort, read):
    table = cohort(takes=1).assign(id=np.arange(24) % 12)
    assert len(read(table, subject="none", drop=["id", "who"]).subject_ids) == 24


def offers(error):
    return [yaml.safe_load(setting) for setting in re.findall(r"`(subject: [^`]+)`", str(error.value))]


@pytest.mark.parametrize(
    ("scheme", "given"),
    [
        ("{who}a{take}.wav", None),
        ("{who}/a{take}.mp3", None),
        ("a{take}_{who}.m4a", None),
        ("{who}{letter}", None),
        ("vowel {letter}\\{who}.wav", None),
        ("{letter}-{name}-{row}", None),
        ("{name}{letter}.wav", None),
        ("{who}_Session{session}_{row:04}.wav", "^(.+)_"),
        ("{group}_A{take}_{number:04}.wav", "^(.+)_"),
    ],
)
def test_every_offered_grouping_is_the_people(scheme, given, cohort, read):
    table = cohort(takes=6, features=8)
    names = [
        scheme.format(
            who=who,
            number=row // 6,
            name="".join(np.random.default_rng(row // 6).choice(list("bcdfghklmnprst"), 5)),
            group=("HC", "PD")[status],
            row=row,
            take=row % 6,
            session=row % 6 // 2,
            letter="aeiouy"[row % 6],
        )
        for row, who, status in table[["who", "status"]].itertuples()
    ]
    filed = table.assign(who=names).rename(columns={"who": "file: name"}).sample(frac=1, random_state=0)
    with pytest.raises(InputError, match=r"\(24 people\)") as error:
        read(filed, subject={"column": "file: name", "pattern": given} if given else "file: name")
    for setting in offers(error):
        pairs = set(zip(read(filed, **setting).subjects, table.who[filed.index], strict=True))
        assert len(pairs) == 24


def test_names_alone_are_enough_and_can_be_kept(cohort, read):
    table = cohort(72, takes=1).assign(who=[f"S{row // 3:02}_{row % 3}" for row in range(72)])
    with pytest.raises(InputError, match=r"repeats as an id does\. .*24 people.*`keep`"):
        read(table)
    assert len(read(table, keep="who").subject_ids) == 72


def test_names_alone_do_not_offer_the_sessions(cohort, read):
    table = cohort(144, takes=1).assign(
        who=[f"S{row // 6:02}_{row % 6 // 2}_{row % 2}" for row in range(144)]
    )
    with pytest.raises(InputError) as error:
        read(table, subject="none", drop="who")
    assert re.findall(r"(\d+) people", str(error.value)) == ["24"]


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        (np.arange(240), "rows that follow each other"),
        (np.arange(240).reshape(-1, 4).T.ravel(), "come again in the same order"),
        (np.random.default_rng(0).permutation(240), "small, close groups"),
    ],
)
def test_takes_with_no_ids_are_refused_in_any_order(order, cause, cohort, read):
    table = cohort(60, takes=4, features=16).drop(columns="who").iloc[order]
    with pytest.raises(InputError, match=cause):
        read(table, subject="none")


@pytest.mark.parametrize("name", ["oxford", "naranjo2016", "sakar2013", "sakar2018"])
def test_a_public_table_without_its_ids_is_refused_and_one_row_each_is_not(name, public_data):
    data = load(name)
    table = pd.DataFrame(data.X).assign(status=data.y)
    with pytest.raises(InputError, match="not all different people"):
        load(table, label="status", subject="none")
    firsts = np.sort(np.unique(data.subject_index, return_index=True)[1])
    assert len(load(table.iloc[firsts], label="status", subject="none").y) == len(firsts)


def test_people_of_one_site_are_alike_until_the_site_is_a_covariate(cohort, read):
    table = cohort(160, takes=1, features=8)
    site = table.index // 8
    table.iloc[:, 2:] += 1.5 * np.random.default_rng(0).normal(size=(20, 8))[site]
    with pytest.raises(InputError, match="`covariates`"):
        read(table)
    assert len(read(table.assign(site=site), covariates="site").subject_ids) == 160


def test_classes_with_a_winding_border_are_not_taken_for_takes():
    for seed in range(10):
        X = np.random.default_rng(seed).normal(size=(60, 3 + seed % 5))
        assert load(pd.DataFrame(X).assign(y=X[:, 0] * X[:, 1] > 0), label="y", subject="none")


def test_a_rounded_copy_is_no_external_test():
    data = load("oxford")
    copy = replace(data, X=data.X.round(4), subjects="new-" + data.subjects)
    with pytest.raises(InputError, match="32 of its subjects have nearly the same rows"):
        load_test(copy, data)


def test_other_takes_of_the_training_people_are_no_external_test(cohort, read):
    table, settings = cohort(60, features=16), {"label": "status", "subject": "who", "subject_prefix": "t"}
    data = read(table[table.index % 3 > 0])
    with pytest.raises(InputError, match="not in the training data"):
        load_test(table[table.index % 3 == 0], data, **settings)
    assert len(load_test(cohort(60, features=16, seed=1), data, **settings).y) == 180


def test_near_copies_are_refused_once_they_could_move_a_score(cohort, read):
    table = cohort(400, takes=1, features=8)
    copies = table.iloc[::20].round(3).assign(who=lambda own: "copy-" + own.who[::-1].to_numpy())
    with pytest.raises(InputError, match=r"2\d pairs of subjects share nearly identical rows"):
        read(pd.concat([table, copies]))
    assert "1 pair of subjects" in read(pd.concat([table, copies[:1]])).notes[0]


def test_a_recording_filed_again_with_its_start_trimmed_is_refused(tmp_path):
    for number in range(16):
        samples = voices.vowel(pitch=110 + 7 * number, seed=number).samples
        folder = tmp_path / ("PD" if number % 2 else "HC")
        folder.mkdir(exist_ok=True)
        (folder / f"{number * 7 % 16:02}.wav").write_bytes(voices.wav(samples))
        if number < 4:
            (folder / f"{90 - number * 9}.wav").write_bytes(voices.wav(samples[80:]))
    with pytest.raises(InputError, match="nearly identical rows"):
        load(tmp_path, pattern=r"(?P<label>PD|HC)/(?P<subject>\d+)", positive="PD", jobs=1)
