import tracemalloc
from contextlib import nullcontext

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.ensemble import GradientBoostingClassifier, StackingClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import pdbench
from pdbench import InputError
from pdbench.methods import registry
from pdbench.recipe import overrides
from pdbench.recipe.document import parse
from pdbench.recipe.reading import read, recipe_files
from pdbench.recipe.study import study
from tests.cohorts import cohort, frame

BASE = "dataset: oxford\n"
ON_TABLES = [name for name in recipe_files() if read(name)[1].data["dataset"] == "oxford"]


@pytest.fixture
def load(tmp_path):
    def load(text, *assignments):
        path = tmp_path / "recipe.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return study(path, dict(map(overrides.read, assignments)))

    return load


def names(ready):
    return [entry.name for entry in ready.entries]


def test_one_of_multiplies_steps_parameters_and_models(load):
    text = "steps: [minmax, one_of: [none, ros]]\nmodels: [svm, knn: {n_neighbors: {one_of: [3, 5]}}]"
    assert names(load(BASE + text)) == [
        *(
            f"{steps}+{model}"
            for steps in ("minmax", "minmax+ros")
            for model in ("svm", "knn(n_neighbors=3)", "knn(n_neighbors=5)")
        ),
        "majority",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("modles: [svm]", r"line 2: unknown key 'modles'. Did you mean 'models'"),
        (
            "models:\n  - svm\n  - randm_forest",
            r"line 4: unknown model 'randm_forest'. Did you mean 'random_forest'",
        ),
        (
            "models:\n  - lstm:\n      epoch: 3",
            r"line 4: for lstm, unknown parameter 'epoch'. Did you mean 'epochs'",
        ),
        (
            "models:\n  - lstm:\n      units: 4\n      epochs: 0",
            r"line 5: for lstm: epochs should be greater",
        ),
        ("models: [knn: {n_neighbors: many}]", r"line 2: for knn: The 'n_neighbors' parameter"),
        ("models: [svm]\ncv:\n  fold: 3", r"line 4: unknown key 'fold'. Did you mean 'folds'"),
        (
            "models: [svm]\ncv: {folds: 1}",
            r"line 3: cv.folds should be greater than or equal to 2, or should be 'loso'",
        ),
        ("models: [svm]\nthreshold: {sensitivty: 0.9}", r"line 3: unknown key 'sensitivty'. Did you mean"),
        ("models: [svm]\npaper: {metric: acuracy}", r"line 3: unknown metric 'acuracy'. Did you mean"),
        ("models: [smote]", r"'smote' is a step, not a model"),
        ("steps: [minmax]", r"no model to run"),
        ("models: [svm]\nmodels: [knn]", r"line 3: 'models' is given twice"),
        ("models:\n  - svm:\n    C: 2", r"line 3: .*Indent its parameters"),
        ("models: [svm", r"line 2: not valid YAML"),
        ("models: [svm: {C: {log: [0, 1]}}]", r"both above 0"),
        ("models: [lstm: {dropout: {float: [0, 2]}}]", r"dropout should be less than 1"),
        ("models: !!python/object/apply:os.getcwd []", r"plain values only"),
        ("models: [majority: {strategy: uniform, name: majority}]", r"name of a baseline"),
        (
            "models: [svm]\npaper: {claims: [{model: svm, scores: {accuracy: 98}}]}",
            r"accuracy cannot be 98",
        ),
        ("models: [svm]\npaper: {claims: [{model: knn, scores: {accuracy: 1}}]}", r"line 3: no entry has"),
        ("models: [svm]\nthreshold: 0.9", r"line 3: threshold is 0.5, balanced"),
        ("models: [cnn_rnn]", r"reads recordings, and oxford is a table"),
    ],
)
def test_a_fault_is_named_with_its_line(load, text, message):
    with pytest.raises(InputError, match=message):
        load(BASE + text)


