"""The options that commands share, and printing in the chosen format."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from pdbench.errors import InputError, unknown
from pdbench.runtime.messages import NOTICE, say


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"
    latex = "latex"


class Device(StrEnum):
    auto = "auto"
    cpu = "cpu"
    gpu = "gpu"


FormatOption = Annotated[Format, Option("--format", help="How to print.", case_sensitive=False)]
Results = Annotated[Path, Option("--results", metavar="DIR", help="The results folder.", file_okay=False)]
OnlyDataset = Annotated[str | None, Option("--dataset", metavar="NAME", help="Only this dataset's results.")]
All = Annotated[bool, Option("--all", help="Superseded results too.")]
OtherDataset = Annotated[str | None, Option("--dataset", metavar="NAME", help="Use this dataset instead.")]
Overrides = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change the recipe: cv.repeats=2, models.lstm.epochs=20."),
]
Label = Annotated[str | None, Option("--label", metavar="COLUMN", help="Your file's label column.")]
Subject = Annotated[str | None, Option("--subject", metavar="COLUMN", help="Its subject column, or none.")]
Positive = Annotated[
    str | None, Option("--positive", metavar="LABEL", help="The label to detect, such as PD.")
]
TargetOption = Annotated[
    str | None,
    Option(
        "--target",
        metavar="KIND",
        help="binary, multiclass, or continuous for a score.",
        show_default="binary",
    ),
]
Case = Annotated[
    str | None,
    Option("--case", metavar="COLUMNS", help="Where a person's label changes: the visit's column, or none."),
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="KEY=VALUE", help="Any other setting of the file: sheet=Data, covariates=age,sex."
    ),
]
Jobs = Annotated[
    int | None, Option("--jobs", metavar="N", help="Worker processes.", show_default="all cores")
]
Scheduler = Annotated[str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")]
DeviceOption = Annotated[Device, Option("--device", help="Where networks train.", case_sensitive=False)]


def assignments(texts: list[str] | None) -> dict[str, Any]:
    """What `--set` was given."""
    from pdbench.recipe import overrides

    return dict(map(overrides.read, texts or []))


def file_settings(
    label: str | None, subject: str | None, positive: str | None, texts: list[str] | None, **more: str | None
) -> dict[str, Any]:
    """The settings with which to read a user's file."""
    from pdbench.data import Source

    given = {"label": label, "subject": subject, "positive": positive, **more} | assignments(texts)
    for stray in (key for key in given if key not in Source.model_fields):
        raise InputError(f"--set: {unknown('setting', stray, Source.model_fields)}")
    for key in ("covariates", "only", "drop", "keep", "join", "case", "exclude", "require"):
        if isinstance(value := given.get(key), str):
            given[key] = [name.strip() for name in value.split(",")]
    return {key: value for key, value in given.items() if value is not None}


def emit(result: Any, output_format: Format) -> None:
    """Print a leaderboard or an audit."""
    if output_format is Format.table:
        result.print()
    else:
        write(result.format(output_format.value))
        if output_format in (Format.csv, Format.json):
            say(NOTICE)


def write(text: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a subject's name need not fit the locale
    sys.stdout.write(text if text.endswith("\n") else text + "\n")
