"""What is known of each recording beside its voice: the covariates, with the time and the site."""

from dataclasses import dataclass

import pandas as pd

from pdbench.data.cells import texts
from pdbench.data.roles import Roles
from pdbench.data.table import Table
from pdbench.data.times import read_time
from pdbench.data.values import categories, checked, refuse_too_large
from pdbench.errors import counted

UNKNOWN_SITE = "unknown"


@dataclass(frozen=True)
class Covariates:
    frame: pd.DataFrame
    time: str
    site: str


def read_covariates(table: Table, roles: Roles) -> Covariates:
    columns, time, site = {}, "", ""
    if roles.time:
        times = read_time(table, roles.time.column, roles.time.pattern, required=roles.is_time_given)
        if times is not None:
            time = roles.time.name("time", table)
            refuse_too_large(table, roles.time.column, times)
            columns[time] = pd.Series(times)
    if roles.site:
        site = roles.site.name("site", table)
        sites = categories(table, roles.site.cells(table))
        if blanks := int(sites.isna().sum()):
            table.notes.append(
                f"The site is {UNKNOWN_SITE!r} in {counted(blanks, 'row')} with no value for it."
            )
        columns[site] = sites.mask(sites.isna() | (sites.str.casefold() == UNKNOWN_SITE), UNKNOWN_SITE)
    listed = {
        name: columns[name] if name in columns else _covariate(table, name) for name in roles.covariates
    }
    return Covariates(pd.DataFrame(listed | columns), time, site)


def _covariate(table: Table, column: str) -> pd.Series:
    reading = table.read(column)
    if reading.kind in ("numbers", "empty") and not reading.percent:
        refuse_too_large(table, column, reading.values)
        return pd.Series(checked(table, column, reading) + 0.0)
    return categories(table, texts(table.frame[column]))
