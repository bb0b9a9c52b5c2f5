"""Which features have other values in a test cohort than in the training cohort."""

import numpy as np
import pandas as pd

from pdbench.stats.concordance import ratio
from pdbench.stats.intervals import auc_variance
from pdbench.stats.maximum import upper_tail
from pdbench.stats.significance import ALPHA

MOVED, APART = 0.8, 0.97
"""How well one feature tells the two cohorts apart, as an AUC, if it has moved, and if its values hardly overlap."""
RESCALED = 20
"""The ratio of two interquartile ranges that shows other units."""
_FEWEST_FOR_A_RANGE = 10


def shifts(
    values: pd.DataFrame, is_test: np.ndarray, group: np.ndarray, subjects: tuple[int, int]
) -> pd.DataFrame:
    """The features that moved, furthest first. `values` has a row per case, and only cases of one `group` compare.

    `subjects` counts those of the training cohort and of the test cohort. The result has the `feature`, its
    `training_median` and `test_median`, the `separation`, and whether it is `another_measurement`.
    """
    ranks, known = values.groupby(group).rank(), values.notna()
    tested, trained = (known[side].groupby(group[side]).sum() for side in (is_test, ~is_test))
    pairs = (tested * trained).sum()
    above = ((ranks[is_test].groupby(group[is_test]).sum() - tested * (tested + 1) / 2) * (trained > 0)).sum()
    separation = np.abs(ratio(above.to_numpy(float), pairs.to_numpy(float)) - 0.5) + 0.5
    # Only the groups that both cohorts have were compared.
    shared = np.isin(group, np.intersect1d(group[is_test], group[~is_test]))
    sides = (~is_test, is_test)
    compared = [count * shared[side].mean() for count, side in zip(subjects, sides, strict=True)]
    z = np.nan_to_num((separation - 0.5) / np.sqrt(auc_variance(0.5, *compared)))
    is_clear = 2 * upper_tail(z) * values.shape[1] <= ALPHA

    training, test = (values[side & shared].quantile([0.25, 0.5, 0.75]).to_numpy() for side in sides)
    widths = np.sort([training[2] - training[0], test[2] - test[0]], axis=0)
    rescaled = (ratio(widths[1], widths[0]) >= RESCALED) & (min(compared) >= _FEWEST_FOR_A_RANGE)
    table = pd.DataFrame(
        {
            "feature": values.columns,
            "training_median": training[1],
            "test_median": test[1],
            "separation": separation,
            "another_measurement": (is_clear & (separation >= APART)) | rescaled,
        }
    )
    moved = table[(is_clear & (separation >= MOVED)) | rescaled]
    return moved.sort_values(
        ["another_measurement", "separation"], ascending=False, kind="stable", ignore_index=True
    )
