"""Where the dataset cards and recipes that ship with pdbench are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel holds them inside the package; a checkout keeps them at its top level.
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent

DATASETS = _ROOT / "datasets"
RECIPES = _ROOT / "recipes"
