"""Whether the subjects are different people, by their names and by how alike their recordings are."""

from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pdbench.data.dataset import Dataset
from pdbench.data.guards import chance, likeness, voices
from pdbench.data.guards.groupings import Grouping, groupings
from pdbench.data.guards.names import is_demographic, names_people
from pdbench.data.guards.strangers import sign_of_strangers
from pdbench.data.guards.views import as_people
from pdbench.data.table import Table

_CHANCE = 1e-3
_FEWEST_GROUPS = 4
_MOST_TAKES_BY_NAME = 8
_FEWEST_TAKES = 3
"""Fewer rows with one id in one class could be the people of two sites, each numbered on its own."""
_MOST_STATES = 3
_OFFERED = 3
_LEAK = "A model could score by recognising the speaker."
_OTHERWISE = (
    "Set `subject` to a column that says who is speaking, and add one if there is none. If they are different "
    "people who share a site or a device, list the column that says so under `covariates`."
)


def same_people(dataset: Dataset, table: Table, unchecked: Container[str]) -> list[str]:
    """A finding if one person seems to be filed under several subjects. `unchecked` holds the label and `keep`.

    Dropped columns count, since dropping an id does not undo the repeats.
    """
    views = [] if dataset.source.distinct_subjects else as_people(dataset)
    return next(filter(None, (_same_people(view, table, unchecked) for view in views)), [])


def _same_people(dataset: Dataset, table: Table, unchecked: Container[str]) -> list[str]:
    # A feature can be an id only while no other column groups the rows. A covariate with few values is a site.
    passed_over = set(dataset.features) if len(dataset.subject_ids) < len(dataset.y) else set()
    passed_over.update(voices.categories(dataset))
    columns = [name for name in table.frame.columns if name not in passed_over or names_people(name)]
    columns.sort(key=lambda name: not names_people(name))
    found = groupings(table, columns)
    check = _Check(
        dataset,
        voices.unexplained(dataset),
        [candidate for candidate in found if _may_be_ids(candidate, dataset)],
    )
    if check.in_both_classes:
        both = check.in_both_classes[0]
        return [
            f"The {len(dataset.subject_ids):,} subjects are not all different people: rows with different labels "
            f"share {'part of ' if both.pattern else ''}column {both.column!r} and sound alike, as one person's do. "
            f"Set {_with_cases(both)}."
        ]
    suspects = check.alike or [
        candidate
        for candidate in check.others
        if candidate.column not in unchecked and check.named(candidate)
    ]
    cause = check.cause_without_names
    if not suspects and not cause:
        return []
    first = suspects[0] if suspects else None
    # Rows with one score may well be one person's, but the label cannot be the subject too.
    label = (table.match(str(dataset.source.label_column)), dataset.source.label_pattern)
    offers = [
        candidate
        for candidate in suspects or check.others
        if (candidate.column, candidate.pattern) != label
        and not is_demographic(candidate.column)
        and check.is_cure(candidate, first)
    ]
    offers = sorted(offers, key=lambda candidate: -candidate.count)[:_OFFERED]
    if first := (offers[0] if offers and suspects else first):
        cause = f"{'part of ' if first.pattern else ''}column {first.column!r} repeats as an id does"
        cause += ", and the recordings that share it sound alike" if check.alike else ""
    fix = _OTHERWISE
    if offers:
        fix = f"Set {', or '.join(f'{candidate.setting} ({candidate.count:,} people)' for candidate in offers)}."
        shared = check.without_class(offers[0])
        if shared.count < offers[0].count and not sign_of_strangers(table, shared.names, dataset.y):
            fix = f"If an id that both classes use is one person, set {_with_cases(shared)}. If not: {fix}"
    elif first and (first.column, first.pattern) != label and _mixes_classes(first, dataset):
        fix = f"Set {_with_cases(first)}."
        if column := sign_of_strangers(table, first.names, dataset.y):
            fix = (
                f"Each class is numbered on its own, as {column!r} shows. Add a column with the class and that id, "
                "and set `subject` to it."
            )
    if suspects and not check.alike and not check.cause_without_names:
        fix += " If the column does not identify people, add it to `keep`."
    return [f"The {len(dataset.subject_ids):,} subjects are not all different people: {cause}. {_LEAK} {fix}"]


def _with_cases(people: Grouping) -> str:
    return f"{people.setting} ({people.count:,} people), and `case` to the column of the visit or state, or to none"


