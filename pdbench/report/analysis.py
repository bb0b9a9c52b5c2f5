"""The ways to show a result about one model, which `Explanation` and `LearningCurve` share."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Generic

import pandas as pd

from pdbench.errors import counted
from pdbench.output.formats import format_results
from pdbench.output.sheet import Sheet
from pdbench.output.terminal import sheets_as_text, show_sheets
from pdbench.ranking.importance import beats_chance
from pdbench.ranking.table import Ranking
from pdbench.runtime.messages import NOTICE
from pdbench.store.analyses import AnyAnalysis

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ModelAnalysis(ABC, Generic[AnyAnalysis]):
    """A stored analysis of the entry that has this name in the ranking."""

    plot_name: ClassVar[str]

    def __init__(self, ranking: Ranking, entry: str, record: AnyAnalysis) -> None:
        self.ranking, self.entry, self.record = ranking, entry, record

    def __repr__(self) -> str:
        return sheets_as_text([self.sheet()])

    def _repr_html_(self) -> str:
        from pdbench.report.templates import notebook_html

        return notebook_html([self.sheet()])

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every figure. The class's description lists the columns."""
        return self._table()

    @property
    @abstractmethod
    def verdict(self) -> str:
        """What the result shows, in plain sentences."""

    @abstractmethod
    def sheet(self) -> Sheet:
        """The table for a reader, with its legend and verdict."""

    @abstractmethod
    def _table(self) -> pd.DataFrame: ...

    @property
    def failed(self) -> dict[str, str]:
        """The cause of each failure: of this model's further fits, or of another model of the recipe."""
        failures = self.record.failures
        return self.ranking.failed | ({self.entry: "; ".join(failures)} if failures else {})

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

    def plot(self) -> "Figure":
        """The result as a matplotlib figure."""
        from pdbench.report import plots

        figure = plots.figure(self.plot_name, self.ranking, [self.entry])
        assert figure is not None
        figure.sign(self.ranking.title, NOTICE)
        return figure

    @property
    def _beats_chance(self) -> bool:
        return beats_chance(self.ranking, self.entry)

    @property
    def _subtitle(self) -> str:
        subjects = counted(len(self.ranking.subjects), "test subject")
        return f"{self.ranking.title}; {subjects}; {counted(self.record.repeats, 'repeat')}"
