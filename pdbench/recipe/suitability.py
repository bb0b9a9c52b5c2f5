"""Whether an entry's steps and model support the kind of label that the data has."""

from pdbench.data import Dataset
from pdbench.fitting.entry import Entry
from pdbench.methods.traits import nested_traits


def unsuited(entry: Entry, data: Dataset) -> str | None:
    """Why the entry cannot predict this data's target; None if it can."""
    target = data.target.name
    for component in entry.components:
        for _, traits in nested_traits(component.estimator):
            if traits.targets and target not in traits.targets:
                return (
                    f"{component.name} supports only {' and '.join(traits.targets)} targets, and the target of "
                    f"{data.name} is {target}. Remove {component.name}, or choose another label."
                )
    return None
