"""Measures kept between runs. A recording has one file, in which each extractor's values have their own key."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import cloudpickle

from pdbench.audio.choice import library_version
from pdbench.runtime.hashing import digest
from pdbench.runtime.paths import write_whole

_PACKAGE = "pdbench.audio"
_ALWAYS = ("av", "soxr", "numpy")


def key(code: Any, settings: Any, libraries: Iterable[str]) -> str:
    """A hash of a function or class, of the modules that it imports, of its settings and of its libraries."""
    origins = {origin.__module__ for origin in getattr(code, "__mro__", [code])} - {"builtins"}
    files: set[Path] = set()
    for name in origins:
        files |= _sources(name)
    # A class from a notebook has no file, and is pickled by value.
    pickled = _checksum(cloudpickle.dumps(code)).decode()
    sources = sorted(_checksum(file.read_bytes()).decode() for file in files)
    return digest([pickled, sources, settings, list(map(_version, (*_ALWAYS, *libraries)))])


def path_for(folder: Path, content: bytes) -> Path:
    """Where a recording's measures are kept, whatever its name."""
    return folder / f"{hashlib.sha256(content).hexdigest()}.json"


def read(path: Path) -> dict[str, Any]:
    """What `write` put there; nothing if it is absent or damaged."""
    try:
        checksum, body = path.read_bytes().splitlines()
        return json.loads(body) if checksum == _checksum(body) else {}
    except (OSError, ValueError):
        return {}


def write(path: Path, by_key: dict[str, Any]) -> None:
    """Write atomically. A failure is ignored, since the measures can be taken again."""
    body = json.dumps(by_key).encode()
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, _checksum(body) + b"\n" + body)


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()


_version = cache(library_version)


def _sources(module: str) -> set[Path]:
    """The module's file, and those that it imports, directly or not, from its own package or from `pdbench.audio`."""
    top = module.partition(".")[0]
    packages = (f"{_PACKAGE}.",) if top == "pdbench" else (f"{_PACKAGE}.", f"{top}.")
    files: dict[str, Path] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        file = Path(getattr(sys.modules.get(name), "__file__", None) or "")
        if name not in files and file.suffix == ".py" and file.is_file():
            files[name] = file
            imported = _imports(file.read_bytes(), sys.modules[name].__package__ or "")
            waiting += [other for other in imported if other.startswith(packages)]
    return set(files.values())


@cache
def _imports(source: bytes, package: str) -> list[str]:
    """The names that may be modules."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = package.rsplit(".", node.level - 1)[0] if node.level else ""
            module = ".".join(filter(None, (parent, node.module)))
            names += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return names
