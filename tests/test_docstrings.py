"""The examples in docstrings run, and whatever is public documents each of its parameters."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import pdbench
from pdbench.deploy.model import Model
from pdbench.methods import registry

PACKAGE = Path(pdbench.__file__).parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_examples(module, scratch, monkeypatch):
    registry.discover()
    monkeypatch.setattr(registry, "_methods", dict(registry._methods))
    outcome = doctest.testmod(import_module(module), extraglobs={"pdbench": pdbench})
    assert outcome.attempted
    assert not outcome.failed


PUBLIC = {name: getattr(pdbench, name) for name in pdbench.__all__}
FUNCTIONS = {name: value for name, value in PUBLIC.items() if inspect.isfunction(value)}
FUNCTIONS |= {
    f"{cls.__name__}.{name}": method
    for cls in (pdbench.Leaderboard, pdbench.Audit)
    for name, method in vars(cls).items()
    if inspect.isfunction(method) and not name.startswith("_")
}
FUNCTIONS |= {"Model.predict": Model.predict, "Model.save": Model.save}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_is_documented(name):
    function = FUNCTIONS[name]
    section = (inspect.getdoc(function) or "").partition("Parameters\n----------\n")[2].partition("\n---")[0]
    headings = re.findall(r"^([*\w, ]+?)(?: :|$)", section.rpartition("\n\n")[0] or section, re.MULTILINE)
    documented = {
        word.strip("* ") for heading in headings if heading[0] != " " for word in heading.split(",")
    }
    assert documented == inspect.signature(function).parameters.keys() - {"self"}
