"""The commands that describe datasets, steps, models, extractors and recipes."""

from enum import StrEnum
from typing import Annotated, Any

from typer import Argument

from pdbench.cli import options
from pdbench.cli.options import Format
from pdbench.runtime.messages import printable_lines


class Listed(StrEnum):
    datasets = "datasets"
    steps = "steps"
    models = "models"
    extractors = "extractors"
    recipes = "recipes"


def list_(
    what: Annotated[Listed | None, Argument(help="Only these.", show_default=False)] = None,
    kind: options.FormatOption = Format.table,
) -> None:
    """List the datasets, steps, models, extractors and shipped recipes."""
    from pdbench.api import catalogue

    table = catalogue.listing((what.value,) if what else catalogue.KINDS)
    if kind is not Format.table:
        print_frame(table, kind)
        return
    for name, rows in table.groupby("kind", sort=False):
        print_frame(rows[["name", "about"]], kind, f"{name}s".capitalize())


def show(
    name: Annotated[
        str, Argument(metavar="NAME", help="A dataset, step, model, extractor or recipe, or your own file.")
    ],
    label: options.Label = None,
    subject: options.Subject = None,
    positive: options.Positive = None,
    target: options.TargetOption = None,
    case: options.Case = None,
    settings: options.Settings = None,
) -> None:
    """Describe a dataset or your own file, a step, model or extractor with its parameters, or a recipe."""
    from pdbench.api import catalogue

    given = options.file_settings(label, subject, positive, settings, target=target, case=case)
    for item in catalogue.lookup(name, **given):
        facts = (f"{key}: {value}" if key else f"{value.rstrip()}\n" for key, value in item.facts.items())
        print(printable_lines("\n".join([item.title, "", *facts, ""])))
        for title, table in item.tables.items():
            print_frame(table, Format.table, title)
        for finding in item.findings:
            print(printable_lines(f"Found: {finding}"))


def print_frame(table: Any, kind: Format, title: str | None = None) -> None:
    from pdbench.output.formats import format_frame
    from pdbench.output.terminal import show_table

    if kind is Format.table:
        show_table(table, title)
    else:
        options.write(format_frame(table, kind.value))
