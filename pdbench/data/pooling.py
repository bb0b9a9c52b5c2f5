"""Several corpora as one cohort, in which each is a site."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from pdbench.audio.extraction import extractors_in, measured_alike, narrowed, tasks_in
from pdbench.data import feature_sets
from pdbench.data.cells import Notation, key, looks_numeric, meaning, usual_spellings
from pdbench.data.dataset import Dataset
from pdbench.data.extracted import stamp
from pdbench.data.guards import likeness, voices
from pdbench.data.guards.blanks import uneven_blanks
from pdbench.data.guards.overlap import shared_rows, shared_voices
from pdbench.data.guards.views import as_people
from pdbench.data.labels import class_numbers, natural_order
from pdbench.data.source import Source
from pdbench.data.table import Table
from pdbench.data.tasks import evened, same_task_pairs, task_views
from pdbench.errors import InputError, counted, joined, listed
from pdbench.targets import Binary, Continuous, Multiclass, Target

_MOST_CODES = 5
_REMOVE = "A person must be in one corpus only: leave them out of the other with `exclude`."


def pool(corpora: Sequence[Dataset], source: Source) -> tuple[Dataset, list[str]]:
    """The corpora as one dataset, and the findings against it. `source` has the settings that they share."""
    names = _site_names(corpora)
    notes = [
        f"In {name}: {note}" for name, corpus in zip(names, corpora, strict=True) for note in corpus.notes
    ]
    parts = _with_shared_features(
        [replace(corpus, name=name) for corpus, name in zip(corpora, names, strict=True)], notes
    )
    features = parts[0].features
    sets = feature_sets.resolve(source.feature_sets, features) or dict(
        corpora[0].within(features).feature_sets
    )
    target, y = _aligned_labels(parts, notes)
    covariates, time, site = _shared_covariates(parts, notes)
    missing = tuple(dict.fromkeys(spelling for part in parts for spelling in part.source.missing))
    name = source.name or "+".join(names)
    dataset = Dataset(
        name=name,
        X=np.asfortranarray(np.concatenate([part.X for part in parts])),
        y=y,
        subjects=np.concatenate([f"{part.name}:" + part.subjects.astype(object) for part in parts]),
        features=features,
        covariates=covariates,
        card=_credit(corpora, source.name or joined(names)),
        recordings=_stacked([part.recordings for part in parts]),
        lengths=_stacked([part.lengths for part in parts]),
        extraction=_extraction(parts),
        source=source.model_copy(update={"target": target.name, "missing": missing}),
        feature_sets=sets,
        target=target,
        subset="; ".join(f"{part.name}: {part.subset}" for part in parts if part.subset),
        cases=_cases(parts),
        time=time,
        site=site,
        corpora=tuple(corpora),
        tasks=_tasks(parts),
        pools_tasks=all(part.pools_tasks for part in parts),
        evened=sum(part.evened for part in parts),
        channel=_stacked([part.channel for part in parts]),
    )
    kept = {name for name in features for part in parts if key(name) in map(key, part.source.keep)}
    findings = _shared_people(dataset, parts, notes)
    dataset, _ = evened(dataset, notes)
    for where, view, _ in task_views(dataset, Table(pd.DataFrame(index=dataset.source_rows), Notation())):
        findings += [where + finding for finding in uneven_blanks(view, kept)]
    return replace(dataset, notes=tuple(notes)), findings


def _site_names(corpora: Sequence[Dataset]) -> list[str]:
    """Corpora of one name are numbered by their place in the list."""
    counts = Counter(corpus.name for corpus in corpora)
    return [
        corpus.name if counts[corpus.name] == 1 else f"{corpus.name}-{number}"
        for number, corpus in enumerate(corpora, 1)
    ]


def _partner(name: str, names: Sequence[str]) -> str | None:
    """The one among `names` that is spelled alike, but for case and spacing."""
    alike = [name] if name in names else [other for other in names if key(other) == key(name)]
    return alike[0] if len(alike) == 1 else None


def _with_shared_features(parts: list[Dataset], notes: list[str]) -> list[Dataset]:
    """Each with the features that all have, under the first one's names and in its order."""
    partners = {name: [_partner(name, part.features) for part in parts] for name in parts[0].features}
    shared = {name: found for name, found in partners.items() if all(found)}
    if not shared:
        examples = "; ".join(f"{part.name} has {listed(map(repr, part.features), 4)}" for part in parts)
        raise InputError(
            f"no feature has the same name in every corpus: {examples}. Where two names mean one measure, "
            "match them with `rename: {old: new}` in that corpus's settings."
        )
    reduced = []
    for part, own in zip(parts, zip(*shared.values(), strict=True), strict=True):
        if others := [name for name in part.features if name not in own]:
            notes.append(
                f"Left out {counted(len(others), 'feature')} of {part.name} that another corpus lacks: "
                f"{listed(map(repr, others))}. `rename` matches names."
            )
        reduced.append(replace(part.select(own), features=tuple(shared), feature_sets={}))
    return reduced


