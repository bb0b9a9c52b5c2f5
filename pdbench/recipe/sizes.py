"""Whether a step asks for more features than it can get, as far as that is known before any fit."""

from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.methods.traits import class_traits


def too_few_features(entry: Entry, features: int) -> str | None:
    """Why the entry cannot be fitted on a table of so many features; None if it may be."""
    most = 2 * features if entry.inputs == "summaries" else features
    for step in entry.steps:
        # A user's subclass of a library's step may return any number of features, unless it says otherwise.
        traits = class_traits(step.estimator) if step.identity.foreign else step.traits
        parameter = traits.features_parameter
        wanted = _fewest_wanted(step, parameter)
        if wanted is not None and wanted > most:
            return f"for {step.name}, {parameter} is {wanted}, but it gets only {most} features. Lower it."
        if wanted is not None and parameter not in step.space:
            most = wanted
        elif isinstance(traits.features_out, int) and not step.space:
            most = traits.features_out
        elif traits.features_out not in ("same", "fewer"):
            return None
    return None


def _fewest_wanted(step: Component, parameter: str) -> int | None:
    """The parameter's value if it is a count. Of a range, the lowest: a search skips values that are too large."""
    if span := step.space.get(parameter):
        return span.values[0] if span.kind == "int" else None
    value = step.estimator.get_params().get(parameter)
    return value if type(value) is int else None
