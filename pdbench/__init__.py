"""Compare methods for detecting Parkinson's disease from voice, on speakers the model has never heard.

For research, not diagnosis.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pdbench.errors import InputError
from pdbench.runtime.imports import uncollected
from pdbench.version import __version__

if TYPE_CHECKING:
    from pdbench.api.explaining import curve, explain, sites
    from pdbench.api.extraction import extract
    from pdbench.api.importing import score
    from pdbench.api.planning import entries, folds
    from pdbench.api.power import power
    from pdbench.api.results import clean, leaderboard
    from pdbench.api.running import audit, auto, compare, run, train
    from pdbench.audio.extractor import Extractor
    from pdbench.data import Dataset, describe, load
    from pdbench.deploy.model import load_model
    from pdbench.methods.registry import register_extractor, register_model, register_step
    from pdbench.methods.traits import Traits
    from pdbench.report import Audit, Leaderboard
    from pdbench.report.explanation import Explanation
    from pdbench.report.learning_curve import LearningCurve
    from pdbench.report.site_matrix import SiteMatrix

__all__ = [
    "Audit",
    "Dataset",
    "Explanation",
    "Extractor",
    "InputError",
    "Leaderboard",
    "LearningCurve",
    "SiteMatrix",
    "Traits",
    "__version__",
    "audit",
    "auto",
    "clean",
    "compare",
    "curve",
    "describe",
    "entries",
    "explain",
    "extract",
    "folds",
    "leaderboard",
    "load",
    "load_model",
    "power",
    "register_extractor",
    "register_model",
    "register_step",
    "run",
    "score",
    "sites",
    "train",
]


_MODULES = {
    "api.explaining": ("curve", "explain", "sites"),
    "api.extraction": ("extract",),
    "api.importing": ("score",),
    "api.planning": ("entries", "folds"),
    "api.power": ("power",),
    "api.results": ("clean", "leaderboard"),
    "api.running": ("audit", "auto", "compare", "run", "train"),
    "audio.extractor": ("Extractor",),
    "data": ("Dataset", "describe", "load"),
    "deploy.model": ("load_model",),
    "methods.registry": ("register_extractor", "register_model", "register_step"),
    "methods.traits": ("Traits",),
    "report": ("Audit", "Leaderboard"),
    "report.explanation": ("Explanation",),
    "report.learning_curve": ("LearningCurve",),
    "report.site_matrix": ("SiteMatrix",),
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` is quick and `pdbench.neural` needs none of the other libraries."""
    for module, names in _MODULES.items():
        if name in names:
            with uncollected():
                return getattr(import_module(f"pdbench.{module}"), name)
    raise AttributeError(f"module 'pdbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
