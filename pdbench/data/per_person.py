"""Tables that give the label once for each person, as REDCap's exports and merged cells do."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pdbench.data.cells import texts
from pdbench.data.source import Source
from pdbench.data.table import Table, blank, extract
from pdbench.errors import counted, listed


def spread(table: Table, source: Source, label: str, subject: str, features: list[str]) -> Table:
    """The table, with the label and whatever else stands only in the label's row copied to the person's other rows.

    A row that held nothing else is no recording, and is left out. Any other table comes back as it is.
    """
    labelled = ~blank(table.frame[label])
    if labelled.all():
        return table
    ids = extract(texts(table.frame[subject]), source.subject_pattern)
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
    measured = [empty[name] for name in features if name not in copied]
    # A column such as a visit's number may be filled in every row.
    rows_apart = 2 * sum(blanks[labelled].all() for blanks in measured) > len(measured)
    if not rows_apart and not pd.Index(ids[labelled]).is_unique:
        return table
    rows = np.where(filled, origin, np.arange(len(ids))).astype(int)
    frame = table.frame.assign(
        **{name: table.frame[name].iloc[rows].set_axis(table.frame.index) for name in copied}
    )
    table.notes.append(
        f"Given once for each person, and copied to their other rows: {listed(map(repr, copied))}."
    )
    table = replace(table, frame=frame, disposable=False)
    unrecorded = labelled if rows_apart else labelled & np.all(measured, axis=0) & bool(measured)
    if unrecorded.any():
        table.notes.append(f"Left out {counted(int(unrecorded.sum()), 'row')} with a label and no recording.")
        return table.take(~unrecorded)
    return table
