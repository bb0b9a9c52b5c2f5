import zipfile

import numpy as np
import pandas as pd
import pytest
import yaml

import pdbench
from pdbench.data import load
from pdbench.errors import InputError
from pdbench.recipe.automatic import automatic, save
from pdbench.recipe.study import study
from tests.audio.voices import write_cohort
from tests.deploy.bundles import trained


@pytest.fixture
def features(table):
    return table.drop(columns="status")


@pytest.fixture
def people(table):
    return table[["who", "status"]].drop_duplicates().reset_index(drop=True)


@pytest.mark.parametrize("seed", range(6))
def test_a_table_split_in_three_and_shuffled_joins_to_itself(seed, cohort, read, saved):
    whole = cohort(seed=seed).assign(take=lambda frame: frame.index % 3).sample(frac=1, random_state=seed)
    whole["who"] = whole.who.str.replace("S", "0")
    people = whole[["who", "status"]].drop_duplicates().sample(frac=1, random_state=seed)
    more = whole[["take", "who", "f2", "f3"]].sample(frac=1, random_state=seed + 1)
    joins = [saved(people.to_csv(sep=";"), "people.csv"), {"path": more, "by": ["who", "take"]}]
    data = read(whole[["who", "take", "f0", "f1"]], join=joins)
    np.testing.assert_array_equal(data.X, whole[["f0", "f1", "f2", "f3"]])
    assert (data.subjects.tolist(), data.y.tolist()) == (whole.who.tolist(), whole.status.tolist())


def test_the_other_table_may_name_the_subject_otherwise(features, people, table, read):
    named = features.assign(who=features.who + "_" + features.index.astype(str) + ".wav")
    subject = {"column": "who", "pattern": "(.*)_"}
    for join in (people, {"path": people.rename(columns={"who": "id"}), "by": "id"}):
        assert read(named, subject=subject, join=join).fingerprint == read(table).fingerprint


@pytest.mark.parametrize(
    ("change", "by", "message"),
    [
        (lambda p: p[1:], None, r"no row for 'S00' \(the first table's rows 0, 1, 2\).*`partial: true`"),
        (lambda p: p.assign(who=p.who.str.lower()), None, "no row for 'S00'.*'s00'.*Spell them alike"),
        (lambda p: pd.concat([p, p[3:4]]), None, "rows 3, 24 all have 'S03'.*would repeat rows"),
        (lambda p: p.rename(columns={"who": "id"}), None, "no column 'who'. Set `by`"),
        (lambda p: p, "row", "24 rows and the first table has 72"),
        (
            lambda p: pd.concat([p] * 3),
            "row",
            "column 'who', and it differs: 'S00' in the first table's row 1",
        ),
        (lambda p: p.assign(f0=1.5), None, "both tables have a column 'f0', and it differs"),
    ],
)
def test_a_join_that_would_drop_repeat_or_mismatch_rows_stops(change, by, message, features, people, read):
    with pytest.raises(InputError, match=message):
        read(features, join=[{"path": change(people), "by": by}])


def test_rows_without_a_partner_are_counted(features, people, read):
    join = {"path": people[1:], "partial": True}
    data = read(features[:-3], join=join, positive=1, negative=0)
    assert data.source_rows.tolist() == list(range(3, 69))
    assert "nothing for 3 rows" in data.notes[0]
    assert "1 row of DataFrame 1 ('S23')" in data.notes[1]


def test_empty_rows_in_different_places_stop_a_join_by_row(table, features, read, saved):
    first, second = (frame.to_csv(index=False).splitlines() for frame in (features, table[["status"]]))
    first.insert(5, ",,,,")
    second.insert(50, "")
    with pytest.raises(InputError, match="empty rows in different places"):
        read(saved("\n".join(first)), join={"path": saved("\n".join(second), "b.csv"), "by": "row"})


