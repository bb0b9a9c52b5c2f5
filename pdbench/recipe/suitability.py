"""Whether a recipe's options, steps and models suit the data's kind of label and its covariates."""

from pdbench.data import Dataset
from pdbench.fitting.entry import Entry
from pdbench.methods.traits import nested_traits
from pdbench.recipe.document import Document
from pdbench.recipe.schema import Recipe
from pdbench.stats import COVARIATES
from pdbench.steps.covariates import CovariateStep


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


def without_covariates(entry: Entry, data: Dataset) -> str | None:
    """Why a step of the entry cannot get the covariates that it needs; None if all can."""
    sampler = None
    for step in entry.steps:
        sampler = step.name if step.is_sampler else sampler
        if not step.needs_covariates:
            continue
        name = "with_covariates" if step.name == COVARIATES else step.name
        if entry.inputs == "recordings":
            return f"{entry.model.name} reads only recordings, so it cannot have {name}."
        if not data.covariates.shape[1]:
            return (
                f"{name} needs covariates, and {data.name} has none that it can use. Name them among the "
                "dataset's settings, as in covariates: [age, sex]. A test cohort must have the same ones."
            )
        if sampler:
            return f"{name} needs each row's covariates, and {sampler} makes new rows. Put {name} before it."
        try:
            if isinstance(step.estimator, CovariateStep):
                step.estimator.chosen(data.covariates)
        except ValueError as error:
            return f"for {name}, {error}"
    return None
