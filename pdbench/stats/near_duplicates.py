"""Groups of features that carry nearly the same information. No label is used."""

import numpy as np
import pandas as pd

LEAST_CORRELATION = 0.9
_LEAST_SHARED_ROWS = 10


def near_duplicates(X: np.ndarray) -> list[list[int]]:
    """The columns in groups, by average linkage of their absolute rank correlation. Each column is in one.

    >>> rising, other = np.arange(12.0), np.arange(12.0) * 5 % 12
    >>> near_duplicates(np.column_stack([rising, other, -np.exp(rising)]))
    [[0, 2], [1]]
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if X.shape[1] == 1:
        return [[0]]
    # Rounded, so that the order of a sum cannot decide between equal distances.
    distance = squareform(1 - np.abs(_rank_correlation(X)), checks=False).round(10).clip(0)
    clusters = fcluster(linkage(distance, "average"), 1 - LEAST_CORRELATION, "distance")
    groups: dict[int, list[int]] = {}
    for column, cluster in enumerate(clusters.tolist()):
        groups.setdefault(cluster, []).append(column)
    return list(groups.values())


def _rank_correlation(X: np.ndarray) -> np.ndarray:
    """Of each pair of columns, on the rows where both have a value. It is 0 where it is not defined."""
    ranks = pd.DataFrame(X).rank(pct=True)
    centred = (ranks - ranks.mean()).fillna(0).to_numpy().round(12)
    products, present = centred.T @ centred, ranks.notna().to_numpy(float)
    if present.all():
        scale = np.outer(products.diagonal(), products.diagonal())
    else:
        squares = (centred**2).T @ present
        scale = squares * squares.T * (present.T @ present >= _LEAST_SHARED_ROWS)
    return np.divide(products, np.sqrt(scale), out=np.zeros_like(products), where=scale > 0)
