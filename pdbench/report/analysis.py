"""What `Explanation` and `LearningCurve` share."""

from abc import abstractmethod
from typing import TYPE_CHECKING, ClassVar, Generic

from pdbench.errors import counted
from pdbench.ranking.importance import beats_chance
from pdbench.ranking.table import Ranking
from pdbench.report.sheet_result import SheetResult
from pdbench.runtime.messages import NOTICE
from pdbench.store.analyses import AnyAnalysis

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ModelAnalysis(SheetResult, Generic[AnyAnalysis]):
    """A stored analysis of the entry that has this name in the ranking."""

    plot_name: ClassVar[str]

    def __init__(self, ranking: Ranking, entry: str, record: AnyAnalysis) -> None:
        self.ranking, self.entry, self.record = ranking, entry, record

    @property
    @abstractmethod
    def verdict(self) -> str:
        """What the result shows, in plain sentences."""

    @property
    def failed(self) -> dict[str, str]:
        """The cause of each failure: of this model's further fits, or of another model of the recipe."""
        failures = self.record.failures
        return self.ranking.failed | ({self.entry: "; ".join(failures)} if failures else {})

    def plot(self) -> "Figure":
        """The result as a matplotlib figure."""
        from pdbench.report import plots

        figure = plots.figure(self.plot_name, self.ranking, [self.entry])
        assert figure is not None
        figure.sign(self.ranking.title, NOTICE)
        return figure

    @property
    def _measure(self) -> str:
        return self.ranking.target.concordance_name

    @property
    def _beats_chance(self) -> bool:
        return beats_chance(self.ranking, self.entry)

    @property
    def _subtitle(self) -> str:
        subjects = counted(len(self.ranking.subjects), "test subject")
        return f"{self.ranking.title}; {subjects}; {counted(self.record.repeats, 'repeat')}"
