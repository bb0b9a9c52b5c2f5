"""What pandas 2 and pandas 3 do differently."""

from collections.abc import Mapping
from typing import Any

import pandas as pd


def with_types(table: pd.DataFrame, types: Mapping[str, Any]) -> pd.DataFrame:
    """`table.astype(types)`, but a missing value in a "str" column stays missing: pandas 2 would write "nan"."""
    typed = table.astype(types)
    for name, kind in types.items():
        if kind == "str":
            typed[name] = typed[name].where(table[name].notna())
    return typed
