"""The recipe's key `features`: which of the data's feature sets an entry uses."""

from typing import Any

from pdbench.data import Dataset
from pdbench.errors import unknown
from pdbench.recipe.components import check_count
from pdbench.recipe.document import Document, Place

ALL = "all"
FeatureChoice = tuple[str, ...]
"""The names of the sets that are used together. Empty for all columns."""
_FORM = (
    "features is a set's name, a list of sets to use together, or choices, as in {one_of: [a, b, [a, b]]}."
)


def feature_choices(written: Any, data: Dataset, place: Place, document: Document) -> list[FeatureChoice]:
    """Each choice once, with its sets in the data's order and spelling."""
    options = [written]
    if isinstance(written, dict):
        options = written.get("one_of")  # type: ignore[assignment]
        if len(written) > 1 or not isinstance(options, list) or not options:
            raise document.error(place, _FORM)
    check_count(len(options), place, document)
    return list(dict.fromkeys(_choice(option, data, place, document) for option in options))


def columns_of(choice: FeatureChoice, data: Dataset) -> tuple[str, ...]:
    """The features of those sets, each once, in the data's order."""
    chosen = {feature for name in choice for feature in data.feature_sets[name]}
    return tuple(feature for feature in data.features if feature in chosen)


def _choice(option: Any, data: Dataset, place: Place, document: Document) -> FeatureChoice:
    names = [ALL] if option is None else option if isinstance(option, list) else [option]
    if not names or not all(isinstance(name, str | int) for name in names):
        raise document.error(place, _FORM)
    wanted = [str(name).strip().casefold() for name in names]
    known = {name.casefold(): name for name in data.feature_sets}
    for name, spelled in zip(wanted, names, strict=True):
        if name != ALL and not known:
            raise document.error(
                place,
                f"{data.name} has no feature sets, so there is no {str(spelled)[:80]!r}. Name them among the "
                "dataset's settings, as in feature_sets: {jitter: [Jitter*]}.",
            )
        if name != ALL and name not in known:
            raise document.error(place, unknown("feature set", spelled, [*data.feature_sets, ALL]))
    return () if ALL in wanted else tuple(name for key, name in known.items() if key in wanted)
