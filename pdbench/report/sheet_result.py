"""A result that is one table: the same text in the terminal, in a notebook and in every format."""

from abc import ABC, abstractmethod
from functools import cached_property

import pandas as pd

from pdbench.output.formats import format_results
from pdbench.output.sheet import Sheet
from pdbench.output.terminal import sheets_as_text, show_sheets


class SheetResult(ABC):
    @cached_property
    @abstractmethod
    def table(self) -> pd.DataFrame:
        """Every figure, for a program."""

    @abstractmethod
    def sheet(self) -> Sheet:
        """The table for a reader, with its legend and verdict."""

    def __repr__(self) -> str:
        return sheets_as_text([self.sheet()])

    def _repr_html_(self) -> str:
        from pdbench.report.templates import notebook_html

        return notebook_html([self.sheet()])

    def print(self) -> None:
        """Print the table and the verdict on standard output."""
        show_sheets([self.sheet()])

    def format(self, kind: str) -> str:
        """The result as text.

        Parameters
        ----------
        kind : {"csv", "json", "markdown", "latex"}
            csv and json give all of `table`. The others give what `print` shows.
        """
        return format_results(self.table, lambda: [self.sheet()], kind)
