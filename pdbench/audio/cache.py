"""Measures kept between runs, under a hash of a recording's content and of all else that they depend on."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pdbench.audio.extractor import Extractor
from pdbench.runtime.paths import write_whole


def path_for(folder: Path, content: bytes, extractor: Extractor) -> Path:
    """Where a recording's measures are kept, whatever its name."""
    digest = hashlib.sha256(content)
    digest.update(json.dumps([extractor.plain(), _code()]).encode())
    return folder / f"{digest.hexdigest()}.json"


def read(path: Path) -> Any:
    """What `write` put there; None if it is absent or damaged."""
    try:
        checksum, body = path.read_bytes().splitlines()
        return json.loads(body) if checksum == _checksum(body) else None
    except (OSError, ValueError):
        return None


def write(path: Path, plain: Any) -> None:
    """Write atomically. A failure is ignored, since the measures can be taken again."""
    body = json.dumps(plain).encode()
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, _checksum(body) + b"\n" + body)


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()


@cache
def _code() -> list[str]:
    sources = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    return [_checksum(sources).decode(), *map(version, ("av", "praat-parselmouth", "soxr", "numpy"))]
