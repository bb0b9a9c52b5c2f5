"""Stored predictions as long tables."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from pdbench.ranking.table import Ranking
from pdbench.ranking.titles import HASH_LENGTH
from pdbench.stats.means import per_case

RECORDING_COLUMNS = ["dataset", "entry", "repeat", "fold", "row", "subject", "label", "probability"]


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
            name: {"fold": p.fold, "probability": p.probability} for name, p in ranking.predictions.items()
        }
        for member in ranking.members:
            data = member.data
            if names := [name for name in values if ranking.member(name) is member]:
                units = pd.DataFrame({"row": data.rows, "subject": data.subjects, "label": data.labels})
                frame = _long(ranking, names, units, values.__getitem__)[RECORDING_COLUMNS]
                identity = {"plan": ranking.plan, "data_hash": data.fingerprint[:HASH_LENGTH]}
                frames.append(frame.assign(**identity) if ambiguous else frame)
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=RECORDING_COLUMNS)


def subject_predictions(ranking: Ranking) -> pd.DataFrame:
    """A row per entry, repeat and subject: what the headline figures are computed from."""

    def values(name: str) -> dict[str, np.ndarray]:
        probability, fold, called = per_case(ranking.cohort, ranking.predictions[name])
        return {"fold": fold, "probability": probability, "predicted": called.astype(int)}

    units = pd.DataFrame({"subject": ranking.subjects, "label": ranking.cohort.label})
    columns = [name for name in RECORDING_COLUMNS if name != "row"]
    return _long(ranking, ranking.predictions, units, values)[[*columns, "predicted"]]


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
