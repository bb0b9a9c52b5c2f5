"""What an estimator's results depend on: its class, its parameters, and the code behind both."""

import hashlib
import inspect
import io
import math
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

import cloudpickle
import numpy as np

from pdbench.runtime.hashing import digest

# Their code is known by their versions, which a run records.
VERSIONED = {
    "pdbench",
    "sklearn",
    "imblearn",
    "xgboost",
    "numpy",
    "scipy",
    "pandas",
    "cloudpickle",
    *sys.stdlib_module_names,
}


@dataclass(frozen=True)
class Identity:
    digest: str
    foreign: bool
    """Whether it runs code from outside pdbench and its libraries, which the user may edit at any time."""
    packages: frozenset[str]


def identify(estimator: Any) -> Identity:
    """Equal for two estimators only if they fit alike."""
    packages: set[str] = set()
    description = _describe(estimator, packages)
    code = {name: _package_digest(name) for name in packages - VERSIONED}
    return Identity(digest([description, code]), bool(code), frozenset(packages))


def source_digest(files: list[Path]) -> str:
    """A hash of source files."""
    return digest([hashlib.sha256(file.read_bytes()).hexdigest() for file in sorted(files)])


def plain(value: Any) -> Any:
    """The value as JSON data, with a description in place of what has no such form."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, dict):
        return {key if isinstance(key, str) else repr(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if value is None or isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return value.name if isinstance(value, PurePath) else " ".join(repr(value).split())[:200]


def _describe(value: Any, packages: set[str]) -> Any:
    """The value as JSON data. `packages` collects those whose code it uses."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list | tuple):
        return [_describe(item, packages) for item in value]
    if isinstance(value, dict):
        return {repr(key): _describe(item, packages) for key, item in value.items()}
    if hasattr(value, "get_params") and not inspect.isclass(value):
        return [_describe(type(value), packages), _describe(value.get_params(deep=False), packages)]
    stream = io.BytesIO()
    _PackageRecorder(stream, packages).dump(value)
    return hashlib.sha256(stream.getvalue()).hexdigest()


class _PackageRecorder(cloudpickle.Pickler):
    """A pickler that records the packages it meets. Code that cannot be imported is pickled by value."""

    def __init__(self, stream: io.BytesIO, packages: set[str]) -> None:
        super().__init__(stream)
        self.packages = packages

    def reducer_override(self, item: Any) -> Any:
        if inspect.ismodule(item):
            self.packages.add(item.__name__.partition(".")[0])
        elif inspect.isclass(item) or inspect.isroutine(item):
            for origin in getattr(item, "__mro__", [item]):
                self.packages.add((getattr(origin, "__module__", None) or "builtins").partition(".")[0])
        reduced = super().reducer_override(item)
        if inspect.isclass(item) and isinstance(reduced, tuple) and len(reduced) > 2:
            # Without the random id that cloudpickle gives such a class, and the note that pickling leaves on it.
            make, arguments, (members, _), *rest = reduced
            members = {name: member for name, member in members.items() if name != "__slotnames__"}
            return make, arguments[:3], members, *rest
        return reduced


def _package_digest(name: str) -> str:
    module = sys.modules.get(name)
    files = [file for folder in getattr(module, "__path__", []) for file in Path(folder).rglob("*.py")]
    file = Path(getattr(module, "__file__", None) or "")
    if not files and file.is_file():
        # A user's lone module may import those beside it.
        installed = file.parent == Path(sysconfig.get_path("purelib"))
        files = [file] if installed else list(file.parent.glob("*.py"))
    return digest([source_digest(files), str(getattr(module, "__version__", ""))])
