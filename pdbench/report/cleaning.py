"""Listing the results that `clean` would delete, and asking the user."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout

import pandas as pd

from pdbench.errors import counted
from pdbench.output.terminal import show_table
from pdbench.runtime.frames import with_types
from pdbench.runtime.messages import say
from pdbench.store.cleaning import SupersededResult


def deletion_table(found: Sequence[SupersededResult]) -> pd.DataFrame:
    rows = [(item.dataset, item.plan, item.name, item.fits, item.current_fits) for item in found]
    kinds = {"dataset": "str", "plan": "str", "entry": "str", "fits": "Int64", "current_fits": "Int64"}
    return with_types(pd.DataFrame(rows, columns=list(kinds)), kinds)


def confirm_deletion(table: pd.DataFrame) -> bool:
    """Show the list on standard error, and ask. Without a terminal the answer is no."""
    with redirect_stdout(sys.stderr):
        show_table(table, "Superseded results")
    if larger := int((table["fits"] > table["current_fits"]).sum()):
        say(f"Of these, {larger} {'has' if larger == 1 else 'have'} more fits than the current results.")
    if not (sys.stdin and sys.stdin.isatty()):
        say("There is no terminal to ask on. To delete these, add --yes, or yes=True in Python.")
        return False
    print(f"Delete {counted(len(table), 'result')} for good? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
