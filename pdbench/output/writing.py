"""Writing a report or an export, without destroying a file that the user wrote."""

import hashlib
import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pdbench.errors import InputError, listed
from pdbench.runtime.paths import write_whole

MANIFEST = ".pdbench-export.json"


def write_file(path: Path, content: bytes) -> None:
    """Write the file whole or not at all, with the folders that it needs."""
    with _explained(path):
        if path.exists() and not path.is_file():
            # A pipe or a device must be written to, not replaced; a folder raises the error to show.
            path.write_bytes(content)
            return
        write_whole(path.resolve(), content)


def check_writable(path: Path) -> None:
    """Refuse now, before a long job, a path that `write_file` would fail on."""
    with _explained(path):
        if path.is_file() or not path.exists():
            nearest = next(filter(Path.exists, path.resolve().parents))
            tempfile.TemporaryFile(dir=nearest).close()


def check_replaceable(path: Path, sign: bytes, kind: str) -> None:
    """Refuse a path that holds any file but an earlier one of this kind, which has `sign` near its start."""
    with _explained(path):
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                if sign not in file.read(2**16):
                    raise InputError(
                        f"{path} exists and is no {kind}, so it is left alone. Choose another name."
                    )


def write_recorded(path: Path, content: bytes) -> None:
    """Write the file, and beside it a hidden one with its hash, by which `is_unchanged` knows it again."""
    with _explained(path):
        # Both hashes are listed first, so that an interrupted run can be run again.
        replaced = [path.read_bytes()] if path.is_file() else []
        write_file(_record(path), "\n".join(map(_hash, [content, *replaced])).encode())
        write_file(path, content)
        write_file(_record(path), _hash(content).encode())


def is_unchanged(path: Path) -> bool | None:
    """Whether the file is as `write_recorded` left it. None if there is no such file, or no hash of it."""
    with _explained(path):
        if not (path.is_file() and path.stat().st_size and _record(path).is_file()):
            return None
        return _hash(path.read_bytes()).encode() in _record(path).read_bytes().split()


def _record(path: Path) -> Path:
    file = path.resolve()
    return file.with_name(f".{file.name}.pdbench")


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace an earlier export. The folder may hold a paper's references.bib, or an edited table.

    A manifest holds each exported file's hash: only such files are ever replaced or removed.
    """
    with _explained(folder):
        earlier = _manifest(folder)
        present = {
            name: _hash((folder / name).read_bytes())
            for name in {*files, *earlier}
            if (folder / name).is_file()
        }
        ours = {name for name, digest in present.items() if digest in earlier.get(name, [])}
        new = {name: _hash(content) for name, content in files.items()}
        if theirs := sorted(
            name for name in present.keys() & new.keys() - ours if present[name] != new[name]
        ):
            raise InputError(
                f"{folder}: the export would overwrite {listed(theirs, most=4)}, which pdbench did not "
                "write or which changed since. Move that aside, or export to another folder."
            )
        # Both hashes are listed first, so that an interrupted export can be run again.
        both = {name: [new.get(name), present.get(name)] for name in {*new, *ours}}
        write_file(folder / MANIFEST, json.dumps(both).encode())
        for name, content in files.items():
            write_file(folder / name, content)
        for name in ours - files.keys():
            (folder / name).unlink()
        write_file(
            folder / MANIFEST, json.dumps({name: [digest] for name, digest in new.items()}, indent=1).encode()
        )


def _manifest(folder: Path) -> dict[str, list[str]]:
    try:
        hashes = {
            name: list(digests) for name, digests in json.loads((folder / MANIFEST).read_bytes()).items()
        }
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}
    inside = folder.resolve()
    return {
        name: digests for name, digests in hashes.items() if (folder / name).resolve().is_relative_to(inside)
    }


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot write there ({error.strerror}). Choose another path.") from error
    except RuntimeError as error:  # a loop of links
        raise InputError(f"{path}: cannot write there ({error}). Choose another path.") from error
