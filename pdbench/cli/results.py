"""The commands that read stored results."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pdbench.cli import options
from pdbench.cli.catalogue import print_frame
from pdbench.cli.options import Format
from pdbench.errors import InputError, counted
from pdbench.runtime.messages import NOTICE, say
from pdbench.store import RESULTS

if TYPE_CHECKING:
    from pdbench.report import Leaderboard


def leaderboard(
    results: options.Results = RESULTS,
    dataset: options.OnlyDataset = None,
    sort: Annotated[str, Option(metavar="COLUMN", help="The column to order the rows by.")] = "score",
    superseded: options.All = False,
    kind: options.FormatOption = Format.table,
) -> None:
    """Rank the stored results: a table for each cohort and fold plan."""
    from pdbench.api import results as api

    board = api.leaderboard(results, dataset=dataset, sort=sort, all=superseded)
    found = bool(board or (superseded and board.audits))
    if found or kind is not Format.table or results == RESULTS:
        options.emit(board, kind)
    if kind in (Format.csv, Format.json) and not superseded:
        _say_what_is_hidden(board)
    if not found and (kind is not Format.table or results != RESULTS):
        say(_nothing(results))


def versus(
    first: Annotated[str, Argument(metavar="A", help="An entry's name, or its model's.")],
    second: Annotated[str, Argument(metavar="B", help="The entry to compare it with.")],
    results: options.Results = RESULTS,
    dataset: options.OnlyDataset = None,
    kind: options.FormatOption = Format.table,
) -> None:
    """Show the AUC or concordance of A minus that of B, with its interval, from the stored results."""
    from pdbench.api import results as api
    from pdbench.output.formats import format_results
    from pdbench.output.terminal import show_sheets
    from pdbench.report.versus import versus_sheets

    board = api.leaderboard(results, dataset=dataset)
    if not board:
        raise InputError(_nothing(results))
    table = board.versus(first, second)
    if kind is Format.table:
        show_sheets(versus_sheets(table))
    else:
        options.write(format_results(table, lambda: versus_sheets(table), kind.value))


def predictions(
    results: options.Results = RESULTS, dataset: options.OnlyDataset = None, superseded: options.All = False
) -> None:
    """Print every stored out-of-fold prediction, as CSV."""
    from pdbench.api import results as api

    board = api.leaderboard(results, dataset=dataset, all=superseded)
    options.write(board.predictions_csv())
    if not superseded:
        _say_what_is_hidden(board)
    say(NOTICE if board else _nothing(results))


def report(
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="The HTML file.", show_default="report.html"),
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="DIR", help="Write figures, tables and a methods paragraph for a paper.")
    ] = None,
    results: options.Results = RESULTS,
    dataset: options.OnlyDataset = None,
) -> None:
    """Write the stored results as one offline HTML file."""
    from pdbench.api import results as api

    board = api.leaderboard(results, dataset=dataset)
    if not board and not board.audits:
        raise InputError(_nothing(results))
    if output or not export:
        say(f"Wrote {board.report(output or Path('report.html'))}")
    if export:
        say(f"Wrote {board.export(export)}")


def clean(
    results: options.Results = RESULTS,
    yes: Annotated[bool, Option("--yes", "-y", help="Delete without asking.")] = False,
    kind: options.FormatOption = Format.table,
) -> None:
    """Delete superseded results, after listing them and asking."""
    from pdbench.api import results as api

    table = api.clean(results, yes=yes)
    if kind is not Format.table or (yes and len(table)):  # the question has listed them already
        print_frame(table, kind)
    if deleted := int(table["deleted"].sum()):
        say(
            f"Deleted {counted(deleted, 'superseded result')}. Settings that were tried still count in the corrections."
        )
    else:
        say("Nothing was deleted." if len(table) else f"There is nothing to delete in {results}.")


def _say_what_is_hidden(board: "Leaderboard") -> None:
    """For the formats that have no place for notes."""
    from pdbench.report.superseded import superseded_notes

    for ranking in board.rankings:
        for note in superseded_notes(ranking):
            say(f"{ranking.title}. {note}")


def _nothing(results: Path) -> str:
    return f"There are no results in {results}. Make some with: pdbench run classical"
