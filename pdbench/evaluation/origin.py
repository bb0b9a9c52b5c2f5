"""Where data came from, as hashes by which an edited file is known again. No path is stored."""

import hashlib
from pathlib import Path

from pdbench.data import Dataset
from pdbench.fitting.identity import plain
from pdbench.runtime.hashing import short_hash
from pdbench.runtime.paths import expanded, relative_to
from pdbench.store import RESULTS
from pdbench.store.records import Origin

_SELECTING = (
    "sheet",
    "join",
    "where",
    "only",
    "label",
    "target",
    "positive",
    "negative",
    "manifest",
    "pattern",
)
_NOT_ABOUT_THE_DATA = {"path", "name", "feature_sets", "cache", "jobs"}


def origin(data: Dataset, results: str | Path | None) -> Origin | None:
    """None for data that came from no file of the user's."""
    if data.file is None:
        return None
    # Relative to the results, so that it stays the same when a project's folder is moved.
    file = short_hash(relative_to(data.file, expanded(RESULTS if results is None else results)))
    settings = plain(data.source.model_dump(exclude_defaults=True, exclude=_NOT_ABOUT_THE_DATA))
    return Origin(
        file=file,
        content=_content(data.file),
        tables=short_hash([file, settings.get("sheet"), settings.get("join")]),
        selection=short_hash(
            [
                file,
                *map(settings.get, _SELECTING),
                *filter(None, map(settings.get, ("case", "task", "features"))),
            ]
        ),
        settings=short_hash([file, settings]),
        sheet=data.source.sheet or "",
    )


def _content(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:16]
    except OSError:  # a folder of recordings, or a file that is gone
        return ""