@dataclass(frozen=True, eq=False)
class _Check:
    """The evidence against the dataset's subjects."""

    dataset: Dataset
    points: np.ndarray
    groupings: list[Grouping]

    @cached_property
    def others(self) -> list[Grouping]:
        """The groupings that put different subjects together.

        One that also splits subjects has them as its tasks, or is their tasks. The people are the more numerous.
        """
        subjects, index, found = len(self.dataset.subject_ids), self.dataset.subject_index, []
        for candidate in self.groupings:
            groups, pieces = _count(candidate.names, self.dataset.y), _count(candidate.names, index)
            if _FEWEST_GROUPS <= groups < pieces and (pieces == subjects or groups > subjects):
                found.append(candidate)
        return found

    @cached_property
    def alike(self) -> list[Grouping]:
        """Those of `others` whose subjects sound alike, the most alike first."""
        measured = {
            candidate: likeness.within_groups(self.points, self.dataset, self.without_class(candidate).names)
            for candidate in self.others
        }
        return _beyond_chance(measured)

    @cached_property
    def in_both_classes(self) -> list[Grouping]:
        """The groupings whose members in one class sound like their members in the other, the most alike first.

        So would a site's or a task's. The groups must therefore be small, or be named as people.
        """
        data, measured = self.dataset, {}
        for candidate in self.groupings:
            pieces = _count(candidate.names, data.subject_index)
            if (
                pieces > len(data.subject_ids)
                or pieces == candidate.count
                or not _mixes_classes(candidate, data)
            ):
                continue
            is_named = names_people(candidate.column) and not candidate.pattern
            if is_named or pieces <= _MOST_STATES * candidate.count or self._is_split_by_class(candidate):
                measured[candidate] = likeness.across_classes(self.points, data, candidate.names)
        return _beyond_chance(measured)

    def _is_split_by_class(self, grouping: Grouping) -> bool:
        """Whether it has P01 where another grouping has P01_ON and P01_OFF, each with a few takes."""
        pieces = _count(grouping.names, self.dataset.y)
        is_small = (
            len(self.dataset.subject_ids) <= _MOST_TAKES_BY_NAME * pieces
            and grouping.count > _MOST_TAKES_BY_NAME
        )
        return is_small and any(
            other.count == pieces and self.without_class(other) is grouping for other in self.others
        )

    @cached_property
    def cause_without_names(self) -> str | None:
        data, points = self.dataset, self.points
        by_id, by_row = np.argsort(data.subject_index, kind="stable"), np.arange(len(data.y))
        if likeness.of_next_rows(points, data, by_row).is_beyond_chance:
            return "rows that follow each other are far more alike than other rows, as one person's takes are"
        if (by_id != by_row).any() and likeness.of_next_rows(points, data, by_id).is_beyond_chance:
            return "subjects whose ids follow each other are far more alike than others, as one person's takes are"
        if any(measured.is_beyond_chance for measured in likeness.of_rounds(points, data)):
            return "the same voices come again in the same order, as a second take of each person would"
        if any(measured.is_beyond_chance for measured in likeness.of_nearest_subjects(points, data)):
            return "they lie in small, close groups of one class, as one person's takes do"
        return None

    def without_class(self, grouping: Grouping) -> Grouping:
        """For PD_A1 and HC_A1, the grouping by A1, which shows that both classes use the name."""
        y = self.dataset.y
        same = (
            candidate
            for candidate in self.groupings
            if _count(candidate.names, y) == _count(candidate.names, grouping.names) == grouping.count
        )
        return min(same, key=lambda candidate: candidate.count, default=grouping)

    def named(self, grouping: Grouping, by_names: bool = False) -> bool:
        """Whether the values alone show people: many small groups of subjects, which keep to one class.

        Ids that repeat may be a centre and a number, and are trusted, unless they were found `by_names` too.
        """
        data = self.dataset
        if _count(grouping.names, data.subject_index) > len(data.subject_ids):
            return False
        groups = np.empty(len(data.subject_ids), dtype=int)
        groups[data.subject_index] = grouping.names
        sizes, y = np.bincount(groups), data.cohort.label
        if names_people(grouping.column) and not grouping.pattern:
            if data.source.subject_column is None and len(groups) >= _FEWEST_TAKES * _count(groups, y):
                return True
            # Unless each class is numbered on its own, and so most ids hold both.
            positives = np.bincount(groups, y)
            return bool(((positives == 0) | (positives == sizes))[sizes > 1].mean() > 0.5)
        if len(groups) < len(data.y) and not by_names:
            return False
        few = 2 <= np.median(sizes) <= _MOST_TAKES_BY_NAME
        if grouping.pattern and not (few and self.without_class(grouping).count == grouping.count):
            return False
        return _repeats_as_ids(groups, y, grouping.numeric)

    def is_cure(self, grouping: Grouping, likeliest: Grouping | None) -> bool:
        """Whether it keeps the likeliest people together, and leaves nothing to find once it is the subject."""
        data = self.dataset
        if _mixes_classes(grouping, data):
            return False
        if likeliest is None:
            if np.bincount(grouping.names).max() > len(data.y) / 4 or grouping.count >= len(data.subject_ids):
                return False
            likeliest = replace(grouping, names=data.subject_index)
        if _count(likeliest.names, data.y, grouping.names) > _count(likeliest.names, data.y):
            return False
        after = _Check(replace(data, subjects=grouping.names), self.points, self.groupings)
        named = (after.named(candidate, by_names=not self.alike) for candidate in after.others)
        return not (after.alike or after.cause_without_names or any(named))


def _beyond_chance(measured: dict[Grouping, likeness.Likeness]) -> list[Grouping]:
    found = [candidate for candidate, value in measured.items() if value.is_beyond_chance]
    return sorted(found, key=lambda candidate: -measured[candidate].excess)


def _count(*keys: np.ndarray) -> int:
    """How many distinct combinations the rows have."""
    combined = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        combined = pd.factorize(combined * (key.max() + 1) + key)[0]
    return int(combined.max()) + 1


def _mixes_classes(grouping: Grouping, dataset: Dataset) -> bool:
    return _count(grouping.names, dataset.y) > grouping.count


def _may_be_ids(grouping: Grouping, dataset: Dataset) -> bool:
    """Rows with one value of a measure are alike by that very measure."""
    if grouping.column not in dataset.features or names_people(grouping.column):
        return True
    return _repeats_as_ids(grouping.names, dataset.y, grouping.numeric)


def _repeats_as_ids(groups: np.ndarray, y: np.ndarray, numeric: bool) -> bool:
    sizes = np.bincount(groups)
    if sizes.max() > len(y) / 4 or chance.of_pure_groups(groups, y) > _CHANCE:
        return False
    # A strong measure in whole numbers makes such groups too, but scattered and of uneven size.
    even = np.bincount(sizes).max() >= 0.8 * len(sizes) and np.median(sizes) > 1
    together = np.count_nonzero(np.diff(groups)) < len(sizes)
    return bool(not numeric or even or together)
