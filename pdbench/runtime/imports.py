"""Importing large libraries quickly."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """Inside, garbage is not collected. Imports make many objects and no garbage, so looking for it is slow."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@contextmanager
def without_extras(*others: str) -> Iterator[None]:
    """Inside, the optional packages that Keras would import seem not to be installed.

    They cost time, and matplotlib writes a font cache to the home.
    """
    hidden = [name for name in ("matplotlib", "IPython", *others) if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            sys.modules.pop(name, None)