def _aligned_labels(parts: list[Dataset], notes: list[str]) -> tuple[Target, np.ndarray]:
    first = parts[0].target
    if any(part.target.name != first.name for part in parts):
        kinds = listed(f"{part.name} is {part.target.name}" for part in parts)
        raise InputError(f"the corpora differ in their `target`: {kinds}. Give them one kind of label.")
    if isinstance(first, Multiclass):
        return _all_classes(parts, notes)
    y = np.concatenate([part.y for part in parts])
    if isinstance(first, Binary):
        return _two_classes(parts), y
    if len({key(part.target.quantity) for part in parts}) > 1:
        scores = joined(f"{part.target.quantity!r} of {part.name}" for part in parts)
        notes.append(f"{scores} are taken to be one score, on one scale.")
    return Continuous(quantity=first.quantity), y


def _two_classes(parts: list[Dataset]) -> Target:
    """Each corpus's positive class is the cohort's. Two tables may well code the classes by opposite numbers."""
    sides = [
        {
            key(name): name
            for part in parts[::-1]
            for name in part.target.classes[side : side + 1]
            if side in part.y
        }
        for side in (0, 1)
    ]
    for name in sorted(sides[0].keys() & sides[1].keys()):
        if not looks_numeric(name.split()[-1]):
            raise InputError(
                f"{sides[0][name]!r} is the class to detect in one corpus and not in another. Set `positive` alike."
            )
    if not all(part.target.classes for part in parts) or sides[0].keys() & sides[1].keys():
        return Binary()
    return Binary(tuple(" or ".join(sorted(names.values())) or "other" for names in sides))


def _all_classes(parts: list[Dataset], notes: list[str]) -> tuple[Target, np.ndarray]:
    spelled = usual_spellings(np.array([name for part in parts for name in part.target.classes]), meaning)
    target = Multiclass(tuple(sorted(set(spelled), key=natural_order)), parts[0].target.quantity)
    if lone := [name for name, count in Counter(spelled).items() if count == 1]:
        notes.append(
            f"Classes that only one corpus has: {listed(map(repr, lone))}. If two names mean one class, spell "
            "them alike."
        )
    return target, np.concatenate(
        [np.take(class_numbers(part.target.classes, target), part.y) for part in parts]
    )


def _shared_covariates(parts: list[Dataset], notes: list[str]) -> tuple[pd.DataFrame, str, str]:
    """Those that all have, as numbers in all or as text in all; and the names of the time and the site."""
    first, columns = parts[0], {}
    unused = [[name for name in part.covariates.columns if name != part.site] for part in parts]
    time = first.time if all(part.time for part in parts) else ""
    for name in list(unused[0]):
        found = [
            part.time if name == time else _partner(name, own)
            for part, own in zip(parts, unused, strict=True)
        ]
        values = [part.covariates[own] for part, own in zip(parts, found, strict=True) if own]
        if len(values) == len(parts) and len({column.dtype.kind == "f" for column in values}) == 1:
            columns[name] = _one_column(values)
            unused = [
                [other for other in own if other != used] for own, used in zip(unused, found, strict=True)
            ]
    if left := [f"{name!r} of {part.name}" for part, own in zip(parts, unused, strict=True) for name in own]:
        notes.append(
            f"Left out the covariates that another corpus lacks, or has in another form: {listed(left)}."
        )
    if coded := [name for name, column in columns.items() if _is_coded(column) and name != time]:
        notes.append(f"Check that the numbers in {listed(map(repr, coded))} mean the same in every corpus.")
    site = "corpus" if "site" in map(key, columns) else "site"
    sites = (
        f"{part.name}: " + part.covariates[part.site] if part.site else pd.Series([part.name] * len(part.y))
        for part in parts
    )
    return pd.DataFrame(columns | {site: pd.concat(sites, ignore_index=True)}), time, site


