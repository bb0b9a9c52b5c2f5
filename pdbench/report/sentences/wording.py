"""Words for some of the pipelines of a ranking."""

from collections.abc import Callable, Iterable

from pdbench.errors import counted, joined
from pdbench.ranking.table import Ranking
from pdbench.report.columns import grouped
from pdbench.store.records import EntryRecord


def span(values: Iterable[int], noun: str) -> str:
    low, *_, high = sorted(list(values) * 2)
    return (f"{low} to " if low < high else "") + counted(high, noun)


def fitted(ranking: Ranking) -> list[EntryRecord]:
    """The entries that pdbench fitted, without the baselines."""
    return [ranking.entries[name] for name in sorted(ranking.voice) if name not in ranking.imported]


def by_setting(ranking: Ranking, setting: Callable[[EntryRecord], str]) -> dict[str, str]:
    """For each distinct setting that is not empty: the words for the entries that have it."""
    entries = fitted(ranking)
    found = grouped((entry.name, setting(entry)) for entry in entries)
    return {
        text: "every pipeline"
        if len(names) == len(ranking.voice) > 1
        else joined(names)
        if len(names) < 3
        else f"{len(names)} pipelines"
        for text, names in found.items()
        if text
    }


def whose(ranking: Ranking, holds: Callable[[EntryRecord], object]) -> str:
    """The words for the entries of which something holds; empty if there is none."""
    return by_setting(ranking, lambda entry: "yes" if holds(entry) else "").get("yes", "")


def unseen(entry: EntryRecord) -> list[str]:
    """The entry's steps and model that are the user's own. They may do anything inside."""
    return [method.name for method in (*entry.steps, entry.model) if method.user_code]


def has_unseen_work(ranking: Ranking) -> bool:
    return bool(ranking.imported or whose(ranking, unseen))
