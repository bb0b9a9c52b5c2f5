"""Run the checks of single columns over a dataset, spending little on the ordinary ones."""

import numpy as np

from pdbench.data.dataset import Dataset
from pdbench.data.guards.giveaways import by_values
from pdbench.data.guards.names import is_clinical
from pdbench.data.guards.numbering import counts_takes, numbering
from pdbench.data.guards.schedule import schedule_columns
from pdbench.data.guards.scores import following_columns
from pdbench.data.guards.views import two_groups

_SAMPLE = 200
_FIX = "Add it to `drop`, or to `keep` if it is meant as a feature."
_FIX_TIME = (
    "If it says when a case was recorded, set `time` to it; otherwise add it to `covariates`. Either way a baseline "
    "shows what it scores alone. If it is a voice measure, add it to `keep`."
)


def suspect_columns(dataset: Dataset, notes: list[str]) -> dict[str, str]:
    """Why each feature that is bookkeeping or gives the label away is no voice measure, and the fix.

    Mild cases go to `notes`.
    """
    following, schedule = following_columns(dataset), schedule_columns(dataset)
    views = two_groups(dataset)
    screens = [_screen(view) for view in views]
    coarse = screens[0][0] if screens else _whole(dataset.X)
    tried, causes = max(1, sum(int(suspect.sum()) for _, suspect in screens)), {}
    for at, name in enumerate(dataset.features):
        values = dataset.X[:, at]
        whole = bool(coarse[at] and _whole(values))
        cause = numbering(name, values, dataset) if whole else None
        if not cause and name in following:
            cause = f"gives the label away: it {following[name]}"
        if name in schedule and name not in following and not is_clinical(name):
            fix = (
                "Add it to `covariates`, or to `keep` if it is a voice measure."
                if dataset.time
                else _FIX_TIME
            )
            causes[name] = f"{schedule[name]}, so a model could follow the label without the voice. {fix}"
            continue
        if not cause and whole and counts_takes(values, dataset):
            if any(_differs_by_class(values, view) for view in views):
                cause = "only counts each subject's recordings, of which one class has more"
            else:
                notes.append(
                    f"Column {name!r} only counts each subject's recordings; consider adding it to `drop`."
                )
        for view, (_, suspect) in zip(views, screens, strict=True):
            if not cause and suspect[at] and (how := by_values(values, whole, view, tried)):
                cause = f"gives the label away: it {how}"
        if not cause and is_clinical(name):
            cause = "is named like a clinical rating or a treatment, which follows from the diagnosis"
        if cause:
            causes[name] = f"{cause}. {_FIX}"
    return causes


def _whole(values: np.ndarray) -> np.ndarray:
    return ((values == np.floor(values)) | np.isnan(values)).all(axis=0)


def _differs_by_class(takes: np.ndarray, dataset: Dataset) -> bool:
    means = np.bincount(dataset.y, takes - takes.min() + 1) / np.bincount(dataset.y)
    return bool(means.max() > 1.25 * means.min() or dataset.cohort.most_recordings)


def _screen(dataset: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Per feature, from some rows of each class: is it whole numbers, and could it give the label away?"""
    rng = np.random.default_rng(0)
    samples = [
        dataset.X[rng.permutation(np.flatnonzero(dataset.y == y))[:_SAMPLE]] for y in np.unique(dataset.y)
    ]
    coarse = _whole(np.concatenate(samples))
    suspect = np.zeros(len(dataset.features), dtype=bool)
    for in_class, other in zip(samples, samples[::-1], strict=True):
        suspect |= ~(np.fmin.reduce(in_class) <= np.fmax.reduce(other))
        ordered, known = np.sort(in_class, axis=0), (~np.isnan(in_class)).sum(axis=0)
        usual = np.take_along_axis(ordered, known[None] // 2, axis=0)
        suspect |= ((in_class == usual).sum(axis=0) >= 0.8 * known) & ((other == usual).mean(axis=0) <= 0.3)
    for at in np.flatnonzero(coarse & ~suspect):
        suspect[at] = not np.isin(samples[0][:, at], samples[-1][:, at]).any()
    return coarse, suspect
