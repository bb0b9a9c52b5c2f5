import inspect
import re

import pytest
from sklearn.naive_bayes import GaussianNB

import pdbench
from pdbench.api.catalogue import lookup
from pdbench.methods import registry
from pdbench.methods.docstrings import parameter_docs
from pdbench.methods.traits import Traits
from pdbench.models.recurrent import LSTMGRU
from tests.cohorts import cohort
from tests.registered import METHODS


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    for kind in registry.KINDS:
        registry.methods(kind)
    monkeypatch.setattr(registry, "_methods", dict(registry._methods))


def test_a_decorated_model_is_named_in_a_recipe_and_tuned():
    for _ in range(2):  # as when a cell is run again

        @pdbench.register_model("bayes", space={"var_smoothing": {"log": [1e-9, 1]}})
        class Bayes(GaussianNB):
            pass

    recipe = {"dataset": cohort(signal=2), "models": ["bayes"], "tune": 2, "cv": {"repeats": 1}}
    assert pdbench.run(recipe, jobs=1).table.set_index("entry").loc["tuned_bayes", "auc"] > 0.9


@pytest.mark.parametrize("name", ["svm", "smote", "none", "My Model"])
def test_a_name_that_is_taken_or_odd_is_refused(name):
    with pytest.raises(pdbench.InputError, match="name"):
        pdbench.register_model(name)(GaussianNB)


OWN_CLASSES = [method.cls for method in METHODS if method.cls.__module__.startswith("pdbench.")]


@pytest.mark.parametrize(
    "public",
    [*OWN_CLASSES, pdbench.register_model, pdbench.register_step, registry.register_extractor, Traits],
    ids=lambda item: item.__name__,
)
def test_every_parameter_is_documented_and_there_is_an_example(public):
    text = inspect.cleandoc(public.__doc__)
    documented = re.findall(
        r"^(?:\*\*)?(\w+)(?: : .+)?\n    \S", text.partition("\nReturns\n")[0], re.MULTILINE
    )
    assert documented == list(inspect.signature(public).parameters)
    assert "\nExamples\n--------\n>>> " in text


def test_an_inherited_parameter_has_the_nearest_text_and_the_subclass_s_default():
    assert (
        "\nunits : int, default=1000\n    The number of units in each recurrent layer before"
        in LSTMGRU.__doc__
    )
    assert "\nbeta_1 : float, default=0.9\n" in LSTMGRU.__doc__
    assert parameter_docs(LSTMGRU)["patience"].first_sentence.endswith("on held-out subjects.")


def test_show_gives_traits_and_meanings_and_no_docstring_sections():
    (shown,) = lookup("cnn_rnn")[:1]
    assert "Parameters" not in shown.facts[""]
    assert (shown.facts["targets"], shown.facts["reads"]) == ("binary, multiclass", "recordings")
    assert "held-out subjects" in shown.facts
    meanings = shown.tables["Parameters"].set_index("parameter")["meaning"]
    assert meanings["cell"] == "The type of the recurrent layers."
