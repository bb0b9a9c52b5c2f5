"""Which entries are unlikely to finish on data of this size."""

from pdbench.data import Dataset
from pdbench.fitting.entry import Entry
from pdbench.methods.traits import nested_traits


def too_large(entry: Entry, data: Dataset) -> str:
    """Why each fold of the entry may take hours, and what to do; or nothing."""
    rows = len(data.subject_ids if entry.inputs == "summaries" else data.y)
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