def test_a_joined_file_has_its_own_notation_and_row_numbers(features, people, read, saved):
    people["height"] = [f"1,{60 + at % 7}" for at in range(24)]
    path = saved(people.to_csv(index=False, sep=";"), "people.csv")
    assert read(features, join=path, covariates="height").covariates.height[3] == 1.61
    path.write_text(path.read_text().replace("1,62", "tall", 1))
    with pytest.raises(InputError, match=r"row 4, column 'height' of people\.csv: 'tall'"):
        read(features, join=path)


def test_sheets_that_match_line_by_line(table, read, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as writer:
        table.iloc[:, 2:].round(4).to_excel(writer, sheet_name="Measures", index=False)
        table.iloc[:, :2].to_excel(writer, sheet_name="People", index=False)
    with pytest.raises(InputError, match=r"`join: \[\{sheet: Measures, by: row\}\]`"):
        read(path)
    for sheet in ("Measures", "People"):
        assert (
            read(path, join=[{"sheet": sheet, "by": "row"}]).fingerprint == read(table.round(4)).fingerprint
        )


def test_paths_are_relative_to_the_recipe(features, people, table, tmp_path, monkeypatch):
    (folder := tmp_path / "study").mkdir()
    features.to_csv(folder / "features.csv", index=False)
    people.to_csv(folder / "people.csv", index=False)
    settings = {"label": "status", "subject": "who"}
    recipe = {"dataset": {"path": "features.csv", "join": ["people.csv"], **settings}, "models": ["logistic"]}
    (folder / "recipe.yaml").write_text(yaml.safe_dump(recipe))
    monkeypatch.chdir(tmp_path)
    written = save(
        automatic("study/features.csv", {"join": "study/people.csv", **settings}, False), tmp_path / "out"
    )
    for path in ("study/recipe.yaml", written):
        assert study(path).data.y.tolist() == table.status.tolist()


def test_a_model_scores_every_row_and_holds_no_path(features, people, tmp_path):
    people.assign(site=np.where(people.index % 4, "A", "B")).to_csv(tmp_path / "people.csv", index=False)
    features.to_csv(tmp_path / "features.csv", index=False)
    settings = {
        "label": "status",
        "subject": "who",
        "join": [tmp_path / "people.csv"],
        "where": {"site": "A"},
    }
    dataset = {"path": tmp_path / "features.csv", **settings}
    for given in (dataset, load(**dataset)):
        trained(given, "logistic", [], bundle := tmp_path / "m.pdbench")
        with zipfile.ZipFile(bundle) as archive:
            assert not any(tmp_path.name.encode() in archive.read(name) for name in archive.namelist())
    model = pdbench.load_model(bundle)
    whole = model.predict(features)
    assert len(whole) == 72
    joined = model.predict(features.iloc[:, :3], join={"path": features.iloc[:, 3:], "by": "row"})
    assert str(joined) == str(whole)
    with pytest.raises(InputError, match="scores every row"):
        model.predict(features, where={"who": "S00"})


def test_a_folder_of_recordings_takes_join_and_where(tmp_path):
    pytest.importorskip("parselmouth", reason="the audio extra is not installed")
    write_cohort(tmp_path / "voices", 4)
    people = pd.DataFrame({"subject": ["s03", "s02", "s01", "s00"], "age": [73, 62, 51, 40]})
    settings = {
        "pattern": r"(?P<label>PD|HC)/(?P<subject>[^_]+)",
        "positive": "PD",
        "covariates": "age",
        "jobs": 1,
    }
    data = load(tmp_path / "voices", join=people, where={"age": {"min": 50}}, drop="mfcc*", **settings)
    assert dict(zip(data.subjects, data.covariates.age, strict=True)) == {"s01": 51, "s02": 62, "s03": 73}
    assert (len(data.recordings), data.feature_sets) == (3, {"praat": data.features})
    assert not any("mfcc" in text for text in (*data.features, *data.notes))


def test_compare_takes_the_settings(features, people):
    settings = {"label": "status", "subject": "who", "only": "f?", "where": {"f0": {"max": 9}}}
    board = pdbench.compare(features, ["logistic"], cv=2, jobs=1, verbose=False, join=[people], **settings)
    assert sorted(board.table["entry"]) == ["logistic", "majority"]
