"""Hashes of plain data, which are the same on every machine."""

import hashlib
import json
from typing import Any


def digest(plain: Any) -> str:
    """A hash of JSON data."""
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


def short_hash(plain: Any) -> str:
    """The start of `digest`, for file names and keys."""
    return digest(plain)[:16]
