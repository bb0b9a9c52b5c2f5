"""Stored predictions as long tables."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from pdbench.ranking.table import Ranking
from pdbench.stats import Predictions
from pdbench.stats.subjects import per_subject

RECORDING_COLUMNS = ["dataset", "entry", "repeat", "fold", "row", "subject", "label", "probability"]


def recording_predictions(
    rankings: Sequence[Ranking], superseded: Mapping[Ranking, Mapping[str, Predictions]]
) -> pd.DataFrame:
    """A row per entry, repeat and recording. The plan and hash appear if a name is not enough."""
    shown = {ranking: {**ranking.predictions, **superseded.get(ranking, {})} for ranking in rankings}
    if not (ranked := [ranking for ranking in rankings if shown[ranking]]):
        return pd.DataFrame(columns=RECORDING_COLUMNS)
    ambiguous = max(Counter(ranking.data.name for ranking in rankings).values()) > 1
    frames = []
    for ranking in ranked:
        data = ranking.data
        units = pd.DataFrame({"row": data.rows, "subject": data.subjects, "label": data.labels})
        values = {name: {"fold": p.fold, "probability": p.probability} for name, p in shown[ranking].items()}
        frame = _long(ranking, shown[ranking], units, values.__getitem__)[RECORDING_COLUMNS]
        frames.append(frame.assign(plan=ranking.plan, data_hash=ranking.data_hash) if ambiguous else frame)
    return pd.concat(frames, ignore_index=True)


def subject_predictions(ranking: Ranking) -> pd.DataFrame:
    """A row per entry, repeat and subject: what the headline figures are computed from."""

    def values(name: str) -> dict[str, np.ndarray]:
        probability, fold, called = per_subject(ranking.cohort, ranking.predictions[name])
        return {"fold": fold, "probability": probability, "predicted": called.astype(int)}

    units = pd.DataFrame({"subject": ranking.subjects, "label": ranking.cohort.label})
    columns = [name for name in RECORDING_COLUMNS if name != "row"]
    return _long(ranking, ranking.predictions, units, values)[[*columns, "predicted"]]


def _long(
    ranking: Ranking,
    entries: Mapping[str, Predictions],
    units: pd.DataFrame,
    values: Callable[[str], dict[str, np.ndarray]],
) -> pd.DataFrame:
    """Unroll each entry's arrays, which have a row per repeat and a column per unit."""
    names = sorted(entries)
    passes = [(name, repeat) for name in names for repeat in entries[name].repeats]
    frame = pd.DataFrame(passes, columns=["entry", "repeat"]).merge(units, how="cross")
    arrays = [values(name) for name in names]
    unrolled = {column: np.concatenate([entry[column].ravel() for entry in arrays]) for column in arrays[0]}
    return frame.assign(dataset=ranking.data.name, **unrolled)