def _one_column(values: list[pd.Series]) -> pd.Series:
    column = pd.concat(values, ignore_index=True)
    if column.dtype.kind == "f":
        return column
    return pd.Series(usual_spellings(column.fillna("").to_numpy(object), key), dtype=str).mask(column.isna())


def _is_coded(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and column.nunique() <= _MOST_CODES


def _cases(parts: list[Dataset]) -> np.ndarray | None:
    if all(part.cases is None for part in parts):
        return None
    return np.concatenate(
        [np.full(len(part.y), "1", object) if part.cases is None else part.cases for part in parts]
    )


def _tasks(parts: list[Dataset]) -> np.ndarray | None:
    apart = [part.name for part in parts if part.task_names and not part.pools_tasks]
    if apart and (without := [part.name for part in parts if not part.task_names]):
        raise InputError(
            f"{apart[0]} has tasks, and {without[0]} has none. Set `task` for all, or to none for all."
        )
    return _stacked([part.tasks for part in parts])


def _stacked(arrays: list[np.ndarray | None]) -> np.ndarray | None:
    present = [array for array in arrays if array is not None]
    return np.concatenate(present) if len(present) == len(arrays) else None


def _extraction(parts: list[Dataset]) -> dict[str, Any] | None:
    records = {part.name: part.extraction for part in parts if part.extraction}
    if not all(measured_alike(*pair) for pair in combinations(records.values(), 2)):
        ways = joined(f"{name} as {stamp(record)!r}" for name, record in records.items())
        raise InputError(f"the corpora were not measured alike: {ways}. Measure all with the same settings.")
    if len(records) < len(parts):
        return None
    first, *others = records.values()
    shared = set(extractors_in(first)).intersection(*map(extractors_in, others))
    return narrowed(
        first, shared, {task: kind for record in records.values() for task, kind in tasks_in(record).items()}
    )


def _credit(corpora: Sequence[Dataset], title: str) -> dict[str, Any]:
    credit: dict[str, Any] = {"title": title}
    for field, gap in (
        ("source", " "),
        ("licence", "; "),
        ("citation", " "),
        ("extraction", " "),
        ("bibtex", "\n"),
    ):
        if found := dict.fromkeys(corpus.card[field] for corpus in corpora if corpus.card.get(field)):
            credit[field] = gap.join(found)
    return credit


def _shared_people(dataset: Dataset, parts: list[Dataset], notes: list[str]) -> list[str]:
    """A finding for each two corpora that have the same recordings or the same voices."""
    findings = []
    views = [
        replace(
            part,
            feature_sets=dataset.feature_sets,
            source=part.source.model_copy(update={"feature_sets": dataset.source.feature_sets}),
        )
        for part in parts
    ]
    for second, first in (pair for two in combinations(views, 2) for pair in same_task_pairs(*two[::-1])):
        overlap = shared_rows(second, first, first.name)
        if overlap and not overlap.can_score:
            notes.append(f"In {second.name}, {overlap.cause} They are too few to add much to a score.")
            overlap = None
        if overlap := overlap or shared_voices(second, first, first.name):
            findings.append(f"In {second.name}, {overlap.cause} {_REMOVE}")
    return findings or _namesakes(dataset, parts)


def _namesakes(dataset: Dataset, parts: list[Dataset]) -> list[str]:
    """Corpora often number different people alike, so a shared id counts only with a shared voice."""
    ids = Counter(name for part in parts for name in set(map(key, part.subject_ids)))
    shared = sorted(name for name, count in ids.items() if count > 1)
    if not shared or any(part.source.distinct_subjects for part in parts):
        return []
    names = pd.factorize(np.array([key(name) for part in parts for name in part.subjects]), sort=True)[0]
    people = as_people(dataset)[0]
    if not likeness.within_groups(voices.unexplained(people), people, names).is_beyond_chance:
        return []
    return [
        f"Subjects with the same id in two corpora sound alike ({listed(map(repr, shared))}). {_REMOVE} If you know "
        "that they are different people, set `distinct_subjects: true`."
    ]
