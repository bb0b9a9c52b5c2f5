"""Named groups of features."""

from collections.abc import Mapping, Sequence

from pdbench.data.dataset import Dataset
from pdbench.data.wildcards import Names
from pdbench.errors import InputError, unknown


def resolve(patterns: Mapping[str, Sequence[str]], features: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The features of each set, in the order of `features`.

    Parameters
    ----------
    patterns : mapping
        For each set's name, the names of its features. They may hold the wildcards `*` and `?`.
    features : sequence of str
        The names to choose from.

    Raises
    ------
    InputError
        If a set is empty, or if one of its patterns matches no feature.

    Examples
    --------
    >>> resolve({"jitter": ["jitter*"], "rest": ["hnr", "f0"]}, ["f0", "Jitter(%)", "Jitter:RAP", "HNR"])
    {'jitter': ('Jitter(%)', 'Jitter:RAP'), 'rest': ('f0', 'HNR')}
    """
    names = Names(features)
    listed_patterns = {name: [given] if isinstance(given, str) else given for name, given in patterns.items()}
    for name, set_patterns in listed_patterns.items():
        if not set_patterns:
            raise InputError(f"`feature_sets`: the set {name!r} is empty. List its features, or remove it.")
        for pattern in set_patterns:
            if not names.matching(pattern):
                raise InputError(
                    f"`feature_sets`, in the set {name!r}: {unknown('feature', pattern, features)}"
                )
    return available(listed_patterns, features)


def available(patterns: Mapping[str, Sequence[str]], features: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """As `resolve`, for pdbench's own sets, whose features the user may have left out. Empty sets are omitted."""
    names, sets = Names(features), {}
    for name, set_patterns in patterns.items():
        if members := {feature for pattern in set_patterns for feature in names.matching(pattern)}:
            sets[name] = tuple(feature for feature in features if feature in members)
    return sets


def set_views(dataset: Dataset) -> dict[str, Dataset]:
    """The dataset as a model of each set sees it, for the sets that the user named and that leave columns out."""
    sets = dataset.feature_sets if dataset.source.feature_sets else {}
    return {name: dataset.select(members) for name, members in sets.items() if members != dataset.features}