@pytest.mark.parametrize(
    "text",
    [
        "#" * 300_000,
        "models: " + "[" * 50_000,
        "a0: &a0 [x, x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)),
        "models: &loop [*loop]",
        "steps: [" + "one_of: [none, minmax], " * 40 + "]\nmodels: [svm]",
        "models: [lstm: {"
        + ", ".join(f"{key}: {{one_of: {list(range(1, 60))}}}" for key in ("units", "epochs", "layers"))
        + "}]",
    ],
    ids=["size", "nesting", "aliases", "loop", "steps", "parameters"],
)
def test_a_recipe_past_a_limit_is_refused_before_it_is_expanded(load, text):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"at most|more than"):
            load(BASE + text)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_however_it_was_saved(load, encoding, ending):
    text = f"---\n# Größe\n{BASE}\nmodels:  \n- svm: {{C: 1e-3}}\n".replace("\n", ending)
    assert names(load(text.encode(encoding))) == ["svm(C=0.001)", "majority"]


def test_set_reaches_into_short_forms_and_new_models_are_the_only_ones(load):
    text = BASE + "pipelines: [models: [knn]]\ncv: 3\nthreshold: 0.5"
    ready = load(text, "cv.repeats=2", "dataset.name=mine", "models=[svm: {class_weight: {0: 3, 1: 1}}]")
    assert (ready.recipe.cv.folds, ready.data.name, len(ready.entries)) == (3, "mine", 2)
    assert ready.entries[0].model.estimator.class_weight == {0: 3, 1: 1}


def test_names_in_any_case_quoted_numbers_and_an_empty_description(load):
    ready = load('description:\ndataset: Oxford\nsteps: [SMOTE]\nmodels: [SVM]\ncv: {folds: "4"}')
    assert (ready.data.name, names(ready), ready.recipe.cv.folds) == ("oxford", ["smote+svm", "majority"], 4)


def test_words_and_codes_stay_text():
    assert parse("[no, on, 007, 2020-01-02, '5', 5, True]", "x").data == [
        "no",
        "on",
        "007",
        "2020-01-02",
        "5",
        5,
        True,
    ]


def test_set_changes_keys_and_parameters(load):
    text = BASE + "steps: [one_of: [none, mrmr]]\nmodels: [svm, knn]"
    ready = load(
        text, "cv.repeats=2", "steps.mrmr.k=3", "models.svm.C={one_of: [2, 3]}", "models.1.n_neighbors=9"
    )
    assert ready.recipe.cv.repeats == 2
    assert names(ready)[3:] == [
        "mrmr(k=3)+svm(C=2)",
        "mrmr(k=3)+svm(C=3)",
        "mrmr(k=3)+knn(n_neighbors=9)",
        "majority",
    ]
    assert names(load(text, "steps=[]", "models=knn")) == ["knn", "majority"]


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("cv.repeat=2", "--set cv.repeat: unknown key 'repeat'. Did you mean 'repeats'"),
        ("models.smv.C=2", "unknown model 'smv'. Did you mean 'svm'"),
        ("models.svm.C=-1", "--set models.svm.C: for svm: C should be greater than 0"),
        ("models=[smv]", "--set models: unknown model"),
        ("seed", "write KEY=VALUE"),
    ],
)
def test_a_fault_in_set_is_blamed_on_it(load, assignment, message):
    with pytest.raises(InputError, match=message):
        load(BASE + "models: [svm]", assignment)


def test_paths_are_relative_to_the_recipe_and_a_test_file_inherits_the_columns(load, tmp_path):
    table = frame(cohort(40))
    table[:90].to_csv(tmp_path / "first.csv", index=False)
    table[90:].to_csv(tmp_path / "second.csv", index=False)
    ready = load(
        "dataset: {path: first.csv, label: status, subject: patient}\ntest: second.csv\nmodels: [svm]"
    )
    assert (len(ready.data.y), len(ready.test.y)) == (90, 30)


def test_tune_searches_default_spaces_but_not_what_the_recipe_sets(load):
    text = BASE + "models: [svm: {C: 2}, xgboost: {max_depth: {int: [2, 8]}}, auto]\n"
    assert [list(entry.model.space) for entry in load(text).entries] == [[], ["max_depth"], [], []]
    tuned = load(text + "tune: {trials: 7}").entries
    assert [list(entry.model.space) for entry in tuned] == [["gamma"], ["max_depth"], [], []]
    assert (tuned[0].name, tuned[0].trials) == ("tuned_svm(C=2)", 7)


