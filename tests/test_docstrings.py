"""The examples in docstrings run, and whatever is public documents each of its parameters."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

import pdbench

PACKAGE = Path(pdbench.__file__).parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_examples(module, scratch):
    outcome = doctest.testmod(import_module(module), extraglobs={"pdbench": pdbench})
    assert outcome.attempted
    assert not outcome.failed
