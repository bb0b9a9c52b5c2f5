"""The commands that look into one model."""

from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer import Option

from pdbench.cli import options
from pdbench.cli.options import Device, Format
from pdbench.cli.running import RecipeArgument, finish_stored
from pdbench.errors import TrainingError
from pdbench.runtime.messages import say
from pdbench.store import RESULTS

EntryOption = Annotated[
    str | None, Option("--entry", metavar="NAME", help="Which model.", show_default="the recipe's leader")
]


def _command(name: str, summary: str) -> Callable[..., None]:
    """The command for the function of this name in `api.explaining`. Both take the same options."""

    def command(
        recipe: RecipeArgument,
        entry: EntryOption = None,
        dataset: options.OtherDataset = None,
        overrides: options.Overrides = None,
        results: options.Results = RESULTS,
        jobs: options.Jobs = None,
        device: options.DeviceOption = Device.auto,
        scheduler: options.Scheduler = None,
        kind: options.FormatOption = Format.table,
    ) -> None:
        from pdbench.api import explaining

        asked: dict[str, Any] = {
            "entry": entry,
            "dataset": dataset,
            "overrides": options.assignments(overrides),
        }
        try:
            result = getattr(explaining, name)(
                recipe, **asked, results=results, jobs=jobs, device=device.value, client=scheduler
            )
        except TrainingError as error:
            say(str(error))
            raise typer.Exit(1) from None
        if kind in (Format.csv, Format.json):  # the other formats hold the notes and the verdict themselves
            for line in (*result.sheet().notes, result.verdict):
                say(line)
        finish_stored(result, kind, results)

    command.__name__, command.__doc__ = name, summary
    return command


explain = _command("explain", "Show which features a model relies on, measured on unseen subjects.")
curve = _command("curve", "Show a model's AUC against the number of training subjects.")
sites = _command("sites", "Train a model on each site alone, and test it on each site.")