@pytest.mark.parametrize(
    "estimator",
    [
        SVC(probability=True),
        MLPClassifier(early_stopping=True),
        GradientBoostingClassifier(n_iter_no_change=5),
        make_pipeline(GridSearchCV(SVC(), {"C": [1]})),
        StackingClassifier([("a", SVC())]),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_an_estimator_that_would_split_rows_is_refused(estimator):
    with pytest.raises(InputError, match="both sides"):
        study({"dataset": "oxford", "models": [estimator]})


def test_other_estimators_are_named_or_refused():
    given = [MLPClassifier(), SVC, {"mine": LogisticRegression()}, {"mine": LogisticRegression(C=2)}]
    assert names(study({"dataset": "oxford", "models": given})) == [
        "MLPClassifier",
        "SVC",
        "mine",
        "mine#2",
        "majority",
    ]
    for wrong in (LinearRegression(), 3):
        with pytest.raises(InputError, match=r"needs a classifier|is not a model"):
            study({"dataset": "oxford", "models": [wrong]})


@pytest.mark.parametrize("name", ON_TABLES)
def test_every_claim_of_a_shipped_recipe_is_about_one_of_its_entries(name):
    ready = study(name)
    assert {id(claim) for _, claim in ready.claims} == set(map(id, ready.recipe.paper.claims))
    assert ready.recipe.description


def test_all_models_has_every_table_model():
    own = {
        name
        for name, method in registry.methods("model").items()
        if method.cls.__module__.startswith(("pdbench", "sklearn", "xgboost"))
    }
    assert {entry.model.name for entry in study("all_models").entries} == own - {"cnn_rnn", "ridge"}


WORDS = st.sampled_from(
    [
        "oxford",
        "svm",
        "knn",
        "mrmr",
        "lstm",
        "none",
        "one_of",
        "int",
        "log",
        "choice",
        "k",
        "C",
        "name",
        "summarize",
        "folds",
        "loso",
        "repeats",
        "file",
        "path",
        "label",
        "trials",
        "claims",
        "model",
        "scores",
        "steps",
        "models",
        "sensitivity",
        "balanced",
        "<<",
    ]
)
VALUES = st.recursive(
    WORDS | st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=6,
)
KEYS = st.sampled_from(
    [
        "dataset",
        "test",
        "steps",
        "models",
        "pipelines",
        "cv",
        "tune",
        "threshold",
        "seed",
        "paper",
        "summarize",
    ]
)


@settings(
    max_examples=400, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), database=None
)
@given(
    st.dictionaries(KEYS, VALUES, max_size=2),
    st.sampled_from(["models.svm.C", "cv.folds", "steps.0.k", ""]),
    VALUES,
)
def test_any_recipe_gives_entries_or_a_clear_error(tmp_path, changes, key, value):
    path = tmp_path / "fuzzed.yaml"
    path.write_text(yaml.safe_dump({"dataset": "oxford", "steps": ["mrmr"], "models": ["svm"]} | changes))
    try:
        table = pdbench.entries(path, overrides={key: value} if key else {})
    except InputError as error:
        assert "fuzzed.yaml" in str(error) or "--set" in str(error)  # noqa: PT017
    else:
        assert "majority" in set(table["entry"])


@pytest.mark.parametrize(
    ("recipe", "fits"),
    [
        ({"steps": [{"mrmr": {"k": 23}}]}, False),
        ({"steps": ["standard", {"mrmr": {"k": 5}}, {"pca": {"n_components": 6}}]}, False),
        ({"steps": [{"mrmr": {"k": 22}}]}, True),
        ({"steps": [{"mrmr": {"k": 44}}], "summarize": True}, True),
        ({"steps": [{"sparse_autoencoder": {"units": 64}}, {"mrmr": {"k": 50}}]}, True),
    ],
)
def test_a_step_that_wants_more_features_than_there_are_is_refused_before_any_fit(recipe, fits):
    with nullcontext() if fits else pytest.raises(InputError, match="but it gets only"):
        assert study({"dataset": "oxford", "models": ["knn"], **recipe}).entries


def test_a_quoted_threshold_means_what_the_number_does():
    assert study({"dataset": "oxford", "models": ["knn"], "threshold": "0.5"}).entries[0].threshold is None
    with pytest.raises(InputError, match=r"threshold is 0\.5, balanced, or"):
        study({"dataset": "oxford", "models": ["knn"], "threshold": "0.7"})
