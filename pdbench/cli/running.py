"""The commands that fit models."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from pdbench.cli import options
from pdbench.cli.catalogue import print_frame
from pdbench.cli.options import Device, Format
from pdbench.errors import InputError, counted
from pdbench.runtime.messages import say
from pdbench.store import RESULTS

if TYPE_CHECKING:
    from pdbench.report import Leaderboard

RecipeArgument = Annotated[str, Argument(metavar="RECIPE", help="A recipe file, or a shipped one's name.")]


def run(
    recipes: Annotated[
        list[str], Argument(metavar="RECIPE...", help="A recipe file, or a shipped one's name.")
    ],
    dataset: options.OtherDataset = None,
    overrides: options.Overrides = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Check the recipe and list its entries.")] = False,
    permutations: Annotated[
        int, Option(metavar="N", help="Also refit up to N times with the labels shuffled among subjects.")
    ] = 0,
    results: options.Results = RESULTS,
    jobs: options.Jobs = None,
    device: options.DeviceOption = Device.auto,
    scheduler: options.Scheduler = None,
    kind: options.FormatOption = Format.table,
) -> None:
    """Cross-validate every entry of a recipe by subject, and print the ranking."""
    from pdbench.api import running as api

    asked: dict[str, Any] = {"dataset": dataset, "overrides": options.assignments(overrides)}
    if dry_run:
        from pdbench.api import planning

        table = planning.entries(*recipes, **asked)
        if kind is not Format.table:
            print_frame(table, kind)
            return
        for (recipe, data, plan, fits), entries in table.groupby(
            ["recipe", "dataset", "plan", "fits"], sort=False
        ):
            print_frame(
                entries[["entry", "caution"] if entries["caution"].any() else ["entry"]],
                kind,
                f"{recipe} on {data}: {plan}; {fits} fits for each of {counted(len(entries), 'entry', 'entries')}",
            )
        return
    board = api.run(
        *recipes,
        **asked,
        permutations=permutations,
        results=results,
        jobs=jobs,
        device=device.value,
        client=scheduler,
    )
    finish_stored(board, kind, results)


def finish_stored(board: "Leaderboard", kind: Format, results: Path) -> None:
    """Print the ranking, say where it is stored, and exit with 1 if an entry failed."""
    options.emit(board, kind)
    where = "" if results == RESULTS else f" --results {shlex.quote(str(results))}"
    say(f"Stored in {results}. For plots and details: pdbench report{where}")
    _finish(board.failed)


def audit(
    recipe: RecipeArgument,
    dataset: options.OtherDataset = None,
    overrides: options.Overrides = None,
    results: options.Results = RESULTS,
    jobs: options.Jobs = None,
    device: options.DeviceOption = Device.auto,
    scheduler: options.Scheduler = None,
    kind: options.FormatOption = Format.table,
) -> None:
    """Show a paper's claim, its protocol rerun, and the same model on unseen speakers."""
    from pdbench.api import running as api

    outcome = api.audit(
        recipe,
        dataset=dataset,
        overrides=options.assignments(overrides),
        results=results,
        jobs=jobs,
        device=device.value,
        client=scheduler,
    )
    options.emit(outcome, kind)
    if kind in (Format.csv, Format.json):
        say(outcome.verdict)
    _finish(outcome.failed)


def auto(
    data: Annotated[
        str, Argument(metavar="DATA", help="A dataset's name, your own file, or a folder of recordings.")
    ],
    label: options.Label = None,
    subject: options.Subject = None,
    positive: options.Positive = None,
    target: options.TargetOption = None,
    case: options.Case = None,
    settings: options.Settings = None,
    deep: Annotated[bool, Option("--deep", help="Also train networks.")] = False,
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="DIR", help="Where the recipe and the report go.", file_okay=False),
    ] = Path(),
    results: options.Results = RESULTS,
    jobs: options.Jobs = None,
    device: options.DeviceOption = Device.auto,
    scheduler: options.Scheduler = None,
    kind: options.FormatOption = Format.table,
) -> None:
    """Run the whole comparison without a recipe, and write its report and the recipe that repeats it."""
    from pdbench.api import running as api
    from pdbench.recipe import automatic

    given = options.file_settings(label, subject, positive, settings, target=target, case=case)
    if Path(data).is_file() and not {"label", "subject"} <= given.keys():
        raise InputError(f"{data}: name its columns with --label and --subject. `pdbench show` lists them.")
    recipe = automatic.save(automatic.automatic(data, given, deep, cache=True, jobs=jobs), output)
    board = api.run(recipe, results=results, jobs=jobs, device=device.value, client=scheduler)
    options.emit(board, kind)
    say(
        f"Wrote {board.report(recipe.with_suffix('.html'))}. To repeat this: pdbench run {shlex.quote(str(recipe))}"
    )
    _finish(board.failed)


def _finish(failed: dict[str, str]) -> None:
    """Name each failure on standard error, since standard output may go where nobody reads it."""
    for entry, cause in failed.items():
        say(f"{entry} failed: {cause}")
    if failed:
        raise typer.Exit(1)
