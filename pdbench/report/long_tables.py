"""Stored predictions as long tables."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.output.sheet import Column
from pdbench.ranking.table import Ranking
from pdbench.ranking.titles import HASH_LENGTH
from pdbench.report.columns import names_column
from pdbench.stats.means import per_case
from pdbench.targets import Target

_KEYS = ["dataset", "entry", "repeat", "fold", "row", "subject", "case", "label"]


def recording_predictions(rankings: Sequence[Ranking]) -> pd.DataFrame:
    """A row per entry, repeat and recording. The plan and hash appear if a name is not enough."""
    tables = {
        (member.data.name, member.data.fingerprint, ranking.plan)
        for ranking in rankings
        for member in ranking.members
    }
    ambiguous = len({name for name, *_ in tables}) < len(tables)
    frames = []
    for ranking in rankings:
        values = {
            name: {"fold": entry.fold, **ranking.target.as_columns(entry.probability)}
            for name, entry in ranking.predictions.items()
        }
        for member in ranking.members:
            data = member.data
            if names := [name for name in values if ranking.member(name) is member]:
                units = (
                    case_table(ranking.target, member.cohort).iloc[member.cohort.case].assign(row=data.rows)
                )
                frame = _long(ranking, names, units, values.__getitem__)
                identity = {"plan": ranking.plan, "data_hash": data.fingerprint[:HASH_LENGTH]}
                frames.append(frame.assign(**identity) if ambiguous else frame)
    if not frames:
        return pd.DataFrame(columns=[*(key for key in _KEYS if key != "case"), "probability"])
    return _keys_first(pd.concat(frames, ignore_index=True))


def subject_predictions(ranking: Ranking) -> pd.DataFrame:
    """A row per entry, repeat and case: what the headline figures are computed from."""
    target = ranking.target

    def values(name: str) -> dict[str, np.ndarray]:
        prediction, fold, called = per_case(ranking.cohort, ranking.predictions[name])
        calls = {"predicted": target.shown_labels(called)} if target.nouns else {}
        return {"fold": fold, **target.as_columns(prediction), **calls}

    return _keys_first(_long(ranking, ranking.predictions, case_table(target, ranking.cohort), values))


def case_table(target: Target, cohort: Cohort) -> pd.DataFrame:
    """A row per case: its `subject`, its `case` if any subject has several, and its `label`."""
    cases = {"case": cohort.case_ids} if cohort.has_cases else {}
    return pd.DataFrame(
        {
            "subject": list(cohort.ids[cohort.case_subject]),
            **cases,
            "label": target.shown_labels(cohort.label),
        }
    )


def with_case_ids(table: pd.DataFrame, ranking: Ranking) -> pd.DataFrame:
    """A table whose `subject` holds the positions of cases, with the columns of `case_table` in their place."""
    cases = case_table(ranking.target, ranking.cohort).iloc[table["subject"].to_numpy(int)]
    return cases.reset_index(drop=True).join(table.drop(columns=["subject", "label"]))


def case_columns(table: pd.DataFrame) -> list[Column]:
    """The columns that say whose each row is."""
    return [
        names_column(name.capitalize(), map(str, table[name]))
        for name in ("subject", "case")
        if name in table
    ]


def _keys_first(frame: pd.DataFrame) -> pd.DataFrame:
    keys = [name for name in _KEYS if name in frame]
    return frame[[*keys, *frame.columns.drop(keys)]]


def _long(
    ranking: Ranking,
    entries: Iterable[str],
    units: pd.DataFrame,
    values: Callable[[str], dict[str, np.ndarray]],
) -> pd.DataFrame:
    """Unroll each entry's arrays, which have a row per repeat and a column per unit."""
    names = sorted(entries)
    passes = [
        (ranking.member(name).data.name, name, repeat)
        for name in names
        for repeat in ranking.predictions[name].repeats
    ]
    frame = pd.DataFrame(passes, columns=["dataset", "entry", "repeat"]).merge(units, how="cross")
    arrays = [values(name) for name in names]
    unrolled = {column: np.concatenate([entry[column].ravel() for entry in arrays]) for column in arrays[0]}
    return frame.assign(**unrolled)
