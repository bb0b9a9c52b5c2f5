"""Tables that give the label once for each person, as REDCap's exports and merged cells do."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pdbench.data.cells import texts
from pdbench.data.source import Source, SubjectPattern
from pdbench.data.subjects import parts
from pdbench.data.table import Table, blank
from pdbench.errors import counted, listed


def spread(table: Table, source: Source, label: str, subject: str, features: list[str]) -> Table:
    """The table, with the label and whatever else stands only in the label's row copied to the person's other rows.

    A row that held nothing else is no recording, and is left out. Any other table comes back as it is.
    """
    labelled = ~blank(table.frame[label])
    if labelled.all():
        return table
    ids = texts(table.frame[subject])
    if isinstance(source.subject, SubjectPattern):
        ids = parts(ids, source.subject.pattern)
    first = pd.Index(ids[labelled])
    if not first.is_unique:
        return table
    donor = first.get_indexer(pd.Index(ids))
    filled = (donor >= 0) & ~labelled & (ids != "")
    if not filled.any():
        return table
    origin = np.where(filled, np.flatnonzero(labelled)[donor], np.arange(len(ids)))
    empty = {name: blank(column) for name, column in table.frame.items()}
    copied = [str(name) for name, own in empty.items() if own[filled].all() and not own[labelled].all()]
    frame = table.frame.assign(
        **{name: table.frame[name].iloc[origin].set_axis(table.frame.index) for name in copied}
    )
    table.notes.append(
        f"Given once for each person, and copied to their other rows: {listed(map(repr, copied))}."
    )
    measured = [empty[name] for name in features if name not in copied]
    # A column such as a visit's number may be filled in every row.
    apart = [own for own in measured if own[labelled].all()]
    unrecorded = (
        labelled & np.all(apart if 2 * len(apart) > len(measured) else measured, axis=0) & bool(measured)
    )
    table = replace(table, frame=frame, disposable=False)
    if unrecorded.any():
        table.notes.append(f"Left out {counted(int(unrecorded.sum()), 'row')} with a label and no recording.")
        return table.take(~unrecorded)
    return table
