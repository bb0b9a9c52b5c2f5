"""Whether two datasets with the same features share people."""

from dataclasses import dataclass

import numpy as np

from pdbench.data.dataset import Dataset
from pdbench.data.feature_sets import set_views
from pdbench.data.guards.copies import copied_in_any_set
from pdbench.data.guards.likeness import of_test_subjects
from pdbench.data.guards.near_copies import near_copies


@dataclass(frozen=True)
class Overlap:
    cause: str
    """A sentence about the second dataset, which it calls "it"."""
    can_score: bool = True


def shared_rows(second: Dataset, first: Dataset, called: str) -> Overlap | None:
    """Recordings that both have, exactly or nearly. `called` is how the sentence refers to the first."""
    size = len(first.y)
    is_second = np.arange(size + len(second.y)) >= size
    copies, in_set = copied_in_any_set(np.concatenate([first.X, second.X]), is_second, first)
    if copies:
        subject, theirs = second.subjects[copies[0][-1] - size], first.subjects[copies[0][0]]
        count = sum(int(is_second[rows].sum()) for rows in copies)
        return Overlap(
            f"{count} of its recordings are also in {called}{in_set}: the first is of {subject!r} here and of "
            f"{theirs!r} there."
        )
    if not (near := near_copies(second, first)):
        return None
    row, theirs = near.pairs[0]
    return Overlap(
        f"{len(near.pairs)} of its subjects have nearly the same rows as subjects of {called}, as rounded or "
        f"trimmed copies would: the nearest are {second.subjects[row]!r} here and {theirs!r} there.",
        near.can_score,
    )


def shared_voices(second: Dataset, first: Dataset, called: str) -> Overlap | None:
    """Other takes of the same people, in all features or in one of the user's sets."""
    views = {"": first} | {f" in the set {name!r}": view for name, view in set_views(first).items()}
    for in_set, view in () if second.source.distinct_subjects else views.items():
        other = second.select(view.features)
        copied = near_copies(other, view) if in_set else None
        if (copied and copied.can_score) or of_test_subjects(other, view).is_beyond_chance:
            return Overlap(
                f"its subjects each sound like one subject of {called}{in_set}, as other takes of the same people "
                "would."
            )
    return None
