"""Any kind of label as a few splits into two groups, so that a check of two classes can serve them all."""

import numpy as np

_CUTS = (0.25, 0.5, 0.75)


def contrasts(label: np.ndarray) -> list[np.ndarray]:
    """Masks: the higher of two values, each class against the rest, or the scores above each quartile.

    Classes are integers, and scores are floats.

    >>> [mask.sum().item() for mask in contrasts(np.arange(8.0))]
    [6, 4, 2]
    """
    values = np.unique(label)
    if len(values) <= 2:
        return [label == value for value in values[1:]]
    if label.dtype.kind != "f":
        return [label == value for value in values]
    cuts = np.unique(np.minimum(np.quantile(label, _CUTS, method="lower"), values[-2]))
    return [label > cut for cut in cuts]
