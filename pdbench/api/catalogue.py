"""What there is to name in a recipe, described for `list` and `show`."""

from pathlib import Path
from typing import Any

import pandas as pd

from pdbench.audio.choice import Choice
from pdbench.data import Description, card, dataset_names, describe
from pdbench.deploy.archive import is_bundle
from pdbench.errors import InputError, unknown
from pdbench.methods import registry
from pdbench.methods.counterparts import method_for
from pdbench.methods.docstrings import parameter_docs
from pdbench.methods.space import Range
from pdbench.methods.traits import traits_of
from pdbench.recipe.reading import read, recipe_files
from pdbench.targets import Continuous

KINDS = ("datasets", "steps", "models", "extractors", "recipes")
_METHODS: dict[str, registry.AnyKind] = {"steps": "step", "models": "model", "extractors": "extractor"}


def listing(kinds: tuple[str, ...] = KINDS) -> pd.DataFrame:
    """A row for each dataset, step, model, extractor and shipped recipe: its kind, name and a line about it."""
    rows = [(kind[:-1], name, _summary(kind, name)) for kind in kinds for name in _names(kind)]
    return pd.DataFrame(rows, columns=["kind", "name", "about"])


def lookup(name: str, /, **settings: Any) -> list[Description]:
    """Everything of that name, which a model and its paper's recipe may share; or else the file."""
    # The registry brings in scikit-learn, which takes longer than describing most files.
    kinds = () if name in dataset_names() or Path(name).suffix else _METHODS.values()
    found = [_method(method) for kind in kinds if (method := registry.methods(kind).get(name))]
    if name in recipe_files() or Path(name).suffix.lower() in (".yaml", ".yml"):
        path, _ = read(name)
        found.append(Description(f"recipe {path.stem}", {"": path.read_text(encoding="utf-8")}, {}, []))
    if not found and (Path(name).suffix == ".pdbench" or is_bundle(Path(name))):
        from pdbench.deploy.description import describe_model

        found.append(describe_model(name))
    if name in dataset_names() or (not found and (Path(name).suffix or Path(name).exists())):
        found.append(describe(name, **settings))
    if not found:
        raise InputError(unknown("name", name, [known for kind in KINDS for known in _names(kind)]))
    return found


def _names(kind: str) -> list[str]:
    if kind == "datasets":
        return dataset_names()
    if kind == "recipes":
        return list(recipe_files())
    return list(registry.methods(_METHODS[kind]))


def _summary(kind: str, name: str) -> str:
    if kind == "datasets":
        return card(name).title
    if kind == "recipes":
        return str(read(recipe_files()[name])[1].data["description"])
    try:
        return registry.method(_METHODS[kind], name).description.partition("\n")[0]
    except InputError as error:  # a plugin that cannot load stays listed, with the reason
        return str(error)


def _method(method: registry.Method) -> Description:
    facts = {"": method.description, "class": f"{method.cls.__module__}.{method.cls.__qualname__}"}
    if method.paper:
        facts["paper"] = method.paper
    if method.kind == "extractor":
        return _extractor(method, facts)
    tables = {"Parameters": _parameters(method)}
    if method.kind == "model":
        for_score = method_for("model", method.name, Continuous())
        if for_score.cls is not method.cls:
            tables["Parameters for a score"] = _parameters(for_score)
    return Description(f"{method.kind} {method.name}", facts | _traits(method), tables, [])


def _parameters(method: registry.Method) -> pd.DataFrame:
    ranges = {name: str(Range.read(written)) for name, written in method.space.items()}
    meanings = {name: doc.first_sentence for name, doc in parameter_docs(method.cls).items()}
    rows = [
        (name, _shown(value), ranges.get(name, ""), meanings.get(name, ""))
        for name, value in method.parameters.items()
    ]
    return pd.DataFrame(rows, columns=["parameter", "default", "searched by tune", "meaning"])


def _extractor(method: registry.Method, facts: dict[str, str]) -> Description:
    choice = Choice.of(method.name)
    extractor, missing = choice.extractor, choice.missing_libraries()
    more = {
        "version": str(extractor.version),
        "tasks": ", ".join(extractor.tasks),
        "libraries": ", ".join(
            f"{name} (not installed)" if name in missing else name for name in extractor.libraries
        ),
        "extra": extractor.extra,
        "licence": extractor.licence,
    }
    meanings = {name: doc.first_sentence for name, doc in parameter_docs(method.cls).items()}
    rows = [(name, _shown(value), meanings.get(name, "")) for name, value in method.parameters.items()]
    tables = {"Settings": pd.DataFrame(rows, columns=["setting", "default", "meaning"])} if rows else {}
    return Description(
        f"extractor {method.name}", facts | {key: fact for key, fact in more.items() if fact}, tables, []
    )


def _shown(value: Any) -> str:
    return "null" if value is None else str(value)


def _traits(method: registry.Method) -> dict[str, str]:
    """The traits that matter to someone who chooses a method, at its default parameters."""
    estimator = method.build()
    traits = traits_of(estimator)
    facts = {"targets": ", ".join(traits.targets) or "any"}
    if traits.inputs != "features":
        facts["reads"] = traits.inputs
    libraries = (*traits.libraries, "keras") if traits.uses_trainer else traits.libraries
    if libraries:
        facts["libraries"] = ", ".join(libraries)
    if traits.cost > 1:
        facts["time of a fit"] = f"roughly {traits.cost} times a classical model's"
    if traits.needs_validation:
        facts["held-out subjects"] = "it sets some training subjects aside"
    stored_form = traits.stored_step if method.kind == "step" else traits.stored_model
    if not method.built_in and not hasattr(estimator, "fit_resample"):
        facts["a bundle"] = "loads without its package" if stored_form else "needs its package"
    return facts
