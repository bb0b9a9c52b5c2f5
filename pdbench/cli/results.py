"""The commands that read stored results."""

from pathlib import Path
from typing import Annotated

from typer import Option

from pdbench.cli import options
from pdbench.cli.options import Format
from pdbench.errors import InputError
from pdbench.messages import NOTICE, say
from pdbench.store import RESULTS


def leaderboard(
    results: options.Results = RESULTS,
    dataset: options.OnlyDataset = None,
    sort: Annotated[str, Option(metavar="COLUMN", help="The column to order the rows by.")] = "auc",
    kind: options.FormatOption = Format.table,
) -> None:
    """Rank the stored results: a table for each dataset and fold plan."""
    from pdbench import api

    board = api.leaderboard(results, dataset=dataset, sort=sort)
    if board or kind is not Format.table or results == RESULTS:
        options.emit(board, kind)
    if not board and (kind is not Format.table or results != RESULTS):
        say(_nothing(results))


def predictions(results: options.Results = RESULTS, dataset: options.OnlyDataset = None) -> None:
    """Print every stored out-of-fold prediction, as CSV."""
    from pdbench import api

    board = api.leaderboard(results, dataset=dataset)
    options.write(board.predictions_csv())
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
    from pdbench import api

    board = api.leaderboard(results, dataset=dataset)
    if not board and not board.audits:
        raise InputError(_nothing(results))
    if output or not export:
        say(f"Wrote {board.report(output or Path('report.html'))}")
    if export:
        say(f"Wrote {board.export(export)}")


def _nothing(results: Path) -> str:
    return f"There are no results in {results}. Make some with: pdbench run classical"
