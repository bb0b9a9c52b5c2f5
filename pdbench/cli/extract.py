"""The command that measures recordings."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from pdbench.cli import options
from pdbench.errors import InputError
from pdbench.runtime.messages import say


def extract(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="WAV, FLAC, MP3, m4a, AAC, Ogg or WebM, at any depth.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The CSV file to write.")],
    features: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="An extractor, or one with settings: 'embedding: {model: openai/whisper-base}'. Repeat it for more.",
            show_default="what suits the task",
        ),
    ] = None,
    manifest: Annotated[
        str | None, Option(metavar="TABLE", help="A row per file, with its subject, label and so on.")
    ] = None,
    pattern: Annotated[
        str | None,
        Option(metavar="REGEX", help=r"Columns from each path, as in '(?P<label>PD|HC)/(?P<subject>\d+)'."),
    ] = None,
    task: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The column that says what was spoken.", show_default="task"),
    ] = None,
    task_kind: Annotated[
        list[str] | None,
        Option(metavar="TASK=KIND", help="vowel, speech or ddk, for a task whose name does not say."),
    ] = None,
    file_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The manifest's column of files.", show_default="found")
    ] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="The manifest's sheet, in a workbook.")] = None,
    encoding: Annotated[str, Option(metavar="NAME", help="The manifest's encoding.")] = "utf-8",
    sample_rate: Annotated[
        int | None, Option(metavar="HZ", help="The rate to measure at.", show_default="the files' lowest")
    ] = None,
    pitch_floor: Annotated[
        float | None, Option(metavar="HZ", help="The lowest pitch.", show_default="75")
    ] = None,
    pitch_ceiling: Annotated[
        float | None, Option(metavar="HZ", help="The highest pitch.", show_default="600")
    ] = None,
    cache: Annotated[bool, Option(help="Keep each recording's measures for the next run.")] = True,
    jobs: options.Jobs = None,
) -> None:
    """Measure the voice in every recording of a folder. Needs the audio extra."""
    import pandas as pd

    from pdbench.api import extraction
    from pdbench.output.sheet import Sheet, frame_columns
    from pdbench.output.terminal import sheets_as_text

    settings = {"manifest": manifest, "pattern": pattern, "file_column": file_column, "sheet": sheet}
    tasks = {"task": task, "task_kinds": dict(written.partition("=")[::2] for written in task_kind or ())}
    numbers = {"sample_rate": sample_rate, "pitch_floor": pitch_floor, "pitch_ceiling": pitch_ceiling}
    given: dict[str, Any] = {
        name: value for name, value in (settings | tasks | numbers).items() if value is not None
    }
    extractors = [item for written in features or () for item in _extractors(written)]
    table = extraction.extract(
        folder, output, features=extractors, **given, encoding=encoding, cache=cache, jobs=jobs
    )
    failed = len(table.attrs["failed"])
    title = f"Wrote {len(table)} of {len(table) + failed} recordings to {output}."
    say(sheets_as_text([Sheet(title, columns=frame_columns(pd.DataFrame(table.attrs["quality"])))]))
    if failed:
        raise typer.Exit(1)


def _extractors(written: str) -> list[Any]:
    """One value of --features, which may list several with commas."""
    import yaml

    try:
        return yaml.safe_load(f"[{written.replace(':{', ': {')}]")
    except yaml.YAMLError:
        raise InputError(
            f"--features {written!r} is not a name, or a name with settings as in 'embedding: {{model: NAME}}'."
        ) from None
