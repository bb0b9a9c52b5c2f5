"""Which entries of a ranking have a stored importance or learning curve."""

from collections.abc import Iterable

from pdbench.ranking.table import Ranking
from pdbench.store.analyses import AnyAnalysis, latest


def analysed(ranking: Ranking, names: Iterable[str], wanted: type[AnyAnalysis]) -> dict[str, AnyAnalysis]:
    """For each of these entries that has a record of this type, the one that was asked for last."""
    return {name: record for name in names if (record := latest(ranking.entries[name].analyses, wanted))}
