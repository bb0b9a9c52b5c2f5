"""A pretrained model's files, from Hugging Face or from a folder, and the revision that identifies them."""

import hashlib
import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from pdbench.errors import InputError
from pdbench.runtime.paths import expanded

CONFIGS = ("config.json", "preprocessor_config.json")
WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")
"""In the order in which transformers prefers them."""
_FOLDER_REVISION = "sha256-"
_OFFLINE = (
    "Check the name and the connection. To work offline, run once with a connection, or copy the model's "
    "folder from another machine and give its path as `model`."
)


def is_folder(model: str) -> bool:
    """Whether it is a path. A name on Hugging Face has at most one slash, and does not start as a path does."""
    return not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", model) or expanded(model).is_dir()


def locate(model: str, revision: str | None) -> tuple[Path, str]:
    """The folder of the model's files, which are downloaded if need be, and their revision.

    That is the commit on Hugging Face, or for a user's folder a hash of the files.
    """
    if not is_folder(model) and not (revision or "").startswith(_FOLDER_REVISION):
        folder = _downloaded(model, revision)
        return folder, folder.name
    folder = expanded(model).resolve()
    weights = next((name for name in WEIGHTS if (folder / name).is_file()), WEIGHTS[0])
    files = [folder / name for name in (*CONFIGS, weights, *_shards(folder / weights))]
    if absent := [file.name for file in files if not file.is_file()]:
        raise InputError(
            f"the model's folder {model} has no {absent[0]}. Give a folder that `save_pretrained` of the model and "
            "of its feature extractor wrote, or a name on Hugging Face such as openai/whisper-base."
        )
    found = _FOLDER_REVISION + _digest(tuple((file, file.stat().st_mtime_ns) for file in files))
    if revision not in (None, found):
        raise InputError(
            f"the files in {model} have the revision {found}, not {revision}. Restore them, or extract and train again."
        )
    return folder, found


def _downloaded(model: str, revision: str | None) -> Path:
    from huggingface_hub import errors, hf_hub_download

    failures = (OSError, ValueError, errors.EntryNotFoundError, errors.HfHubHTTPError)
    try:
        folder = Path(hf_hub_download(model, CONFIGS[0], revision=revision)).parent
        # From here on by commit, so that all files are of one revision, and those on disk need no connection.
        hf_hub_download(model, CONFIGS[1], revision=folder.name)
        for name in sorted(WEIGHTS, key=lambda name: not (folder / name).is_file()):
            with suppress(errors.EntryNotFoundError):
                for shard in _shards(Path(hf_hub_download(model, name, revision=folder.name))):
                    hf_hub_download(model, shard, revision=folder.name)
                return folder
        cause = "found no weights"
    except failures as error:
        cause = type(error).__name__
    raise InputError(f"the model {model!r} cannot be downloaded from Hugging Face ({cause}). {_OFFLINE}")


def _shards(weights: Path) -> list[str]:
    """The files that an index lists. Other weights are one file."""
    if weights.suffix != ".json":
        return []
    try:
        return sorted({Path(name).name for name in json.loads(weights.read_bytes())["weight_map"].values()})
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{weights} is damaged. Copy the model again.") from None


@cache
def _digest(files: tuple[tuple[Path, int], ...]) -> str:
    """Each file comes with its time of change, so that a changed file is read again."""
    digest = hashlib.sha256()
    for file, _ in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]
