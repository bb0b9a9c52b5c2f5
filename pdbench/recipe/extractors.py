"""The extractors that a recipe's `features` name. A folder is measured with them, as well as with its own."""

from typing import Any

from pdbench.audio.choice import CHANNEL, RECURRENCE, Choice
from pdbench.audio.extraction import tasks_in
from pdbench.audio.planning import DEFAULT
from pdbench.audio.tasks import KINDS
from pdbench.data import Dataset, Source
from pdbench.data.extracted import feature_sets
from pdbench.data.request import request
from pdbench.data.rewriting import each_corpus
from pdbench.errors import InputError
from pdbench.methods import registry
from pdbench.recipe.document import Document, Place
from pdbench.recipe.features import feature_items
from pdbench.recipe.schema import PipelineSection, Recipe


def named_extractors(recipe: Recipe, document: Document) -> dict[str, Any]:
    """By the name of its feature set: each extractor as the recipe writes it."""
    sections: list[tuple[Place, PipelineSection]] = [((), recipe)]
    sections += [(("pipelines", index), section) for index, section in enumerate(recipe.pipelines)]
    own_sets = {str(name).casefold() for name in _settings(recipe).get("feature_sets") or ()}
    names, found = registry.methods("extractor").keys() - own_sets, {}
    for place, section in sections:
        place = (*place, "features")
        for item in (item for items in feature_items(section.features, place, document) for item in items):
            if isinstance(item, dict) or str(item).strip().casefold() in names:
                try:
                    choice = Choice.of(item)
                except InputError as error:
                    raise document.error(place, error) from None
                if choice.name in (CHANNEL, RECURRENCE):
                    why = (
                        "is not the voice, and is ranked as a baseline"
                        if choice.name == CHANNEL
                        else "is for cnn_rnn"
                    )
                    raise document.error(place, f"{choice.name!r} {why}. Leave it out of `features`.")
                found[choice.label] = item
    return found


def is_folder(dataset: Any) -> bool:
    """Whether each of its corpora is recordings that are not measured yet. Its paths must be resolved."""
    if isinstance(dataset.get("path") if isinstance(dataset, dict) else dataset, Dataset):
        return False
    try:
        return all(request(corpus["path"], {}).has_recordings for corpus in each_corpus(dataset))
    except InputError:  # loading it says why
        return False


def with_extractors(settings: dict[str, Any], named: dict[str, Any]) -> dict[str, Any]:
    """A folder's settings, with the named extractors after its own."""
    own = Source.checked({"features": settings.get("features")}).features or [DEFAULT]
    return settings | {"features": [*own, *named.values()]} if named else settings


def own_columns(recipe: Recipe, data: Dataset) -> tuple[str, ...]:
    """The features of an entry that names none; empty for all. They never depend on what other entries name."""
    own = Source.checked({"features": _settings(recipe).get("features")}).features or (DEFAULT,)
    is_loaded = isinstance(_settings(recipe).get("path", recipe.dataset), Dataset)
    if is_loaded or not data.extraction or data.source.features in ((), own):
        return ()
    labels = {Choice.of(item).label for item in own if item != DEFAULT}
    if DEFAULT in own:
        labels |= {KINDS[kind].extractor for kind in tasks_in(data.extraction).values()}
    sets = feature_sets(data.features, data.extraction)
    added = {feature for label, members in sets.items() if label not in labels for feature in members}
    return tuple(feature for feature in data.features if feature not in added) if added else ()


def _settings(recipe: Recipe) -> dict[str, Any]:
    return recipe.dataset if isinstance(recipe.dataset, dict) else {}
