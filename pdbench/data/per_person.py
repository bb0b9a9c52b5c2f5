"""Tables that give the label once for each person or case, as REDCap's exports and merged cells do."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pdbench.data.cases import case_names
from pdbench.data.cells import texts
from pdbench.data.roles import Roles
from pdbench.data.source import Source
from pdbench.data.table import Table, blank, extract
from pdbench.errors import counted, listed
from pdbench.targets import Continuous


def spread(table: Table, source: Source, roles: Roles) -> Table:
    """The table, with the label and whatever else stands only in the label's row copied to the case's other rows.

    A row that held nothing else is no recording, and is left out. Any other table comes back as it is.
    """
    labelled = ~blank(table.frame[roles.label])
    if labelled.all() or roles.subject is None:
        return table
    ids, unit = extract(texts(table.frame[roles.subject]), source.subject_pattern), "person"
    # A person's only class holds for all their cases. A score holds only for the case that was rated.
    if source.case and (source.target == Continuous.name or not pd.Index(ids[labelled]).is_unique):
        ids, unit = _case_ids(table, roles, ids, labelled), "case"
    # Per row: the person's last row with a label, or else their next.
    places = pd.Series(np.arange(len(ids))).where(labelled)
    origin = places.groupby(ids).ffill().groupby(ids).bfill()
    filled = origin.notna().to_numpy() & ~labelled & (ids != "")
    if not filled.any():
        return table
    empty = {name: blank(column) for name, column in table.frame.items()}
    copied = [
        str(name) for name, blanks in empty.items() if blanks[filled].all() and not blanks[labelled].all()
    ]
    measured = [empty[name] for name in roles.candidates if name not in copied]
    # A column such as a visit's number may be filled in every row.
    rows_apart = 2 * sum(blanks[labelled].all() for blanks in measured) > len(measured)
    if not rows_apart and not pd.Index(ids[labelled]).is_unique:
        return table
    rows = np.where(filled, origin, np.arange(len(ids))).astype(int)
    frame = table.frame.assign(
        **{name: table.frame[name].iloc[rows].set_axis(table.frame.index) for name in copied}
    )
    table.notes.append(
        f"Given once for each {unit}, and copied to their other rows: {listed(map(repr, copied))}."
    )
    table = replace(table, frame=frame, disposable=False)
    unrecorded = labelled if rows_apart else labelled & np.all(measured, axis=0) & bool(measured)
    if unrecorded.any():
        table.notes.append(f"Left out {counted(int(unrecorded.sum()), 'row')} with a label and no recording.")
        return table.take(~unrecorded)
    return table


def _case_ids(table: Table, roles: Roles, subjects: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """Per row: an id for its case, or '' if it shares its label with no other row."""
    parts = [part for part in roles.cases if part.column != roles.label]
    if not parts:
        return np.full(len(subjects), "", dtype=object)
    # In merged cells the case, too, stands only in the label's row.
    merged = ~labelled & np.any([part.cells(table) == "" for part in parts], axis=0)
    names = (
        pd.Series(case_names(table, parts))
        .mask(merged)
        .groupby(subjects)
        .ffill()
        .fillna("")
        .to_numpy(dtype=object)
    )
    return np.where((subjects == "") | (names == ""), "", subjects + "\n" + names)
