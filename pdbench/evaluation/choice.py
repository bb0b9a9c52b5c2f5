"""Choosing one entry of a recipe: the named one, else the only one, else the leader."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from pdbench.errors import InputError, TrainingError
from pdbench.fitting.entry import Entry
from pdbench.recipe.study import Study
from pdbench.runtime.entry_names import matching, not_one


def candidates_named(study: Study, name: str | None) -> list[Entry]:
    """A model's name will do for an entry's, if only one entry has that model."""
    usable = [entry for entry in study.entries if entry.role != "covariates"]
    if name is None:
        combined = [entry for entry in usable if entry.role == "combined"]
        return [entry for entry in usable if entry.role == "candidate"] or combined or usable
    models = {entry.name: entry.model.name for entry in usable}
    if len(found := matching(name, models)) != 1:
        raise InputError(f"in {study.name}, {not_one(name, found, models)}")
    return [entry for entry in usable if entry.name in found]


def narrowed(study: Study, candidates: list[Entry]) -> Study:
    """The study with only these entries and the baselines."""
    baselines = [entry for entry in study.entries if entry.role != "candidate" and entry not in candidates]
    return replace(study, entries=candidates + baselines)


def best_of(candidates: list[Entry], ranked: Iterable[str], failed: Mapping[str, str]) -> Entry:
    """The first of the `ranked` names that is a candidate. Raises TrainingError if none is ranked."""
    by_name = {entry.name: entry for entry in candidates}
    for name in ranked:
        if name in by_name:
            return by_name[name]
    raise TrainingError("\n".join(f"{name} failed: {cause}" for name, cause in failed.items()))
