"""`--set cv.repeats=2`: changing one value of a recipe from outside."""

from collections.abc import Iterator, Mapping
from typing import Any

from pdbench.errors import InputError, unknown
from pdbench.recipe.document import Document, Place, parse

# The key that a plain value stands for, as `cv: 3` does for `cv: {folds: 3}`.
SHORT_FOR = {"dataset": "path", "test": "path", "cv": "folds", "tune": "trials"}


def read(assignment: str) -> tuple[str, Any]:
    """The key and the value of `key=value`. The value is YAML."""
    key, equals, text = assignment.partition("=")
    if not equals or not key.strip():
        raise InputError(f"--set {assignment}: write KEY=VALUE, such as --set cv.repeats=2.")
    return key.strip(), parse(text, f"--set {assignment}").data


def with_dataset(overrides: Mapping[str, Any] | None, dataset: Any) -> dict[str, Any]:
    """The changes, after `--dataset`'s, so that they can adjust that dataset."""
    return ({} if dataset is None else {"dataset": dataset}) | dict(overrides or {})


def apply(document: Document, key: str, value: Any) -> None:
    """Set the value. `models.lstm.epochs` reaches every `lstm` of the recipe; `models.0.epochs`, the first model."""
    path, origin = key.split("."), f"--set {key}"
    if path[0] in ("steps", "models") and len(path) == 3:
        _set_parameter(document, path, value, origin)
        return
    node = document.data
    for depth, segment in enumerate(path[:-1], start=1):
        if node.get(segment) is None:
            node[segment] = {}
            document.origins[tuple(path[:depth])] = origin
        elif depth == 1 and segment in SHORT_FOR and not isinstance(node[segment], dict):
            node[segment] = {} if isinstance(node[segment], bool) else {SHORT_FOR[segment]: node[segment]}
        node = node[segment]
        if not isinstance(node, dict):
            raise InputError(
                f"{origin}: {segment} has no keys. Replace it whole, as in --set models=[svm,knn], or name a "
                "parameter, as in --set models.svm.C=10."
            )
    node[path[-1]] = value
    if path == ["models"]:  # these models, and no others
        node.pop("pipelines", None)
    _mark(document, tuple(path), origin)


def _set_parameter(document: Document, path: list[str], value: Any, origin: str) -> None:
    section, wanted, parameter = path
    blocks = [((), document.data)]
    if isinstance(pipelines := document.data.get("pipelines"), list):
        blocks += [(("pipelines", index), block) for index, block in enumerate(pipelines)]  # type: ignore[misc]
    names, found = [], False
    for place, block in blocks:
        items = block.get(section) if isinstance(block, dict) else None
        for where, holder, name in _components(items, (*place, section)):
            names.append(name)
            if wanted.lower() == name.lower() or where == (
                section,
                int(wanted) if wanted.isdecimal() else None,
            ):
                item = holder[where[-1]]
                given = item[name] if isinstance(item, dict) and isinstance(item[name], dict) else {}
                holder[where[-1]], found = {name: {**given, parameter: value}}, True
                _mark(document, (*where, name, parameter), origin)
    if not found:
        raise InputError(f"{origin}: in this recipe, {unknown(section[:-1], wanted, names)}")


def _components(items: Any, place: Place) -> Iterator[tuple[Place, Any, str]]:
    """Each step or model in a list: its place, the list that holds it, and its name."""
    for index, item in enumerate(items if isinstance(items, list) else []):
        name = next(iter(item)) if isinstance(item, dict) and len(item) == 1 else item
        if name == "one_of" and isinstance(item, dict):
            yield from _components(item[name], (*place, index, name))
        elif isinstance(name, str):
            yield (*place, index), items, name


def _mark(document: Document, place: Place, origin: str) -> None:
    """What lay at or under `place` no longer comes from a line of the file."""
    document.origins = {key: old for key, old in document.origins.items() if key[: len(place)] != place}
    document.origins[place] = origin
