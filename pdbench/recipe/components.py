"""One item of `steps` or `models`, as the components it stands for."""

import inspect
import itertools
import math
import re
from typing import Any

from sklearn.base import clone

from pdbench.errors import InputError, unknown
from pdbench.fitting.component import Component
from pdbench.methods import registry
from pdbench.methods.counterparts import method_for
from pdbench.methods.space import Range
from pdbench.recipe.document import Document, Place
from pdbench.recipe.usable import usable
from pdbench.targets import Target

MOST_ENTRIES = 2000


def choices(
    item: Any, kind: registry.Kind, place: Place, document: Document, target: Target
) -> list[Component | None]:
    """Each component that the item allows. None is the step `none`."""
    if kind == "step" and (item is None or (isinstance(item, str) and item.lower() == "none")):
        return [None]
    if not isinstance(item, str | dict):
        return [_from_estimator(item, kind, place, document, target)]
    if (
        isinstance(item, dict)
        and len(item) > 1
        and all(hasattr(value, "fit") for value in item.values())
        and kind == "model"
    ):
        return [_from_estimator(value, kind, place, document, target, name) for name, value in item.items()]
    if isinstance(item, dict) and len(item) != 1:
        raise document.error(
            place, f"a {kind} is a name, or name: {{parameter: value}}. Indent its parameters under its name."
        )
    name, given = (item, None) if isinstance(item, str) else next(iter(item.items()))
    if name == "one_of":
        options = enumerate(_options(given, (*place, name), document))
        found: list[Component | None] = []
        for index, option in options:
            found += choices(option, kind, (*place, name, index), document, target)
            check_count(len(found), place, document)
        return found
    if hasattr(given, "fit"):
        return [_from_estimator(given, kind, place, document, target, name)]
    if not isinstance(given, dict | None):
        raise document.error(
            place, f"{name} takes its parameters by name, as in {name}: {{parameter: value}}."
        )
    return [*_from_registry(name, given or {}, kind, (*place, name), document, target)]


def check_count(count: int, place: Place, document: Document) -> None:
    if count > MOST_ENTRIES:
        raise document.error(place, f"this makes more than {MOST_ENTRIES:,} entries. Split the recipe.")


def _options(value: Any, place: Place, document: Document) -> list[Any]:
    if not isinstance(value, list | tuple) or not value:
        raise document.error(place, "one_of takes a list of choices, as in one_of: [none, smote].")
    return list(value)


def _from_registry(
    name: str, given: dict[str, Any], kind: registry.Kind, place: Place, document: Document, target: Target
) -> list[Component]:
    try:
        method = method_for(kind, str(name).lower(), target)
        # Beside the estimator's parameters, a recipe can name the component and summarise a model's subjects.
        defaults = {"name": None} | ({"summarize": None} if kind == "model" else {}) | method.parameters
    except InputError as error:
        raise document.error(place, error) from None
    values, varied = {}, set()
    for key, value in given.items():
        if key not in defaults:
            which = (
                name if method.name == str(name).lower() else f"{name}, which is {method.name} on this target"
            )
            raise document.error((*place, key), f"for {which}, {unknown('parameter', key, defaults)}")
        if isinstance(value, dict) and list(value) == ["one_of"]:
            varied.add(key)
        values[key] = _options(value["one_of"], (*place, key), document) if key in varied else [value]
    check_count(math.prod(map(len, values.values())), place, document)
    components = []
    for combination in itertools.product(*values.values()):
        chosen = {
            key: _typed_like(defaults[key], value) for key, value in zip(values, combination, strict=True)
        }
        given_name, summarize = chosen.pop("name", None), chosen.pop("summarize", None)
        if not isinstance(summarize, bool | None):
            raise document.error(
                (*place, "summarize"), f"summarize should be true or false, not {summarize!r}."
            )
        estimator, space = _build(method, chosen, place, document, target)
        shown = ",".join(
            f"{key}={space.get(key, value)}"
            for key, value in sorted(chosen.items())
            if key in varied or (not given_name and repr(value) != repr(defaults[key]))
        )
        label = f"{given_name or method.name}" + (f"({shown})" if shown else "")
        written = chosen | ({"name": label} if given_name else {})
        components.append(Component(method.name, label, estimator, method.paper, written, space, summarize))
    return components


def _build(
    method: registry.Method, chosen: dict[str, Any], place: Place, document: Document, target: Target
) -> tuple[Any, dict[str, Range]]:
    """The estimator with the fixed parameters, and the ranges of the others, whose ends are checked too."""
    space = {}
    for key, value in chosen.items():
        try:
            if span := Range.read(value):
                space[key] = span
        except ValueError as error:
            raise document.error((*place, key), error) from None
    fixed = {key: value for key, value in chosen.items() if key not in space}
    for extra in [{key: end} for key, span in space.items() for end in span.values] + [{}]:
        try:
            estimator = usable(method.build(**fixed, **extra), method.name, method.kind, target)
        except ValueError as error:
            blamed = [key for key in chosen if re.search(rf"\b{re.escape(key)}\b", str(error))]
            raise document.error((*place, *blamed[:1]), error) from None
    return estimator, space


def _typed_like(default: Any, value: Any) -> Any:
    """The value with the tuples and integer keys that some parameters require, and that YAML cannot write."""
    if isinstance(value, dict):
        return {
            int(key) if isinstance(key, str) and key.isdecimal() else key: item for key, item in value.items()
        }
    return tuple(value) if isinstance(default, tuple) and isinstance(value, list) else value


def _from_estimator(
    given: Any, kind: registry.Kind, place: Place, document: Document, target: Target, name: str = ""
) -> Component:
    try:
        estimator = clone(given() if isinstance(given, type) else given)
    except (TypeError, RuntimeError, AttributeError):
        raise document.error(
            place,
            f"{str(given)[:60]} is not a {kind}. Give a name, or an estimator that scikit-learn can clone: one that "
            "inherits from BaseEstimator, and keeps each argument of __init__ as an attribute of the same name.",
        ) from None
    label = name or " ".join(repr(estimator).split()).removesuffix("()")
    name = name or type(estimator).__name__
    if len(label) > 60 or " at 0x" in label:
        label = name
    try:
        space = _ranges(estimator)
        for key, span in space.items():
            for end in span.values:
                usable(clone(estimator).set_params(**{key: end}), name, kind, target)
        adapted = usable(estimator, name, kind, target)
    except ValueError as error:
        raise document.error(place, error) from None
    prefix = "" if adapted is estimator else "estimator__"
    return Component(name, label, adapted, space={prefix + key: span for key, span in space.items()})


def _ranges(estimator: Any) -> dict[str, Range]:
    """The ranges that stand in place of parameters, at any depth. Each is replaced by the search's first value."""
    space, parameters = {}, estimator.get_params()
    for key, value in parameters.items():
        if span := Range.read(value):
            owner, _, parameter = key.rpartition("__")
            declared = inspect.signature(type(parameters[owner] if owner else estimator)).parameters.get(
                parameter
            )
            first = declared.default if declared and span.holds(declared.default) else span.values[0]
            estimator.set_params(**{key: first})
            space[key] = span
    return space
