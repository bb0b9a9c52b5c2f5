"""A methods paragraph, written from the records of what was run."""

from collections.abc import Callable, Iterable

from pdbench.ranking.table import Ranking
from pdbench.report.analyses import analysis_methods
from pdbench.report.sentences import analysis, confounding, design, fitting

Topic = Callable[[Ranking], Iterable[str]]
_TOPICS: tuple[Topic, ...] = (
    *(design.describe_data, design.partition, design.models, design.tasks, design.user_code, design.imported),
    *(fitting.imbalance, fitting.tuning, fitting.validation, fitting.decision),
    *(analysis.scores, analysis.tests, confounding.adjustment, confounding.sites, confounding.shift),
    *(analysis_methods, analysis.software),
)


def methods(ranking: Ranking, topics: Iterable[Topic] = _TOPICS) -> str:
    """From the data to the software, in the order of a paper. Empty if no entry has finished."""
    if not ranking.folds:
        return ""
    return " ".join(sentence for topic in topics for sentence in topic(ranking))
