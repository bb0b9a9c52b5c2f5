"""Whether a recipe's options, steps and models support the kind of label that the data has."""

from pdbench.data import Dataset
from pdbench.fitting.entry import Entry
from pdbench.methods.traits import nested_traits
from pdbench.recipe.document import Document
from pdbench.recipe.schema import Recipe


def check_options(recipe: Recipe, data: Dataset, document: Document) -> None:
    """Refuse an option that has no meaning for the data's target."""
    cause = f"and the target of {data.name} is {data.target.name}"
    if recipe.threshold is not None and not data.target.has_threshold:
        raise document.error(("threshold",), f"a threshold divides two classes, {cause}. Remove threshold.")
    if recipe.calibrate and not data.target.has_probabilities:
        raise document.error(("calibrate",), f"calibrate adjusts probabilities, {cause}. Remove calibrate.")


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
