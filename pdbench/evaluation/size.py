"""Which entries are unlikely to finish on data of this size."""

from pdbench.data import Dataset
from pdbench.fitting.entry import Entry
from pdbench.methods.traits import nested_traits


def cautions(entries: list[Entry], data: Dataset) -> dict[str, str]:
    """By entry name: what `too_large` says of it, on the features that it reads."""
    views = {features: data.select(features) for features in {entry.features for entry in entries}}
    return {entry.name: too_large(entry, views[entry.features]) for entry in entries}


def too_large(entry: Entry, data: Dataset) -> str:
    """Why each fold of the entry may take hours, and what to do; or nothing."""
    rows = len(data.cohort.label if entry.inputs == "summaries" else data.y)
    features: int | None = len(data.features)
    for component in entry.components:
        for estimator, traits in nested_traits(component.estimator):
            if traits.too_large and (caution := traits.too_large(estimator, rows, features)):
                cause, remedy = caution
                return f"may not finish: {cause}. Set a timeout, or {remedy}."
        features_out = component.traits.features_out
        if features_out == "fewer":
            features = None
        elif isinstance(features_out, int):
            features = features_out
    return ""
