"""Whether a step asks for more features than it can get, as far as that is known before any fit."""

from pdbench.fitting.entry import Entry

_COUNTS = {"mrmr": "k", "pca": "n_components"}
"""The parameter that says how many features a step keeps."""
_NEVER_WIDER = {"impute", "minmax", "standard", "ros", "rus", "smote", "lda", "ica", *_COUNTS}


def too_few_features(entry: Entry, features: int) -> str | None:
    """Why the entry cannot be fitted on a table of so many features; None if it may be."""
    most = features * (2 if entry.inputs == "summaries" else 1)
    for step in entry.steps:
        parameters = step.estimator.get_params()
        if step.name not in _NEVER_WIDER or parameters.get("add_indicator"):
            return None
        parameter = _COUNTS.get(step.name, "")
        span, wanted = step.space.get(parameter), parameters.get(parameter)
        if span:  # a search passes over the values that are too large
            wanted = span.values[0] if span.kind == "int" else None
        if type(wanted) is int:
            if wanted > most:
                return (
                    f"for {step.name}, {parameter} is {wanted}, but it gets only {most} features. Lower it."
                )
            most = most if span else wanted
    return None
