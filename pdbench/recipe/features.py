"""The recipe's key `features`: which of the data's feature sets an entry uses."""

from typing import Any

from pdbench.audio.choice import Choice
from pdbench.audio.extraction import extractors_in
from pdbench.data import Dataset
from pdbench.errors import InputError, unknown
from pdbench.recipe.components import check_count
from pdbench.recipe.document import Document, Place

ALL = "all"
FeatureChoice = tuple[str, ...]
"""The names of the sets that are used together. Empty for the default."""
_FORM = (
    "features is a set's name, a list of sets to use together, or choices, as in {one_of: [a, b, [a, b]]}."
)


def alternatives(written: Any, form: str, place: Place, document: Document) -> list[list[Any]]:
    """The items of each choice that is written as `a`, `[a, b]` or `{one_of: [a, [a, b]]}`. None gives no item."""
    options = [written]
    if isinstance(written, dict) and "one_of" in written:
        options = written["one_of"]
        if len(written) > 1 or not isinstance(options, list) or not options:
            raise document.error(place, form)
    check_count(len(options), place, document)
    if [] in options:
        raise document.error(place, form)
    return [[] if option is None else option if isinstance(option, list) else [option] for option in options]


def feature_items(written: Any, place: Place, document: Document) -> list[list[Any]]:
    return alternatives(written, _FORM, place, document)


def feature_choices(written: Any, data: Dataset, place: Place, document: Document) -> list[FeatureChoice]:
    """Each choice once, with its sets in the data's order and spelling."""
    choices = (_choice(items, data, place, document) for items in feature_items(written, place, document))
    return list(dict.fromkeys(choices))


def columns_of(choice: FeatureChoice, data: Dataset) -> tuple[str, ...]:
    """The features of those sets, each once, in the data's order."""
    chosen = {feature for name in choice for feature in data.feature_sets[name]}
    return tuple(feature for feature in data.features if feature in chosen)


def _choice(items: list[Any], data: Dataset, place: Place, document: Document) -> FeatureChoice:
    names = [_set_name(item, data, place, document) for item in items]
    wanted = [name.strip().casefold() for name in names]
    known = {name.casefold(): name for name in data.feature_sets}
    for name, spelled in zip(wanted, names, strict=True):
        if name != ALL and not known:
            raise document.error(
                place,
                f"{data.name} has no feature sets, so there is no {spelled[:80]!r}. Name them among the "
                "dataset's settings, as in feature_sets: {jitter: [Jitter*]}.",
            )
        if name != ALL and name not in known:
            raise document.error(place, unknown("feature set", spelled, [*data.feature_sets, ALL]))
    return () if ALL in wanted else tuple(name for key, name in known.items() if key in wanted)


def _set_name(item: Any, data: Dataset, place: Place, document: Document) -> str:
    """A set's own name, or that of the set which an extractor gives."""
    if isinstance(item, str | int) and str(item).strip().casefold() in map(str.casefold, data.feature_sets):
        return str(item)
    extractors = {described["name"] for described in extractors_in(data.extraction or {}).values()}
    if data.extraction and (isinstance(item, dict) or str(item) in extractors):
        try:
            return Choice.of(item).label
        except InputError as error:
            raise document.error(place, error) from None
    if not isinstance(item, str | int):
        raise document.error(place, _FORM)
    return str(item)
