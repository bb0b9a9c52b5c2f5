"""Names that tell datasets apart, in the user's words where those are enough."""

from collections.abc import Callable, Sequence

from pdbench.errors import counted, listed
from pdbench.store.records import DataRecord

HASH_LENGTH = 8
_DESCRIPTIONS: tuple[Callable[[DataRecord], str], ...] = (
    lambda data: " against ".join(reversed(data.classes)),
    lambda data: data.quantity,
    lambda data: f"sheet {data.origin.sheet}" if data.origin and data.origin.sheet else "",
    lambda data: counted(len(data.cohort.ids), "subject"),
    lambda data: counted(len(data.cohort.label), "case"),
    lambda data: ", ".join(data.extractors),
    lambda data: listed(data.features, most=1),
    lambda data: listed(data.covariates, most=3) or "no covariates",
    lambda data: counted(data.missing, "missing value"),
    lambda data: f"data {data.fingerprint[:HASH_LENGTH]}",
)


def titles(datasets: Sequence[DataRecord]) -> list[str]:
    """Each dataset's name and subset, with as much more as it takes to tell it from the others."""
    details = [[data.subset] if data.subset else [] for data in datasets]
    for describe in _DESCRIPTIONS:
        alike: dict[tuple[str, ...], list[int]] = {}
        for position, data in enumerate(datasets):
            alike.setdefault((data.name, *details[position]), []).append(position)
        for positions in alike.values():
            descriptions = {position: describe(datasets[position]) for position in positions}
            if len(set(descriptions.values())) > 1:
                for position, description in descriptions.items():
                    details[position] += [description] if description else []
    return [
        f"{data.name} ({'; '.join(words)})" if words else data.name
        for data, words in zip(datasets, details, strict=True)
    ]
