"""Bootstrap bias correction as published, pair by pair, to set beside the product's."""

import numpy as np

from pdbench.stats.panel import Panel


def plain_correction(rng: np.random.Generator, panel: Panel, resamples: int = 200) -> float:
    """Pick the best entry on each resample of the subjects, and average its AUC on those left out."""
    patient, control = np.nonzero(np.greater.outer(panel.label, panel.label))
    paired = (panel.fold[:, patient] == panel.fold[:, control]) | (not panel.design.pairs_within_folds)
    right = paired * (1 + np.sign(panel.probability[:, patient] - panel.probability[:, control])) / 2
    right, paired = panel.mean(right), panel.mean(paired.astype(float))[0]

    n = len(panel.label)
    drawn = rng.multinomial(n, np.full(n, 1 / n), resamples)
    inside, outside = (weight[:, patient] * weight[:, control] * 1.0 for weight in (drawn, drawn == 0))
    usable = (inside @ paired > 0) & (outside @ paired > 0)
    inside, outside = inside[usable], outside[usable]
    picked = (inside @ right.T).argmax(-1)
    return float(np.mean((outside * right[picked]).sum(-1) / (outside @ paired)))
