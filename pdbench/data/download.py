"""Find a public dataset's file on this machine, or fetch it into the user's cache."""

import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

import platformdirs

from pdbench.audio.decoding import ENDINGS
from pdbench.data import limits
from pdbench.data.cards import Download
from pdbench.errors import InputError
from pdbench.runtime.paths import expanded, write_whole

_ARCHIVES = (".zip", ".rar")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def cache_folder() -> Path:
    return expanded(os.environ.get("PDBENCH_CACHE") or platformdirs.user_cache_dir("pdbench"))


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def locate(file: str, download: Download, digest: Callable[[bytes], str] = _sha256) -> Path:
    """The checked copy of FOLDER/FILE: from `PDBENCH_DATA`, from the cache, or else from the publisher."""
    cached = cache_folder() / file
    data_folder = os.environ.get("PDBENCH_DATA")
    places = [expanded(data_folder) / file, cached] if data_folder else [cached]
    get = f"Get {download.url} and put it at"
    if download.url.lower().endswith(_ARCHIVES):
        get = f"Get {download.url}, unpack {cached.name} from it and put that at"
    for path in places:
        if path.is_file():
            with path.open("rb") as opened:
                found = digest(opened.read(limits.DOWNLOAD_BYTES + 1))
            if found != download.sha256:
                raise InputError(f"{path} {_differs(found, download)}. {get} {path}.")
            return path
    try:
        content = _unpacked(_fetched(download.url), cached.name, download.url)
        if (found := digest(content)) != download.sha256:
            raise InputError(f"what arrived {_differs(found, download)}")
        write_whole(cached, content)
    except (OSError, InputError) as error:
        raise InputError(
            f"the download failed: {_cause(error)}. {get} {places[0]}"
            + ("." if data_folder else f", or at {file} in a folder that PDBENCH_DATA names.")
        ) from None
    return cached


def locate_recordings(file: str, download: Download) -> dict[str, bytes]:
    """The checked recordings of a zip archive, by their path in it. None is written to disk."""
    return _recordings(locate(file, download, recordings_digest).read_bytes())


def recordings_digest(archive: bytes) -> str:
    """The SHA-256 of what `sha256sum` prints for an archive's recordings, in the order of their paths."""
    lines = (f"{_sha256(content)}  {name}\n" for name, content in _recordings(archive).items())
    return _sha256("".join(lines).encode())


def _recordings(archive: bytes) -> dict[str, bytes]:
    """Empty for what is not a zip archive of a sane size, whose hash then differs from any card's."""
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as opened:
            if sum(member.file_size for member in opened.infolist()) > limits.DOWNLOAD_BYTES:
                return {}
            names = (name for name in sorted(opened.namelist()) if not name.startswith("__MACOSX"))
            return {name: opened.read(name) for name in names if name.lower().endswith(ENDINGS)}
    except _ZIP_ERRORS:
        return {}


def _differs(found: str, download: Download) -> str:
    return f"is not the published file (its SHA-256 is {found}, not {download.sha256})"


def _cause(error: Exception) -> str:
    import requests

    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "the server could not be reached"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the reply was cut short"
    return str(error).rstrip(". ")


class _Reply(io.BytesIO):
    """Stops a reply that never ends."""

    def write(self, chunk: bytes, /) -> int:  # type: ignore[override]
        limits.check(self.tell() + len(chunk), limits.DOWNLOAD_BYTES, "or more bytes", "")
        return super().write(chunk)


def _fetched(url: str) -> bytes:
    import pooch

    reply = _Reply()
    pooch.HTTPDownloader(progressbar=True, chunk_size=2**16, timeout=30)(url, reply, None)
    return reply.getvalue()


def _unpacked(content: bytes, name: str, url: str) -> bytes:
    """The named file from an archive, or from an archive inside it. No other member is ever written."""
    if not url.lower().endswith(_ARCHIVES):
        return content
    budget = limits.DOWNLOAD_BYTES
    archives = [content]
    for _ in range(2):
        inner = []
        for packed in archives:
            with _members(packed) as members:
                for filename, stream in members:
                    # Skipping a member of a rar unpacks it too, so every one counts against the limit.
                    member = bytearray()
                    while block := stream.read(2**20):
                        member += block
                        if (budget := budget - len(block)) < 0:
                            raise InputError(
                                f"the archive unpacks to over the limit of {limits.DOWNLOAD_BYTES:,} bytes"
                            )
                    if PurePosixPath(filename).name == name:
                        return bytes(member)
                    if filename.lower().endswith(_ARCHIVES) and not filename.startswith("__MACOSX"):
                        inner.append(bytes(member))
        archives = inner
    raise InputError(f"the archive holds no {name}")


@contextmanager
def _members(archive: bytes) -> Iterator[Iterator[tuple[str, IO[bytes]]]]:
    """Each member's name and content. archi reads only rar: its Windows build cannot inflate a zip."""
    errors: tuple[type[Exception], ...] = _ZIP_ERRORS
    try:
        if archive.startswith(b"Rar!"):
            import archi

            errors = (archi.Error,)
            yield ((entry.filename, entry) for entry in archi.Archive(io.BytesIO(archive)))
        else:
            with zipfile.ZipFile(io.BytesIO(archive)) as opened:
                yield ((member.filename, opened.open(member)) for member in opened.infolist())
    except ImportError:
        raise InputError("a rar archive needs the package archi, which is not installed") from None
    except errors:
        raise InputError("the reply is not a whole archive; it may be an error page") from None
