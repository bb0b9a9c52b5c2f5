"""Compare methods for detecting Parkinson's disease from voice, on speakers the model has never heard.

For research, not diagnosis.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pdbench.errors import InputError
from pdbench.imports import uncollected
from pdbench.version import __version__

if TYPE_CHECKING:
    from pdbench.api import audit, auto, clean, compare, entries, leaderboard, run, train
    from pdbench.data import Dataset, describe, load
    from pdbench.deploy.model import load_model
    from pdbench.extraction import extract
    from pdbench.registry import register_model, register_step
    from pdbench.report import Audit, Leaderboard

__all__ = [
    "Audit",
    "Dataset",
    "InputError",
    "Leaderboard",
    "__version__",
    "audit",
    "auto",
    "clean",
    "compare",
    "describe",
    "entries",
    "extract",
    "leaderboard",
    "load",
    "load_model",
    "register_model",
    "register_step",
    "run",
    "train",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` is quick and `pdbench.neural` needs none of the other libraries."""
    if name in __all__:
        for module in ("registry", "data", "api", "extraction", "deploy.model"):
            with uncollected():
                loaded = import_module(f"pdbench.{module}")
            if hasattr(loaded, name):
                return getattr(loaded, name)
    raise AttributeError(f"module 'pdbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
