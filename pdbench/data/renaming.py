"""New names for features and covariates, so that they match another table's."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from pdbench.data.cells import Notation, key
from pdbench.data.source import Source
from pdbench.data.table import Table
from pdbench.errors import InputError


def with_new_names(table: Table, source: Source) -> Table:
    """The table under `rename`. Other settings find a column by either of its names."""
    if not source.rename:
        return table
    new = {table.find(old, "rename"): name.strip() for old, name in source.rename.items()}
    counts = Counter(key(new.get(column, column)) for column in table.frame.columns)
    for old, name in new.items():
        if not name:
            raise InputError(f"`rename`: {old!r} has no new name. Give it one.")
        if counts[key(name)] > 1:
            raise InputError(
                f"`rename`: {old!r} would become {name!r}, which another column is called too. Rename that one as "
                "well, or choose another name."
            )
    return replace(
        table,
        frame=table.frame.rename(columns=new),
        notation=_following(table.notation, new),
        origins={
            new.get(column, column): replace(origin, notation=_following(origin.notation, new))
            for column, origin in table.origins.items()
        },
        new_names=new,
    )


def _following(notation: Notation, new: Mapping[str, str]) -> Notation:
    """`pitch=0` under `missing` follows its column."""
    names = {key(old): name for old, name in new.items()}
    codes = (spelling.rpartition("=") for spelling in notation.missing)
    more = (f"{names[key(column)]}={code}" for column, _, code in codes if key(column) in names)
    return replace(notation, missing=(*notation.missing, *more))
