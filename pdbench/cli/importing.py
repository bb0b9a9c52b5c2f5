"""The commands for models that are trained outside pdbench."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pdbench.cli import options
from pdbench.cli.catalogue import print_frame
from pdbench.cli.options import Device, Format
from pdbench.cli.running import RecipeArgument, finish_stored
from pdbench.store import RESULTS


def folds(
    recipe: RecipeArgument,
    rows: Annotated[
        bool, Option("--rows", help="A line for each recording, with its row and label.")
    ] = False,
    dataset: options.OtherDataset = None,
    overrides: options.Overrides = None,
    kind: options.FormatOption = Format.csv,
) -> None:
    """Print each subject's test fold in each repeat, to train a model outside pdbench on."""
    from pdbench.api import planning

    print_frame(
        planning.folds(recipe, rows=rows, dataset=dataset, overrides=options.assignments(overrides)), kind
    )


def score(
    recipe: RecipeArgument,
    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            help="A table with the columns repeat, subject (or row) and probability; for several classes, "
            "probability_CLASS for each; for a score, prediction.",
        ),
    ],
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="What to call them.", show_default="the file's name"),
    ] = None,
    dataset: options.OtherDataset = None,
    overrides: options.Overrides = None,
    results: options.Results = RESULTS,
    jobs: options.Jobs = None,
    device: options.DeviceOption = Device.auto,
    scheduler: options.Scheduler = None,
    kind: options.FormatOption = Format.table,
) -> None:
    """Rank predictions made outside pdbench beside a recipe's entries. They are marked as imported."""
    from pdbench.api import importing

    board = importing.score(
        recipe,
        file,
        file.stem if name is None else name,
        dataset=dataset,
        overrides=options.assignments(overrides),
        results=results,
        jobs=jobs,
        device=device.value,
        client=scheduler,
    )
    finish_stored(board, kind, results)
