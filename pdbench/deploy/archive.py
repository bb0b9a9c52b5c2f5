"""The bundle as a file: a zip of `model.json` and the NumPy arrays that it refers to."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from pdbench.errors import InputError, counted

FORMAT = 2
MANIFEST = "model.json"
MOST_BYTES = 2**30
MOST_MANIFEST_BYTES = 2**24
MOST_MEMBERS = 20_000
MOST_NESTING = 100
MOST_INFLATION = 20
"""pdbench compresses nothing, but a bundle that was unpacked and zipped again should still open."""

_REFERENCE = "$array"
# What zipfile, json and NumPy raise for content that is not what it claims to be.
_MALFORMED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


def damaged(cause: object) -> InputError:
    return InputError(f"it is damaged, or is no pdbench model ({cause}). Copy it again, or train again.")


def pack(content: Mapping[str, Any]) -> bytes:
    """JSON data with arrays in it, as a bundle. The same content gives the same bytes."""
    members: dict[str, bytes] = {}

    def refer(array: np.ndarray) -> dict[str, str]:
        name, file = f"arrays/{len(members)}.npy", io.BytesIO()
        np.lib.format.write_array(file, np.asarray(array, order="C"), version=(1, 0), allow_pickle=False)
        members[name] = file.getvalue()
        return {_REFERENCE: name}

    manifest = json.dumps({"format": FORMAT, **content}, indent=1, default=refer, allow_nan=False).encode()
    _check(_nesting(manifest), MOST_NESTING, "levels of nested lists")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, member in ({MANIFEST: manifest} | members).items():
            archive.writestr(zipfile.ZipInfo(name), member)
        _check_sizes(archive, packed.tell())
    return packed.getvalue()


def unpack(path: Path) -> dict[str, Any]:
    """What `pack` was given. Each member's checksum is verified as it is read."""
    try:
        if not path.is_file():
            raise InputError("there is no such file. Check the path, or make a model with pdbench train.")
        size, file = path.stat().st_size, path.open("rb")
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror}). Check its permissions.") from None
    with file:
        _check(size, MOST_BYTES, "bytes")
        try:
            with zipfile.ZipFile(file) as archive:
                _check_sizes(archive, size)
                return _content(archive)
        except InputError:
            raise
        except _MALFORMED as error:
            raise damaged(str(error)[:200]) from None


def is_bundle(path: Path) -> bool:
    """Whether the file is a model of any format, so that a new one may replace it."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open(MANIFEST) as manifest:
            return manifest.read(12).split() == [b"{", b'"format":']
    except (KeyError, *_MALFORMED):
        return False


def _check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(f"{amount:,} {what} is over a bundle's limit of {limit:,}. Train a smaller model.")


def _check_sizes(archive: zipfile.ZipFile, size: int) -> None:
    members = archive.infolist()
    total = sum(member.file_size for member in members)
    _check(len(members), MOST_MEMBERS, "arrays")
    if total > MOST_INFLATION * size + 2**20:
        raise damaged(f"its {size:,} bytes would unpack to {total:,}")
    _check(total, MOST_BYTES, "bytes")
    for member in members:
        # zipfile bounds the output of no other method.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged("it is compressed by another method than deflate")
        if member.filename == MANIFEST:
            _check(member.file_size, MOST_MANIFEST_BYTES, "bytes of JSON")


def _nesting(manifest: bytes) -> int:
    """The depth of JSON's brackets. The parser's own limit, and what it does there, differ between Pythons."""
    outside_text = manifest.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2]
    marks = np.frombuffer(b"".join(outside_text), np.uint8)
    steps = np.isin(marks, list(b"[{")).astype(np.int8) - np.isin(marks, list(b"]}"))
    return int(steps.cumsum(dtype=np.int32).max(initial=0))


def _content(archive: zipfile.ZipFile) -> dict[str, Any]:
    unread = {member.filename: member for member in archive.infolist()}

    def take(name: object) -> bytes:
        """Each member is read once, or a short manifest could ask for a large array a million times."""
        if not isinstance(name, str) or name not in unread:
            raise ValueError(f"it lacks {name}")
        member = unread.pop(name)
        with archive.open(member) as file:
            return file.read(member.file_size)

    def resolve(mapping: dict[str, Any]) -> Any:
        return _array(take(mapping[_REFERENCE])) if _REFERENCE in mapping else mapping

    encoded = take(MANIFEST)
    if _nesting(encoded) > MOST_NESTING:
        raise ValueError(f"its JSON is nested more than {MOST_NESTING} deep")
    manifest = encoded.decode(
        "utf-8-sig"
    )  # the parser would also take UTF-16, whose brackets were not counted
    # The version comes first, since a newer format may store its arrays in another way.
    outline = json.loads(manifest)
    version = outline.get("format") if isinstance(outline, dict) else None
    if type(version) is not int or version < 1:
        raise ValueError("it states no format version")
    if version > FORMAT:
        raise InputError(
            f"a newer pdbench wrote it, in format {version}, and this one reads up to {FORMAT}. Upgrade pdbench."
        )
    content = json.loads(manifest, object_hook=resolve)
    if not isinstance(content, dict):
        raise ValueError("its manifest is an array")
    del content["format"]
    return _upgraded(content, version)


def _upgraded(content: dict[str, Any], version: int) -> dict[str, Any]:
    """An earlier format's content, as the present format holds it."""
    if version < 2:
        with suppress(KeyError, TypeError):  # a damaged card is reported when it is validated
            data, probe = content["card"]["data"], content["probe"]
            controls = data["subjects"] - data["patients"]
            data |= {
                "least_voiced_seconds": None,
                "target": "binary",
                "classes": [],
                "quantity": "",
                "composition": [counted(data["patients"], "patient"), counted(controls, "control")],
                "label_range": [0, 1],
                "cases": None,
            }
            content["card"]["covariates"] = []
            content["card"]["validation"] |= dict.fromkeys(("beats_constant", "beats_covariates", "within"))
            probe["covariates"] = {}
            probe["prediction"] = probe["probability"]
            del probe["probability"]
    return content


def _array(content: bytes) -> np.ndarray:
    """Not `np.load`, which reserves the memory that a header asks for before it sees the data."""
    file = io.BytesIO(content)
    try:
        np.lib.format.read_magic(file)
        shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(file)
    except Exception:  # NumPy's parser lets the errors of `ast` and `tokenize` through
        raise ValueError("an array has no valid header") from None
    if fortran_order or dtype.kind not in "biuf":
        raise ValueError("an array holds something other than rows of numbers")
    return np.frombuffer(content, dtype, offset=file.tell()).reshape(shape)
