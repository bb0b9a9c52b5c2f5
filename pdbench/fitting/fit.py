"""The one function that fits an entry. It sees only training subjects, and makes every inner split of them."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pdbench.fitting import tuning
from pdbench.fitting.by_task import fit_by_task
from pdbench.fitting.entry import Entry
from pdbench.fitting.pipeline import Pipeline
from pdbench.fitting.training_fold import TrainingFold, fit_plainly
from pdbench.models.platt import PlattClassifier
from pdbench.stats.means import counted_means


def fit(entry: Entry, trainings: Sequence[TrainingFold]) -> list[Pipeline]:
    """Fit the entry on each training fold. Networks on several folds train together where the backend can."""
    if entry.searches and not entry.tasks:
        return [_searched(entry, training) for training in trainings]
    pipelines = _fit(entry, trainings)
    if entry.threshold is None and not entry.calibrate and not _gives_scores(entry):
        return pipelines
    return [_adjusted(entry, *pair) for pair in zip(pipelines, trainings, strict=True)]


def _gives_scores(entry: Entry) -> bool:
    return isinstance(entry.model.estimator, PlattClassifier) and not entry.tasks


def _fit(entry: Entry, trainings: Sequence[TrainingFold]) -> list[Pipeline]:
    if entry.tasks:
        return fit_by_task(entry, trainings, fit)
    # A model with `fit_entry` fits the entry's steps itself, on the inner folds that it needs.
    if fit_entry := getattr(entry.model.estimator, "fit_entry", None):
        return [fit_entry(entry, training) for training in trainings]
    return fit_plainly(entry, trainings)


def _searched(entry: Entry, training: TrainingFold) -> Pipeline:
    start = time.perf_counter()
    best, choice = tuning.search(entry, training, _fit)
    (pipeline,) = fit(best, [training])
    return replace(pipeline, choice=choice, seconds=time.perf_counter() - start)


def _adjusted(entry: Entry, pipeline: Pipeline, training: TrainingFold) -> Pipeline:
    """Fit a sigmoid, calibrate and choose the threshold, on training subjects that an inner fit never saw."""
    data, inner = training.data, _fit(entry, training.inner)
    pipeline = replace(pipeline, seconds=pipeline.seconds + sum(fitted.seconds for fitted in inner))
    if _gives_scores(entry):
        _share_sigmoid(pipeline, inner, training)
    if entry.threshold is None and not entry.calibrate:
        return pipeline
    probability = training.out_of_fold(inner)
    if entry.calibrate:
        calibration = data.target.calibration(data.y, probability)
        pipeline, probability = (
            replace(pipeline, calibration=calibration),
            data.target.calibrated(probability, *calibration),
        )
    if entry.threshold is not None:
        by_case = counted_means(data.cohort.case, probability, entry.most_recordings)
        pipeline = replace(
            pipeline, threshold=data.target.threshold(entry.threshold, data.cohort.label, by_case)
        )
    return pipeline


def _share_sigmoid(whole: Pipeline, inner: Sequence[Pipeline], training: TrainingFold) -> None:
    """Give the fit on the whole fold, and the inner fits, one sigmoid from the inner fits' held-out scores."""
    scores, labels = [], []
    for fitted, held_out in zip(inner, training.inner_masks, strict=True):
        X, y = fitted.transformed(training.data.take(held_out))
        scores.append(fitted.model.scores(X))
        labels.append(y)
    whole.model.fit_slope(np.concatenate(scores), np.concatenate(labels))
    for fitted in inner:
        fitted.model.slope_ = whole.model.slope_
