"""Each entry's metrics, with intervals that allow for the variance that training adds."""

import numpy as np

from pdbench.stats.concordance import ratio
from pdbench.stats.intervals import auc_interval, auc_variance, effective_count, fold_allowance
from pdbench.stats.panel import Panel

_ASSUMED_SUBJECTS, _MARGIN = 3, 1.3
"""How many subjects the assumed variance counts for, and a factor on the one shown. Set by simulation."""


def allowance(panel: Panel, repeats: np.ndarray) -> np.ndarray:
    """How many times larger a score's variance is than that of one fixed model on as many subjects.

    In cross-validation each subject also trains the models that score the others, so errors are correlated.
    Repeats average out only the luck of the folds, and there is less of that the more folds there are: with
    up to 5 folds this is 2 for one repeat and 1.5 for five. Leave-one-subject-out adds the bias of pooling.
    """
    if panel.design.allowance is not None:
        return np.full(len(repeats), panel.design.allowance)
    return fold_allowance(panel.cohort.subject_count, panel.folds, repeats)


def concordance_allowance(panel: Panel, repeats: np.ndarray) -> np.ndarray:
    """The `allowance`, with what small folds add to the concordance of this kind of label."""
    if not panel.design.pairs_within_folds:
        return allowance(panel, repeats)
    partners = max(2 * panel.rarer / panel.folds - 1, 1)
    return allowance(panel, repeats) + ratio(panel.scoring.few_partners, partners * repeats)


def fixed_error(theta: np.ndarray, panel: Panel) -> np.ndarray:
    """√V(θ). A small cohort can be scored perfectly by luck, so θ is kept away from 0 and 1, where V is 0."""
    margin = 0.5 / (min(panel.class_sizes) + 1)
    return np.sqrt(auc_variance(np.clip(theta, margin, 1 - margin), *panel.class_sizes))


def dispersion(panel: Panel, auc: np.ndarray, influence: np.ndarray) -> np.ndarray:
    """Per entry: how many times V(θ) the subjects' influence shows. It is 1 if each subject is one case.

    V(θ) assumes that a subject's cases repeat each other. They can tell more than that, or less.
    """
    if not panel.cohort.has_cases:
        return np.ones(len(auc))
    subjects = effective_count(panel.placements[1].sum(0))
    shown = np.nan_to_num(ratio((influence**2).sum(-1), fixed_error(auc, panel) ** 2))
    return (_MARGIN * subjects * shown + _ASSUMED_SUBJECTS) / (max(subjects - 1, 0) + _ASSUMED_SUBJECTS)


def concordance_interval(panel: Panel) -> tuple[np.ndarray, np.ndarray]:
    c = concordance_allowance(panel, panel.repeats) * dispersion(panel, panel.auc, panel.mean_influence)
    return auc_interval(panel.auc, *panel.class_sizes, c)


def estimates(panel: Panel) -> dict[str, np.ndarray]:
    """Per entry: each metric X by case, averaged over repeats, with X_low and X_high."""
    scoring = panel.scoring
    rows = scoring.row_scores(panel.label, panel.probability, panel.called)
    value = {name: panel.mean(row) for name, row in rows.items()}
    c = allowance(panel, panel.repeats)
    # Repeats do not steady a loss as they do a count, so it keeps the allowance of one.
    bounds = scoring.intervals(panel, value, c, allowance(panel, np.ones_like(c)))
    for name in ("concordance", scoring.headline):
        value[name] = panel.auc
    bounds["concordance"] = bounds[scoring.headline] = concordance_interval(panel)
    columns = {}
    for name, middle in value.items():
        low, high = bounds[name]
        if name in scoring.undefined_for_constants:
            middle = np.where(panel.has_role("chance"), np.nan, middle)
        columns[name] = middle
        columns[f"{name}_low"], columns[f"{name}_high"] = np.minimum(low, middle), np.maximum(high, middle)
    return columns
