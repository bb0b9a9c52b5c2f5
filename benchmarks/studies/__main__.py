"""Simulate real studies and print the tables as Markdown. Exits with 1 if a target is missed."""

import argparse
import sys
import warnings

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.studies import confounds, labels

LEAST_COVERAGE, MOST_FALSE = 0.9, 0.07
NEAR, MORE = 0.015, 4
"""A setting with a figure this near a limit, or past it, is run again with so many times as many cohorts."""
_COVERAGE = ["held", "within_held", "others_held"]
_OUT_OF_REACH = ("unmeasured", "hidden by blanks")


def false_findings(row):
    """The shares that are errors in this setting."""
    if "confound" in row:
        return [] if row["signal"] else [row["p_adjusted"]]
    tests = ["p_best"]
    if not (row["between"] or row["within"]):
        tests += (
            ["p_tracks"] if row["drift"] else ["p_chance", "p_alone", "p_constant", "p_within", "p_tracks"]
        )
    return [row[name] for name in tests if name in row]


def margin(row):
    """How far the setting's worst figure is on the right side of its limit."""
    if row.get("confound") in _OUT_OF_REACH:
        return 1.0
    held = [row[name] - LEAST_COVERAGE for name in _COVERAGE if name in row]
    return np.nanmin([*held, *(MOST_FALSE - share for share in false_findings(row))])


def measure(module, cohorts, seed):
    rows = []
    for number, setting in enumerate(module.SETTINGS):
        print(setting, file=sys.stderr)
        for count in (cohorts, MORE * cohorts):
            row = (
                vars(setting)
                | setting.figures(count, np.random.default_rng([seed, number]))
                | {"cohorts": count}
            )
            if margin(row) > NEAR:
                break
        rows.append(
            row
            | {
                "met": margin(row) >= 0 and row["p_adjusted"] >= row["p_matched"]
                if "p_matched" in row
                else margin(row) >= 0
            }
        )
    return pd.DataFrame(rows)


def markdown(table, columns):
    """`columns` maps each heading to its column. Shares are percentages."""

    def cell(name, value):
        if isinstance(value, float) and np.isnan(value):
            return ""
        if name.startswith("p_") or name in (*_COVERAGE, "answers"):
            return f"{value:.1%}"
        return (
            f"{value:.0f}"
            if name == "effective"
            else f"{value:z.2f}"
            if isinstance(value, float)
            else str(value)
        )

    rows = [[cell(name, row[name]) for name in columns.values()] for row in table.to_dict("records")]
    return "\n".join(f"| {' | '.join(row)} |" for row in [columns, ["---"] * len(columns), *rows]) + "\n"


def label_tables(table):
    table["design"] = [
        f"{row.kind}, {row.subjects}"
        + (f" × {row.cases} cases" if row.cases > 1 else "")
        + (f", {row.folds} folds × {row.repeats}" if (row.folds, row.repeats) != (5, 5) else "")
        + (", drift" if row.drift else "")
        for row in table.itertuples()
    ]
    columns = {"Label, subjects": "design", "True": "true", "Held": "held", "Others held": "others_held"}
    columns |= {"Any above chance": "p_chance", "One alone": "p_alone", "Beats constant": "p_constant"}
    within = {"True within": "true_within", "Within held": "within_held", "Within above chance": "p_within"}
    yield markdown(table[table["cases"] == 1], columns | {"Wrongly worse": "p_best", "Bias": "bias"})
    yield markdown(table[table["cases"] > 1], columns | within | {"Tracks": "p_tracks"})


def confound_tables(table):
    table["design"] = [
        f"{row.confound}, {row.subjects}"
        + f", {row.kind}" * (row.kind != "two classes")
        + ", site folds" * row.site_folds
        for row in table.itertuples()
    ]
    columns = {
        "Confound, subjects": "design",
        "Effective": "effective",
        "Answers": "answers",
        "Plain": "plain",
    }
    columns |= {"Adjusted": "adjusted", "Held": "held"}
    yield markdown(
        table[table["signal"] == 0], columns | {"Plain finding": "p_plain", "Adjusted finding": "p_adjusted"}
    )
    yield markdown(
        table[table["signal"] > 0],
        columns | {"True": "true", "Found": "p_adjusted", "Found by matching": "p_matched"},
    )


def main(argv=None):
    parts = {"labels": (labels, label_tables), "confounds": (confounds, confound_tables)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.studies", description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--cohorts", type=int, default=300, help="the least per setting (default: 300)")
    parser.add_argument("--seed", type=int, default=0)
    given, met = parser.parse_args(argv), True
    for name in [given.only] if given.only else parts:
        module, tables = parts[name]
        with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            table = measure(module, given.cohorts, given.seed)
        print(*tables(table), sep="\n")
        print(
            f"{table['cohorts'].sum():,} cohorts. Missed: {'; '.join(table['design'][~table['met']]) or 'nothing'}.\n"
        )
        met &= table["met"].all()
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
