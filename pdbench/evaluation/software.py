"""The software behind a prediction: pdbench's own code, and the versions of libraries."""

import platform
from functools import cache
from importlib import metadata
from pathlib import Path

from pdbench.fitting.entry import Entry
from pdbench.fitting.identity import source_digest
from pdbench.methods.traits import nested_traits
from pdbench.version import __version__

_HASHED = (
    "cohort/*",
    "data/dataset",
    "evaluation/fold_plans",
    "evaluation/folds",
    "evaluation/protocols",
    "evaluation/task",
    "fitting/**/*",
    "methods/*",
    "models/**/*",
    "neural/**/*",
    "runtime/hashing",
    "stats/concordance",
    "stats/covariate_model",
    "stats/means",
    "stats/scoring/*",
    "steps/**/*",
    "targets/*",
)
_ALWAYS = ("numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn")
_IF_CALLED = ("xgboost",)
"""An identity does not hash these libraries' code, so their versions count wherever an estimator calls them."""
_BY_BACKEND = {"tensorflow": ["keras", "tensorflow"], "jax": ["keras", "jax", "jaxlib"]}


def own_versions() -> dict[str, str]:
    return {"pdbench": __version__, "python": platform.python_version()}


def libraries(entry: Entry, backend: str) -> dict[str, str]:
    """The version of each library that the entry's results depend on."""
    names = list(_ALWAYS)
    if entry.uses_trainer:
        names += _BY_BACKEND[backend]
    if entry.searches:
        names.append("optuna")
    for component in entry.components:
        for _, traits in nested_traits(component.estimator):
            names += traits.libraries
        names += [name for name in _IF_CALLED if name in component.identity.packages]
    return {name: _version(name) for name in names}


@cache
def _version(library: str) -> str:
    found = (match for name in (library, f"{library}-cpu") for match in metadata.distributions(name=name))
    return next((match.version for match in found), "unknown")


def hashed_files() -> list[Path]:
    """pdbench's sources that a prediction depends on."""
    package = Path(__file__).parents[1]
    return [file for pattern in _HASHED for file in package.glob(f"{pattern}.py")]


@cache
def own_code() -> str:
    """A hash of those sources."""
    return source_digest(hashed_files())
