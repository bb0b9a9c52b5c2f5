"""What pyproject.toml declares, against the code's imports and the lock files."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NEEDED = list(map(Requirement, PROJECT["dependencies"]))
PYTHONS = [line.rpartition(" ")[2] for line in PROJECT["classifiers"] if "Python :: 3." in line]
# These come with pydantic and FastAPI, which choose their versions.
PARTS_OF_OTHERS = {"pydantic_core", "typing_extensions", "starlette", "anyio"}


def full_build(name):
    return canonicalize_name(name).removesuffix("-cpu")


def test_every_imported_library_is_declared():
    imported = set()
    for file in (ROOT / "pdbench").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    optional = [Requirement(line) for lines in PROJECT["optional-dependencies"].values() for line in lines]
    declared = {canonicalize_name(requirement.name) for requirement in NEEDED + optional}
    providers = packages_distributions() | {"parselmouth": ["praat-parselmouth"]}  # whose wheel does not say
    libraries = imported - set(sys.stdlib_module_names) - PARTS_OF_OTHERS - {"pdbench"}
    assert {
        name for name in libraries if not declared & set(map(full_build, providers.get(name, [name])))
    } == set()


def test_the_package_does_not_depend_on_builds_that_overwrite_others():
    assert [requirement.name for requirement in NEEDED if requirement.name.endswith("-cpu")] == []


def test_installing_in_colab_keeps_its_large_libraries():
    colab = {"numpy": "2.1.3", "pandas": "2.2.3", "tensorflow": "2.20.0", "xgboost": "3.4.1"}  # August 2026
    colab |= {"keras": "3.13.2", "scikit-learn": "1.6.1", "scipy": "1.16.3", "pyarrow": "18.1.0"}
    allowed = {requirement.name: requirement.specifier for requirement in NEEDED}
    assert [name for name, version in colab.items() if version not in allowed[name]] == []


def test_only_the_pythons_that_ci_tries_are_allowed():
    allowed = SpecifierSet(PROJECT["requires-python"])
    assert [f"3.{minor}" for minor in range(30) if f"3.{minor}" in allowed] == PYTHONS


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize(
    ("system", "machine"),
    [("linux", "x86_64"), ("linux", "aarch64"), ("win32", "AMD64"), ("darwin", "arm64")],
)
@pytest.mark.parametrize("lock", ["run", "dev"])
def test_the_lock_has_one_allowed_version_of_each_dependency(lock, system, machine, python):
    where = {"python_full_version": f"{python}.0", "sys_platform": system, "platform_machine": machine}
    where["platform_version"] = ""
    pins = map(Requirement, (ROOT / f"requirements/{lock}.txt").read_text(encoding="utf-8").splitlines())
    pins = [pin for pin in pins if not pin.marker or pin.marker.evaluate(where)]
    for requirement in NEEDED:
        (pin,) = (pin for pin in pins if full_build(pin.name) == requirement.name)
        assert str(pin.specifier).removeprefix("==") in requirement.specifier, pin


@pytest.mark.parametrize(
    ("kernel", "installed"),
    [
        ("Darwin Kernel Version 21.6.0: Mon Aug 22 20:19:52 PDT 2022", False),  # macOS 12
        ("Darwin Kernel Version 22.6.0: Wed Jul  5 22:22:05 PDT 2023", False),
        ("Darwin Kernel Version 23.0.0: Fri Sep 15 14:41:43 PDT 2023", True),
        ("#1 SMP PREEMPT_DYNAMIC", True),
        ("10.0.22631", True),
    ],
)
def test_archi_is_left_out_only_where_it_has_no_wheel(kernel, installed):
    pins = (ROOT / "requirements/run.txt").read_text(encoding="utf-8").splitlines()
    markers = [found.marker for found in (*NEEDED, *map(Requirement, pins)) if found.name == "archi"]
    assert [marker.evaluate({"platform_version": kernel}) for marker in markers] == [installed] * 2
