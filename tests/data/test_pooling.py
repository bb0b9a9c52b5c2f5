"""Several corpora as one cohort, and `rename`."""

import numpy as np
import pandas as pd
import pytest
import yaml

from pdbench import InputError
from pdbench.data import describe, load, load_test
from pdbench.evaluation.entry_recipe import setting_recipe
from pdbench.recipe.study import study

SHARED = {"label": "status", "subject": "who"}


@pytest.fixture
def corpora(cohort):
    return cohort(features=8), cohort(features=8, seed=1)


def test_each_corpus_is_a_site_with_its_own_ids_and_only_shared_columns(corpora):
    first, second = corpora
    first = first.assign(age=60.0, sex="F", extra=first["f0"] ** 2)
    other = second.rename(columns={"f0": "jitter", "f1": "F1"}).assign(Sex="f").iloc[:, ::-1]
    data = load(
        [
            {"path": first, "name": "a", "covariates": ["age", "sex"]},
            {"path": other, "name": "b", "covariates": "sex", "rename": {"jitter": "f0"}},
        ],
        **SHARED,
    )
    assert np.array_equal(data.X, pd.concat(corpora).filter(like="f").to_numpy())
    assert (data.name, len(data.subject_ids), data.subjects[-1]) == ("a+b", 48, "b:S23")
    assert data.covariates.iloc[[0, -1]].to_dict("list") == {"sex": ["F", "F"], data.site: ["a", "b"]}
    assert "1 feature of a that another corpus lacks: 'extra'" in data.notes[0]
    assert "'age' of a" in data.notes[1]
    assert describe(list(corpora), **SHARED).facts["Subjects"] == "48"


def test_a_corpus_may_lack_classes_and_the_rest_are_aligned(corpora):
    first = corpora[0].replace({"status": {0: "HC", 1: "RBD"}})
    second = corpora[1].replace({"status": {0: "PD", 1: "rbd"}})
    data = load([first, second], **SHARED, target="multiclass")
    assert (data.target.classes, data.y[::36].tolist()) == (("HC", "PD", "RBD"), [0, 2, 1, 2])
    data = load([first, second[second["status"] == "rbd"]], **SHARED, positive="RBD", negative="HC")
    assert (data.target.classes, data.cohort.label.sum()) == (("HC", "RBD"), 24)


def test_corpora_that_cannot_be_one_cohort(corpora):
    first, second = (table.replace({"status": {0: "HC", 1: "PD"}}) for table in corpora)
    for other, message in [
        ({"positive": "HC"}, "the class to detect in one corpus and not in another"),
        ({"positive": None, "target": "multiclass"}, "differ in their `target`"),
        ({"rename": {f"f{at}": f"g{at}" for at in range(8)}}, "no feature has the same name"),
        ({"rename": {"f0": "f1"}}, "another column is called too"),
    ]:
        with pytest.raises(InputError, match=message):
            load([first, {"path": second, **other}], **SHARED, positive="PD")


@pytest.mark.parametrize("shared", ["one row", "rounded rows", "other takes", "some people"])
def test_a_person_in_two_corpora_is_refused(cohort, shared):
    table, others = (cohort(subjects=40, takes=6, features=16, seed=seed) for seed in (0, 1))
    first, later = table[::2], table[1::2]
    again = later["who"].str[-1].isin(["0", "3", "6"])
    second = {
        "one row": pd.concat([others, first[:1].assign(who="X")]),
        "rounded rows": first.round(2).assign(who="X" + first["who"]),
        "other takes": later.assign(who="X" + later["who"]),
        "some people": later.where(again, others[1::2]),
    }[shared]
    with pytest.raises(InputError, match="one corpus only"):
        load([first, second], **SHARED)


def test_rename_serves_a_test_set_and_settings_may_use_either_name(corpora):
    training = load(corpora[0], **SHARED)
    other = corpora[1].rename(columns={"f0": "Pitch"}).assign(who="T" + corpora[1]["who"])
    other.loc[0, "Pitch"] = 0
    for only in (["Pi*", "f*"], ["f*"]):
        test = load_test(other, training, **SHARED, rename={"pitch": "f0"}, only=only, missing="Pitch=0")
        assert np.isnan(test.X[0, 0])
        assert np.array_equal(test.X[1:], corpora[1].filter(like="f")[1:])


@pytest.mark.parametrize("loaded", [False, True])
def test_a_recipe_is_written_again_with_its_corpora(corpora, tmp_path, loaded):
    (tmp_path / "raw").mkdir()
    for name, table in zip("ab", corpora, strict=True):
        for folder in (tmp_path, tmp_path / "raw"):
            table.rename(columns={"f0": name}).to_csv(folder / f"{name}.csv", index=False)
    given = [{"path": tmp_path / "raw" / f"{name}.csv", "rename": {name: "f0"}, **SHARED} for name in "ab"]
    first = study({"dataset": load(given) if loaded else given, "models": ["logistic"]})
    text = yaml.safe_dump(setting_recipe(first) | {"models": ["logistic"]})
    (tmp_path / "again.yaml").write_text(text)
    assert "raw" not in text
    assert study(tmp_path / "again.yaml").data.fingerprint == first.data.fingerprint


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        ("park/demography_details.csv", {"drop": "ppe"}),
        ("lsvt/LSVT_voice_rehabilitation.xlsx", {}),
    ],
)
def test_a_public_dataset_with_joins_is_written_again(published, file, settings):
    published(file)
    data = load(file.split("/")[0], **settings)
    again = study(setting_recipe(study({"dataset": data, "models": ["logistic"]})) | {"models": ["logistic"]})
    assert again.data.fingerprint == data.fingerprint
