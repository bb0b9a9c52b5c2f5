"""The command line: parse, call the API, print.

Exit 0: done. 1: some work failed. 2: bad input, or nowhere to write.
Commands import the API when they run, to keep `--help` quick.
"""

import gc
import sys
from typing import Annotated

import typer

from pdbench.cli import catalogue, deploying, explaining, extract, importing, power, results, running
from pdbench.cli.streams import guard_streams
from pdbench.errors import InputError
from pdbench.runtime.messages import say
from pdbench.version import __version__

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    running.run,
    results.leaderboard,
    results.versus,
    results.predictions,
    results.report,
    results.clean,
    running.audit,
    running.auto,
    explaining.explain,
    explaining.curve,
    explaining.sites,
    importing.folds,
    importing.score,
    power.power,
    extract.extract,
    deploying.train,
    deploying.predict,
    deploying.serve,
):
    app.command()(command)
app.command("list")(catalogue.list_)
app.command()(catalogue.show)


@app.callback(invoke_without_command=True)
def _root(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Compare methods for detecting Parkinson's disease from voice, on speakers the model has never heard.

    For research, not diagnosis. For a first run that takes seconds: pdbench run classical --set cv.repeats=1
    """
    if version:
        print(f"pdbench {__version__}")
        raise typer.Exit


def main() -> None:
    # The imports make many objects and no garbage: collecting as often as usual slows every command down.
    gc.set_threshold(100_000)
    try:
        with guard_streams():
            app(prog_name="pdbench")
    except InputError as error:
        say(f"Error: {error}")
        sys.exit(2)
    finally:
        gc.freeze()
