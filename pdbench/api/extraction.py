"""From a folder of recordings to a table of voice measures, and to its CSV file."""

import os
from pathlib import Path
from typing import Any

import pandas as pd

from pdbench.audio.extraction import licences_in
from pdbench.data.cells import looks_numeric
from pdbench.data.extracted import SIGN, VOICED, channel_columns, extraction_of
from pdbench.data.folder import manifest_path, open_folder
from pdbench.data.reader import about
from pdbench.data.source import Source
from pdbench.errors import InputError
from pdbench.output.escaping import for_csv
from pdbench.output.writing import check_replaceable, check_writable, is_unchanged, write_recorded
from pdbench.runtime.messages import say
from pdbench.runtime.paths import expanded


def extract(
    folder: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    features: Any = None,
    progress: bool = True,
    **settings: Any,
) -> pd.DataFrame:
    """Measure every recording under a folder: a row for each, which `pdbench.load` accepts.

    Parameters
    ----------
    folder : str or Path
        It holds the recordings, at any depth.
    output : str or Path, optional
        A CSV file to write, with its hash beside it. An earlier output is replaced only if it was not edited.
    features : str, dict or list, optional
        The extractors, each a name or a name with its settings: `["praat", {"embedding": {"model": NAME}}]`.
        By default, the usual one for each task, and `channel`.
    progress : bool, default True
        Whether to show progress on standard error.
    **settings
        As for `pdbench.load`: `manifest`, `pattern`, `task`, `sample_rate`, `cache` and so on.

    Returns
    -------
    DataFrame
        A recording that cannot be measured has no row. It is named on standard error, and `attrs["failed"]` maps
        its name to the cause. `attrs["quality"]` has the rows of the quality table.
    """
    path, target = expanded(folder), None if output is None else expanded(output)
    with about(folder):
        source = Source.checked(settings | {"features": features})
        if unused := [name for name in ("where", "only", "feature_sets") if getattr(source, name)]:
            raise InputError(
                f"`{unused[0]}` applies when the table is loaded; all is extracted. Leave it out here."
            )
        if not os.path.isdir(path):  # noqa: PTH112 (it never raises)
            raise InputError("it is not a folder. Give the folder that holds the recordings.")
        found = open_folder(path, source)
    if target:
        _check_target(target, manifest_path(path, source.manifest) if source.manifest else None)
    with about(folder):
        table = found.measure(plots=False, log=progress)
    for message in (*table.notes, *(f"{name}: {cause}" for name, cause in sorted(found.failed.items()))):
        say(message)
    for licence in licences_in(extraction_of(table) or {}):
        say(licence)
    frame = table.frame.reset_index(drop=True)
    if target:
        _check_no_edit_is_lost(target, frame)
        write_recorded(target, _as_csv(frame).encode())
    frame.attrs["failed"] = dict(sorted(found.failed.items()))
    frame.attrs["quality"] = table.quality.to_dict("records")
    return frame


def _check_target(target: Path, manifest: Path | None) -> None:
    """Before the measuring, so that none of it is lost."""
    check_writable(target)
    if target.suffix.lower() != ".csv" or target.is_dir():
        raise InputError(f"{target}: the output is a CSV file. Give a name that ends in .csv.")
    if manifest and target.exists() and target.samefile(manifest):
        raise InputError(f"{target}: this is the manifest, which would be lost. Choose another output.")
    check_replaceable(target, SIGN.encode(), "table that pdbench extracted")
    if is_unchanged(target) is False:
        raise _left_alone(target, "was changed after pdbench wrote it")


def _check_no_edit_is_lost(target: Path, frame: pd.DataFrame) -> None:
    """After the measuring, during which the file may have been saved again."""
    _check_target(target, None)
    if target.is_file() and is_unchanged(target) is None:
        # A copy has no hash beside it. It can still be replaced if it says nothing but what the new table says.
        channel = channel_columns(frame.columns)
        optional: list[list[str]] = [[], [VOICED], channel, [VOICED, *channel]]
        same = [_as_csv(frame.drop(columns=lacking)).encode() for lacking in optional]
        if target.read_bytes() not in (b"", *same):
            raise _left_alone(target, "differs from the new table, and may have been edited")


def _left_alone(target: Path, cause: str) -> InputError:
    return InputError(
        f"{target} {cause}, so it is left alone. Choose another output, or delete the file if you need nothing "
        "in it. To keep your own columns and labels in every output, put them in the manifest."
    )


def _as_csv(frame: pd.DataFrame) -> str:
    words = frame.select_dtypes(exclude="number")
    safe = frame.copy()
    safe[words.columns] = words.map(_as_cell)
    return safe.rename(columns=for_csv).to_csv(index=False, lineterminator="\n")


def _as_cell(cell: str) -> str:
    """Numbers and bare signs are no formulas, and must read back: a dash is a missing value, or a label."""
    return cell if looks_numeric(cell) or not cell.strip("+-") else for_csv(cell)
