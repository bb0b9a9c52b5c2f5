"""Finding an entry by the name that a user typed."""

from collections.abc import Collection, Iterable, Mapping

from pdbench.errors import listed, unknown


def matching(wanted: str, models: Mapping[str, str]) -> list[str]:
    """The entry of that name, or else those whose model has it. `models` gives each entry's model.

    >>> matching("svm", {"standard+svm": "svm", "standard+knn": "knn"})
    ['standard+svm']
    """
    return [wanted] if wanted in models else [name for name, model in models.items() if model == wanted]


def not_one(wanted: str, found: Collection[str], entries: Iterable[str]) -> str:
    """Why `wanted` does not name exactly one entry."""
    if found:
        return f"several entries have the model {wanted}. Name one of them: {listed(found, most=30)}."
    return unknown("entry", wanted, entries)
