"""Checks for what would make a score wrong without any error. Each finding names its fix."""

from collections.abc import Container

from pdbench.data.dataset import Dataset
from pdbench.data.guards.codes import missing_codes
from pdbench.data.guards.columns import column_findings
from pdbench.data.guards.copies import copied_rows
from pdbench.data.guards.repeats import repeated_ids
from pdbench.data.table import Table
from pdbench.errors import listed


def find_faults(dataset: Dataset, table: Table, unchecked: Container[str], scored_only: bool) -> list[str]:
    """What the guards find in a dataset and the table that it came from.

    Nothing learns from a test set (`scored_only`), so its columns cannot leak.
    """
    findings = missing_codes(dataset, unchecked)
    if copies := copied_rows(dataset.X, dataset.subject_index):
        shown = (
            f"{table.row_numbers(rows)} ({listed(sorted(set(dataset.subjects[rows])))})"
            for rows in copies[:3]
        )
        more = f"; and {len(copies) - 3} more such sets" if len(copies) > 3 else ""
        findings.append(
            f"Rows of different subjects have identical features: {'; '.join(shown)}{more}. A copy could be "
            "tested on after training on its twin. Delete the copies, or give them one subject id."
        )
    if len(dataset.subject_ids) == len(dataset.y):  # `subject: none`, or a column that names recordings
        findings += repeated_ids(dataset, table, unchecked)
    if not scored_only:
        findings += column_findings(dataset, unchecked, table.notes)
    return findings
