"""A user's paths, and writing a file so that no reader, and no later run, meets half of it."""

import os
import uuid
from pathlib import Path


def expanded(path: str | os.PathLike[str]) -> Path:
    """The path with ~ as the home folder. `Path.expanduser` fails on a file named ~x.csv."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def relative_to(path: Path, folder: Path) -> str:
    """The way from the folder to the path, with slashes. On another Windows drive, the absolute path."""
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        return path.resolve().as_posix()


def write_whole(path: Path, content: bytes) -> None:
    """Write the file whole or not at all, with the folders that it needs, even with several processes at it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
