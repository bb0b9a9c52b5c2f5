"""The features that selection steps kept."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pdbench.ranking.table import Ranking


def selections(ranking: Ranking, entry: str) -> list[list[int]]:
    """For each fold that selected features, their positions."""
    return [fold.selected for fold in ranking.folds[entry] if fold.selected is not None]


def selection_counts(ranking: Ranking, entries: Sequence[str]) -> pd.DataFrame:
    """In how many folds each feature was `kept`, most often first; no rows if no entry leaves any out.

    It is of the first entry among those that keep the fewest: one that keeps most would show only full bars.
    """
    kept = {name: chosen for name in entries if (chosen := selections(ranking, name))}
    sizes = {name: sum(map(len, chosen)) / len(chosen) for name, chosen in kept.items()}
    selective = [name for name, size in sizes.items() if 0 < size < len(ranking.features(name))]
    if not selective:
        return pd.DataFrame(columns=["entry", "feature", "kept", "folds"])
    entry = min(selective, key=sizes.__getitem__)
    features = ranking.features(entry)
    counts = np.bincount([feature for chosen in kept[entry] for feature in chosen], minlength=len(features))
    table = pd.DataFrame({"entry": entry, "feature": features, "kept": counts, "folds": len(kept[entry])})
    return table.sort_values("kept", ascending=False, kind="stable", ignore_index=True)
