"""Checks for what would make a score wrong without any error. Each finding names its fix."""

from collections.abc import Callable, Container
from dataclasses import replace

import numpy as np

from pdbench.data.dataset import Dataset
from pdbench.data.feature_sets import set_views
from pdbench.data.guards import likeness, voices
from pdbench.data.guards.blanks import uneven_blanks
from pdbench.data.guards.copies import copied_in_any_set
from pdbench.data.guards.near_copies import near_copies
from pdbench.data.guards.people import same_people
from pdbench.data.guards.views import as_people, label_groups
from pdbench.data.table import Table
from pdbench.errors import counted, listed


def find_faults(dataset: Dataset, table: Table, unchecked: Container[str], scored_only: bool) -> list[str]:
    """What the guards find in the rows of a dataset and of the table that it came from.

    Nothing learns from a test set (`scored_only`), so its blanks cannot leak.
    """
    if not dataset.features:
        return []
    twice = same_people(dataset, table, unchecked) + copies(dataset, table.row_numbers)
    findings = twice or _near_copies(dataset, table)
    findings += _other_tasks(dataset)
    if not scored_only:
        findings += uneven_blanks(dataset, unchecked)
    return findings or faults_in_sets(dataset, table, unchecked, scored_only)


def faults_in_sets(
    dataset: Dataset, table: Table, unchecked: Container[str], scored_only: bool = False
) -> list[str]:
    """What the guards find in one of the user's feature sets alone, where the other columns had hidden it."""
    for name, view in set_views(dataset).items():
        findings = same_people(view, table, unchecked) or _near_copies(view, replace(table, notes=[]))
        findings += _other_tasks(view)
        if not scored_only:
            findings += uneven_blanks(view, unchecked)
        if findings:
            return [f"In the feature set {name!r}: {finding}" for finding in findings]
    return []


def _other_tasks(dataset: Dataset) -> list[str]:
    if not (most := dataset.cohort.most_recordings):
        return []
    people = as_people(dataset)[0]
    if not likeness.of_extra_takes(
        voices.unexplained(people), people, dataset.cohort.case, most
    ).is_beyond_chance:
        return []
    return [
        f"The number of recordings depends on the label, and a case's rows after the first {most} differ from those "
        "in the same way for everyone, as other tasks would. A model could score by hearing the task. Delete the rows "
        "of the tasks that not everyone did."
    ]


def copies(dataset: Dataset, row_numbers: Callable[[np.ndarray], str]) -> list[str]:
    """A finding if different subjects have the same row. `row_numbers` names some rows for the message."""
    found, in_set = copied_in_any_set(dataset.X, dataset.subject_index, dataset, label_groups(dataset))
    if not found:
        return []
    shown = (f"{row_numbers(rows)} ({listed(sorted(set(dataset.subjects[rows])))})" for rows in found[:3])
    more = f"; and {len(found) - 3} more such sets" if len(found) > 3 else ""
    return [
        f"Rows of different subjects have identical features{in_set}: {'; '.join(shown)}{more}. A copy could be "
        "tested on after training on the original. If they are one person, give them one subject id; if a row was "
        "pasted by mistake, delete it."
    ]


def _near_copies(dataset: Dataset, table: Table) -> list[str]:
    if not (found := near_copies(dataset)):
        return []
    pairs = (f"{table.row_numbers(row)} ({dataset.subjects[row]}) and {other}" for row, other in found.pairs)
    what = (
        f"{counted(len(found.pairs), 'pair')} of subjects {'shares' if len(found.pairs) == 1 else 'share'} "
        f"nearly identical rows, as one recording or one person filed twice would: {listed(pairs, 10)}."
    )
    if found.can_score:
        return [f"{what} A model could score by recognising them. Give each such pair one subject id."]
    table.notes.append(f"{what} They are too few to add much to a score.")
    return []
